# The fuzz target of ptx-lsp is the tool with another main().

LSP_FUZZ_PROGRAMS := $(BUILD)/tests/lsp_seeds $(BUILD)/tests/lsp_fuzz

$(LSP_FUZZ_PROGRAMS): $$(filter-out %/main.o,$$(call tool_objects,ptx-lsp)) \
    $(BUILD)/obj/tools-common.a
# Once more, since the common objects use the library.
$(LSP_FUZZ_PROGRAMS): private AREA_LIBS += $(BUILD)/lib/libptx.a $(TOOL_LIBS)

$(BUILD)/obj/tests/fuzz/lsp_fuzz.o $(BUILD)/tidy/tests/fuzz/lsp_fuzz.ok: \
    private AREA_CPPFLAGS += $(shell $(PKG_CONFIG) --cflags jansson)
