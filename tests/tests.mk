# Tests, linters and measurements.

.PHONY: test test-cargo test-consumers test-sanitize test-threads lint lint-rust format coverage fuzz \
	bench bench-builds bench-noise bench-layout bench-sweep

ALL_C := $(sort $(wildcard src/*.c src/*/*.c tests/*/*.c))
ALL_H := $(sort $(wildcard src/*/*.h tests/*/*.h))
SCRIPTS = $(shell grep -rlE '^.(!/bin/|.shellcheck shell)' .ci ci tests fixtures/regenerate)
objects_in = $(patsubst %.c,$(BUILD)/%.o,$(wildcard $(1:%=tests/%/*.c)))
SUPPORT := $(addprefix $(BUILD)/tests/support/,test.o shell.o build.o crate.o) $(OBJECTS)
SANITIZE := -O1 -g -fno-omit-frame-pointer -fno-sanitize-recover=all -DARENA_CHUNK_BYTES=0
SUBMAKE = $(MAKE) --no-print-directory -s
RUST_MANIFESTS := $(wildcard fixtures/*/Cargo.toml fixtures/*/*/Cargo.toml)

# ci/install-deps puts tools here. `make test` uses the system's git, so two versions are tested.
test-cargo lint: export PATH := $(CURDIR)/build/tools/bin:$(PATH)

# Check's macros are not written for the strict warnings.
$(BUILD)/tests/%.o: tests/%.c $(BUILD)/flags
	@mkdir -p $(@D)
	$(COMPILE) -Itests $$($(PKG_CONFIG) --cflags check 2>/dev/null) -Wno-conversion \
		-Wno-format-extra-args -MMD -MP -c -o $@ $<

$(BUILD)/tests/run-main: $(call objects_in,unit cli) $(SUPPORT)
$(BUILD)/tests/run-cargo: $(call objects_in,cargo) $(SUPPORT)
$(BUILD)/tests/run-consumers: $(call objects_in,consumers) $(SUPPORT)
$(BUILD)/tests/run-main $(BUILD)/tests/run-cargo $(BUILD)/tests/run-consumers: | \
		$(BUILD)/critgate $(BUILD)/tests/support/standin
	$(LINK) -o $@ $^ $(LIBS) $$($(PKG_CONFIG) --libs check)

TOOLS := $(addprefix $(BUILD)/tests/,support/standin bench/neighbour bench/floor bench/generate bench/race)
# The stand-in must not contain the text of the driver.
$(TOOLS): %: %.o $(filter $(BUILD)/src/util/% $(BUILD)/src/stats/%,$(OBJECTS))
	$(LINK) -o $@ $^ $(LIBS)
$(filter-out %/standin,$(TOOLS)): $(OBJECTS)

# $(call run_tests,GROUP OF DEPENDENCIES,RUNNER)
run_tests = ci/install-deps test $(1) && $(SUBMAKE) $(BUILD)/tests/run-$(2) && \
	$(BUILD)/tests/run-$(2) $(BUILD)

test: ## install what is missing, and run the tests; CK_RUN_SUITE=judge picks one file's
	@+$(call run_tests,,main)

# A suite mostly waits for one compiler process, so the suites run as parallel jobs.
CARGO_SUITES = $(or $(CK_RUN_SUITE),$(basename $(notdir $(sort $(wildcard tests/cargo/*.c)))))
test-cargo: ## test end to end with cargo and real Criterion
	@ci/install-deps test cargo
	@+$(SUBMAKE) $(BUILD)/tests/run-cargo
	@printf 'CK_RUN_SUITE=%s\n' $(CARGO_SUITES) | \
		xargs -P "$$(getconf _NPROCESSORS_ONLN)" -I {} env {} $(BUILD)/tests/run-cargo $(BUILD)

test-consumers: ## give each format, script and package to the programs that will read it
	@+$(call run_tests,consumers,consumers)

# A sanitizer's finding must not look like one of critgate's own exit statuses.
test-sanitize: ## the tests under ASan and UBSan
	@+ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99:print_stacktrace=1 \
		$(SUBMAKE) BUILD=$(BUILD)/sanitize CFLAGS='$(SANITIZE) -fsanitize=address,undefined' test

test-threads: ## the tests of reading in parallel, under ThreadSanitizer
	@+CK_RUN_SUITE=threads $(SUBMAKE) BUILD=$(BUILD)/threads CFLAGS='-O1 -g -fsanitize=thread -D__SANITIZE_THREAD__' test

TIDY := $(ALL_C:%=$(BUILD)/tidy/%)
$(BUILD)/tidy/%: % $(ALL_H) .clang-tidy
	@mkdir -p $(@D)
	@clang-tidy --quiet $< -- $(LANGUAGE) -Itests 2>$@.log || { cat $@.log; exit 1; }
	@touch $@

# The crates share one target directory, so that each dependency is checked once.
lint-rust: ## rustfmt and clippy on the driver and the fixtures
	@ci/install-deps lint
	@mkdir -p $(BUILD)/clippy
	@rustfmt --check --edition 2018 tests/support/driver_host.rs
	@+clippy-driver --edition 2018 --crate-type lib --emit metadata --out-dir $(BUILD)/clippy -D warnings \
		tests/support/driver_host.rs
	@+set -e; for manifest in $(RUST_MANIFESTS); do \
		cargo fmt --check --manifest-path $$manifest; \
		cargo clippy --quiet --all-targets --manifest-path $$manifest --target-dir $(BUILD)/clippy -- -D warnings; \
	done

lint: lint-rust ## formatting, clang-tidy, clippy, shellcheck, the layering, the page's assets, and warnings under gcc and clang
	@ci/install-deps test lint
	@clang-format --dry-run --Werror $(ALL_C) $(ALL_H)
	shellcheck -x $(SCRIPTS)
	.ci/check-layers
	.ci/check-assets
	@+$(SUBMAKE) $(TIDY)
	@+$(SUBMAKE) BUILD=$(BUILD)/gcc CC=gcc CFLAGS='-O2 -Werror' all
	@+$(SUBMAKE) BUILD=$(BUILD)/clang CC=clang CFLAGS='-O2 -Werror' all

format: ## format the C and Rust files
	clang-format -i $(ALL_C) $(ALL_H)
	@set -e; for manifest in $(RUST_MANIFESTS); do cargo fmt --manifest-path $$manifest; done

GCOVR = gcovr --root . $(BUILD)/coverage/src
coverage: ## line coverage of `test` and `test-cargo`; fails under 95% in pure code or 90% overall
	@ci/install-deps lint
	@rm -f $(BUILD)/coverage/*/*.gcda $(BUILD)/coverage/*/*/*.gcda
	@+$(SUBMAKE) BUILD=$(BUILD)/coverage CC=gcc CFLAGS='-O0 --coverage -fprofile-update=atomic' test
	@+$(SUBMAKE) BUILD=$(BUILD)/coverage CC=gcc CFLAGS='-O0 --coverage -fprofile-update=atomic' test-cargo
	$(GCOVR) --filter src/ --fail-under-line 90
	$(GCOVR) --filter 'src/(stats|gate|history)/' --fail-under-line 95 | grep '^TOTAL'
	@$(GCOVR) --filter 'src/(stats|gate|history)/' --fail-under-line 95 >/dev/null

FUZZ_SECONDS ?= 300
FUZZ_TARGETS ?= config units patterns estimates records lists templates escaping messages
$(BUILD)/fuzzer: $(call objects_in,fuzz) $(OBJECTS)
	$(LINK) -fsanitize=fuzzer -o $@ $^ $(LIBS)

fuzz: ## libFuzzer on each of FUZZ_TARGETS for FUZZ_SECONDS
	@ci/install-deps lint
	@+$(SUBMAKE) BUILD=$(BUILD)/fuzz CC=clang \
		CFLAGS='$(SANITIZE) -fsanitize=address,undefined,fuzzer-no-link' $(BUILD)/fuzz/fuzzer
	@tests/fuzz/run $(BUILD)/fuzz $(FUZZ_SECONDS) $(FUZZ_TARGETS)

measure = ci/install-deps bench && $(SUBMAKE) all $(TOOLS) && BUILD=$(BUILD) tests/bench/$(1)

bench: bench-builds ## time builds, and every command and format against critcmp
	@ci/install-deps static
	@+$(SUBMAKE) static
	@+$(call measure,speed)

bench-builds: ## time `run` against plain cargo, from nothing and after edits
	@+$(call measure,builds)

bench-noise: ## false alarms and misses beside noisy neighbours; about an hour
	@+$(call measure,noise)

bench-layout: ## how far unrelated edits move a benchmark, for each way of building
	@+$(call measure,layout)

bench-sweep: ## how often `sweep` finds a planted step, and its agreement with hyperfine
	@+$(call measure,sweep)
