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
    static const char *const kinds[] = {"faulty",   "undeclared", "",     "special", "variable",
                                        "function", "label",      "",     "float",   "sink",
                                        "vector",   "address",    "pair", "list"};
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

static char *check_to_text(arena *memory, const ptx_module *module, bool ignores_precedents)
{
    check_context checker = {.memory = memory,
                             .program = ir_program_new(memory, resolve_module(memory, module)),
                             .diagnostics = diagnostics_new(memory),
                             .ignores_precedents = ignores_precedents};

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

/* Each spelling gets every operand in every place, in an order that differs with the seed, so that
 * any operand that fits comes before some that look like it and do not. */
START_TEST(the_checker_says_the_same_without_its_cache)
{
    static const char *const templates[] = {"add.s32 d, a, %s;",
                                            "add.f32 %s, f32, f32;",
                                            "mov.b64 x, %s;",
                                            "ld.global.u32 d, %s;",
                                            "ld.shared.v2.f32 %s, [a];",
                                            "st.u16 [x], %s;",
                                            "selp.f64 f64, %s, x, p;",
                                            "setp.eq.b32 %s, a, b;",
                                            "bar.sync %s;",
                                            "cvt.u8.u32 %s, a;",
                                            "cp.async.ca.shared.global [a], [x], 4, %s;"};
    static const char *const operands[] = {
        "a",       "x",       "p",          "!p",         "-a",       "f32",    "f64",
        "h",       "v",       "v.x",        "a.b0",       "a+1",      "x+1",    "1",
        "99",      "1.5",     "0f3F800000", "_",          "table",    "%tid.x", "[a]",
        "[x]",     "[x+4]",   "[f32]",      "[v]",        "[table]",  "[x, a]", "[x].unified",
        "[x].odd", "{a, b}",  "{a, _}",     "{f32, f32}", "{a, f32}", "{x, x}", "{a, b, a, b}",
        "p|q",     "table[1]"};
    char body[65536] = NAMES ".reg .f32 f32; .reg .f64 f64; .reg .b16 h;\n";
    uint64_t seed = (uint64_t)_i + 1;

    for (size_t length = strlen(body); length < sizeof body - 100;) {
        const char *pattern = templates[random_below(&seed, COUNT_OF(templates))];
        const char *hole = strstr(pattern, "%s");

        length += (size_t)sprintf(body + length, "%.*s%s%s\n", (int)(hole - pattern), pattern,
                                  operands[random_below(&seed, COUNT_OF(operands))], hole + 2);
    }

    ptx_module *module = parse_body(body);

    assert_ok(arena_scratch(NULL, compare_checks, module));
    ptx_module_free(module);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, operands_are_resolved_and_say_what_happens_to_them, 0,
                        COUNT_OF(operand_cases));
    tcase_add_loop_test(tests, an_access_has_a_space_and_a_size, 0, COUNT_OF(access_cases));
    tcase_add_test(tests, no_form_has_more_accesses_than_there_is_room_for);
    tcase_add_test(tests, the_operands_of_a_call_are_told_apart);
    tcase_add_loop_test(tests, the_checker_says_the_same_without_its_cache, 0, 3);
}
