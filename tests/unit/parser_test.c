/* The tree that each construct gives. tests/cli/syntax_errors_test.sh has the messages. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "parser/fragment.h"
#include "support/arena.h"
#include "support/buffer.h"
#include "support/harness.h"

const char test_suite_name[] = "parser";

/* A leaf with a text is that text. Another node is `kind text(children)`. A child is led by its
 * field where its kind does not tell. */
static void write_shape(FILE *out, const ptx_module *module, ptx_node node) /* NOLINT(*recursion) */
{
    const ptx_node_kind kind = ptx_node_kind_of(module, node);
    const ptx_field field = ptx_node_field(module, node);
    const char *const text = ptx_node_text(module, node);
    const ptx_node first = ptx_node_first_child(module, node);
    size_t count;
    const uint8_t *bytes = ptx_node_bytes(module, node, &count);

    if (field == PTX_FIELD_GUARD || field == PTX_FIELD_RESULTS || field == PTX_FIELD_COUNT ||
        field == PTX_FIELD_INITIALIZER ||
        (field >= PTX_FIELD_DIRECTORY && field <= PTX_FIELD_FUNCTION_NAME))
        fprintf(out, "%s=", ptx_field_name(field));
    if (*text && !first.id && field != PTX_FIELD_STATEMENT) {
        fputs(text, out);
        return;
    }
    fprintf(out, "%s%s%s(", ptx_node_kind_name(kind), *text ? " " : "", text);
    for (size_t index = 0; index < count; index++)
        fprintf(out, index > 0 ? " %u" : "%u", bytes[index]);
    for (ptx_node child = first; child.id; child = ptx_node_next_sibling(module, child)) {
        fputs(child.id == first.id ? "" : " ", out);
        write_shape(out, module, child);
    }
    fputc(')', out);
}

/* Compares the children of `parent`, and frees the module. */
static void assert_shape(ptx_module *module, ptx_node parent, const char *expected)
{
    char *shape;
    size_t length;
    FILE *out = open_memstream(&shape, &length);

    for (ptx_node child = ptx_node_first_child(module, parent); child.id;
         child = ptx_node_next_sibling(module, child)) {
        fputs(ftell(out) > 0 ? " " : "", out);
        write_shape(out, module, child);
    }
    fclose(out);
    ck_assert_str_eq(shape, expected);
    free(shape);
    ptx_module_free(module);
}

typedef struct example {
    const char *text, *shape;
} example;

static const example module_statements[] = {
    {"", ""},
    {".version 9.2 .target sm_90a, debug .address_size 64",
     "version(9.2) target(sm_90a debug) address_size(64)"},
    {".pragma \"a\", \"b\"; .alias f, g;", "pragma(a b) alias(f g)"},
    {".extern .shared .align 16 .b8 a[];",
     "declaration(.extern .shared qualifier .align(16) .b8 variable a(dimension()))"},
    {".global .u8 a[1][2] = {{1, 2}}, b;",
     "declaration(.global .u8 variable a(dimension(1) dimension(2) "
     "initializer=vector(vector(1 2))) b)"},
    {".global .attribute(.managed, .unified(1, 2)) .u32 a;",
     "declaration(.global qualifier .attribute(.managed qualifier .unified(1 2)) .u32 a)"},
    {".global .samplerref s = {filter_mode = nearest};",
     "declaration(.global .samplerref variable s(initializer=vector(binary =(filter_mode "
     "nearest))))"},
    {".reg .u32 $r< 18>;", "declaration(.reg .u32 variable $r(count=18))"},
    {".entry bra {}", "function(.entry bra block())"},
    {".weak .func (.reg .u32 r) f(.param .b8 a[4]) .noreturn;",
     "function(.weak .func results=parameters(parameter(.reg .u32 r)) f "
     "parameters(parameter(.param .b8 variable a(dimension(4)))) .noreturn)"},
    {".entry k() .maxntid 8, WARP_SZ .pragma \"nounroll\"; {}",
     "function(.entry k parameters() directive .maxntid(8 WARP_SZ) pragma(nounroll) block())"},
    {".extern .func f .func g()", "function(.extern .func f) function(.func g parameters())"},
    {".file 1 \"a.cu\", 17, 9", "file(1 path=a.cu timestamp=17 size=9)"},
    {".file 1 \"dir\" \"a.cl\"", "file(1 directory=dir path=a.cl)"},
    {".section .debug_loc {}", "section(.debug_loc)"},
    {".section .debug_info { L: .b8 1, 2 .b8 0x3 .b16 -1 }",
     "section(.debug_info label L() bytes(1 2) data .b8(0x3) data .b16(unary -(1)))"},
    {".section .s { .b32 .debug_loc+4 .b32 a-b .b64 f }",
     "section(.s data .b32(binary +(.debug_loc 4)) data .b32(binary -(a b)) data .b64(f))"},
    {"@@DWARF .section .debug_info, \"a\", @progbits",
     "dwarf(directive .section(.debug_info a @progbits))"},
    {"@@DWARF .byte 0x2b, 0\n@@DWARF .4byte .debug_line\n@@DWARF .quad $LDWend+8",
     "dwarf(data .byte(0x2b 0)) dwarf(data .4byte(.debug_line)) "
     "dwarf(data .quad(binary +($LDWend 8)))"},
    {".future  a,\n  b\n.later { c; }\n.target sm_90",
     "unknown .future a,\nb() unknown .later { c; }() target(sm_90)"},
};

