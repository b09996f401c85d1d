# The reader of binaries, in libptx-elf.

BINARY_LIBS := -llz4 -lzstd

# libptx-elf.a is one object. Taking its parts one by one, a tool carries only what it uses.
$(BUILD)/obj/elf-parts.a: $$(ELF_OBJECTS) $(BUILD)/sources.stamp
	$(call step,AR) rm -f $@ && $(AR) qcsD $@ $(filter %.o,$^)

TOOL_ARCHIVES_ptx-lint := $(BUILD)/obj/elf-parts.a
TOOL_ARCHIVES_ptx-link := $(BUILD)/obj/elf-parts.a
TOOL_ARCHIVES_ptx-inspect := $(BUILD)/obj/elf-parts.a
$(addprefix $(BUILD)/bin/,ptx-lint ptx-link ptx-inspect): private AREA_LIBS += -lelf $(BINARY_LIBS)
