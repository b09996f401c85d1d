/* A compiler for a small language with structs, arrays, calls and inlining, whose every variable
 * shows in cuda-gdb. It prints PTX. With no argument it compiles the program below.
 *
 *     cc language.c $(pkg-config --cflags --libs ptx) -o language && ./language [PROGRAM.small]
 *
 * It works in one pass. Integers live in registers, structs and arrays in local memory, and what is
 * declared at the top in global memory. An inline function is compiled anew at each call. */
#include <ctype.h>
#include <ptx/ptx.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char sample[] = "struct Point { x: int, y: int }\n"
                             "var total: int;\n"
                             "inline square(value) {\n"
                             "    return value * value;\n"
                             "}\n"
                             "func length(x, y) {\n"
                             "    var across = square(x);\n"
                             "    return across + square(y);\n"
                             "}\n"
                             "kernel measure(scale) {\n"
                             "    var points: Point[2];\n"
                             "    var index = 0;\n"
                             "    while index < 2 {\n"
                             "        var step = index + 3;\n"
                             "        points[index].x = step * scale;\n"
                             "        points[index].y = 4;\n"
                             "        total = total + length(points[index].x, points[index].y);\n"
                             "        index = index + 1;\n"
                             "    }\n"
                             "}\n";

enum {
    WORD = 4,
    MAX_NAME = 64,
    MAX_PARTS = 8, /* members or parameters */
    MAX_ENTRIES = 256,
    MAX_DEPTH = 64,
    MAX_SIZE = 1 << 18, /* of a type, and of the program */
};

typedef struct token {
    char text[MAX_NAME];
    const char *rest; /* of the program */
    uint32_t line, column;
} token;

typedef struct type {
    ptx_debug_type described;
    unsigned size, member_count;
    const struct type *element; /* of an array */
    struct member {
        token name;
        const struct type *type;
        unsigned offset;
    } members[MAX_PARTS];
} type;

typedef enum entry_kind {
    TYPE,
    IN_REGISTER,
    IN_LOCAL,
    IN_GLOBAL,
    FUNCTION,
    INLINE,
    KERNEL
} entry_kind;

/* What a name in scope stands for. */
typedef struct entry {
    token name;
    entry_kind kind;
    const type *type;
    const char *symbol; /* in PTX */
    ptx_debug_function described;
    token parameters[MAX_PARTS], body;
    unsigned parameter_count;
} entry;

typedef struct compiler {
    const char *path;
    ptx_builder *out;
    ptx_debug *debug;
    token next;
    unsigned depth, type_count, entry_count;
    /* An inline function does not see the names of its caller: those from here to there. */
    unsigned hidden_from, hidden_to;
    type types[MAX_ENTRIES]; /* the first is `int` */
    entry entries[MAX_ENTRIES];
} compiler;

/* A register with an integer in it, or with the generic address of something. */
typedef struct operand {
    const char *name;
    const type *type;
    bool is_address;
} operand;

static void require(const compiler *c, bool condition, const char *message)
{
    if (!condition) {
        fprintf(stderr, "%s:%u:%u: error: %s\n", c->path, (unsigned)c->next.line,
                (unsigned)c->next.column, message);
        exit(EXIT_FAILURE);
    }
}

static token advance(compiler *c)
{
    const token passed = c->next;
    const char *at = passed.rest;
    size_t length = 0;

    for (c->next.column += (uint32_t)strlen(passed.text); isspace((unsigned char)*at); at++) {
        c->next.line += *at == '\n';
        c->next.column = *at == '\n' ? 1 : c->next.column + 1;
    }
    while (isalnum((unsigned char)at[length]) || at[length] == '_')
        length++;
    length += length == 0 && *at != '\0';
    require(c, length < MAX_NAME, "this is too long");
    snprintf(c->next.text, MAX_NAME, "%.*s", (int)length, at);
    c->next.rest = at + length;
    return passed;
}

static bool accept(compiler *c, const char *text)
{
    const bool is_next = strcmp(c->next.text, text) == 0;

    if (is_next)
        advance(c);
    return is_next;
}

