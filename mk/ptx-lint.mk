$(BUILD)/obj/src/tools/ptx-lint/%.o: private AREA_CPPFLAGS += $(shell $(PKG_CONFIG) --cflags jansson)
$(BUILD)/bin/ptx-lint: private AREA_LIBS += $(shell $(PKG_CONFIG) --libs jansson)