START_TEST(a_module_statement_has_its_shape)
{
    ptx_module *module = parse_text(module_statements[_i].text);

    assert_shape(module, ptx_module_root(module), module_statements[_i].shape);
}
END_TEST

static const example body_statements[] = {
    {"a: b : ret;", "label a() label b() instruction ret()"},
    {"{ {} exit; }", "block(block() instruction exit())"},
    {"@ ! %p bra L;", "instruction bra(guard=unary !(%p) L)"},
    {"@p ld .global /**/ .v2.b32 a, b;", "instruction ld.global.v2.b32(guard=p a b)"},
    {"frobnicate.next::year a;", "instruction frobnicate.next::year(a)"},
    {"call (r), f, (), proto;", "instruction call(list(r) f list() proto)"},
    {"p: .callprototype (.param .b32 _) _ (.reg .b8 _) .noreturn;",
     "call_prototype p(results=parameters(parameter(.param .b32 _)) "
     "parameters(parameter(.reg .b8 _)) .noreturn)"},
    {"t: .calltargets f, g; u: .branchtargets L<4>, M;",
     "call_targets t(f g) branch_targets u(name_range L(count=4) M)"},
    {".loc 1 2 3 .loc 4 5 6, function_name s+7, inlined_at 1 2 3",
     "loc(file=1 line=2 column=3) loc(file=4 line=5 column=6 function_name=binary +(s 7) "
     "inlined_at(file=1 line=2 column=3))"},
    {".extern .func f(); .target sm_80", "function(.extern .func f parameters()) target(sm_80)"},
    {".future 1; ret;", "unknown .future 1;() instruction ret()"},
};

START_TEST(a_body_statement_has_its_shape)
{
    ptx_module *module = parse_body(body_statements[_i].text);

    assert_shape(module, find_node(module, PTX_NODE_BLOCK, 0), body_statements[_i].shape);
}
END_TEST

static const example operands[] = {
    {"%tid.x, v .y, _, p|q, !p", "member .x(%tid) member .y(v) sink() binary |(p q) unary !(p)"},
    {"[r+-4], [a].unified", "address(binary +(r unary -(4))) member .unified(address(a))"},
    {"[t, s, {x, _}]", "address(t s vector(x sink()))"},
    {"a[i+1], generic(a), 0xFF(a)", "subscript(a binary +(i 1)) apply(generic a) apply(0xFF a)"},
    {"1 - 2 - 3", "binary -(binary -(1 2) 3)"},
    {"(1 + 2) * 3", "binary *(list(binary +(1 2)) 3)"},
    {"1 || 2 && 3 | 4 ^ 5 & 6", "binary ||(1 binary &&(2 binary |(3 binary ^(4 binary &(5 6)))))"},
    {"1 & 2 == 3 < 4 << 5 + 6 % 7",
     "binary &(1 binary ==(2 binary <(3 binary <<(4 binary +(5 binary %(6 7))))))"},
    {"1 ? 2 : 3 || 4 ? 5 : 6", "conditional(1 2 conditional(binary ||(3 4) 5 6))"},
    {"(.u64)-~1 / 2", "binary /(cast .u64(unary -(unary ~(1))) 2)"},
};

