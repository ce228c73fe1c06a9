# Installing and packaging.

.PHONY: install uninstall static dist deb test-arm64

BIN = $(DESTDIR)$(PREFIX)/bin
SHARE = $(DESTDIR)$(PREFIX)/share
# Each is the argument of `critgate generate`, a colon, and its place under share/.
GENERATED = man:man/man1/critgate.1 bash:bash-completion/completions/critgate \
	zsh:zsh/site-functions/_critgate fish:fish/vendor_completions.d/critgate.fish

install: $(BUILD)/critgate ## install under PREFIX, within DESTDIR
	install -d "$(BIN)"
	install -m 755 $< "$(BIN)/critgate"
	ln -sf critgate "$(BIN)/cargo-critgate"
	set -e; for pair in $(GENERATED); do \
		file="$(SHARE)/$${pair#*:}"; install -d "$${file%/*}"; \
		$< generate "$${pair%%:*}" >"$$file"; chmod 644 "$$file"; \
	done

uninstall: ## remove what install put there
	rm -f "$(BIN)/critgate" "$(BIN)/cargo-critgate"
	for pair in $(GENERATED); do rm -f "$(SHARE)/$${pair#*:}"; done

static: ## one file that needs no library, and its NOTICE, in build/static
	@CC='$(CC)' PKG_CONFIG='$(PKG_CONFIG)' ci/install-deps --check static
	$(MAKE) BUILD=$(BUILD)/static CFLAGS='-O2 -ffunction-sections -fdata-sections' \
		PKG_CONFIG='$(PKG_CONFIG) --static' \
		LDFLAGS='-static -s -Wl,--gc-sections -Wl,-Map,$(BUILD)/static/map' all
	ci/notice $(BUILD)/static/map >$(BUILD)/static/NOTICE

DIST = critgate-$(VERSION)
dist: ## the source archive: build/critgate-VERSION.tar.gz
	rm -rf $(BUILD)/dist && mkdir -p $(BUILD)/dist/$(DIST)
	cp -RP .ci .github .clang-format .clang-tidy .gitignore .pre-commit-hooks.yaml CHANGELOG.md \
		Makefile README.md ci config.yaml docs fixtures src tests $(BUILD)/dist/$(DIST)
	rm -rf $(BUILD)/dist/$(DIST)/fixtures/*/target
	tar -C $(BUILD)/dist -czf $(BUILD)/$(DIST).tar.gz $(DIST)

deb: static ## a Debian package of the static file, in build/
	rm -rf $(BUILD)/deb
	$(MAKE) BUILD=$(BUILD)/static -o $(BUILD)/static/critgate DESTDIR=$(BUILD)/deb PREFIX=/usr install
	install -d $(BUILD)/deb/usr/share/doc/critgate
	install -m 644 $(BUILD)/static/NOTICE $(BUILD)/deb/usr/share/doc/critgate/copyright
	ci/make-deb $(BUILD)/deb $(VERSION) $(BUILD)

test-arm64: ## build for arm64 on Debian, and run the tests under qemu-user
	@ci/install-deps test arm64
	@+ci/test-arm64 $(BUILD)/arm64
