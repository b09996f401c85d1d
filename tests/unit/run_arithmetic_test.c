/* Runs every spelling of the arithmetic instructions, and compares with tests/unit/arithmetic. */
#include <fenv.h>
#include <inttypes.h>
#include <ptx/run.h>
#include <stdlib.h>
#ifdef __x86_64__
#include <xmmintrin.h>
#endif

#include "arithmetic/kernel.h"
#include "arithmetic/values.h"
#include "exec/instructions/arithmetic/arithmetic.h"
#include "support/harness.h"

const char test_suite_name[] = "arithmetic";

enum {
    BATCH = 256, /* trials in a module */
    WARP = 32
};

typedef struct {
    answer (*reference)(const trial *it, const question *given);
    isa_class work_class;
    uint32_t threads; /* fewer where there are many spellings of little code */
} family;

static const family families[] = {
    {integer_reference, ISA_CLASS_integer, 16 * WARP},
    {integer_reference, ISA_CLASS_logic, 16 * WARP},
    {integer_reference, ISA_CLASS_move, 16 * WARP},
    {float_reference, ISA_CLASS_float, 16 * WARP},
    {float_reference, ISA_CLASS_half, 16 * WARP},
    {convert_reference, ISA_CLASS_convert, 6 * WARP},
    {compare_reference, ISA_CLASS_compare, 2 * WARP},
    {video_reference, ISA_CLASS_video, 2 * WARP},
};

/* Between them these have every feature that runs, but for spellings that PTX has dropped. */
static const isa_header headers[] = {{94, {100, ISA_ARCHITECTURE}}, {94, {107, ISA_ARCHITECTURE}}};

typedef struct {
    const family *family;
    uint64_t seed;
    isa_header header;
    written_trial trials[BATCH];
    size_t count, total;
} batch;

static uint64_t low(uint64_t bits, unsigned count)
{
    return field(bits, 0, count);
}

/* Fills a record, and returns what should come of it. */
static answer pose(batch *self, const written_trial *made, record *to)
{
    const trial *it = &made->trial;
    question given = draw_question(&self->seed, it);

    for (size_t i = 0; i < it->input_count; i++) {
        uint64_t above = self->seed << 1 << (isa_type_bits(it->input_types[i]) - 1);

        given.in[i] = made->input_bits[i] ? given.in[i] : made->constant;
        to->in[i] = low(given.in[i] | above, made->input_bits[i]) ^ made->is_inverted[i];
    }
    to->d = made->is_in_place ? to->in[0] : low(self->seed, it->result_bits);
    to->second = given.carry;
    return to->is_active ? self->family->reference(it, &given) : (answer){to->d, given.carry, 0};
}

static bool is_close(const trial *it, uint64_t found, answer expected)
{
    isa_type type = it->spelling->types[0];

    if (expected.slack == 0)
        return low(found ^ expected.d, it->result_bits) == 0;
    for (unsigned i = 0; i < elements_of(type); i++) {
        wide distance = (wide)element(found, type, i) - element(expected.d, type, i);

        if (larger(distance, -distance) > expected.slack)
            return false;
    }
    return true;
}

static void check_record(const written_trial *made, const record *found, answer expected)
{
    if (is_close(&made->trial, found->d, expected) &&
        (!made->has_second || found->second == expected.second))
        return;
    ck_abort_msg("%s of %#" PRIx64 ", %#" PRIx64 ", %#" PRIx64 ", %#" PRIx64 " gives %#" PRIx64
                 "|%u, not %#" PRIx64 "|%u",
                 made->instruction, found->in[0], found->in[1], found->in[2], found->in[3],
                 found->d, found->second, low(expected.d, made->trial.result_bits),
                 expected.second);
}

/* A program may have set another rounding, or have subnormal values flushed. */
static void upset_the_host(void)
{
    fesetround(FE_UPWARD);
#ifdef __x86_64__
    _mm_setcsr(_mm_getcsr() | 0x8040);
#endif
}

static void run(const char *text, bool is_portable, uint32_t threads, record *records, size_t count)
{
    const ptx_run_device_options options = {sizeof options, .jobs = 1, .unchecked = UINT32_MAX,
                                            .portable = is_portable};
    ptx_run_device *device = NULL;
    ptx_run_module *module = NULL;
    ptx_run_address address = 0;
    const ptx_run_launch_options launch = {
        sizeof launch, {1, 1, 1}, {threads, 1, 1}, .arguments = (const void *[]){&address}};

    assert_ok(ptx_run_device_new(&options, &device));
    assert_ok(ptx_run_map(device, records, count * sizeof *records, false, NULL, &address));

    ptx_status status = ptx_run_module_load(device, text, strlen(text), NULL, &module, NULL);

    upset_the_host();
    status = status ? status : ptx_run_launch(ptx_run_kernel_at(module, 0), &launch);
    ck_assert_int_eq(fegetround(), FE_UPWARD);
    fesetenv(FE_DFL_ENV);
    ck_assert_msg(status == PTX_OK, "%s", ptx_run_device_error(device));
    ptx_run_device_free(device);
}

