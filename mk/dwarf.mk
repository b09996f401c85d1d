# libptx-elf and its tool. It reaches libptx through the public API, and has its own hidden copy of
# the support code and of the parts of src/dwarf that work on bytes alone.

# The line tables, frames and units that an assembler makes. Only images have them.
IMAGE_DWARF_SOURCES := $(patsubst %,src/dwarf/read/%.c,intervals line_table) \
    $(patsubst %,src/dwarf/write/%.c,file_table frames line_program unit)
SOURCES := $(filter-out $(IMAGE_DWARF_SOURCES),$(SOURCES))

ELF_OBJECTS := $(call objects_of,$(sort $(IMAGE_DWARF_SOURCES) \
    $(wildcard src/elf/*.c src/elf/*/*.c src/dwarf/read/*.c) \
    $(patsubst %,src/dwarf/%.c,bytes constants registers) \
    $(patsubst %,src/support/%.c,arena atoms buffer file_name map options vector)))
ELF_LIBS = -lelf -liberty $(BINARY_LIBS) -pthread

$(BUILD)/lib/libptx-elf.a: $(ELF_OBJECTS)
# libiberty comes only as an archive, and its names must not become exports.
$(BUILD)/lib/libptx-elf.so.$(VERSION): private AREA_LIBS += -Wl,--exclude-libs,libiberty.a

TOOL_ARCHIVES_ptx-elf := $(BUILD)/obj/elf-parts.a
$(BUILD)/obj/src/tools/ptx-elf/%.o: private AREA_CPPFLAGS += $(shell $(PKG_CONFIG) --cflags jansson)
$(BUILD)/bin/ptx-elf: private AREA_LIBS += -Wl,--as-needed $(ELF_LIBS) $(shell $(PKG_CONFIG) --libs jansson)

# The tests of images use the library's internals. tests/elf holds what the Check programs share, and
# two programs that tests/cli/elf_nvidia_test.sh runs.
ELF_TESTS := $(patsubst tests/unit/%.c,$(BUILD)/tests/%,$(wildcard tests/unit/elf_*_test.c))
ELF_TEST_PROGRAMS := $(BUILD)/tests/core_dump $(BUILD)/tests/compare_with_ptxas

$(BUILD)/obj/tests/elf/images.o: private WARNINGS += -Wno-pedantic -Wno-conversion -Wno-format-extra-args
$(BUILD)/obj/tests/elf/images.o: private AREA_CPPFLAGS += $(shell $(PKG_CONFIG) --cflags check)
$(ELF_TESTS) $(ELF_TEST_PROGRAMS): private AREA_LIBS += $(ELF_LIBS)

$(ELF_TESTS): $(BUILD)/tests/%: $(BUILD)/obj/tests/unit/%.o $(BUILD)/obj/tests/elf/images.o \
        $$(filter-out $(BUILD)/obj/tests/unit/support/spellings.o,$$(TEST_SUPPORT_OBJECTS)) \
        $(ELF_OBJECTS) $(BUILD)/lib/libptx.a
	$(call step,LINK) $(LINK)

$(ELF_TEST_PROGRAMS): $(BUILD)/tests/%: $(BUILD)/obj/tests/elf/%.o $(BUILD)/obj/tests/elf/program.o \
        $(ELF_OBJECTS) $(BUILD)/lib/libptx.a
	$(call step,LINK) $(LINK)

$(BUILD)/tests/elf_libdwarf_test: private AREA_LIBS += -ldwarf

test-cli-elf_nvidia: $(ELF_TEST_PROGRAMS)

$(BUILD)/tests/every_kind: $(BUILD)/obj/tests/elf/every_kind.o $(BUILD)/lib/libptx.a
	$(call step,LINK) $(LINK)

test-cli-debug_info: $(BUILD)/tests/core_dump $(BUILD)/tests/every_kind
