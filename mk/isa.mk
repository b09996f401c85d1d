# The instruction tables, compiled from src/isa/description.

# The generator runs on the machine that builds.
BUILD_CC ?= $(CC)
BUILD_CFLAGS ?= -O1

ISA_GENERATOR := $(BUILD)/isa-generator
ISA_COMMON := src/isa/description/common.isa
ISA_FAMILIES := $(filter-out $(ISA_COMMON),$(sort $(wildcard src/isa/description/*.isa)))
ISA_WORDS := $(GENERATED)/isa/words.h
ISA_TABLES := $(GENERATED)/isa/tables.c

GENERATED_SOURCES += $(ISA_TABLES)
GENERATED_HEADERS += $(ISA_WORDS)

$(ISA_GENERATOR): $(wildcard src/isa/generator/*.[ch] src/isa/*.def) \
        $(addprefix src/isa/,gate.h property.h schema.h target.c target.h type.c type.h)
	$(call step,CC) $(BUILD_CC) -Isrc -std=c11 $(WARNINGS) $(BUILD_CFLAGS) -o $@ $(filter %.c,$^)

$(ISA_TABLES): $(ISA_GENERATOR) $(ISA_COMMON) $(ISA_FAMILIES) src/isa/description
	$(call step,ISA) $(ISA_GENERATOR) $(ISA_WORDS).new $@ $(ISA_COMMON) $(ISA_FAMILIES)

# Most edits of the description leave this header as it is, and then rebuild nothing else.
$(ISA_WORDS): $(ISA_TABLES)
	@cmp -s $@.new $@ || cp $@.new $@

# `make conformance` compares the checker with the ptxas on PATH; see docs/isa.md.
CONFORMANCE := $(BUILD)/tests/conformance

$(CONFORMANCE): $(call objects_of,$(wildcard tests/conformance/*.c)) $$(LIBRARY_OBJECTS)
	$(call step,LINK) $(LINK)

.PHONY: conformance
conformance: $(CONFORMANCE)
	@$< $(CONFORMANCE_FLAGS)

test-cli-conformance: $(CONFORMANCE)
test-cli-generator: $(ISA_GENERATOR)

# Writes the table in tests/golden/isa.
ISA_TABLE := $(BUILD)/tests/isa-table

$(ISA_TABLE): $(call objects_of,$(wildcard tests/isa/*.c)) $$(LIBRARY_OBJECTS)
	$(call step,LINK) $(LINK)

test-cli-isa_table: $(ISA_TABLE)