static void try_batch(arena *memory, void *context)
{
    batch *self = context;
    uint32_t threads = self->family->threads;
    size_t count = threads * self->count;
    const char *text =
        write_module(memory, isa_target_spell(self->header.target).text, self->trials, self->count);
    record *records = ARENA_ARRAY(memory, record, 2 * count), *portable = records + count;
    answer *answers = ARENA_ARRAY(memory, answer, count);

    for (size_t i = 0; i < count; i++) {
        size_t thread = i / self->count;

        records[i] = (record){.is_active = thread >= WARP || thread % 7 != 3};
        answers[i] = pose(self, &self->trials[i % self->count], &records[i]);
        portable[i] = records[i];
    }
    run(text, false, threads, records, count);
    run(text, true, threads, portable, count);
    for (size_t i = 0; i < count; i++) {
        const written_trial *made = &self->trials[i % self->count];

        check_record(made, &records[i], answers[i]);
        check_record(made, &portable[i], (answer){records[i].d, records[i].second, 0});
    }
}

static void flush(batch *self)
{
    if (self->count > 0)
        assert_ok(arena_scratch(NULL, try_batch, self));
    self->total += self->count;
    self->count = 0;
}

static bool is_allowed(const isa_signature *signature, isa_header header)
{
    for (size_t i = 0; i < signature->gates.count; i++)
        if (!isa_gate_allows(&isa_gates[signature->gates.items[i]->what], header))
            return false;
    return true;
}

/* Only the checker knows that a video instruction's second operation needs an operand. */
static bool lacks_operand(spelled_form form)
{
    const trial *it = &(trial){.spelling = form.spelling};

    return form.signature->operand_count == 3 && (HAS(add) || HAS(min) || HAS(max));
}

/* Whether the form is tried under that header: the first that allows it. */
static bool belongs(const batch *self, spelled_form form, size_t header)
{
    const ir_form bound = {.spelling = form.spelling, .signature = form.signature};

    for (size_t i = 0; i < header; i++)
        if (is_allowed(form.signature, headers[i]))
            return false;
    return form.signature->form->work_class == self->family->work_class && !lacks_operand(form) &&
           is_allowed(form.signature, headers[header]) && exec_bind_arithmetic(&bound).routine;
}

static bool has_class(const isa_name_row *name, isa_class work_class)
{
    for (size_t i = 0; i < name->forms.count; i++)
        if (isa_forms[name->forms.first + i].work_class == work_class)
            return true;
    return false;
}

static void try_family(arena *memory, void *context)
{
    batch *self = context;
    spelled_forms forms[ISA_NAME_COUNT] = {0};

    for (size_t i = 0; i < ISA_NAME_COUNT; i++)
        if (has_class(&isa_names[i], self->family->work_class))
            forms[i] = spellings_of(memory, &isa_names[i], SIZE_MAX);
    for (size_t header = 0; header < COUNT_OF(headers); header++) {
        self->header = headers[header];
        for (size_t i = 0; i < ISA_NAME_COUNT; i++) {
            for (size_t k = 0; k < forms[i].count; k++) {
                if (belongs(self, forms[i].items[k], header))
                    self->trials[self->count++] =
                        write_trial(memory, forms[i].items[k], &self->seed);
                if (self->count == BATCH)
                    flush(self);
            }
        }
        flush(self);
    }
}

/* ARITHMETIC_SEED draws other values. */
START_TEST(each_spelling_gives_what_the_manual_says_on_both_paths_whatever_the_host_rounds)
{
    const char *seed = getenv("ARITHMETIC_SEED");
    static batch self;

    self = (batch){.family = &families[_i], .seed = seed ? strtoull(seed, NULL, 10) : 1};
    assert_ok(arena_scratch(NULL, try_family, &self));
    ck_assert_uint_gt(self.total, 0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(
        tests, each_spelling_gives_what_the_manual_says_on_both_paths_whatever_the_host_rounds, 0,
        COUNT_OF(families));
}
