# libptx-elf and its tool. It reaches libptx through the public API, and has its own hidden copy of
# the support code that it needs.

# For a libdwarf elsewhere, such as conda-forge's: DWARF_CFLAGS=-IDIR/include DWARF_LIBS='-LDIR/lib -ldwarf'
DWARF_CFLAGS ?= $(shell $(PKG_CONFIG) --cflags libdwarf 2>/dev/null || echo -I/usr/include/libdwarf)
DWARF_LIBS ?= $(shell $(PKG_CONFIG) --libs libdwarf 2>/dev/null || echo -ldwarf)

ELF_OBJECTS := $(call objects_of,$(wildcard $(foreach folder,dwarf elf,src/$(folder)/*.c src/$(folder)/*/*.c)) \
    $(patsubst %,src/support/%.c,arena atoms buffer file_name map options vector))
ELF_LIBS = $(DWARF_LIBS) -lelf -liberty $(BINARY_LIBS) -pthread

$(BUILD)/libdwarf.stamp: FORCE
	$(call stamp,$(DWARF_CFLAGS) $(DWARF_LIBS))

$(filter $(BUILD)/obj/src/dwarf/% $(BUILD)/obj/src/elf/%,$(ELF_OBJECTS)): $(BUILD)/libdwarf.stamp
$(BUILD)/lib/libptx-elf.a: $(ELF_OBJECTS)
# libiberty comes only as an archive, and its names must not become exports.
$(BUILD)/lib/libptx-elf.so.$(VERSION): private AREA_LIBS += -Wl,--exclude-libs,libiberty.a
$(foreach files,src/dwarf/% src/elf/% tests/elf/% tests/unit/elf_%,$(BUILD)/obj/$(files).o $(BUILD)/tidy/$(files).ok): \
    private AREA_CPPFLAGS += $(patsubst -I%,-isystem %,$(DWARF_CFLAGS))

TOOL_ARCHIVES_ptx-elf := $(BUILD)/lib/libptx-elf.a
$(BUILD)/obj/src/tools/ptx-elf/%.o: private AREA_CPPFLAGS += $(shell $(PKG_CONFIG) --cflags jansson)
$(BUILD)/bin/ptx-elf: private AREA_LIBS += $(ELF_LIBS) $(shell $(PKG_CONFIG) --libs jansson)

# The tests of images use the library's internals. tests/elf holds what the Check programs share, and
# two programs that tests/cli/elf_nvidia_test.sh runs.
ELF_TESTS := $(patsubst tests/unit/%.c,$(BUILD)/tests/%,$(wildcard tests/unit/elf_*_test.c))
ELF_TEST_PROGRAMS := $(BUILD)/tests/core_dump $(BUILD)/tests/compare_with_ptxas

$(BUILD)/obj/tests/elf/images.o: private WARNINGS += -Wno-pedantic -Wno-conversion -Wno-format-extra-args
$(BUILD)/obj/tests/elf/images.o: private AREA_CPPFLAGS += $(shell $(PKG_CONFIG) --cflags check)
$(ELF_TESTS) $(ELF_TEST_PROGRAMS): private AREA_LIBS += $(ELF_LIBS)

$(ELF_TESTS): $(BUILD)/tests/%: $(BUILD)/obj/tests/unit/%.o $(BUILD)/obj/tests/elf/images.o \
        $$(TEST_SUPPORT_OBJECTS) $(ELF_OBJECTS) $(BUILD)/lib/libptx.a
	$(call step,LINK) $(LINK)

$(ELF_TEST_PROGRAMS): $(BUILD)/tests/%: $(BUILD)/obj/tests/elf/%.o $(BUILD)/obj/tests/elf/program.o \
        $(ELF_OBJECTS) $(BUILD)/lib/libptx.a
	$(call step,LINK) $(LINK)

test-cli-elf_nvidia: $(ELF_TEST_PROGRAMS)
