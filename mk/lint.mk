# The reference of the lint rules.

# Rewrites the reference from the rules' own texts. A test fails while it is out of date.
.PHONY: rule-reference
rule-reference: $(BUILD)/bin/ptx-lint
	{ sed '/^## /,$$d' docs/lint-rules.md && $< --explain=all; } >$(BUILD)/lint-rules.md
	cp $(BUILD)/lint-rules.md docs/lint-rules.md