START_TEST(operands_have_their_shapes)
{
    char statement[100];

    snprintf(statement, sizeof statement, "op %s;", operands[_i].text);
    ptx_module *module = parse_body(statement);
    assert_shape(module, find_node(module, PTX_NODE_INSTRUCTION, 0), operands[_i].shape);
}
END_TEST

static const example recoveries[] = {
    {".entry k { a 1 2; b; }", "function(.entry k block(error() instruction b()))"},
    {".entry k { a 1\nb; }", "function(.entry k block(error() instruction b()))"},
    {".entry k { a [ }\n.func f;", "function(.entry k block(error())) function(.func f)"},
    {".entry k { a;\n.func f {}",
     "function(.entry k block(instruction a())) function(.func f block())"},
    {".entry k(,) { a; }", "error(block(instruction a()))"},
    {".global 1\n.const .b8 c;", "error() declaration(.const .b8 c)"},
    {".section .s {\n.b8 ?\n.b8 1\n}", "section(.s error() bytes(1))"},
};

START_TEST(what_stands_around_a_mistake_is_kept)
{
    const char *const text = recoveries[_i].text;
    ptx_module *module;

    assert_ok(ptx_parse(text, strlen(text), NULL, &module));
    ck_assert_uint_eq(ptx_diagnostics_count(ptx_module_syntax_errors(module)), 1);
    assert_shape(module, ptx_module_root(module), recoveries[_i].shape);
}
END_TEST

START_TEST(integers_have_their_values)
{
    static const uint64_t values[] = {42,         15, 255, 5,        7,         32,
                                      UINT64_MAX, 0,  9,   98765432, 987654321, 1000007};
    ptx_module *module = parse_body("op 42, 017, 0xfF, 0b101, 7U, WARP_SZ, 18446744073709551615, "
                                    "0, 9, 98765432, 987654321, 1000007;");
    const uint64_t *value = values;

    PTX_FOR_EACH(operand, module, find_node(module, PTX_NODE_INSTRUCTION, 0), PTX_FIELD_OPERAND)
        ck_assert_uint_eq(ptx_node_integer(module, operand), *value++);
    ck_assert_ptr_eq(value, values + COUNT_OF(values));
    ptx_module_free(module);
}
END_TEST

START_TEST(text_is_copied_unless_it_is_borrowed)
{
    const ptx_module_options borrow = {.size = sizeof borrow, .borrow_text = true};
    char text[] = ".version 9.2 ?";
    ptx_module *module;

    assert_ok(ptx_parse(text, sizeof text - 1, &borrow, &module));
    ck_assert_ptr_eq(ptx_module_text(module, NULL), text);
    ptx_module_free(module);

    ck_assert_int_eq(ptx_parse(text, sizeof text - 2, &borrow, &module), PTX_ERROR_ARGUMENT);
    ck_assert_ptr_null(module);

    assert_ok(ptx_parse(text, sizeof text - 2, NULL, &module));
    memset(text, '?', sizeof text);
    ck_assert_str_eq(ptx_module_text(module, NULL), ".version 9.2 ");
    ptx_module_free(module);
}
END_TEST

START_TEST(text_past_the_limit_is_refused_unread)
{
    ptx_module *module;

    ck_assert_int_eq(ptx_parse("", (size_t)PTX_MAX_TEXT_LENGTH + 1, NULL, &module),
                     PTX_ERROR_LIMIT);
    ck_assert_ptr_null(module);
}
END_TEST

static bool ignore_token(void *context, ptx_token_kind kind, const char *text, size_t length,
                         size_t offset)
{
    (void)context, (void)kind, (void)text, (void)length, (void)offset;
    return true;
}

static ptx_status parse_and_print(const ptx_allocator *allocator, void *text)
{
    const ptx_module_options options = {.size = sizeof options, .allocator = allocator};
    ptx_module *module;
    ptx_status status = ptx_parse(text, strlen(text), &options, &module);

    for (int style = PTX_PRINT_CANONICAL; style <= PTX_PRINT_EXACT && status == PTX_OK; style++) {
        const ptx_print_options printing = {.size = sizeof printing, .style = style};
        char *printed;
        status = ptx_print_string(module, ptx_module_root(module), &printing, &printed, NULL);
        if (status == PTX_OK) {
            allocator->release(allocator->context, printed);
            status =
                ptx_print_tokens(module, ptx_module_root(module), &printing, ignore_token, NULL);
        }
    }
    ptx_module_free(module);
    return status;
}

