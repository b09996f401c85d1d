# libptx-elf and its tool. It reaches libptx through the public API, and has its own hidden copy of
# the support code that it needs.

# For a libdwarf elsewhere, such as conda-forge's: DWARF_CFLAGS=-IDIR/include DWARF_LIBS='-LDIR/lib -ldwarf'
DWARF_CFLAGS ?= $(shell $(PKG_CONFIG) --cflags libdwarf 2>/dev/null || echo -I/usr/include/libdwarf)
DWARF_LIBS ?= $(shell $(PKG_CONFIG) --libs libdwarf 2>/dev/null || echo -ldwarf)

ELF_OBJECTS := $(call objects_of,$(wildcard src/dwarf/*.c src/dwarf/*/*.c) \
    $(patsubst %,src/support/%.c,arena atoms buffer map options vector))
ELF_LIBS = $(DWARF_LIBS) -lelf -pthread

$(BUILD)/lib/libptx-elf.a: $(ELF_OBJECTS)
$(BUILD)/obj/src/dwarf/%.o $(BUILD)/tidy/src/dwarf/%.ok: \
    private AREA_CPPFLAGS += $(patsubst -I%,-isystem %,$(DWARF_CFLAGS))

TOOL_ARCHIVES_ptx-elf := $(BUILD)/lib/libptx-elf.a
$(BUILD)/obj/src/tools/ptx-elf/%.o: private AREA_CPPFLAGS += $(shell $(PKG_CONFIG) --cflags jansson)
$(BUILD)/bin/ptx-elf: private AREA_LIBS += $(ELF_LIBS) $(shell $(PKG_CONFIG) --libs jansson) -liberty
