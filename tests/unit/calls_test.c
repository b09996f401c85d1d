/* Runs random kernels with calls and stack slots, and then what flow_whole_of() makes of them. The
 * second may know less, but must store nothing else. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "analysis/calls/whole.h"
#include "analysis/values/fold.h"
#include "analyze.h"
#include "ir/call.h"

const char test_suite_name[] = "calls";

enum {
    BATCHES = 8,
    KERNELS_IN_BATCH = 250,
    CALLEES = 2,
    MOST_TEMPORARIES = 400,
    MOST_STORES = 4096,
    MOST_SYMBOLS = 4096,
    MEMORY = 1 << 14
};

typedef struct writer {
    FILE *out;
    uint64_t seed;
    uint32_t temporaries, labels;
    uint32_t function; /* it may call those with lower numbers */
} writer;

static uint32_t pick(writer *write, uint32_t limit)
{
    return random_below(&write->seed, limit);
}

/* `$r` is a register, `$x` a source, `$q` a pointer, `$g` perhaps a guard, `$v` the offset of an
 * array, `$e` that of an element, `$s` that of a scalar, `$n` a new temporary and `$t` the latest.
 */
PRINTF_LIKE(2, 3) static void say(writer *write, const char *format, ...)
{
    char text[512];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    for (const char *at = text; *at; at++) {
        const int kind = *at == '$' ? *++at : 0;
        const uint32_t choice = kind == 'x' ? pick(write, 4) : 0;

        if (kind == 'r' || (kind == 'x' && choice < 2))
            fprintf(write->out, "r%u", pick(write, 3));
        else if (kind == 'x')
            fprintf(write->out, choice == 2 ? "t%u" : "%u", pick(write, write->temporaries + 1));
        else if (kind == 'n' || kind == 't')
            fprintf(write->out, "t%u", write->temporaries += kind == 'n');
        else if (kind == 'q')
            fprintf(write->out, "q%u", pick(write, 2));
        else if (kind == 'g')
            fputs(pick(write, 5) ? "" : "@p ", write->out);
        else if (kind)
            fprintf(write->out, "%u",
                    kind == 'v' ? 16 * pick(write, 2)
                                : 4 * pick(write, 4) + (kind == 's' ? 40 : 0));
        else
            fputc(*at, write->out);
    }
    fputc('\n', write->out);
}

static const char *const statements[] = {
    "$gadd.u32 $r, $x, $x;",
    "$gmov.u32 $r, $x;",
    "mov.u32 $n, $r;",
    "xor.b32 $n, $r, 5;",
    "selp.u32 $r, $x, $x, p;",
    "setp.lt.u32 p, $r, $x;",
    "{ .reg .pred u, v; setp.lt.u32 u, $r, $x; not.pred v, u; not.pred p, v; @v mov.u32 $r, $x; }",
    "$gst.u32 [SP+$s], $x;",
    "$gld.u32 $r, [SP+$s];",
    "ld.u32 $n, [SP+$s];",
    "$gst.u32 [$q+$e], $x;",
    "ld.u32 $n, [$q+$e]; st.global.u32 [sink], $t;",
    "st.u8 [$q+$e], $r;",
    "ld.s8 $r, [$q+$e];",
    "st.v2.u32 [$q+8], {$r, $r};",
    "ld.v2.u32 {r0, r1}, [$q];",
    "{ .reg .b64 w; ld.u64 w, [$q]; st.u64 [$q+8], w; }",
    "$gadd.u64 $q, SP, $v;",
    "$gst.u64 [SP+56], $q;",
    "ld.u64 $q, [SP+56];",
    "{ .reg .b64 w; ld.u64 w, [SP+56]; st.u32 [w+$e], $x; }",
    "{ .reg .b64 w; ld.u64 w, [SP+56]; ld.u32 $r, [w+$e]; }",
    "{ .reg .b64 w; add.u64 w, SP, $v; st.u32 [w+$e], $x; }",
    "{ .reg .b64 w; add.u64 w, SP, $v; ld.u32 $r, [w+$e]; }",
    "{ .reg .b64 w; and.b32 $n, $r, 3; mad.wide.u32 w, $t, 4, $q; st.u32 [w], $x; }",
    "st.global.u32 [sink], $r;",
    "st.global.u32 [sink], $x;",
};

