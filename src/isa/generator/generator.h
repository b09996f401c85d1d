/* The build-time compiler from the instruction description to C tables. It is a short-lived
 * program, not part of the library: it keeps global tables and exits at the first error. */
#ifndef PTX_ISA_GENERATOR_H
#define PTX_ISA_GENERATOR_H

#include "isa/schema.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

#define PRINTF_LIKE(at) __attribute__((format(printf, at, (at) + 1)))
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* pool.c: memory that lasts until exit, and strings that compare by address. */

typedef struct {
    const void **items;
    size_t count;
} list;

_Noreturn PRINTF_LIKE(1) void die(const char *format, ...);
void *allocate(size_t size);
void *editable(const void *item); /* an item of a list, which allocate() made */
const char *intern(const char *text, size_t length);
PRINTF_LIKE(1) const char *formatted(const char *format, ...);
void append(list *to, const void *item);
bool contains(list among, const void *item);

/* reader.c: logical lines, and a cursor that reads tokens from one. */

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
const char *read_optional_string(cursor *in);
long read_number(cursor *in);

/* modifier.c: modifiers, and the named sets of them. */

typedef struct {
    const char *text;
    unsigned order;
    unsigned flags;
} modifier;

typedef struct {
    const char *name;
    list items;
} definition;

enum {
    ORDER_OF_TYPES = 1,
    ORDER_OF_SPACES,
    FIRST_DECLARED_ORDER
};

extern list all_modifiers;
extern list sets;

modifier *modifier_named(const char *text);
const definition *find_definition(list definitions, const char *name);
list read_alternatives(cursor *in);
list read_members(cursor *in);

/* output.c: the tables, as rows of C text. */

typedef enum {
    SLOTS,
    MEMBERS,
    OPERANDS,
    BOUNDS,
    RULES,
    EXPRS,
    GATES,
    STRINGS,
    TABLE_COUNT
} table;

void start_tables(void);
size_t add_row(table to, const char *row);
size_t add_rows(table to, list rows);
const char *add_run(table to, list rows);
size_t add_members(list modifiers);
size_t add_string(const char *text);
void add_hook(const char *name);
void add_form(const char *name, const char *row);
void write_words(FILE *out);
void write_tables(FILE *out);

/* form.c: one form under one of its names. */

typedef struct {
    const char *name;
    list members;
    bool optional;
} slot;

typedef struct {
    const char *name;
    list possible; /* every modifier that a spelling of it can have */
    list slots;
    list operand_names;
    list lets;
    list rules;
    unsigned effects;
    const char *hook;
    bool lenient; /* reading a shared clause, which may name what this form lacks */
} form;

extern list rule_sets;

void compile_form(cursor in, const char *work_class, list shared_clauses, list own_clauses);
int find_slot(const form *in, const char *name);

/* expression.c */

enum {
    MAX_ARGUMENTS = 3
};

typedef struct expr {
    isa_operator op;
    long a, b;
    list members;
    const struct expr *arguments[MAX_ARGUMENTS];
} expr;

const expr *number(long value);
const expr *read_expression(cursor *in, const form *scope);
const expr *read_condition(cursor *in, const form *scope);
const expr *read_primary(cursor *in, const form *scope);
const expr *read_type(cursor *in, const form *scope);
const expr *read_space(cursor *in, const form *scope);
bool is_false(const expr *tree);
bool is_per_use(const expr *tree);
size_t add_expression(const expr *tree);

/* operand.c and clause.c */

bool at_operand(cursor in);
const char *read_operands(cursor *in, form *owner);
void read_let(line *clause, form *owner);
void read_clause(line *clause, form *owner);

#endif
