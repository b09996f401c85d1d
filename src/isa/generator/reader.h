/* The logical lines of a description, and a cursor that reads tokens from one. */
#ifndef PTX_ISA_GENERATOR_READER_H
#define PTX_ISA_GENERATOR_READER_H

#include "isa/generator/pool.h"

typedef struct {
    const char *path;
    unsigned number;
    const char *text;
    const char *unknown_name; /* a name that some form lacked */
    bool understood;          /* some form had all its names */
} line;

typedef struct {
    line *line;
    const char *at;
} cursor;

list read_lines(const char *path);
_Noreturn PRINTF_LIKE(2) void fail(const cursor *in, const char *format, ...);
char peek(cursor *in);
bool take(cursor *in, const char *token);
bool take_adjacent(cursor *in, char symbol);
void expect(cursor *in, const char *token);
void expect_end(cursor *in);
const char *peek_word(cursor *in);
const char *read_word(cursor *in);
const char *read_until(cursor *in, const char *stops);
list read_names(cursor *in); /* a|b.c|d */
const char *read_optional_string(cursor *in);
long read_number(cursor *in);

#endif
