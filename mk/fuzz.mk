# tests/fuzz/NAME_fuzz.c is a libFuzzer target. `make fuzz-NAME` fuzzes it, and `make test-seeds`
# replays the seeds of all of them without libFuzzer.

FUZZ_SECONDS ?= 60
FUZZERS := $(patsubst tests/fuzz/%_fuzz.c,%,$(wildcard tests/fuzz/*_fuzz.c))
# These take bytes, and have a folder of seeds each. The others take PTX.
BYTE_FUZZERS := cubin binary dwarf npy lsp gdb run
ELF_FUZZERS := image $(filter-out npy lsp gdb run,$(BYTE_FUZZERS))

fuzz_input = $(or $(filter $(BYTE_FUZZERS),$(1)),ptx)
seed_files = $(wildcard tests/fuzz/seeds/$(call fuzz_input,$(1))/* \
    $(if $(filter $(BYTE_FUZZERS),$(1)),,tests/ptx-corpus/*.ptx tests/ptx-corpus/legacy/*.ptx))
fuzz_inputs = $(call objects_of,tests/fuzz/$(1)_fuzz.c tests/fuzz/support/fuzz.c) \
    $(if $(filter $(ELF_FUZZERS),$(1)),$(BUILD)/lib/libptx-elf.a) $(BUILD)/lib/libptx.a

$(foreach name,$(ELF_FUZZERS),$(BUILD)/tests/$(name)_seeds $(BUILD)/tests/$(name)_fuzz): \
    private AREA_LIBS += $(ELF_LIBS)

$(BUILD)/tests/%_seeds: $(call objects_of,tests/fuzz/support/replay.c) $$(call fuzz_inputs,$$*)
	$(call step,LINK) $(LINK)

$(patsubst %,$(BUILD)/tests/%_fuzz,$(filter-out $(BYTE_FUZZERS),$(FUZZERS))): \
    $(call objects_of,tests/fuzz/support/mutate.c)
$(BUILD)/tests/%_fuzz: $$(call fuzz_inputs,$$*)
	$(call step,LINK) $(LINK) -fsanitize=fuzzer

.PHONY: test-seeds $(FUZZERS:%=test-seeds-%) $(FUZZERS:%=fuzz-%)
test-seeds: $(FUZZERS:%=test-seeds-%)

$(FUZZERS:%=test-seeds-%): test-seeds-%: $(BUILD)/tests/%_seeds
	@$< $(call seed_files,$*)

# One make builds for all, as they share their objects.
.PHONY: fuzzers
fuzzers:
	@$(MAKE) $(call variant,fuzz,$(SANITIZE) -fsanitize=fuzzer-no-link -Wno-pass-failed) CC=clang \
	    $(FUZZERS:%=$(BUILD)/fuzz/tests/%_fuzz)

$(FUZZERS:%=fuzz-%): fuzz-%: fuzzers
	@mkdir -p $(BUILD)/fuzz/corpus/$* $(BUILD)/fuzz/findings
	@cp -f $(call seed_files,$*) $(BUILD)/fuzz/corpus/$*
	$(BUILD)/fuzz/tests/$*_fuzz -max_total_time=$(FUZZ_SECONDS) -timeout=10 -print_final_stats=1 \
	    $(if $(filter $(BYTE_FUZZERS),$*),,-dict=tests/fuzz/ptx.dict -max_len=4096) \
	    -artifact_prefix=$(BUILD)/fuzz/findings/$*- $(FUZZ_FLAGS) $(BUILD)/fuzz/corpus/$*
