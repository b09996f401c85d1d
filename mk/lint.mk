# The lint rules, and their reference.

SOURCES += $(wildcard src/lint/rules/*.c)
