/* The decoded form. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "check/check.h"
#include "ir/access.h"
#include "ir/call.h"
#include "ir/decode.h"
#include "support/buffer.h"
#include "support/harness.h"

const char test_suite_name[] = "ir";

#define NAMES                                                                                      \
    ".reg .b32 a, b, d, e; .reg .b64 x; .reg .pred g, p, q; .reg .v2 .b32 v;"                      \
    ".shared .b32 table[4]; .func (.reg .b32 r) f(.reg .b32 s); L: "

typedef void describer(buffer *text, const ir_function *code);

typedef struct description_job {
    const ptx_module *module;
    describer *describe;
    const char *expected;
} description_job;

static void compare_description(arena *memory, void *context)
{
    const description_job *job = context;
    ir_program *program = ir_program_new(memory, resolve_module(memory, job->module));
    buffer text = {.memory = memory};

    job->describe(&text, ir_decode(memory, program, find_node(job->module, PTX_NODE_FUNCTION, 0)));
    ck_assert_str_eq(buffer_text(&text), job->expected);
}

static void assert_describes(describer *describe, const char *instruction, const char *expected)
{
    char body[512];

    snprintf(body, sizeof body, NAMES "%s", instruction);

    ptx_module *module = parse_body(body);

    assert_ok(
        arena_scratch(NULL, compare_description, &(description_job){module, describe, expected}));
    ptx_module_free(module);
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static void describe_operand(buffer *text, const ir_function *code, const ir_operand *operand)
{
    static const char *const kinds[] = {"faulty",   "undeclared", "",        "special", "variable",
                                        "function", "label",      "targets", "",        "float",
                                        "sink",     "vector",     "address", "pair",    "list"};
    const symbol_entry *symbol = ir_symbol(code, operand);

    buffer_format(text, " %s", kinds[operand->kind]);
    if (operand->kind == IR_REGISTER || operand->kind == IR_ADDRESS)
        buffer_format(text, "%s%s%s%s", operand->kind == IR_ADDRESS ? "-" : "",
                      operand->is_read ? "r" : "", operand->is_written ? "w" : "",
                      operand->is_partial ? "?" : "");
    if (symbol)
        buffer_format(text, ":%s%s", operand->is_inverted ? "!" : "",
                      symbol_name(code->program->symbols, symbol));
    if (operand->component)
        buffer_format(text, ".%u", operand->component - 1);
    if (ir_is_constant(operand))
        buffer_format(text, "#%" PRIx64, operand->bits);
    if (ir_part_count(operand) == 0)
        return;
    buffer_string(text, " (");
    FOR_EACH_PART(part, operand)
        describe_operand(text, code, part);
    buffer_string(text, " )");
}

static void describe_operands(buffer *text, const ir_function *code)
{
    if (ir_guard(code, 0))
        describe_operand(text, code, ir_guard(code, 0));
    for (uint32_t i = 0; i < code->instructions[0].operand_count; i++)
        describe_operand(text, code, &ir_operands(code, 0)[i]);
    FOR_EACH_REGISTER(operand, code, 0) {
        if (operand->reg == IR_CARRY)
            describe_operand(text, code, operand);
    }
}

static const char *const operand_cases[][2] = {
    {"@!g setp.lt.and.s32 p|q, a, 2*8, !g;", " r:!g pair ( w?:p w?:q ) r:a #10 r:!g"},
    {"st.v2.u32 [x+4], {a, v.y};", " address-w ( r:x ( #4 ) ) vector ( r:a r:v.1 )"},
    {"mov.b32 v.x, %tid.z;", " w?:v.0 special:%tid.2"},
    {"ld.shared.u32 d, table[a+1];", " w:d variable:table ( r:a ( #1 ) )"},
    {"atom.add.f32 _, [x], 0f3F800000;", " sink address-rw ( r:x ) float#3f800000"},
    {"call (d), f, (a);", " list ( w:d ) function:f list ( r:a )"},
    {"addc.cc.u32 d, a, (1);", " w:d r:a #1 rw"},
    {"bra L;", " label:L"},
    {"wgmma.mma_async.sync.aligned.m64n8k16.f16.f16.f16 {d, e}, x, x, p, 1, 1, 0, 0;",
     " vector ( rw:d rw:e ) r:x r:x r:p #1 #1 #0 #0"},
    {"add.u32 d, a * b, nobody;", " w:d faulty ( r:a r:b ) undeclared"},
    {"add.u32 d, a;", " rw:d rw:a w"},
};

START_TEST(operands_are_resolved_and_say_what_happens_to_them)
{
    assert_describes(describe_operands, operand_cases[_i][0], operand_cases[_i][1]);
}
END_TEST

static void describe_accesses(buffer *text, const ir_function *code)
{
    ir_access accesses[IR_MAX_ACCESSES];
    const size_t count = ir_accesses_of(code, 0, accesses);

    for (size_t i = 0; i < count; i++)
        buffer_format(text, " %s:%" PRIu32 "%s",
                      accesses[i].space ? isa_space_name(accesses[i].space) : "generic",
                      accesses[i].bytes, accesses[i].size ? "=size" : "");
}

static const char *const access_cases[][2] = {
    {"ld.global.v2.u32 v, [x];", " .global:8"},
    {"st.bulk.shared::cta [table], 64, 0;", " .shared:64=size"},
    {"st.bulk [x], x, 0;", " generic:0=size"},
    {"ldmatrix.sync.aligned.m8n8.x2.shared.b16 {d, e}, [a];", " .shared:16"},
    {"cp.async.mbarrier.arrive.shared.b64 [a];", " .shared:8"},
    {"cp.async.ca.shared.global [a], [x], 16, 4;", " .shared:16=size .global:4=size"},
    {"tex.1d.v4.s32.s32 {a, b, d, e}, [x, {a}];", " .tex:0"},
    {"add.u32 d, a, b;", ""},
};

START_TEST(an_access_has_a_space_and_a_size)
{
    assert_describes(describe_accesses, access_cases[_i][0], access_cases[_i][1]);
}
END_TEST

START_TEST(no_form_has_more_accesses_than_there_is_room_for)
{
    for (const isa_name_row *name = isa_names; name < isa_names + ISA_NAME_COUNT; name++) {
        for (size_t form = 0; form < name->forms.count; form++) {
            const isa_run operands = isa_forms[name->forms.first + form].operands;
            size_t count = 0;

            for (size_t i = 0; i < operands.count; i++)
                count += isa_operands[operands.first + i].shape == ISA_SHAPE_ADDRESS ||
                         isa_operands[operands.first + i].shape == ISA_SHAPE_LIST;
            ck_assert_msg(count <= IR_MAX_ACCESSES, "%s", name->text);
        }
    }
}
END_TEST

static void describe_call(buffer *text, const ir_function *code)
{
    const ir_call call = ir_call_of(code, 0);
    const ir_operand *const parts[] = {call.results, call.callee, call.arguments, call.prototype,
                                       call.stray};

    for (size_t i = 0; i < COUNT_OF(parts); i++)
        buffer_format(text, "%c", parts[i] ? (char)('0' + (parts[i] - ir_operands(code, 0))) : '-');
}

START_TEST(the_operands_of_a_call_are_told_apart)
{
    assert_describes(describe_call, "call f;", "-0---");
    assert_describes(describe_call, "call (d), f, (a);", "012--");
    assert_describes(describe_call, "call x, (a), L;", "-012-");
    assert_describes(describe_call, "call (d), x, L;", "01-2-");
    assert_describes(describe_call, "call f, 1;", "-0--1");
    assert_describes(describe_call, "mov.b32 d, a;", "-----");
}
END_TEST

static char *check_to_text(arena *memory, const ptx_module *module, bool takes_no_shortcut)
{
    check_context checker = {.memory = memory,
                             .program = ir_program_new(memory, resolve_module(memory, module)),
                             .diagnostics = diagnostics_new(memory)};

    checker.program->takes_no_shortcut = takes_no_shortcut;
    check_run(&checker);
    ck_assert_uint_gt(checker.error_count, 0);
    return render_diagnostics(checker.diagnostics);
}

static void compare_checks(arena *memory, void *module)
{
    char *cached = check_to_text(memory, module, false),
         *full = check_to_text(memory, module, true);

    ck_assert_str_eq(cached, full);
    free(cached);
    free(full);
}

static ir_function *decode_first(arena *memory, const ptx_symbols *symbols, bool takes_no_shortcut)
{
    ir_program *program = ir_program_new(memory, symbols);

    program->takes_no_shortcut = takes_no_shortcut;
    return ir_decode(memory, program, find_node(symbols->module, PTX_NODE_FUNCTION, 0));
}

static void compare_decodings(arena *memory, void *module)
{
    const ptx_symbols *symbols = resolve_module(memory, module);
    const ir_function *quick = decode_first(memory, symbols, false);
    const ir_function *full = decode_first(memory, symbols, true);

    ck_assert_uint_eq(quick->instruction_count, full->instruction_count);
    ck_assert_uint_eq(quick->operand_count, full->operand_count);
    ck_assert_uint_eq(quick->register_count, full->register_count);
    for (uint32_t i = 0; i < full->instruction_count; i++) {
        const ir_instruction *a = &quick->instructions[i], *b = &full->instructions[i];

        ck_assert(a->form->index == b->form->index && a->node.id == b->node.id &&
                  a->start == b->start && a->operand_count == b->operand_count &&
                  a->is_guarded == b->is_guarded && a->is_malformed == b->is_malformed);
    }
    for (uint32_t i = 0; i < full->operand_count; i++) {
        const ir_operand *a = &quick->operands[i], *b = &full->operands[i];

        ck_assert(a->node.id == b->node.id && a->shape == b->shape && a->bits == b->bits);
    }
    for (uint32_t i = 0; i < full->register_count; i++)
        ck_assert_ptr_eq(quick->registers[i], full->registers[i]);
}

static const char *const instruction_patterns[] = {"add.s32 d, a, %s;",
                                                   "@g add.f32 %s, f32, f32;",
                                                   "mov.b64 x, %s;",
                                                   "mov.u32 d, %s;",
                                                   "ld.global.u32 d, %s;",
                                                   "@!g ld.shared.v2.f32 %s, [a];",
                                                   "st.u16 [x], %s;",
                                                   "@g st.param.b32 %s, a;",
                                                   "selp.f64 f64, %s, x, p;",
                                                   "setp.eq.b32 %s, a, b;",
                                                   "bar.sync %s;",
                                                   "cvt.u8.u32 %s, a;",
                                                   "cvta.shared.u64 x, %s;",
                                                   "bra %s;",
                                                   "lop3.b32 d, a, b, e, %s;",
                                                   "{ addc.u32 d, a, %s; }",
                                                   "call (d), f, (%s);",
                                                   "cp.async.ca.shared.global [a], [x], %s;",
                                                   "cp.async.ca.shared.global [a], [x], 4, %s;"};
static const char *const operand_fillings[] = {"a",
                                               "x",
                                               "p",
                                               "!p",
                                               "-a",
                                               "f32",
                                               "f64",
                                               "h",
                                               "v",
                                               "v4",
                                               "v.x",
                                               "a.b0",
                                               "a+1",
                                               "x+1",
                                               "0",
                                               "4",
                                               "-4",
                                               "-0",
                                               "010",
                                               "0x10",
                                               "4U",
                                               "99",
                                               "256",
                                               "999999999",
                                               "4294967300",
                                               "WARP_SZ",
                                               "1.5",
                                               "0f3F800000",
                                               "_",
                                               "table",
                                               "cell",
                                               "far",
                                               "argument",
                                               "L",
                                               "shape",
                                               "f",
                                               "nobody",
                                               "%tid.x",
                                               "%clock",
                                               "%clock64",
                                               "[a]",
                                               "[x]",
                                               "[x+4]",
                                               "[x+-4]",
                                               "[x+0x4]",
                                               "[x-4]",
                                               "[x+1.5]",
                                               "[x+-4294967300]",
                                               "[x+4U]",
                                               "-1.5",
                                               "-0f3F800000",
                                               "!1",
                                               "99999999999999999999999",
                                               "[4]",
                                               "[f32]",
                                               "[v]",
                                               "[table]",
                                               "[table+4]",
                                               "[far]",
                                               "[argument]",
                                               "[nobody]",
                                               "[x, a]",
                                               "[x].unified",
                                               "[x].odd",
                                               "{a, b}",
                                               "{a, _}",
                                               "{f32, f32}",
                                               "{a, f32}",
                                               "{x, x}",
                                               "{a, b, a, b}",
                                               "{a, a, a, a, a, a, a, a, a}",
                                               "p|q",
                                               "table[1]",
                                               "cell[1]",
                                               "a, b"};
static const char *const declaration_patterns[] = {"{ .reg %s n; }", "{ .param %s n; }",
                                                   "{ .local %s n[2]; }", "{ .const[1] %s n; }"};
static const char *const word_fillings[] = {
    ".b32",         ".pred",          ".b128",        ".bf16",   ".v2 .b32",  ".align 8 .b8",
    ".align 3 .b8", ".align 256 .b8", ".b8 .align 8", ".shared", ".const[1]", ".tex"};
static const char *const data_patterns[] = {".b8 %s", ".b16 %s", ".b32 %s", ".b64 %s",
                                            ".b64 1, %s"};
static const char *const data_fillings[] = {
    "1", "256", "65536",       "-1",    "WARP_SZ", "99999999999999999999999",
    "L", "L+4", ".debug_info", ".b32x", ".ptr"};
static const char *const loc_patterns[] = {".loc %s 2 3", ".loc 1 2 %s",
                                           ".loc 1 2 3, function_name L, inlined_at 1 %s 3"};
static const char *const number_fillings[] = {"1", "999999999", "4294967295", "4294967296"};

/* Puts fillings in the `%s` of patterns. The order differs with the seed, so that any filling that
 * fits comes before some that look like it and do not. */
