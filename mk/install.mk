# `make install` and `make uninstall`. docs/install.md describes the variables.

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share
MANDIR ?= $(DATADIR)/man
ZSHDIR ?= $(DATADIR)/zsh/site-functions
INSTALL ?= install

# Only some shells expand the `~` of PREFIX=~/x. Make's wildcard does it for `~` and `~user`.
home_of = $(or $(filter /%,$(wildcard $(1))),$(error $(1) names no home folder))
with_home = $(subst ^$(1),$(call home_of,$(1)),^$(2))
$(foreach name,DESTDIR PREFIX BINDIR LIBDIR INCLUDEDIR DATADIR MANDIR ZSHDIR, \
    $(if $(filter ~%,$(firstword $($(name)))), \
        $(eval override $(name) := $$(call with_home,$$(firstword $$(subst /, ,$$($(name)))),$$($(name))))))

# ptx-run looks for its stand-ins from its own folder, whatever LIBDIR is.
STAND_IN_HOME = $(shell dirname $(call quote,$(BINDIR)))/lib/ptx-run

# Ways to put file $(1) at $(2).
as_program = $(INSTALL) -m 755 $(1) $(2)
as_data = $(INSTALL) -m 644 $(1) $(2)
as_link = ln -sf $(notdir $(1)) $(2)
as_template = sed $(SUBSTITUTIONS) $(1) >$(2) && chmod 644 $(2)

substitute = -e $(call quote,s|@$(1)@|$(subst |,\|,$(subst &,\&,$(2)))|g)
from_libdir = $(shell realpath -ms --relative-to=$(call quote,$(LIBDIR)) $(call quote,$(1)))
SUBSTITUTIONS = \
    $(foreach name,VERSION ABI_VERSION PREFIX LIBDIR INCLUDEDIR ELF_LIBS RUN_SYSTEM_LIBS TOOLS,$(call substitute,$(name),$($(name)))) \
    $(foreach name,INCLUDEDIR BINDIR,$(call substitute,RELATIVE_$(name),$(call from_libdir,$($(name)))))

# Calls $(1) with the way, the file, the folder and the name of all that is installed.
define for_each_installed
$(foreach tool,$(TOOLS),
    $(call $(1),as_program,$(BUILD)/bin/$(tool),$(BINDIR),$(tool))
    $(call $(1),as_data,$(BUILD)/man/$(tool).1,$(MANDIR)/man1,$(tool).1)
    $(call $(1),as_data,packaging/completions/ptx.bash,$(DATADIR)/bash-completion/completions,$(tool))
    $(call $(1),as_data,packaging/completions/ptx.fish,$(DATADIR)/fish/vendor_completions.d,$(tool).fish))
$(foreach library,$(LIBRARIES),
    $(call $(1),as_data,$(BUILD)/lib/$(library).a,$(LIBDIR),$(library).a)
    $(call $(1),as_data,$(BUILD)/lib/$(library).so.$(VERSION),$(LIBDIR),$(library).so.$(VERSION))
    $(call $(1),as_link,$(library).so.$(VERSION),$(LIBDIR),$(library).so.$(ABI_VERSION))
    $(call $(1),as_link,$(library).so.$(ABI_VERSION),$(LIBDIR),$(library).so))
$(foreach name,$(STAND_INS),
    $(call $(1),as_data,$(STAND_IN_DIR)/$(name),$(STAND_IN_HOME),$(name)))
$(call $(1),as_link,libcuda.so.1,$(STAND_IN_HOME),libcuda.so)
$(foreach header,$(PUBLIC_HEADERS),
    $(call $(1),as_data,$(header),$(INCLUDEDIR)/ptx,$(notdir $(header))))
$(foreach name,ptx.pc ptx-elf.pc ptx-run.pc,
    $(call $(1),as_template,packaging/$(name).in,$(LIBDIR)/pkgconfig,$(name)))
$(foreach name,ptx-config.cmake ptx-config-version.cmake,
    $(call $(1),as_template,packaging/$(name).in,$(LIBDIR)/cmake/ptx,$(name)))
$(call $(1),as_data,packaging/ptx-add-test.cmake,$(LIBDIR)/cmake/ptx,ptx-add-test.cmake)
$(call $(1),as_data,packaging/completions/ptx.zsh,$(ZSHDIR),_ptx)
endef

staged = $(call quote,$(DESTDIR)$(1))
install_one = $(if $(V),,@echo '  INSTALL' $(call staged,$(3)/$(4)) &&) \
    (umask 022 && mkdir -p $(call staged,$(3))) && $(call $(1),$(2),$(call staged,$(3)/$(4)))
uninstall_one = $(if $(V),,@)rm -f $(call staged,$(3)/$(4))

$(BUILD)/man/%.1: docs/man/%.1.in packaging/manual.awk $(BUILD)/bin/%
	$(call step,MAN) $(BUILD)/bin/$* --help >$@.help && awk -f packaging/manual.awk $@.help $< >$@

.PHONY: install uninstall
all: $(TOOLS:%=$(BUILD)/man/%.1)
install: all
	$(call for_each_installed,install_one)

uninstall:
	$(call for_each_installed,uninstall_one)
	@rmdir $(call staged,$(INCLUDEDIR)/ptx) $(call staged,$(LIBDIR)/cmake/ptx) \
	    $(call staged,$(STAND_IN_HOME)) 2>/dev/null || true
