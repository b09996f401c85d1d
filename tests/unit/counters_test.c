/* Counters, against small kernels whose counts can be read off. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/arena.h"
#include "support/harness.h"

const char test_suite_name[] = "counters";

#define REGISTERS ".reg .pred %p<4>; .reg .b16 %h<4>; .reg .b32 %r<9>; .reg .b64 %rd<5>;\n"

static uint64_t value_of(const ptx_counter_session *session, const char *name)
{
    const ptx_counter *counter = ptx_counter_find(name);

    ck_assert_msg(counter, "no counter '%s'", name);
    return ptx_counter_session_read(session, counter);
}

/* `expected` is a list such as "loads=2 stores=0". */
static void assert_counts(const ptx_counter_session *session, const char *expected)
{
    char name[64];
    uint64_t value;

    for (int used; sscanf(expected, " %63[^=]=%" SCNu64 "%n", name, &value, &used) == 2;
         expected += used)
        ck_assert_msg(value_of(session, name) == value, "%s is %" PRIu64 ", not %" PRIu64, name,
                      value_of(session, name), value);
    ck_assert_str_eq(expected, "");
}

static ptx_counter_session *open_session(const ptx_module *module)
{
    ptx_counter_session *session;

    assert_ok(ptx_counter_session_new(module, &session));
    return session;
}

/* Samples the module's last statement, and frees the module. */
static void assert_last_function_counts(ptx_module *module, const char *expected)
{
    ptx_counter_session *session = open_session(module);

    assert_ok(
        ptx_counter_session_sample(session, ptx_node_last_child(module, ptx_module_root(module))));
    assert_counts(session, expected);
    ptx_counter_session_free(session);
    ptx_module_free(module);
}

typedef struct known_counts {
    const char *text, *counts;
} known_counts;

