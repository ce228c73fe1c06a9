# Sampling needs Linux, libdw and libiberty. Without them, or with SAMPLER=no, a stand-in says so.

SAMPLER_SOURCES := $(patsubst %,src/profile/%.c,elfutils origins sampler symbols threads unwinder)
IS_STATIC := $(filter -static -static-pie,$(LDFLAGS))
has_archive = $(filter /%,$(shell $(CC) -print-file-name=$(1) 2>/dev/null))

ifndef SAMPLER
SAMPLER := $(and $(findstring linux,$(shell $(CC) -dumpmachine 2>/dev/null)), \
	$(shell $(PKG_CONFIG) --exists libdw 2>/dev/null && echo found), \
	$(call has_archive,libiberty.a),$(if $(IS_STATIC),$(call has_archive,libdw.a),found),yes)
endif

ifeq ($(SAMPLER),yes)
SOURCES := $(filter-out src/profile/sampler_absent.c,$(SOURCES))
LANGUAGE += $(shell $(PKG_CONFIG) --cflags libdw) $(if $(IS_STATIC),-DELFUTILS_LINKED)
# Only a static file links libdw. Any other loads it on first use, so no other command pays for it.
LIBS += -liberty \
	$(if $(IS_STATIC),-Xlinker --wrap=dlopen $(shell $(PKG_CONFIG) --static --libs libdw),-ldl)
else
SOURCES := $(filter-out $(SAMPLER_SOURCES),$(SOURCES))
endif
