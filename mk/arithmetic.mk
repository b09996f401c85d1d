# The tests of the executor's instructions; see docs/instructions.md.

$(BUILD)/tests/run_arithmetic_test: $(call objects_of,$(wildcard tests/unit/arithmetic/*.c))
$(BUILD)/tests/run_arithmetic_test: private AREA_LIBS += -lmpfr -lm

.PHONY: instruction-table
instruction-table: $(BUILD)/tests/run_instructions_test
	@UPDATE_GOLDEN=1 $<