static void expect(compiler *c, const char *text)
{
    char message[MAX_NAME];

    snprintf(message, sizeof message, "expected '%s'", text);
    require(c, accept(c, text), message);
}

static token expect_name(compiler *c)
{
    require(c, isalpha((unsigned char)c->next.text[0]), "expected a name");
    return advance(c);
}

static unsigned expect_number(compiler *c)
{
    char *end;
    const unsigned long value = strtoul(c->next.text, &end, 10);

    require(c, end != c->next.text && *end == '\0' && value <= INT32_MAX, "expected a number");
    advance(c);
    return (unsigned)value;
}

/* Tells the emitter where in the source we are, for what is declared and for the code that follows.
 */
static void mark(const compiler *c, const token *place)
{
    ptx_debug_at(c->debug, NULL, place->line, place->column);
}

static entry *declare(compiler *c, token name, entry_kind kind, const type *of)
{
    require(c, c->entry_count < MAX_ENTRIES, "too many names");
    c->entries[c->entry_count] = (entry){.name = name, .kind = kind, .type = of};
    return &c->entries[c->entry_count++];
}

static const entry *look_up(compiler *c)
{
    unsigned number = c->entry_count;

    while (number > 0 && ((number > c->hidden_from && number <= c->hidden_to) ||
                          strcmp(c->entries[number - 1].name.text, c->next.text) != 0))
        number--;
    require(c, number > 0, "expected a name that is declared");
    advance(c);
    return &c->entries[number - 1];
}

/* Types. */

static type *new_type(compiler *c)
{
    require(c, c->type_count < MAX_ENTRIES, "too many types");
    return &c->types[c->type_count++];
}

static const type *parse_type(compiler *c)
{
    const entry *named = look_up(c);

    require(c, named->kind == TYPE, "expected a type before this");
    if (!accept(c, "["))
        return named->type;

    type *array = new_type(c);
    const unsigned count = expect_number(c);
    require(c, count > 0 && count <= MAX_SIZE / named->type->size,
            "the array is empty or too large");
    expect(c, "]");
    array->element = named->type;
    array->size = count * named->type->size;
    array->described = ptx_debug_array_type(c->debug, named->type->described, count);
    return array;
}

static void compile_struct(compiler *c)
{
    const token name = expect_name(c);
    type *record = new_type(c);

    expect(c, "{");
    do {
        require(c, record->member_count < MAX_PARTS, "too many members");
        struct member *member = &record->members[record->member_count++];
        member->name = expect_name(c);
        expect(c, ":");
        member->type = parse_type(c);
        member->offset = record->size;
        record->size += member->type->size;
        require(c, record->size <= MAX_SIZE, "the struct is too large");
    } while (accept(c, ","));
    expect(c, "}");
    mark(c, &name);
    record->described = ptx_debug_struct_type(c->debug, name.text, record->size);
    for (const struct member *each = record->members; each < record->members + record->member_count;
         each++)
        ptx_debug_add_member(c->debug, record->described, each->name.text, each->type->described,
                             each->offset);
    declare(c, name, TYPE, record);
}

/* Expressions. */

/* NOLINTBEGIN(misc-no-recursion): MAX_DEPTH bounds the descent. */
static const char *compile_expression(compiler *c);
static void compile_body(compiler *c, const char *result);

static const char *new_integer(const compiler *c)
{
    return ptx_build_register(c->out, ".s32");
}

static void select_part(compiler *c, operand *whole)
{
    if (accept(c, "[")) {
        require(c, whole->type->element, "only an array has elements");
        const char *index = compile_expression(c);
        whole->type = whole->type->element;
        ptx_build(c->out, "mad.wide.s32 %s, %s, %u, %s;", whole->name, index, whole->type->size,
                  whole->name);
        expect(c, "]");
        return;
    }
    const struct member *member = whole->type->members, *end = member + whole->type->member_count;
    expect(c, ".");
    while (member < end && !accept(c, member->name.text))
        member++;
    require(c, member < end, "expected a member");
    ptx_build(c->out, "add.u64 %s, %s, %u;", whole->name, whole->name, member->offset);
    whole->type = member->type;
}

