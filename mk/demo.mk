.PHONY: demo
demo: tools
	@PATH="$(abspath $(BUILD))/bin:$$PATH" examples/demo.sh $(BUILD)/demo
