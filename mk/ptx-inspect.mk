$(BUILD)/obj/src/tools/ptx-inspect/%.o: private AREA_CPPFLAGS += $(shell $(PKG_CONFIG) --cflags jansson)
$(BUILD)/bin/ptx-inspect: private AREA_LIBS += $(shell $(PKG_CONFIG) --libs jansson) -liberty
