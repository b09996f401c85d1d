# `make` builds the tools in build/bin and the libraries in build/lib. docs/contributing.md lists
# the other targets. Each area keeps its own rules in mk/.

BUILD ?= build
CFLAGS ?= -O3 -g
RE2C ?= re2c
BISON ?= bison
OBJCOPY ?= objcopy
PKG_CONFIG ?= pkg-config

VERSION := $(shell sed -n 's/.*define PTX_LIBRARY_VERSION "\(.*\)"/\1/p' include/ptx/core.h)
# Rises only with a release that breaks programs linked to an earlier one.
ABI_VERSION := 0

WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes \
    -Wmissing-prototypes -Wcast-qual -Wwrite-strings -Wformat=2 -Wundef -Wvla
ALL_CPPFLAGS = -Iinclude -Isrc -I$(GENERATED) -D_XOPEN_SOURCE=700 -D_DEFAULT_SOURCE \
    $(AREA_CPPFLAGS) $(CPPFLAGS)
ALL_CFLAGS = -std=c11 -fPIC -fvisibility=hidden -fno-semantic-interposition $(WARNINGS) $(CFLAGS)
COMPILE = $(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -MMD -MP -c -o $@ $<
LINK = $(CC) $(CFLAGS) $(LDFLAGS) -o $@ $(filter %.o,$^) $(filter %.a,$^) $(AREA_LIBS) $(LDLIBS)

GENERATED := $(BUILD)/gen
objects_of = $(patsubst %.c,$(BUILD)/obj/%.o,$(patsubst $(GENERATED)/%,gen/%,$(1)))

# Prints a short line for a step, or with V=1 lets make print its command.
step = $(if $(V),,@printf '  %-8s%s\n' '$(1)' '$@' &&) mkdir -p $(@D) &&

passed = @printf '  %-8s%s\n' OK '$@'

# Arguments for a make that builds with other flags, in a folder of its own.
variant = --no-print-directory BUILD=$(BUILD)/$(1) CFLAGS='$(2)'

# The layers of libptx, lowest first. Areas add their generated C files to GENERATED_SOURCES, and
# the generated headers that sources include to GENERATED_HEADERS.
LAYERS := support ast lexer parser emit isa resolve dwarf ir check edit link analysis lint inspect
SOURCES := $(filter-out src/isa/generator/%, \
    $(wildcard $(LAYERS:%=src/%/*.c) $(LAYERS:%=src/%/*/*.c) $(LAYERS:%=src/%/*/*/*.c)))
GENERATED_SOURCES :=
GENERATED_HEADERS :=
TOOLS := $(filter-out common,$(notdir $(wildcard src/tools/*)))
LIBRARIES := libptx libptx-run $(if $(wildcard mk/dwarf.mk),libptx-elf)
PUBLIC_HEADERS := $(wildcard include/ptx/*.h)

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SUFFIXES:
.SECONDARY:
.SECONDEXPANSION:

include $(sort $(wildcard mk/*.mk))

LIBRARY_OBJECTS := $(call objects_of,$(SOURCES) $(GENERATED_SOURCES))
TOOL_COMMON_OBJECTS := $(call objects_of,$(wildcard src/tools/common/*.c src/tools/common/*/*.c))

.PHONY: all tools libraries clean FORCE
all: tools libraries
tools: $(TOOLS:%=$(BUILD)/bin/%)
libraries: $(LIBRARIES:%=$(BUILD)/lib/%.a) $(LIBRARIES:%=$(BUILD)/lib/%.so)

clean:
	rm -rf $(BUILD)

# A stamp changes only when its text does, so that new flags or a deleted file cause a rebuild.
quote = '$(subst ','\'',$(1))'
stamp = @mkdir -p $(@D) && printf '%s\n' $(call quote,$(1)) >$@.new && \
    if cmp -s $@.new $@; then rm $@.new; else mv $@.new $@; fi

$(BUILD)/flags.stamp: FORCE
	$(call stamp,$(CC) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) $(LDLIBS))

