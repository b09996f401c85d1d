# The scanner and the parser. A release tarball brings them ready-made, in generated/.

FRONT_END := $(or $(wildcard generated),$(GENERATED))
FRONT_END_SOURCES := $(FRONT_END)/lexer/scanner.c $(FRONT_END)/parser/grammar.c
GENERATED_SOURCES += $(FRONT_END_SOURCES)

.PHONY: front-end-sources
front-end-sources: $(FRONT_END_SOURCES)

$(FRONT_END)/lexer/scanner.c: src/lexer/scanner.re
	$(call step,RE2C) $(RE2C) -W -Werror --bit-vectors --no-generation-date --no-version -o $@ $<

$(FRONT_END)/parser/grammar.c: src/parser/grammar.y
	$(call step,BISON) $(BISON) -Wall -Werror -o $@ $<
