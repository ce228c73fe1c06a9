# `make` builds build/critgate and writes nowhere else. `make help` lists the rest.

PREFIX ?= /usr/local
BUILD ?= build
CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config

VERSION := $(shell sed -n 's/^\#define CRITGATE_VERSION "\(.*\)"/\1/p' src/cli/app.h)
LIBRARIES := jansson yaml-0.1 libutf8proc
WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes
LANGUAGE = -std=c11 -D_GNU_SOURCE -D_DARWIN_C_SOURCE -D_FILE_OFFSET_BITS=64 -Isrc \
	$(shell $(PKG_CONFIG) --cflags $(LIBRARIES) libxxhash)
COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) -pthread $(CPPFLAGS) $(CFLAGS)
LINK = $(CC) -pthread $(CFLAGS) $(LDFLAGS)
LIBS = $(shell $(PKG_CONFIG) --libs $(LIBRARIES)) -lm $(LDLIBS)

SOURCES := $(sort $(wildcard src/*/*.c))
-include src/profile/profile.mk
ASSETS := $(sort $(wildcard src/formats/*.css src/formats/*.js src/cargo/*.rs))
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o) $(ASSETS:%=$(BUILD)/%.o)

.PHONY: all help demo libraries clean FORCE
.DELETE_ON_ERROR:

all: $(BUILD)/critgate ## build the program

help: ## list the targets
	@sed -n 's/^\([a-z-]*\):.*## /\1|/p' $(filter-out %.d,$(MAKEFILE_LIST)) | awk -F'|' '{ printf "%-14s %s\n", $$1, $$2 }'

$(BUILD)/critgate: $(BUILD)/src/main.o $(OBJECTS)
	$(LINK) -o $@ $^ $(LIBS)

$(BUILD)/%.o: %.c $(BUILD)/flags
	@mkdir -p $(@D)
	$(COMPILE) -MMD -MP -c -o $@ $<

# page.css becomes the string page_css.
$(ASSETS:%=$(BUILD)/%.o): $(BUILD)/%.o: % $(BUILD)/flags
	@mkdir -p $(@D)
	@{ echo 'const unsigned char $(subst .,_,$(<F))[] = {'; od -An -v -tu1 $< | sed 's/[0-9][0-9]*/&,/g'; \
		echo '0};'; } >$(@:.o=.c)
	$(COMPILE) -c -o $@ $(@:.o=.c)

# Rewritten only when the flags change, which then rebuilds everything.
$(BUILD)/flags: FORCE | libraries
	@mkdir -p $(@D)
	@echo '$(subst ','\'',$(COMPILE) $(LINK) $(LIBS))' >$@.new
	@if cmp -s $@.new $@; then rm $@.new; else mv $@.new $@; fi

libraries:
	@CC='$(CC)' PKG_CONFIG='$(PKG_CONFIG)' ci/install-deps --check build

demo: ## install what is missing, build, and judge an example
	@ci/install-deps build
	@$(MAKE) --no-print-directory -s all
	$(BUILD)/critgate check --dir fixtures/trees/demo --config config.yaml

-include $(wildcard $(BUILD)/*/*.d $(BUILD)/*/*/*.d)
include ci/package.mk
-include tests/tests.mk

clean: ## remove everything built
	rm -rf $(BUILD)