START_TEST(parsing_and_printing_survive_each_failed_allocation)
{
    static const char *const paths[] = {
        "tests/ptx-corpus/hand-comments.ptx", "tests/ptx-corpus/hand-declarations.ptx",
        "tests/ptx-corpus/nvcc-particles-debug.ptx", "tests/fuzz/seeds/ptx/syntax-errors.ptx"};
    char *text = read_file(paths[_i], NULL);

    fail_each_allocation(parse_and_print, text);
    free(text);
}
END_TEST

START_TEST(the_parsers_own_stack_comes_from_the_allocator)
{
    char text[2000] = ".global .u32 a = ";

    memset(strchr(text, '\0'), '(', 1000);
    fail_each_allocation(parse_and_print, text);
}
END_TEST

static void assert_grammar_agrees(ptx_module *module)
{
    const char *text = ptx_module_text(module, NULL);
    ptx_node other =
        parse_fragment(module, FRAGMENT_MODULE, text, strlen(text), module->edit_errors);
    const ptx_node holder = other;
    const uint32_t shift = node_span(module, holder).start;

    ck_assert_uint_ne(holder.id, 0);
    for (ptx_node node = module->root; (node = walk_next(module, module->root, node)).id;) {
        other = walk_next(module, holder, other);
        const ptx_span span = node_span(module, node), other_span = node_span(module, other);

        const ptx_node parent = node_parent(module, node);

        if (node_kind(module, node) != node_kind(module, other) ||
            node_kind(module, node_last_child(module, node)) !=
                node_kind(module, node_last_child(module, other)) ||
            node_next_sibling(module, node_previous_sibling(module, node)).id !=
                (node_first_child(module, parent).id == node.id ? 0 : node.id) ||
            node_field(module, node) != node_field(module, other) ||
            node_atom(module, node) != node_atom(module, other) ||
            span.start + shift != other_span.start || span.end + shift != other_span.end)
            ck_abort_msg("the trees differ at: %.40s", text + span.start);
    }
    ck_assert_uint_eq(walk_next(module, holder, other).id, 0);
    ptx_module_free(module);
}

static void compare_long_statements(arena *memory, void *context)
{
    buffer list = {.memory = memory};

    (void)context;
    for (int count = 1; count <= 140; count++) {
        buffer_format(&list, "%s%d", count > 1 ? "," : "", count);
        const char *items = buffer_text(&list);

        assert_grammar_agrees(parse_text(
            arena_format(memory,
                         ".entry k() { a.b {%s}, [c+1]; a.b %s, -d.x; a.b c%*s; ret; }\n"
                         ".section .s { .b8 1\n.b8 %s\n.b8 2\n} // and room to read whole words",
                         items, items, 2000 + count, "", items)));
    }
}

/* The shortcut remembers `.b8 N` lines, once a section is long. */
static void compare_repeated_bytes(arena *memory, void *context)
{
    static const char *const ends[] = {
        "\n",   "\n",         "\n",    "\n", "\r\n", " ", "\n, 1\n", "\n\n\t", "\n// a\n, 2\n",
        ",3\n", "\n.b32 a\n", "\nl:\n"};
    buffer text = {.memory = memory};
    uint64_t state = 1;

    (void)context;
    buffer_string(&text, ".section .s {\n");
    for (int line = 0; line < 20000; line++) {
        const unsigned value = random_below(&state, 300);

        buffer_format(&text, ".b8 %u%s", value, ends[random_below(&state, COUNT_OF(ends))]);
    }
    buffer_string(&text, ".b8 1\n}");
    assert_grammar_agrees(parse_text(buffer_text(&text)));
}

START_TEST(repeated_lines_of_bytes_parse_alike)
{
    assert_ok(arena_scratch(NULL, compare_repeated_bytes, NULL));
}
END_TEST

START_TEST(the_first_nul_is_reported_wherever_it_is)
{
    char text[400];

    for (uint32_t at = 0; at + 1 < sizeof text; at++) {
        ptx_module *module;

        memset(text, ' ', sizeof text);
        text[at] = text[(at + sizeof text - 1) / 2] = '\0';
        assert_ok(ptx_parse(text, sizeof text, NULL, &module));
        ck_assert_uint_eq(ptx_diagnostics_count(ptx_module_syntax_errors(module)), 1);
        ck_assert_uint_eq(ptx_diagnostics_at(ptx_module_syntax_errors(module), 0)->span.start, at);
        ptx_module_free(module);
    }
}
END_TEST