/* clang-format off */
static const known_counts bodies[] = {
    {"", "instructions=0 blocks=0 registers.live=0"},
    {REGISTERS "add.s32 %r1, %r1, 1; mul.f32 %r1, %r1, %r1; add.f16 %h1, %h1, %h1;"
     "setp.eq.s32 %p1, %r1, 0; shl.b32 %r1, %r1, 1; mov.b32 %r2, 0; cvt.u64.u32 %rd1, %r1;"
     "membar.gl; frobnicate.x %r1; ret;",
     "instructions=10 instructions.integer=1 instructions.float=1 instructions.half=1 "
     "instructions.compare=1 instructions.logic=1 instructions.move=1 instructions.convert=1 "
     "instructions.sync=1 instructions.unknown=1 instructions.control=1 instructions.misc=0"},

    {REGISTERS "ld.global.v4.f32 {%r1, %r2, %r3, %r4}, [%rd1]; ld.global.nc.u8 %r1, [%rd1];"
     "ld.global.v4.b64 {%rd1, %rd2, %rd3, %rd4}, [%rd1]; ld.shared::cta.v2.u16 {%h1, %h2}, [%r1];"
     "ld.u64 %rd1, [%rd1]; ld.const.s16 %h1, [%r1]; ldu.global.f32 %r1, [%rd1];",
     "loads=7 loads.global=4 loads.global.8=1 loads.global.32=1 loads.global.64=0 "
     "loads.global.128=1 loads.global.256=1 loads.shared.32=1 loads.generic.64=1 loads.const.16=1 "
     "stores=0"},
    {REGISTERS "st.local.v2.b32 [%rd1], {%r1, %r2}; st.u8 [%rd1], %r1; st.global.f64 [%rd1], %rd2;",
     "stores=3 stores.local.64=1 stores.generic.8=1 stores.global.64=1 loads=0 f64=0"},
    {REGISTERS "ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%r1, %r2, %r3, %r4}, [%r5];"
     "stmatrix.sync.aligned.m8n8.x1.shared.b16 [%r5], {%r1};"
     "tcgen05.ld.sync.aligned.32x32b.x2.b32 {%r1, %r2}, [%r5];"
     "cp.async.ca.shared.global [%r1], [%rd1], 16;",
     "loads=2 loads.shared.128=1 stores.shared.32=1 loads.tmem.64=1 instructions.copy=1"},

    {REGISTERS "add.f64 %rd1, %rd1, %rd1; cvt.rn.f32.f64 %r1, %rd1; setp.lt.f64 %p1, %rd1, %rd2;"
     "mov.f64 %rd1, %rd2; selp.f64 %rd1, %rd1, %rd2, %p1; add.s64 %rd1, %rd1, 1;", "f64=3"},
    {REGISTERS "mma.sync.aligned.m16n8k8.row.col.f16.f16.f16.f16 {%r1, %r2}, {%r3, %r4}, {%r5},"
     "{%r1, %r2}; wgmma.fence.sync.aligned;", "tensor_core=1"},
    {REGISTERS "atom.global.add.u32 %r1, [%rd1], 1; red.shared.max.s32 [%r1], 1;",
     "atomics=2 loads=0 stores=0"},
    {"bar.sync 0; barrier.cluster.arrive; bar.warp.sync -1; membar.cta;", "barriers=2"},
    {".extern .func f(); call f; call.uni f;", "calls=2 branches=0 blocks=1"},

    {"unused: membar.cta; also_unused: membar.cta; ret;", "blocks=1 loops=0"},
    {REGISTERS "outer: membar.cta; inner: @%p1 bra inner; @%p2 bra outer; @%p3 bra outer; ret;",
     "blocks=5 loops=2 branches=3"},
    {"bra later; back: ret; later: bra back;", "blocks=3 loops=0"},
    {REGISTERS "list: .branchtargets a, b; a: brx.idx %r1, list; b: ret;",
     "blocks=2 loops=1 branches=1"},

    {REGISTERS ".reg .v4 .f32 v; { .reg .b128 wide, other; .reg .pred q; }",
     "registers.declared=35 predicates.declared=5 registers.live=0"},
    {".reg .b32 %r<100000000>;", "registers.declared=100000000"},
    {REGISTERS "mov.b32 %r1, 1; mov.b32 %r2, 2; mov.b64 %rd1, 0; add.s32 %r3, %r1, %r2;"
     "st.b32 [%rd1], %r3;", "registers.live=4 predicates.live=0"},
    /* The loop keeps %r1 alive while %r2 and %r3 are. */
    {REGISTERS "mov.b32 %r1, 1; top: add.s32 %r2, %r1, 1; add.s32 %r3, %r2, 1;"
     "setp.lt.s32 %p1, %r2, %r3; @%p1 bra top;", "registers.live=3 predicates.live=1"},
    /* Nothing is held for %r3 before its first write, though that is guarded. */
    {REGISTERS "mov.b32 %r1, 1; mov.b32 %r2, 2; setp.lt.s32 %p1, %r1, %r2; @%p1 mov.b32 %r3, 1;"
     "nanosleep.u32 %r3;", "registers.live=2"},

    {".shared .b8 a[3]; .shared .align 8 .b8 b[8]; .local .v2 .f32 c[2][3]; .param .b64 argument;",
     "memory.shared=16 memory.local=48 memory.const=0 memory.param=0"},
    {".local .b32 x<3>; .reg .b32 r; ld.local.b32 r, [x1];", "memory.local=12"},
    {".local .b64 a[0x7fffffffffffffff]; .local .b8 b[9];", "memory.local=18446744073709551615"},
};

static const known_counts modules[] = {
    {TEST_HEADER ".entry k(.param .u32 a, .param .u64 b, .param .b8 c[3]) {}", "memory.param=19"},
    {TEST_HEADER ".const .b32 table[8], unused[8]; .shared .b32 s; .extern .shared .b8 dynamic[];"
     ".global .b32 g; .entry k() { .reg .b32 r; ld.const.b32 r, [table]; ld.const.b32 r, [table+4];"
     "mov.u32 r, s; mov.u32 r, dynamic; ld.global.b32 r, [g]; }",
     "memory.const=32 memory.shared=4"},
    {TEST_HEADER ".func (.reg .b64 result) f(.reg .b32 a, .reg .b32 b) { .reg .b32 t;"
     "mov.b64 result, 0; add.s32 t, a, b; ret; }",
     "registers.declared=5 registers.live=4 memory.param=0"},
    {".version 1.1 .target sm_10 .entry k { .param .u32 a; .param .u32 b; exit; }", "memory.param=8"},
};
/* clang-format on */