#define ADD_STATEMENTS(text, count, patterns, fillings, seed)                                      \
    for (int made = 0; made < (count); made++) {                                                   \
        const char *pattern = (patterns)[random_below(seed, COUNT_OF(patterns))];                  \
        add_filled(text, pattern, (fillings)[random_below(seed, COUNT_OF(fillings))]);             \
    }

static void add_filled(buffer *text, const char *pattern, const char *filling)
{
    const char *hole = strstr(pattern, "%s");

    buffer_format(text, "%.*s%s%s\n", (int)(hole - pattern), pattern, filling, hole + 2);
}

static ptx_module *parse_mixture(arena *memory, uint64_t seed)
{
    buffer text = {.memory = memory};

    buffer_string(&text,
                  ".version 8.0\n.target sm_80\n.address_size 64\n.entry k() {\n" NAMES
                  ".reg .f32 f32; .reg .f64 f64; .reg .b16 h; .reg .v4 .b32 v4; .shared .b32 cell;"
                  ".global .b32 far[4]; .param .b32 argument; shape: .callprototype _ ();\n");
    ADD_STATEMENTS(&text, 4000, instruction_patterns, operand_fillings, &seed);
    ADD_STATEMENTS(&text, 50, loc_patterns, number_fillings, &seed);
    buffer_string(&text, ".target sm_50\n");
    ADD_STATEMENTS(&text, 400, instruction_patterns, operand_fillings, &seed);
    ADD_STATEMENTS(&text, 200, declaration_patterns, word_fillings, &seed);
    ADD_STATEMENTS(&text, 400, instruction_patterns, operand_fillings, &seed);
    buffer_string(&text, "}\n.section .debug_loc {\n");
    ADD_STATEMENTS(&text, 200, data_patterns, data_fillings, &seed);
    buffer_string(&text, "}\n");
    return parse_text(buffer_text(&text));
}