$(BUILD)/sources.stamp: FORCE
	$(call stamp,$(wildcard src/*/*.c src/*/*/*.c src/*/*/*/*.c))

$(BUILD)/obj/%.o: %.c $(BUILD)/flags.stamp | $(GENERATED_HEADERS)
	$(call step,CC) $(COMPILE)

$(BUILD)/obj/gen/%.o: $(GENERATED)/%.c $(BUILD)/flags.stamp | $(GENERATED_HEADERS)
	$(call step,CC) $(COMPILE)

# Link-time optimisation must end here, in machine code, for names to be made local.
MERGE = $(if $(filter -flto%,$(CFLAGS)),$(CC) $(CFLAGS) -nostdlib \
    $(if $(findstring clang,$(shell $(CC) --version)),,-flinker-output=nolto-rel),$(LD)) -r

# An archive holds one object, in which all but the ptx_ names are local.
$(BUILD)/lib/libptx.a: $(LIBRARY_OBJECTS)
$(BUILD)/lib/%.a: $(BUILD)/sources.stamp
	$(call step,AR) $(MERGE) -o $(BUILD)/obj/$*.o $(filter %.o,$^) && \
	    $(OBJCOPY) --localize-hidden $(BUILD)/obj/$*.o && \
	    rm -f $@ && $(AR) rcsD $@ $(BUILD)/obj/$*.o

$(BUILD)/lib/libptx.so.$(VERSION): $(LIBRARY_OBJECTS)
$(BUILD)/lib/libptx-elf.so.$(VERSION): $(ELF_OBJECTS) $(BUILD)/lib/libptx.so
$(BUILD)/lib/libptx-elf.so.$(VERSION): private AREA_LIBS += $(BUILD)/lib/libptx.so $(ELF_LIBS)
# A program's own run path does not serve its libraries, so this one looks for libptx beside itself.
$(BUILD)/lib/libptx-elf.so.$(VERSION): private AREA_LIBS += -Wl,--enable-new-dtags,-rpath,'$$ORIGIN'
$(BUILD)/lib/%.so.$(VERSION): $(BUILD)/sources.stamp
	$(call step,LINK) $(LINK) -shared -Wl,-soname,$*.so.$(ABI_VERSION)

$(BUILD)/lib/%.so: $(BUILD)/lib/%.so.$(VERSION)
	@ln -sf $(<F) $@.$(ABI_VERSION) && ln -sf $(@F).$(ABI_VERSION) $@

# From an archive, a tool takes only the common objects that it uses, and so only their libraries.
$(BUILD)/obj/tools-common.a: $(TOOL_COMMON_OBJECTS) $(BUILD)/sources.stamp
	$(call step,AR) rm -f $@ && $(AR) rcsD $@ $(filter %.o,$^)

$(BUILD)/obj/src/tools/%.o $(BUILD)/tidy/src/tools/%.ok: \
    private AREA_CPPFLAGS += $(shell $(PKG_CONFIG) --cflags jansson)
TOOL_LIBS = -Wl,--as-needed $(shell $(PKG_CONFIG) --libs jansson) -liberty -pthread

# A tool is the files of its folder, less TOOL_OMITS_<name>. It can add TOOL_ARCHIVES_<name>.
tool_objects = $(filter-out $(TOOL_OMITS_$(1)), \
    $(call objects_of,$(wildcard src/tools/$(1)/*.c src/tools/$(1)/*/*.c)))
$(TOOLS:%=$(BUILD)/bin/%): $(BUILD)/bin/%: $$(call tool_objects,$$*) $(BUILD)/obj/tools-common.a \
        $$(TOOL_ARCHIVES_$$*) $(BUILD)/lib/libptx.a
	$(call step,LINK) $(LINK) $(TOOL_LIBS)

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