START_TEST(a_body_has_its_known_counts)
{
    assert_last_function_counts(parse_body(bodies[_i].text), bodies[_i].counts);
}
END_TEST

START_TEST(a_function_has_its_known_counts)
{
    assert_last_function_counts(parse_text(modules[_i].text), modules[_i].counts);
}
END_TEST

START_TEST(each_counter_is_found_by_its_name_and_follows_its_whole)
{
    for (size_t index = 0; index < ptx_counter_count(); index++) {
        const ptx_counter *counter = ptx_counter_at(index);
        char *name = strdup(ptx_counter_name(counter));

        ck_assert_ptr_eq(ptx_counter_find(name), counter);
        ck_assert_ptr_eq(ptx_counter_nearest(name), counter);
        ck_assert_uint_eq(ptx_counter_index(counter), index);
        ck_assert_str_ne(ptx_counter_description(counter), "");
        ck_assert_ptr_nonnull(ptx_counter_unit_name(ptx_counter_unit_of(counter)));
        if (strchr(name, '.')) {
            *strrchr(name, '.') = '\0';
            ck_assert(!ptx_counter_find(name) || ptx_counter_index(ptx_counter_find(name)) < index);
        }
        free(name);
    }
    ck_assert_ptr_null(ptx_counter_at(ptx_counter_count()));
    ck_assert_ptr_null(ptx_counter_find("load"));
    ck_assert_ptr_null(ptx_counter_nearest("occupancy"));
    ck_assert_ptr_null(ptx_counter_unit_name((ptx_counter_unit)99));
    ck_assert_ptr_eq(ptx_counter_nearest("memory.locla"), ptx_counter_find("memory.local"));
}
END_TEST

static ptx_node instruction(const ptx_module *module, size_t index)
{
    return find_node(module, PTX_NODE_INSTRUCTION, index);
}

/* A body, a counter that it leaves incomplete, and one that it does not. */
static const char *const incomplete[][3] = {
    {"alloca.u64 %rd1, 8;", "memory.local", "loads"},
    {"fetch.global.b32 %r1, [%rd1];", "loads.global", "instructions"},
    {"ld.globl.b32 %r1, [%rd1];", "loads.global", "memory.shared"},
    {".locl .b8 spill[8];", "memory.local", "stores"},
    {".extern .shared .b8 dynamic[];", "memory.shared", "memory.local"},
};

START_TEST(what_cannot_be_counted_is_named)
{
    ptx_module *module = parse_body(incomplete[_i][0]);
    ptx_counter_session *session = open_session(module);
    const ptx_counter *open = ptx_counter_find(incomplete[_i][1]);

    assert_ok(ptx_counter_session_sample(session, find_node(module, PTX_NODE_FUNCTION, 0)));
    ck_assert_uint_ne(ptx_counter_session_uncounted(session, open).id, 0);
    ck_assert_uint_eq(
        ptx_counter_session_uncounted(session, ptx_counter_find(incomplete[_i][2])).id, 0);
    ptx_counter_session_reset(session);
    ck_assert_uint_eq(ptx_counter_session_uncounted(session, open).id, 0);
    ptx_counter_session_free(session);
    ptx_module_free(module);
}
END_TEST

