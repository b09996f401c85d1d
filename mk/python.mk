# The Python package: `make wheel`, its tests and its checks.

# Debian's packages serve Debian's interpreter, which need not be the first on PATH.
PYTHON ?= $(firstword $(wildcard /usr/bin/python3) python3)

# A wheel carries the shared libraries that it needs beyond libc. Its tools and libraries are the
# usual objects, linked once more with a path to those. An old-style run path also serves the
# libraries' own needs.
WHEEL_PARTS := $(BUILD)/wheel
WHEEL_TOOLS := $(TOOLS:%=$(WHEEL_PARTS)/bin/%)
WHEEL_STAND_INS := $(addprefix $(WHEEL_PARTS)/lib/ptx-run/,$(STAND_INS) libcuda.so)
WHEEL_LIBRARIES := $(LIBRARIES:%=$(WHEEL_PARTS)/package/%.so.$(ABI_VERSION))
wheel_libs = -s -Wl,--disable-new-dtags,-rpath,'$$ORIGIN$(1)',--as-needed $(ELF_LIBS) $(RUN_LIBS)

$(WHEEL_TOOLS): $(WHEEL_PARTS)/bin/%: $$(call tool_objects,$$*) $(BUILD)/obj/tools-common.a \
        $$(TOOL_ARCHIVES_$$*) $(BUILD)/lib/libptx.a
	$(call step,LINK) $(LINK) $(call wheel_libs,/../lib/ptx-tools) $(TOOL_LIBS)

$(WHEEL_PARTS)/lib/ptx-run/libcuda.so.1: $(DRIVER_PARTS)
	$(call step,LINK) $(LINK_STAND_IN) $(call wheel_libs,/../ptx-tools)

# A wheel cannot hold a symbolic link, so a linker script serves `-lcuda`.
$(WHEEL_PARTS)/lib/ptx-run/libcuda.so:
	$(call step,GEN) echo 'INPUT(libcuda.so.1)' >$@

$(WHEEL_PARTS)/package/libptx-elf.so.$(ABI_VERSION): $(ELF_OBJECTS) $(BUILD)/lib/libptx.so
	$(call step,LINK) $(LINK) -shared $(BUILD)/lib/libptx.so $(call wheel_libs,) \
	    -Wl,-soname,$(@F),--exclude-libs,libiberty.a

$(WHEEL_PARTS)/lib/ptx-run/%: $(STAND_IN_DIR)/%
	$(call step,STRIP) $(OBJCOPY) --strip-unneeded $< $@

$(WHEEL_PARTS)/package/%.so.$(ABI_VERSION): $(BUILD)/lib/%.so.$(VERSION)
	$(call step,STRIP) $(OBJCOPY) --strip-unneeded $< $@

$(WHEEL_PARTS)/METADATA: packaging/python/METADATA.in include/ptx/core.h
	$(call step,GEN) sed 's/@VERSION@/$(VERSION)/' $< >$@

.PHONY: wheel test-python
wheel: $(WHEEL_TOOLS) $(WHEEL_STAND_INS) $(WHEEL_LIBRARIES) $(WHEEL_PARTS)/METADATA
	@rm -rf $(BUILD)/dist && mkdir $(BUILD)/dist
	@$(PYTHON) packaging/python/pack.py $(WHEEL_PARTS) $(VERSION) $(BUILD)/dist

test: test-python
test-python: all wheel
	@BUILD=$(abspath $(BUILD)) LIBPTX_LIBRARY_DIR=$(abspath $(BUILD))/lib \
	    PYTHONPATH=$(CURDIR)/python PYTHONDONTWRITEBYTECODE=1 \
	    $(PYTHON) -m pytest -q -rs $(PYTEST_FLAGS)

check-mypy:
	@$(PYTHON) -m mypy --cache-dir=$(BUILD)/mypy --no-error-summary python/libptx packaging/python
	$(passed)

check-flake8:
	@$(PYTHON) -m flake8 --jobs=1 $(call code_in,python packaging examples tests,*.py)
	$(passed)