/* NOLINTBEGIN(misc-no-recursion): `depth` bounds it. */
static void write_statements(writer *write, unsigned depth)
{
    for (uint32_t count = 1 + pick(write, 3 + 2 * depth); count > 0; count--) {
        const uint32_t kind = pick(write, 12), label = write->labels++;

        if (kind == 0 && depth > 0) {
            say(write, "setp.lt.u32 p, $r, $x; @p bra else%u;", label);
            write_statements(write, depth - 1);
            say(write, "bra end%u; else%u:", label, label);
            write_statements(write, depth - 1);
            say(write, "end%u:", label);
        } else if (kind == 1 && depth > 0) {
            say(write, "mov.u32 i%u, 0;", depth);
            if (pick(write, 8) == 0)
                say(write, "@p bra middle%u;", label);
            say(write, "again%u:", label);
            write_statements(write, depth - 1);
            say(write, "middle%u:", label);
            write_statements(write, 0);
            say(write, "add.u32 i%u, i%u, 1; setp.lt.u32 more, i%u, 2; @more bra again%u;", depth,
                depth, depth, label);
        } else if (kind == 2 && write->function > 0) {
            say(write,
                "{ .param .b64 a; .param .b32 b, c; st.param.b64 [a], $q; st.param.b32 [b], $x; "
                "st.param.b32 [c], 0; $gcall (c), f%u, (a, b); ld.param.b32 $r, [c]; }",
                pick(write, write->function));
        } else if (kind == 3 && write->function < CALLEES && pick(write, 4) == 0) {
            say(write, "st.param.b32 [result], $r; @p ret;");
        } else if (write->temporaries + 2 < MOST_TEMPORARIES) {
            say(write, "%s", statements[pick(write, COUNT_OF(statements))]);
        }
    }
}
/* NOLINTEND(misc-no-recursion) */

static void write_function(writer *write)
{
    const bool is_kernel = write->function == CALLEES;

    write->temporaries = 0;
    say(write,
        is_kernel ? ".entry k%u(.param .b32 number)"
                  : ".func (.param .b32 result) f%u(.param .b64 pointer, .param .b32 number)",
        write->function);
    say(write, "{ .local .align 8 .b8 __local_depot[64]; .reg .b64 SP, q<2>; .reg .pred p, more;");
    say(write, ".reg .b32 r<3>, i<4>, t<%u>; cvta.local.u64 SP, __local_depot;", MOST_TEMPORARIES);
    say(write, is_kernel ? "add.u64 q0, SP, 0;" : "ld.param.b64 q0, [pointer];");
    say(write, "add.u64 q1, SP, 16; st.u64 [SP+56], q1; ld.param.b32 t0, [number];");
    say(write, "mov.u32 r0, t0; mov.u32 r1, 1; mov.u32 r2, 2; setp.lt.u32 p, t0, 3;");
    for (uint32_t offset = 0; offset < 16; offset += 4)
        say(write, "st.u32 [q1+%u], 7; st.u32 [SP+%u], $x; st.u32 [SP+%u], $x;", offset, offset,
            40 + offset);
    write_statements(write, 3);
    say(write, "st.global.u32 [sink], $r; ld.u32 r0, [$q+$e]; st.global.u32 [sink], r0;");
    say(write, is_kernel ? "ret; }" : "st.param.b32 [result], $r; ret; }");
}

typedef struct number {
    uint64_t bits;
    bool is_known;
} number;

typedef struct machine {
    flow_callees *callees; /* NULL for a function that is whole, whose memory holds nothing */
    uint32_t argument;
    uint32_t addresses[MOST_SYMBOLS], top;
    number bytes[MEMORY];
    number stored[MOST_STORES];
    size_t store_count;
    bool is_lost; /* at a guard that is not known, or after too many stores */
} machine;