/* A variable, or an integer somewhere in it. */
static operand compile_access(compiler *c, const entry *variable)
{
    operand found = {variable->symbol, variable->type, variable->kind != IN_REGISTER};

    require(c, variable->kind >= IN_REGISTER && variable->kind <= IN_GLOBAL,
            "expected a variable before this");
    if (found.is_address) {
        found.name = ptx_build_register(c->out, ".u64");
        ptx_build(c->out, "cvta.%s.u64 %s, %s;", variable->kind == IN_LOCAL ? "local" : "global",
                  found.name, variable->symbol);
    }
    while (found.type != &c->types[0])
        select_part(c, &found);
    return found;
}

/* `place` is a register that already has the value. */
static void add_parameter(compiler *c, const token *name, const char *place)
{
    declare(c, *name, IN_REGISTER, &c->types[0])->symbol = place;
    ptx_debug_add_parameter(c->debug, name->text, c->types[0].described, "%s", place);
}

static void compile_inlined(compiler *c, const entry *callee, const char **arguments,
                            const char *result)
{
    const token after = c->next;
    const unsigned count = c->entry_count, hidden_from = c->hidden_from, hidden_to = c->hidden_to;

    c->hidden_from = (unsigned)(callee - c->entries);
    c->hidden_to = count;
    ptx_debug_open_inlined(c->debug, callee->described);
    for (unsigned index = 0; index < callee->parameter_count; index++)
        add_parameter(c, &callee->parameters[index], arguments[index]);
    c->next = callee->body;
    compile_body(c, result);
    ptx_debug_close(c->debug);
    c->next = after;
    c->entry_count = count;
    c->hidden_from = hidden_from;
    c->hidden_to = hidden_to;
}

static void compile_call(compiler *c, const entry *callee, const token *place, const char *result)
{
    const char *arguments[MAX_PARTS] = {0};
    char list[MAX_PARTS * MAX_NAME] = "";

    expect(c, "(");
    for (unsigned index = 0; index < callee->parameter_count; index++) {
        if (index > 0)
            expect(c, ",");
        arguments[index] = compile_expression(c);
        snprintf(list + strlen(list), MAX_NAME, "%s%s", index > 0 ? ", " : "", arguments[index]);
    }
    expect(c, ")");
    mark(c, place);
    if (callee->kind == INLINE)
        compile_inlined(c, callee, arguments, result);
    else
        ptx_build(c->out, "call (%s), %s, (%s);", result, callee->symbol, list);
}

/* Like all that follow, it gives a register that nothing else uses. */
static const char *compile_factor(compiler *c)
{
    const token first = c->next;

    if (accept(c, "(")) {
        const char *inner = compile_expression(c);
        expect(c, ")");
        return inner;
    }
    const char *result = new_integer(c);
    if (isdigit((unsigned char)first.text[0])) {
        ptx_build(c->out, "mov.s32 %s, %u;", result, expect_number(c));
        return result;
    }
    const entry *named = look_up(c);
    if (named->kind == FUNCTION || named->kind == INLINE) {
        compile_call(c, named, &first, result);
        return result;
    }
    const operand source = compile_access(c, named);
    ptx_build(c->out, source.is_address ? "ld.s32 %s, [%s];" : "mov.s32 %s, %s;", result,
              source.name);
    return result;
}

static const char *compile_product(compiler *c)
{
    const char *result = compile_factor(c);

    while (accept(c, "*"))
        ptx_build(c->out, "mul.lo.s32 %s, %s, %s;", result, result, compile_factor(c));
    return result;
}

static const char *compile_expression(compiler *c)
{
    require(c, ++c->depth < MAX_DEPTH, "this nests too deep");
    const char *result = compile_product(c);

    for (bool adds; (adds = accept(c, "+")) || accept(c, "-");)
        ptx_build(c->out, "%s.s32 %s, %s, %s;", adds ? "add" : "sub", result, result,
                  compile_product(c));
    c->depth--;
    return result;
}