START_TEST(samples_add_up_until_a_reset)
{
    ptx_module *module =
        parse_body(REGISTERS ".shared .b32 s; mov.b32 %r1, 1; top: ld.shared.b32 %r2, [s];"
                             "{ add.s32 %r3, %r1, %r2; st.shared.b32 [s], %r3; } bra top;");
    ptx_counter_session *session = open_session(module);
    const ptx_node block = find_node(module, PTX_NODE_BLOCK, 1);
    uint64_t first[2] = {7, 7};

    assert_ok(
        ptx_counter_session_sample_range(session, instruction(module, 1), instruction(module, 2)));
    assert_counts(session, "instructions=2 loads=1 stores=0 blocks=1 loops=1 registers.live=2 "
                           "registers.declared=0 memory.shared=4");
    assert_ok(ptx_counter_session_sample_range(session, block, block));
    assert_counts(session, "instructions=4 stores=1 blocks=1 registers.live=2 memory.shared=4");
    ck_assert_uint_eq(ptx_counter_session_copy(session, first, 1), 1);
    ck_assert_uint_eq(first[0], 4);
    ck_assert_uint_eq(first[1], 7);

    ptx_counter_session_reset(session);
    assert_counts(session, "instructions=0 registers.live=0 memory.shared=0");
    assert_ok(
        ptx_counter_session_sample_range(session, instruction(module, 3), instruction(module, 4)));
    assert_counts(session, "instructions=2 branches=1 blocks=0 memory.shared=4");
    ptx_counter_session_free(session);
    ptx_module_free(module);
}
END_TEST

START_TEST(a_sample_that_is_refused_changes_nothing)
{
    ptx_module *module =
        parse_text(TEST_HEADER ".func f(); .entry a() { bra x; x: ret; } .entry b() { ret; }");
    ptx_counter_session *session = open_session(module);
    const ptx_node none = {0}, wild = {UINT32_MAX}, root = ptx_module_root(module);
    const ptx_node prototype = find_node(module, PTX_NODE_FUNCTION, 0);
    const ptx_node bra = instruction(module, 0), operand = ptx_node_first_child(module, bra);
    const ptx_node functions[] = {none, wild, root, prototype, bra};
    const ptx_node ranges[][2] = {{instruction(module, 1), bra},
                                  {bra, instruction(module, 2)},
                                  {operand, operand},
                                  {bra, operand},
                                  {prototype, prototype},
                                  {bra, none},
                                  {wild, wild}};

    for (size_t i = 0; i < COUNT_OF(functions); i++)
        ck_assert_int_eq(ptx_counter_session_sample(session, functions[i]), PTX_ERROR_ARGUMENT);
    for (size_t i = 0; i < COUNT_OF(ranges); i++)
        ck_assert_int_eq(ptx_counter_session_sample_range(session, ranges[i][0], ranges[i][1]),
                         PTX_ERROR_ARGUMENT);
    assert_counts(session, "instructions=0");
    ptx_counter_session_free(session);
    ptx_module_free(module);
}
END_TEST

START_TEST(an_edit_ends_a_session_and_shows_in_the_next)
{
    ptx_module *module = parse_body("ret;");
    ptx_counter_session *session = open_session(module);
    ptx_node added;

    assert_ok(ptx_insert_text(module, ptx_place_before(module, instruction(module, 0)),
                              "bar.sync 0;", &added));
    ck_assert_int_eq(ptx_counter_session_sample_range(session, added, added), PTX_ERROR_ARGUMENT);
    ptx_counter_session_free(session);
    assert_last_function_counts(module, "instructions=2 barriers=1");
}
END_TEST

START_TEST(a_module_with_syntax_errors_has_no_session)
{
    ptx_module *module;
    ptx_counter_session *session;

    assert_ok(ptx_parse(".entry k(", 9, NULL, &module));
    ck_assert_int_eq(ptx_counter_session_new(module, &session), PTX_ERROR_SYNTAX);
    ck_assert_ptr_null(session);
    ptx_module_free(module);
}
END_TEST

static uint64_t sum_of_shares(const ptx_counter_session *session, const char *whole)
{
    const size_t length = strlen(whole);
    uint64_t sum = 0;

    for (size_t index = 0; index < ptx_counter_count(); index++) {
        const char *name = ptx_counter_name(ptx_counter_at(index));

        if (strncmp(name, whole, length) == 0 && strrchr(name, '.') == name + length)
            sum += value_of(session, name);
    }
    return sum;
}

