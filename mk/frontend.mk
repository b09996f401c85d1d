# The scanner and the parser.

GENERATED_SOURCES += $(GENERATED)/lexer/scanner.c $(GENERATED)/parser/grammar.c

$(GENERATED)/lexer/scanner.c: src/lexer/scanner.re
	$(call step,RE2C) $(RE2C) -W -Werror --no-generation-date --no-version -o $@ $<

$(GENERATED)/parser/grammar.c: src/parser/grammar.y
	$(call step,BISON) $(BISON) -Wall -Werror -o $@ $<