typedef struct frame {
    machine *run;
    const ir_function *code;
    number *registers;
} frame;

static uint32_t address_of(machine *run, uint32_t symbol)
{
    if (!run->addresses[symbol])
        run->addresses[symbol] = run->top += 64;
    return run->addresses[symbol];
}

static number value_of(const frame *in, const ir_operand *operand)
{
    number value = {operand->bits, true};

    if (operand->kind == IR_REGISTER)
        value = in->registers[operand->reg];
    else if (operand->kind == IR_VARIABLE)
        value = (number){address_of(in->run, operand->symbol), in->run->callees != NULL};
    if (ir_is_name(operand))
        value.bits = (value.bits + ir_offset(operand)) ^ operand->is_inverted;
    return value;
}

static void move_data(const frame *in, uint32_t instruction, bool is_load)
{
    machine *run = in->run;
    const isa_spelling *spelling = ir_spelling(in->code, instruction);
    const ir_operand *operands = ir_operands(in->code, instruction), *data = &operands[!is_load];
    const unsigned size = isa_type_bits(spelling->types[0]) / 8;
    const number address = value_of(in, ir_base(&operands[is_load]));
    number *bytes = &run->bytes[address.is_known ? address.bits % (MEMORY - 16) : 0];

    run->is_lost |= run->callees && !address.is_known;
    for (unsigned i = 0; i < spelling->vector_length; i++, bytes += size) {
        const ir_operand *element = data->kind == IR_VECTOR ? &ir_parts(data)[i] : data;
        number value = is_load ? (number){0, address.is_known} : value_of(in, element);

        for (unsigned byte = 0; byte < size; byte++) {
            if (is_load)
                value = (number){value.bits | bytes[byte].bits << 8 * byte,
                                 value.is_known && bytes[byte].is_known};
            else
                bytes[byte] = (number){value.bits >> 8 * byte & UINT8_MAX, value.is_known};
        }
        value.bits = flow_extend(value.bits, 8 * size,
                                 isa_type_kind_of(spelling->types[0]) == ISA_KIND_SIGNED);
        if (is_load)
            in->registers[element->reg] = value;
    }
}

static void compute(const frame *in, uint32_t instruction)
{
    const ir_operation *operation = &in->code->instructions[instruction].form->operation;
    const ir_operand *operands = ir_operands(in->code, instruction);
    uint64_t sources[IR_MAX_SOURCES] = {0};
    number result = value_of(in, &operands[1]); /* as for `cvta` */

    for (size_t i = 0; i < operation->source_count; i++) {
        sources[i] = value_of(in, &operands[i + 1]).bits;
        result.is_known &= value_of(in, &operands[i + 1]).is_known;
    }
    if (operation->op)
        flow_fold(operation, sources, &result.bits);
    in->registers[operands->reg] = result;
}

/* NOLINTBEGIN(misc-no-recursion): CALLEES bounds it. */
static void run_function(machine *run, const ir_function *code);

static void run_call(const frame *in, uint32_t instruction)
{
    const ir_call call = ir_call_of(in->code, instruction);
    const ptx_symbols *symbols = in->code->program->symbols;
    const flow_summary *callee =
        flow_summary_of(in->run->callees, ir_direct_callee(in->code, &call));

    in->run->addresses[symbol_id(symbols, callee->results.items->symbol)] =
        address_of(in->run, ir_parts(call.results)->symbol);
    for (size_t i = 0; i < callee->parameters.count; i++)
        in->run->addresses[symbol_id(symbols, callee->parameters.items[i].symbol)] =
            address_of(in->run, ir_parts(call.arguments)[i].symbol);
    run_function(in->run, callee->code);
}

