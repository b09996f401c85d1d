# tests/unit/NAME_test.c is a Check program, which may use the library's internals.
# tests/cli/NAME_test.sh runs the tools. `make test-unit-NAME` and `make test-cli-NAME` run one.

UNIT_TESTS := $(patsubst tests/unit/%_test.c,%,$(wildcard tests/unit/*_test.c))
CLI_TESTS := $(patsubst tests/cli/%_test.sh,%,$(wildcard tests/cli/*_test.sh))
TEST_SUPPORT_OBJECTS := $(call objects_of,$(wildcard tests/unit/support/*.c))

# Check's own macros trip these warnings.
$(BUILD)/obj/tests/unit/%.o: private WARNINGS += -Wno-pedantic -Wno-conversion -Wno-format-extra-args
$(BUILD)/obj/tests/unit/%.o: private AREA_CPPFLAGS += $(shell $(PKG_CONFIG) --cflags check)
$(BUILD)/tests/%_test: private AREA_LIBS += $(shell $(PKG_CONFIG) --libs check)

$(BUILD)/tests/%_test: $(BUILD)/obj/tests/unit/%_test.o $(TEST_SUPPORT_OBJECTS) \
        $$(LIBRARY_OBJECTS) $(BUILD)/sources.stamp
	$(call step,LINK) $(LINK)

# These two put both libraries through the same work.
SURVEY_TESTS := $(BUILD)/tests/threads_test $(BUILD)/tests/scale_test
$(SURVEY_TESTS): $(call objects_of,tests/unit/survey.c) $(BUILD)/lib/libptx-elf.a
$(SURVEY_TESTS): private AREA_LIBS += $(ELF_LIBS)
$(BUILD)/tests/scale_test: $(call objects_of,bench/shapes.c)

.PHONY: test test-unit test-cli $(UNIT_TESTS:%=test-unit-%) $(CLI_TESTS:%=test-cli-%)
test: test-unit test-cli test-seeds
test-unit: $(UNIT_TESTS:%=test-unit-%)
test-cli: $(CLI_TESTS:%=test-cli-%)

$(UNIT_TESTS:%=test-unit-%): test-unit-%: $(BUILD)/tests/%_test
	@$<

$(CLI_TESTS:%=test-cli-%): test-cli-%: all
	@BUILD=$(abspath $(BUILD)) bash tests/cli/$*_test.sh

# Line coverage of src/ by all the tests, as a table and as $(BUILD)/coverage/html/index.html.
.PHONY: coverage
coverage:
	@mkdir -p $(BUILD)/coverage && lcov --quiet --zerocounters --directory $(BUILD)/coverage
	@$(MAKE) $(call variant,coverage,-O1 -g --coverage -fprofile-update=atomic) CC=gcc test
	@lcov --quiet --capture --directory $(BUILD)/coverage/obj/src --base-directory . \
	    --include '$(CURDIR)/src/*' --output-file $(BUILD)/coverage/lines.info
	@genhtml --quiet --output-directory $(BUILD)/coverage/html $(BUILD)/coverage/lines.info
	@lcov --quiet --list $(BUILD)/coverage/lines.info
