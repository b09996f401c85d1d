# What CI runs besides the tests. `make check` is all of it; each check-* target runs alone too.

CLANG_FORMAT ?= clang-format
CLANG_TIDY ?= clang-tidy

# FILES='src/lint tests/unit/lint_test.c' narrows formatting and clang-tidy.
CHECKED = $(or $(FILES),include src examples bench tests)
code_in = $(sort $(shell find $(wildcard $(1)) -name '$(2)' -not -path 'tests/ptx-corpus/*'))
SCRIPTS = bootstrap .ci/run $(call code_in,examples tests packaging,*.sh) \
    tests/ptx-corpus/src/generate.sh $(wildcard packaging/completions/*.bash)

CHECKS := $(addprefix check-,format layers scripts mypy flake8 headers symbols clang tidy asan tsan)
.PHONY: ci check $(CHECKS) check-gcc check-warnings format source-objects
check: $(CHECKS) check-gcc

# .ci/run builds this with the flags of check-gcc, which saves compiling everything once more.
ci: test demo source-objects $(CHECKS)

format:
	$(CLANG_FORMAT) -i $(call code_in,$(CHECKED),*.[ch])

check-format:
	@$(CLANG_FORMAT) --dry-run --Werror $(call code_in,$(CHECKED),*.[ch])
	$(passed)

check-layers: $$(LIBRARY_OBJECTS) $$(ELF_OBJECTS) $$(RUN_OBJECTS) $$(DRIVER_OBJECTS) $$(RUNTIME_OBJECTS) \
        $$(call objects_of,$$(call code_in,src/tools,*.c))
	@tests/checks/layers.sh $(LAYERS)
	@tests/checks/circles.sh $^
	$(passed)

check-scripts:
	@shellcheck --external-sources --source-path=SCRIPTDIR --format=gcc $(SCRIPTS)
	$(passed)

# Each public header must stand alone.
HEADER_FLAGS := -Iinclude -fsyntax-only -Wall -Wextra -Wpedantic -Wconversion -Werror
check-headers:
	@for header in $(PUBLIC_HEADERS); do \
	    $(CC) -x c -std=c99 $(HEADER_FLAGS) $$header && \
	    $(CXX) -x c++ -std=c++17 $(HEADER_FLAGS) $$header || exit; \
	done
	$(passed)

check-symbols: libraries
	@tests/checks/symbols.sh $(BUILD)/lib $(LIBRARIES)
	$(passed)

# Some of gcc's warnings come from its optimiser.
source-objects: $$(call objects_of,$$(call code_in,src examples,*.c) $$(GENERATED_SOURCES))
check-warnings: check-gcc check-clang
check-gcc:
	@$(MAKE) $(call variant,gcc,-O3 -Werror) CC=gcc source-objects
	$(passed)

check-clang:
	@$(MAKE) $(call variant,clang,-O0 -Werror) CC=clang source-objects
	$(passed)

check-tidy: $$(patsubst %.c,$(BUILD)/tidy/%.ok,$$(call code_in,$$(CHECKED),*.c))
	$(passed)

# The steps that the analyser may take in one function. Its default of 225,000 takes eight times as
# long, which CI has no time for.
ANALYZER_STEPS ?= 10000
TIDY_FLAGS = -std=c11 $(ALL_CPPFLAGS) -Xclang -analyzer-config -Xclang max-nodes=$(ANALYZER_STEPS)

# The object stands for the file and every header that it includes.
$(BUILD)/tidy/%.ok: $(BUILD)/obj/%.o .clang-tidy
	@mkdir -p $(@D)
	@$(CLANG_TIDY) --quiet $*.c -- $(TIDY_FLAGS) >$@ 2>&1 || { cat $@; false; }

SANITIZE := -O1 -g -fno-omit-frame-pointer -fsanitize=address,undefined -fno-sanitize-recover=all
check-asan:
	@$(MAKE) $(call variant,asan,$(SANITIZE)) test-unit test-seeds
	$(passed)

check-tsan:
	@$(MAKE) $(call variant,tsan,-O1 -g -fsanitize=thread) test-unit-threads test-unit-run_workers test-unit-run_children
	$(passed)