/* Statements. */

static void compile_variable(compiler *c, entry_kind kind)
{
    const token name = expect_name(c);

    mark(c, &name);
    if (kind == IN_LOCAL && accept(c, "=")) {
        const char *value = compile_expression(c);
        const ptx_debug_variable described =
            ptx_debug_add_variable(c->debug, name.text, c->types[0].described, "_");
        /* Until here it has no value, and the debugger says so. */
        ptx_debug_move(c->debug, described, "%s", value);
        declare(c, name, IN_REGISTER, &c->types[0])->symbol = value;
    } else {
        expect(c, ":");
        entry *variable = declare(c, name, kind, parse_type(c));
        variable->symbol = ptx_build_name(c->out, name.text);
        ptx_build(c->out, ".%s .align %d .b8 %s[%u];", kind == IN_LOCAL ? "local" : "global", WORD,
                  variable->symbol, variable->type->size);
        ptx_debug_add_variable(c->debug, name.text, variable->type->described, "[%s]",
                               variable->symbol);
    }
    expect(c, ";");
}

static void compile_while(compiler *c)
{
    const char *top = ptx_build_name(c->out, "$top"), *end = ptx_build_name(c->out, "$end");
    const char *is_done = ptx_build_register(c->out, ".pred");
    const unsigned count = c->entry_count;

    ptx_build(c->out, "%s:", top);
    const char *left = compile_expression(c);
    expect(c, "<");
    ptx_build(c->out, "setp.ge.s32 %s, %s, %s;", is_done, left, compile_expression(c));
    ptx_build(c->out, "@%s bra %s;", is_done, end);
    ptx_debug_open_block(c->debug);
    compile_body(c, NULL);
    ptx_build(c->out, "bra %s;", top);
    ptx_debug_close(c->debug);
    ptx_build(c->out, "%s:", end);
    c->entry_count = count;
}

static void compile_assignment(compiler *c)
{
    const operand target = compile_access(c, look_up(c));

    expect(c, "=");
    ptx_build(c->out, target.is_address ? "st.s32 [%s], %s;" : "mov.s32 %s, %s;", target.name,
              compile_expression(c));
    expect(c, ";");
}

/* If there is a `result`, the last statement is the `return` that sets it. */
static void compile_body(compiler *c, const char *result)
{
    require(c, ++c->depth < MAX_DEPTH, "this nests too deep");
    expect(c, "{");
    for (mark(c, &c->next); strcmp(c->next.text, result ? "return" : "}") != 0; mark(c, &c->next)) {
        if (accept(c, "var"))
            compile_variable(c, IN_LOCAL);
        else if (accept(c, "while"))
            compile_while(c);
        else
            compile_assignment(c);
    }
    if (result) {
        advance(c);
        ptx_build(c->out, "mov.s32 %s, %s;", result, compile_expression(c));
        expect(c, ";");
    }
    expect(c, "}");
    c->depth--;
}
/* NOLINTEND(misc-no-recursion) */

/* Functions. */

static void compile_code(compiler *c, const entry *function)
{
    const bool is_kernel = function->kind == KERNEL;
    const unsigned count = c->entry_count;

    ptx_build_open(c->out,
                   is_kernel ? ".visible .entry %s() {" : ".func (.reg .s32 %%result) %s() {",
                   function->symbol);
    ptx_debug_open_function(c->debug, function->described);
    for (unsigned index = 0; index < function->parameter_count; index++) {
        const char *value = new_integer(c);
        const char *given =
            ptx_build_parameter(c->out, ".%s .s32 given%u", is_kernel ? "param" : "reg", index);
        ptx_build(c->out, is_kernel ? "ld.param.s32 %s, [%s];" : "mov.s32 %s, %s;", value, given);
        add_parameter(c, &function->parameters[index], value);
    }
    compile_body(c, is_kernel ? NULL : "%result");
    ptx_build(c->out, "ret;");
    ptx_debug_close(c->debug);
    ptx_build_close(c->out);
    c->entry_count = count;
}