static void run_function(machine *run, const ir_function *code)
{
    const frame in = {run, code, calloc(code->register_count, sizeof(number))};

    for (uint32_t next = 0; next < code->instruction_count && !run->is_lost;) {
        const uint32_t at = next++;
        const isa_spelling *spelling = ir_spelling(code, at);
        const ir_operand *operands = ir_operands(code, at);
        const number guard =
            ir_guard(code, at) ? value_of(&in, ir_guard(code, at)) : (number){1, true};

        run->is_lost = !guard.is_known || run->store_count == MOST_STORES;
        if (run->is_lost || !(guard.bits & 1))
            continue;
        if (isa_has_effect(spelling, ISA_EFFECT_returns))
            break;
        if (isa_has_effect(spelling, ISA_EFFECT_branches))
            next = code->branches_to_indexes ? (uint32_t)operands->bits
                                             : ir_place_of_label(code, ir_symbol(code, operands));
        else if (isa_has_effect(spelling, ISA_EFFECT_calls))
            run_call(&in, at);
        else if (code->instructions[at].form->is_arithmetic)
            compute(&in, at);
        else if (spelling->spaces[0] == ISA_SPACE_GLOBAL)
            run->stored[run->store_count++] = value_of(&in, &operands[1]);
        else if (spelling->spaces[0] == ISA_SPACE_PARAM &&
                 ir_base(&operands[1])->kind == IR_VARIABLE &&
                 symbol_is_kernel_parameter(code->program->symbols,
                                            ir_symbol(code, ir_base(&operands[1]))))
            in.registers[operands->reg] = (number){run->argument, true};
        else
            move_data(&in, at, spelling->operation == ISA_OPERATION_load);
    }
    free(in.registers);
}
/* NOLINTEND(misc-no-recursion) */

static machine *run_kernel(const ir_function *code, flow_callees *callees, uint32_t argument)
{
    machine *run = calloc(1, sizeof *run);

    run->callees = callees;
    run->argument = argument;
    run_function(run, code);
    return run;
}

typedef struct comparison {
    const ptx_module *module;
    size_t runs, telling_runs; /* the latter know most of what they store */
} comparison;

static void compare_runs(arena *memory, void *context)
{
    comparison *job = context;
    ir_program *program = ir_program_new(memory, resolve_module(memory, job->module));
    flow_callees *callees = flow_callees_new(memory, program);
    ir_function *code =
        ir_decode(memory, program, find_node(job->module, PTX_NODE_FUNCTION, CALLEES));
    const flow_function *flow = flow_whole_of(code, callees);

    EXPECT(flow->code != code && !flow->shortfall &&
           program->symbols->symbols.count <= MOST_SYMBOLS);
    for (uint32_t argument = 0; argument < 8; argument += 4) {
        machine *plain = run_kernel(code, callees, argument);
        machine *short_one = run_kernel(flow->code, NULL, argument);
        size_t known = 0;

        EXPECT(plain->is_lost || short_one->is_lost ||
               plain->store_count == short_one->store_count);
        for (size_t i = 0; i < plain->store_count && i < short_one->store_count; i++) {
            const bool are_known = plain->stored[i].is_known && short_one->stored[i].is_known;

            EXPECT(!are_known ||
                   (uint32_t)plain->stored[i].bits == (uint32_t)short_one->stored[i].bits);
            known += are_known;
        }
        job->runs++;
        job->telling_runs += 2 * known > plain->store_count;
        free(plain);
        free(short_one);
    }
}

START_TEST(a_whole_kernel_stores_what_the_written_one_does)
{
    comparison job = {0};

    for (uint32_t i = 0; i < KERNELS_IN_BATCH; i++) {
        char *text;
        size_t length;
        writer write = {open_memstream(&text, &length),
                        .seed = (uint64_t)_i * KERNELS_IN_BATCH + i};

        say(&write, TEST_HEADER ".global .u32 sink;");
        for (; write.function <= CALLEES; write.function++)
            write_function(&write);
        fclose(write.out);

        ptx_module *module = parse_text(text);

        job.module = module;
        assert_ok(arena_scratch(NULL, compare_runs, &job));
        ptx_module_free(module);
        free(text);
    }
    /* Knowing nothing would pass too. */
    ck_assert_uint_gt(job.telling_runs, job.runs / 4);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_whole_kernel_stores_what_the_written_one_does, 0, BATCHES);
}