START_TEST(in_compiler_output_the_shares_make_up_the_whole)
{
    static const char *const wholes[] = {"instructions", "loads", "stores", "loads.global",
                                         "stores.param"};
    glob_t files = corpus_files();

    for (size_t file = 0; file < files.gl_pathc; file++) {
        ptx_module *module = parse_file(files.gl_pathv[file]);
        ptx_counter_session *session = open_session(module);
        const ptx_node root = ptx_module_root(module);
        uint64_t instructions = 0;

        for (ptx_node node = root; node.id; node = ptx_walk_next(module, root, node)) {
            instructions += ptx_node_kind_of(module, node) == PTX_NODE_INSTRUCTION;
            if (ptx_node_field(module, node) == PTX_FIELD_BODY)
                assert_ok(ptx_counter_session_sample(session, ptx_node_parent(module, node)));
        }
        ck_assert_uint_eq(value_of(session, "instructions"), instructions);
        assert_counts(session, "instructions.unknown=0");
        for (size_t i = 0; i < COUNT_OF(wholes); i++)
            ck_assert_uint_eq(sum_of_shares(session, wholes[i]), value_of(session, wholes[i]));
        ptx_counter_session_free(session);
        ptx_module_free(module);
    }
    globfree(&files);
}
END_TEST

/* Random code, and its liveness by the textbook equations. */
enum {
    STEPS = 400,
    WIDE = 150, /* the registers from this one on have 64 bits */
    VARIABLES = 170
};

typedef struct step {
    bool is_branch, is_guarded;
    uint32_t target, written, read;
} step;

static char *write_random_steps(uint64_t *seed, step *steps)
{
    char *text;
    size_t length;
    FILE *out = open_memstream(&text, &length);

    fputs(".reg .pred p;", out);
    for (int reg = 0; reg < VARIABLES; reg++)
        fprintf(out, ".reg .b%d r%d;", reg < WIDE ? 32 : 64, reg);
    for (uint32_t i = 0; i < STEPS; i++) {
        step *at = &steps[i];

        *at = (step){.is_branch = random_below(seed, 12) == 0};
        at->is_guarded = random_below(seed, 8) < (at->is_branch ? 7 : 1);
        at->target = (i + STEPS - 20 + random_below(seed, 60)) % STEPS;
        at->written = random_below(seed, VARIABLES);
        at->read = random_below(seed, VARIABLES);
        fprintf(out, "L%u: %s ", i, at->is_guarded ? "@p" : "");
        if (at->is_branch)
            fprintf(out, "bra L%u;\n", at->target);
        else
            fprintf(out, "cvt.u32.u32 r%u, r%u;\n", at->written, at->read);
    }
    fclose(out);
    return text;
}

static bool raise_flag(bool *flag, bool value)
{
    const bool rises = value && !*flag;

    *flag |= value;
    return rises;
}

/* Adds the register to the counts before and after each step. */
static void add_liveness(const step *steps, uint32_t reg, unsigned *before, unsigned *after)
{
    bool live_in[STEPS + 1] = {false}, live_out[STEPS] = {false};
    bool set_in[STEPS + 1] = {false}, set_out[STEPS] = {false};

    for (bool moved = true; moved;) {
        moved = false;
        for (uint32_t i = 0; i < STEPS; i++) {
            const step *at = &steps[i];
            const bool writes = !at->is_branch && at->written == reg;
            const uint32_t next[] = {at->is_branch ? at->target : i + 1,
                                     at->is_branch && !at->is_guarded ? at->target : i + 1};

            moved |= raise_flag(&live_out[i], live_in[next[0]] || live_in[next[1]]);
            moved |= raise_flag(&live_in[i], (!at->is_branch && at->read == reg) ||
                                                 (live_out[i] && (!writes || at->is_guarded)));
            moved |= raise_flag(&set_out[i], set_in[i] || writes);
            moved |= raise_flag(&set_in[next[0]], set_out[i]);
            moved |= raise_flag(&set_in[next[1]], set_out[i]);
        }
    }
    for (uint32_t i = 0; i < STEPS; i++) {
        before[i] += live_in[i] && set_in[i] ? 1 + (reg >= WIDE) : 0;
        after[i] += live_out[i] && set_out[i] ? 1 + (reg >= WIDE) : 0;
    }
}