static void skip_body(compiler *c)
{
    int depth = 0;

    do {
        require(c, c->next.text[0] != '\0', "expected '}'");
        depth += (c->next.text[0] == '{') - (c->next.text[0] == '}');
        advance(c);
    } while (depth > 0);
}

static void compile_function(compiler *c, entry_kind kind)
{
    entry *function = declare(c, expect_name(c), kind, NULL);

    function->symbol = function->name.text;
    expect(c, "(");
    while (!accept(c, ")")) {
        if (function->parameter_count > 0)
            expect(c, ",");
        require(c, function->parameter_count < MAX_PARTS, "too many parameters");
        function->parameters[function->parameter_count++] = expect_name(c);
    }
    function->body = c->next;
    mark(c, &function->name);
    function->described =
        ptx_debug_declare_function(c->debug, function->name.text,
                                   kind == KERNEL ? (ptx_debug_type){0} : c->types[0].described);
    if (kind == INLINE)
        skip_body(c);
    else
        compile_code(c, function);
}

static void compile_program(compiler *c, const char *text)
{
    type *integer = new_type(c);

    ptx_build(c->out, ".version 8.0\n.target sm_80\n.address_size 64");
    c->debug = ptx_debug_new(c->out);
    ptx_debug_unit(c->debug, c->path, NULL, "language.c", PTX_DEBUG_C_PLUS_PLUS);
    integer->size = WORD;
    integer->described = ptx_debug_base_type(c->debug, "int", PTX_DEBUG_SIGNED, WORD);
    declare(c, (token){.text = "int"}, TYPE, integer);
    c->next = (token){.rest = text, .line = 1, .column = 1};
    for (advance(c); c->next.text[0] != '\0';) {
        if (accept(c, "struct")) {
            compile_struct(c);
        } else if (accept(c, "var")) {
            compile_variable(c, IN_GLOBAL);
        } else if (accept(c, "inline")) {
            compile_function(c, INLINE);
        } else if (accept(c, "func")) {
            compile_function(c, FUNCTION);
        } else {
            expect(c, "kernel");
            compile_function(c, KERNEL);
        }
    }
    ptx_debug_finish(c->debug);
}

static const char *read_program(const compiler *c)
{
    static char text[MAX_SIZE];
    FILE *file = fopen(c->path, "rb");
    const size_t length = file ? fread(text, 1, sizeof text, file) : 0;

    require(c, file && !ferror(file) && length < sizeof text,
            "the file cannot be read, or is too long");
    fclose(file);
    return text;
}

static bool write_to(void *stream, const char *bytes, size_t length)
{
    return fwrite(bytes, 1, length, stream) == length;
}

static void require_no_errors(const compiler *c, const ptx_diagnostics *list)
{
    if (ptx_diagnostics_error_count(list) > 0)
        require(c, false, ptx_diagnostic_message(ptx_diagnostics_at(list, 0)));
}

int main(int argc, char **argv)
{
    static compiler c;
    ptx_module *module;
    ptx_diagnostics *faults = NULL;

    c.path = argc > 1 ? argv[1] : "sample.small";
    require(&c,
            ptx_module_new(NULL, &module) == PTX_OK && ptx_builder_new(module, &c.out) == PTX_OK,
            "out of memory");
    compile_program(&c, argc > 1 ? read_program(&c) : sample);
    require_no_errors(&c, ptx_edit_errors(module));
    require(&c,
            ptx_builder_status(c.out) == PTX_OK && ptx_check(module, NULL, &faults, NULL) == PTX_OK,
            "out of memory");
    require_no_errors(&c, faults);

    const ptx_status status = ptx_print(module, ptx_module_root(module), NULL, write_to, stdout);
    ptx_diagnostics_free(faults);
    ptx_builder_free(c.out);
    ptx_module_free(module);
    return status == PTX_OK && fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
