# The fuzz target and the benchmark of ptx-lsp.

# The fuzz target is the tool with another main().
LSP_FUZZ_PROGRAMS := $(BUILD)/tests/lsp_seeds $(BUILD)/tests/lsp_fuzz

$(LSP_FUZZ_PROGRAMS): $$(filter-out %/main.o,$$(call tool_objects,ptx-lsp)) \
    $(BUILD)/obj/tools-common.a
# Once more, since the common objects use the library.
$(LSP_FUZZ_PROGRAMS): private AREA_LIBS += $(BUILD)/lib/libptx.a $(TOOL_LIBS)

$(BUILD)/bench/typing: $(call objects_of,bench/typing.c bench/measure.c)
	$(call step,LINK) $(LINK) $(TOOL_LIBS)

$(foreach name,tests/fuzz/lsp_fuzz bench/typing,$(BUILD)/obj/$(name).o $(BUILD)/tidy/$(name).ok): \
    private AREA_CPPFLAGS += $(shell $(PKG_CONFIG) --cflags jansson)
