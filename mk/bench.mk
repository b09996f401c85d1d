# `make bench` times the tools on inputs of its own, and `make bench FILES='a.ptx b.ptx'` on yours.

$(BUILD)/bench/bench: $(call objects_of,bench/bench.c bench/inputs.c bench/measure.c)
	$(call step,LINK) $(LINK)

$(BUILD)/bench/ptx-stage: $(call objects_of,bench/stage.c) $(BUILD)/obj/tools-common.a \
        $$(LIBRARY_OBJECTS)
	$(call step,LINK) $(LINK) -pthread

$(BUILD)/bench/scaling: $(call objects_of,bench/scaling.c bench/shapes.c bench/measure.c)
	$(call step,LINK) $(LINK)

$(BUILD)/bench/emitting $(BUILD)/bench/linking: $(BUILD)/bench/%: $(BUILD)/obj/bench/%.o \
        $(BUILD)/lib/libptx.a
	$(call step,LINK) $(LINK)

with_tools = PATH="$(abspath $(BUILD))/bin:$(abspath $(BUILD))/bench:$$PATH"

.PHONY: bench bench-scaling
bench: tools $(BUILD)/bench/bench $(addprefix $(BUILD)/bench/,ptx-stage emitting linking typing)
	@$(with_tools) $(BUILD)/bench/bench $(BUILD)/bench $(FILES)
	@$(BUILD)/bench/emitting
	@$(BUILD)/bench/linking
	@$(with_tools) $(BUILD)/bench/typing $(firstword $(FILES) $(BUILD)/bench/optimised.ptx)
	@$(MAKE) --no-print-directory bench-run
	@$(MAKE) --no-print-directory bench-matrices

bench-scaling: tools $(BUILD)/bench/scaling
	@$(with_tools) $(BUILD)/bench/scaling $(BUILD)/bench $(SHAPES)
