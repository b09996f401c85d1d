# `make dist` and `make deb` put a source tarball and a Debian package in $(BUILD)/release.

RELEASE := $(BUILD)/release
DIST_NAME := libptx-$(VERSION)
DIST_FILES := Makefile LICENSE $(wildcard *.md) bootstrap .ci .clang-format .clang-tidy \
    .flake8 .pre-commit-hooks.yaml pyproject.toml bench docs editors examples include mk packaging \
    python src tests
SOURCE_DATE_EPOCH ?= $(or $(shell git log -1 --format=%ct 2>/dev/null),$(shell date +%s))

.PHONY: dist deb

# Every file gets the same time, so make finds the scanner and the parser up to date.
dist: $(WHEEL_PARTS)/METADATA
	@rm -rf $(RELEASE)/$(DIST_NAME) && mkdir -p $(RELEASE)/$(DIST_NAME)/generated
	@cp -R $(DIST_FILES) $(RELEASE)/$(DIST_NAME)
	@cp $< $(RELEASE)/$(DIST_NAME)/PKG-INFO
	@$(MAKE) --no-print-directory -C $(RELEASE)/$(DIST_NAME) front-end-sources
	@tar -C $(RELEASE) --sort=name --owner=0 --group=0 --numeric-owner --mode=u+w,go=rX \
	    --mtime=@$(SOURCE_DATE_EPOCH) -I 'gzip -9n' -cf $(RELEASE)/$(DIST_NAME).tar.gz $(DIST_NAME)
	@rm -rf $(RELEASE)/$(DIST_NAME)
	@echo $(RELEASE)/$(DIST_NAME).tar.gz

deb: all
	@rm -rf $(RELEASE)/root
	@$(MAKE) --no-print-directory install DESTDIR=$(RELEASE)/root PREFIX=/usr \
	    LIBDIR=/usr/lib/$(shell $(CC) -print-multiarch) ZSHDIR=/usr/share/zsh/vendor-completions \
	    >/dev/null
	@SOURCE_DATE_EPOCH=$(SOURCE_DATE_EPOCH) packaging/deb.sh $(RELEASE)/root $(VERSION) $(RELEASE)
	@rm -rf $(RELEASE)/root
