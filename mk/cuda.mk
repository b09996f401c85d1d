# ptx-run, and the stand-ins for NVIDIA's libraries that it puts into programs. They lie in a folder
# of their own, in the build tree as when installed, so that no other program finds them.

STAND_IN_DIR := $(BUILD)/lib/ptx-run
STAND_INS := libcuda.so.1 libcudart.so.13 libredirect.so

DRIVER_OBJECTS := $(call objects_of,$(wildcard src/cuda/driver/*/*.c))
RUNTIME_OBJECTS := $(call objects_of,$(wildcard src/cuda/runtime/*.c))
SESSION_OBJECTS := $(call objects_of,$(wildcard src/tools/ptx-run/session/*.c src/tools/ptx-run/gdb/*.c))
GUEST_OBJECTS := $(call objects_of,src/tools/ptx-run/guest/host.c)

$(foreach kind,obj/src/cuda/%.o tidy/src/cuda/%.ok obj/src/tools/ptx-run/%.o \
    tidy/src/tools/ptx-run/%.ok,$(BUILD)/$(kind)): private AREA_CPPFLAGS += -D_GNU_SOURCE

TOOL_ARCHIVES_ptx-run := $(BUILD)/lib/libptx-run.a $(BUILD)/lib/libptx-elf.a
TOOL_OMITS_ptx-run := $(GUEST_OBJECTS)
$(BUILD)/bin/ptx-run: private AREA_LIBS += $(RUN_LIBS)
$(BUILD)/bin/ptx-run: | $(STAND_INS:%=$(STAND_IN_DIR)/%)

$(GENERATED)/driver_names.ld: $(DRIVER_OBJECTS)
$(GENERATED)/runtime_names.ld: $(RUNTIME_OBJECTS)
$(GENERATED)/%_names.ld: src/cuda/names.awk src/cuda/%/aliases.txt
	$(call step,GEN) nm --portability --extern-only --defined-only $(filter %.o,$^) | \
	    awk -f $< $(word 2,$^) - | sort >$@

# A program may have its own copy of libptx, or functions with CUDA's names, so a stand-in exports
# nothing of its archives and binds its calls within itself. Clients unload it at their peril.
LINK_STAND_IN = $(LINK) $(filter %.ld,$^) -shared -Wl,-soname,$(@F),--exclude-libs,ALL \
    -Wl,-Bsymbolic,-z,nodelete

DRIVER_PARTS := $(DRIVER_OBJECTS) $(GUEST_OBJECTS) $(SESSION_OBJECTS) \
    $(GENERATED)/driver_names.ld $(BUILD)/obj/tools-common.a $(TOOL_ARCHIVES_ptx-run) \
    $(BUILD)/lib/libptx.a

$(STAND_IN_DIR)/libcuda.so.1: private AREA_LIBS += -Wl,--as-needed $(RUN_LIBS)
$(STAND_IN_DIR)/libcuda.so.1: $(DRIVER_PARTS)
	$(call step,LINK) $(LINK_STAND_IN) && ln -sf $(@F) $(@D)/libcuda.so

$(STAND_IN_DIR)/libcudart.so.13: private AREA_LIBS += $(STAND_IN_DIR)/libcuda.so.1 -pthread \
    -Wl,--version-script,src/cuda/runtime/version.map,-rpath,'$$ORIGIN'
$(STAND_IN_DIR)/libcudart.so.13: $(RUNTIME_OBJECTS) $(GENERATED)/runtime_names.ld \
        src/cuda/runtime/version.map | $(STAND_IN_DIR)/libcuda.so.1
	$(call step,LINK) $(LINK_STAND_IN)

# The loader keeps it apart from the program, where no sanitizer's library could serve it.
$(STAND_IN_DIR)/libredirect.so: src/cuda/redirect.c
	$(call step,CC) $(CC) -D_GNU_SOURCE -std=c11 -O2 -fPIC -shared $(WARNINGS) -o $@ $<

# Check programs that tests/cli/cuda_test.sh runs under ptx-run.
CUDA_TESTS := $(addprefix $(BUILD)/tests/cuda_,driver runtime waits)

test-cli-cuda: $(CUDA_TESTS) $(BUILD)/tests/cuda_careless
$(BUILD)/tests/cuda_careless: $(BUILD)/obj/tests/cuda/careless.o | $(BUILD)/bin/ptx-run
	$(call step,LINK) $(LINK) $(addprefix $(STAND_IN_DIR)/,libcudart.so.13 libcuda.so.1) -pthread
$(BUILD)/obj/tests/cuda/%.o: private WARNINGS += -Wno-pedantic -Wno-conversion -Wno-format-extra-args
$(CUDA_TESTS): private AREA_LIBS += $(addprefix $(STAND_IN_DIR)/,libcudart.so.13 libcuda.so.1) \
    $(shell $(PKG_CONFIG) --libs check) -pthread
$(CUDA_TESTS): $(BUILD)/tests/cuda_%: $(BUILD)/obj/tests/cuda/%.o $$(TEST_SUPPORT_OBJECTS) \
        $$(LIBRARY_OBJECTS) | $(BUILD)/bin/ptx-run
	$(call step,LINK) $(LINK)

$(BUILD)/tests/npy_seeds $(BUILD)/tests/npy_fuzz: $(call objects_of,src/tools/ptx-run/kernel/npy.c)

GDB_FUZZERS := $(BUILD)/tests/gdb_seeds $(BUILD)/tests/gdb_fuzz
$(GDB_FUZZERS): $(call objects_of,$(wildcard src/tools/ptx-run/gdb/*.c)) \
    $(BUILD)/obj/tools-common.a $(BUILD)/lib/libptx-run.a
$(GDB_FUZZERS): private AREA_LIBS += $(RUN_LIBS) $(TOOL_LIBS)