START_TEST(statements_around_the_shortcuts_limits_parse_alike)
{
    assert_ok(arena_scratch(NULL, compare_long_statements, NULL));
}
END_TEST

START_TEST(shortcuts_give_the_tree_and_the_spans_of_the_grammar)
{
    glob_t files = corpus_files();

    for (size_t index = 0; index < files.gl_pathc; index++)
        assert_grammar_agrees(parse_file(files.gl_pathv[index]));
    globfree(&files);
    assert_grammar_agrees(parse_text(
        ".entry k() { .reg .b32 a; .reg .v2 .f32 b < 2 >; .reg .b32 c, d; .reg .b8 e<2>[3]; .reg "
        "_;\n"
        ".param .align 4 .b8 p[4]; .local .u32 f = 1; .shared .u32 g[2]; .const[1] .u32 h; .reg;\n"
        "{ call (r), f, (a, b); call f, (); call (a)+1; a.b (.s64)1; } { } .global .func f(); }"));
    assert_grammar_agrees(parse_text(
        ".entry k() { a.b c; a.b [c+1+2]; a.b [c].unified; a.b [1+c], d /**/; a.b c[1]; a.b c .x;\n"
        "a.b c; t: .branchtargets u; a.b c; u: v: a.b .c d; a.b c; .loc 1 2 3 .loc 1 2 4\n"
        ", function_name f, inlined_at 1 2 3 }\n"
        ".section .s { .b8 1\n.b8 2 // a\n.b8 0x3 x: .b8 4\n.b32 x\n+4 .b8 5\n.b32 x -x .b8 6\n"
        ".b16 7\n, 8 }"));
    assert_grammar_agrees(parse_text(
        ".entry k() { a.b c; a -1, -b, -c.x, 1.5, 0f3F800000, %tid.x; a.b 1e+5; a.b c; a.b "
        "1.5e-3;\n"
        "a.b c; a.b {c, 1, d.x}, [e]; a.b {c, _}; a.b c; a.b {c}|p; a.b c; a.b -1+2; a.b c; a.b "
        "--1;\n"
        "a.b c; a.b::c.d::1 e; a.b::1:2 c; a.b c; a.b c% 2; a.b c; a.b WARP_SZ, [c+WARP_SZ];\n"
        "a_name_of_16_cha: /**/ a_name_of_17_char: // c\n.branchtargets u; a.b c; @! p a .5; }\n"
        ".section .s { .b8 0\n.b8 00\n.b8 1\n.b8 255\n.b8 256\n.b8 1\n.b8 1000\n.b8 1\n.b8\t2\r\n"
        ".b8 3\n.b32 .a::1:2\n.b8 4\n.b32 5 /**/ , 6\n.b8 7\n.b8 x\n.b8 8\n.b32 y+1 }"));
    assert_grammar_agrees(parse_text(
        ".entry k() { a.b c; @p bra l; @p a.b [c+d]; @!p a.b c; a.b c; @p ret; a.b c; @p a .b c; "
        "}\n"
        ".section .s { .b8 1\n.b32 .t .b32 .t+4 .b32 .t\n-.u .b8 2\n.b32 .t+4, 5 .b8 10 , 200 }"));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, statements_around_the_shortcuts_limits_parse_alike);
    tcase_add_test(tests, repeated_lines_of_bytes_parse_alike);
    tcase_add_test(tests, the_first_nul_is_reported_wherever_it_is);
    tcase_add_test(tests, shortcuts_give_the_tree_and_the_spans_of_the_grammar);
    tcase_add_loop_test(tests, a_module_statement_has_its_shape, 0, COUNT_OF(module_statements));
    tcase_add_loop_test(tests, a_body_statement_has_its_shape, 0, COUNT_OF(body_statements));
    tcase_add_loop_test(tests, operands_have_their_shapes, 0, COUNT_OF(operands));
    tcase_add_loop_test(tests, what_stands_around_a_mistake_is_kept, 0, COUNT_OF(recoveries));
    tcase_add_test(tests, integers_have_their_values);
    tcase_add_test(tests, text_is_copied_unless_it_is_borrowed);
    tcase_add_test(tests, text_past_the_limit_is_refused_unread);
    tcase_add_loop_test(tests, parsing_and_printing_survive_each_failed_allocation, 0, 4);
    tcase_add_test(tests, the_parsers_own_stack_comes_from_the_allocator);
}