START_TEST(live_registers_agree_with_the_dataflow_equations)
{
    uint64_t seed = (uint64_t)_i;
    step steps[STEPS];
    unsigned before[STEPS] = {0}, after[STEPS] = {0};
    char *text = write_random_steps(&seed, steps);
    ptx_module *module = parse_body(text);
    ptx_counter_session *session = open_session(module);

    for (uint32_t reg = 0; reg < VARIABLES; reg++)
        add_liveness(steps, reg, before, after);
    for (uint32_t i = 0; i < STEPS; i++) {
        const ptx_node node = instruction(module, i);

        ptx_counter_session_reset(session);
        assert_ok(ptx_counter_session_sample_range(session, node, node));
        ck_assert_uint_eq(value_of(session, "registers.live"),
                          before[i] > after[i] ? before[i] : after[i]);
    }
    ptx_counter_session_free(session);
    ptx_module_free(module);
    free(text);
}
END_TEST

START_TEST(registers_past_the_limit_on_work_are_still_counted)
{
    const unsigned registers = 30000;
    char *text;
    size_t length;
    FILE *out = open_memstream(&text, &length);

    fprintf(out, ".reg .pred p; .reg .b32 r<%u>;", registers);
    for (unsigned i = 0; i < registers; i++)
        fprintf(out, "mov.b32 r%u, 0; @p bra L%u; mov.b32 r%u, 1; L%u:", i, i, i, i);
    for (unsigned i = 0; i < registers; i++)
        fprintf(out, "nanosleep.u32 r%u;", i);
    fclose(out);
    assert_last_function_counts(parse_body(text), "registers.live=30000");
    free(text);
}
END_TEST

static ptx_status count_all(const ptx_allocator *allocator, void *text)
{
    const ptx_module_options options = {.size = sizeof options, .allocator = allocator};
    ptx_module *module;
    ptx_counter_session *session = NULL;
    ptx_status status = ptx_parse(text, strlen(text), &options, &module);

    if (status == PTX_OK)
        status = ptx_counter_session_new(module, &session);
    if (status == PTX_OK) {
        status = ptx_counter_session_sample(session, find_node(module, PTX_NODE_FUNCTION, 0));
        ck_assert((value_of(session, "instructions") > 0) == (status == PTX_OK));
    }
    ptx_counter_session_free(session);
    ptx_module_free(module);
    return status;
}

START_TEST(running_out_of_memory_is_an_error_value)
{
    char *text = read_file("tests/ptx-corpus/clang-stencil.ptx", NULL);

    fail_each_allocation(count_all, text);
    free(text);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_body_has_its_known_counts, 0, COUNT_OF(bodies));
    tcase_add_loop_test(tests, a_function_has_its_known_counts, 0, COUNT_OF(modules));
    tcase_add_test(tests, each_counter_is_found_by_its_name_and_follows_its_whole);
    tcase_add_loop_test(tests, what_cannot_be_counted_is_named, 0, COUNT_OF(incomplete));
    tcase_add_test(tests, samples_add_up_until_a_reset);
    tcase_add_test(tests, a_sample_that_is_refused_changes_nothing);
    tcase_add_test(tests, an_edit_ends_a_session_and_shows_in_the_next);
    tcase_add_test(tests, a_module_with_syntax_errors_has_no_session);
    tcase_add_test(tests, in_compiler_output_the_shares_make_up_the_whole);
    tcase_add_loop_test(tests, live_registers_agree_with_the_dataflow_equations, 1, 7);
    tcase_add_test(tests, registers_past_the_limit_on_work_are_still_counted);
    tcase_add_test(tests, running_out_of_memory_is_an_error_value);
}