typedef struct comparison {
    arena_work *compare;
    uint64_t seed;
} comparison;

static void compare_on_mixture(arena *memory, void *context)
{
    const comparison *job = context;
    ptx_module *module = parse_mixture(memory, job->seed);

    job->compare(memory, module);
    ptx_module_free(module);
}

START_TEST(the_decoder_gives_the_same_without_its_shortcut)
{
    assert_ok(arena_scratch(NULL, compare_on_mixture,
                            &(comparison){compare_decodings, (uint64_t)_i + 1}));
}
END_TEST

START_TEST(the_checker_says_the_same_without_its_shortcuts)
{
    assert_ok(
        arena_scratch(NULL, compare_on_mixture, &(comparison){compare_checks, (uint64_t)_i + 1}));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, operands_are_resolved_and_say_what_happens_to_them, 0,
                        COUNT_OF(operand_cases));
    tcase_add_loop_test(tests, an_access_has_a_space_and_a_size, 0, COUNT_OF(access_cases));
    tcase_add_test(tests, no_form_has_more_accesses_than_there_is_room_for);
    tcase_add_test(tests, the_operands_of_a_call_are_told_apart);
    tcase_add_loop_test(tests, the_decoder_gives_the_same_without_its_shortcut, 0, 3);
    tcase_add_loop_test(tests, the_checker_says_the_same_without_its_shortcuts, 0, 3);
}
