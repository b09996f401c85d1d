# libptx-run, the executor. It runs the decoded form, which libptx does not export, so it has its own
# hidden copy of those of libptx's objects that it uses.

RUN_OBJECTS := $(call objects_of,$(shell find src/exec -name '*.c' | sort))
RUN_SYSTEM_LIBS := -lm -pthread
# For a program that has its objects or its archive. A debugger is given images, by libptx-elf.
RUN_ARCHIVES := $(BUILD)/lib/libptx-elf.a $(BUILD)/lib/libptx.a
RUN_LIBS = $(RUN_ARCHIVES) $(ELF_LIBS) $(RUN_SYSTEM_LIBS)

# A kernel's float operations are exactly those that its PTX names, and none reads errno or a flag.
$(BUILD)/obj/src/exec/%.o: private ALL_CFLAGS += -ffp-contract=off -fno-math-errno -fno-trapping-math

$(BUILD)/obj/libptx-internals.a: $$(LIBRARY_OBJECTS) $(BUILD)/sources.stamp
	$(call step,AR) rm -f $@ && $(AR) qcsD $@ $(filter %.o,$^)

$(BUILD)/obj/libptx-run.o: $(RUN_OBJECTS) $(BUILD)/obj/libptx-internals.a
	$(call step,LINK) $(MERGE) -o $@ $^ && $(OBJCOPY) --wildcard --keep-global-symbol='ptx_run_*' $@

$(BUILD)/lib/libptx-run.a: $(BUILD)/obj/libptx-run.o | $(RUN_ARCHIVES)
	$(call step,AR) rm -f $@ && $(AR) rcsD $@ $<

$(BUILD)/lib/libptx-run.so.$(VERSION): $(BUILD)/obj/libptx-run.o $(BUILD)/lib/libptx-elf.so
$(BUILD)/lib/libptx-run.so.$(VERSION): private AREA_LIBS += $(BUILD)/lib/libptx-elf.so \
    $(RUN_SYSTEM_LIBS) -Wl,--enable-new-dtags,-rpath,'$$ORIGIN'

# tests/unit/run_NAME_test.c may use the executor's internals, and the harness in tests/run.
RUN_TESTS := $(patsubst tests/unit/%.c,$(BUILD)/tests/%,$(wildcard tests/unit/run_*_test.c))

$(BUILD)/obj/tests/run/%.o: private WARNINGS += -Wno-pedantic -Wno-conversion -Wno-format-extra-args
$(BUILD)/obj/tests/run/%.o: private AREA_CPPFLAGS += $(shell $(PKG_CONFIG) --cflags check)
$(RUN_TESTS): $(call objects_of,$(wildcard tests/run/*.c)) $(RUN_OBJECTS) | $(RUN_ARCHIVES)
$(RUN_TESTS): private AREA_LIBS += $(RUN_LIBS)

RUN_FUZZERS := $(BUILD)/tests/run_seeds $(BUILD)/tests/run_fuzz
$(RUN_FUZZERS): $(call objects_of,tests/run/dice.c tests/run/random_kernel.c) $(BUILD)/lib/libptx-run.a
$(RUN_FUZZERS): private AREA_LIBS += $(RUN_LIBS)

# `make bench-run` times kernels against scalar C, and `make bench` ends with that.
$(BUILD)/obj/bench/run/main.o: private ALL_CFLAGS += -ffp-contract=off -fno-tree-vectorize
$(BUILD)/bench/run: $(call objects_of,$(wildcard bench/run/*.c)) $(BUILD)/lib/libptx-run.a
	$(call step,LINK) $(LINK) $(RUN_LIBS) -ldl

$(BUILD)/bench/kernels.ptx: bench/run/kernels.cl
	$(call step,PTX) clang --target=nvptx64-nvidia-cuda -march=sm_70 -O3 -S -o $@ $<

RUN_BENCH = $(BUILD)/bench/run $(BUILD)/bench/kernels.ptx bench/run/kernels.cl
.PHONY: bench-run
bench-run: $(RUN_BENCH)
	@$(RUN_BENCH)

$(BUILD)/bench/matrices: $(call objects_of,bench/matrices.c) $(BUILD)/lib/libptx-run.a
	$(call step,LINK) $(LINK) $(RUN_LIBS)

.PHONY: bench-matrices
bench-matrices: $(BUILD)/bench/matrices
	@$< bench/matrices.ptx
