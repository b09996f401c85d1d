#include "conformance.h"

#include <getopt.h>
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>

static const char usage[] =
    "Usage: conformance [--seed=N] [--count=N] [--only=REGEX] [--late] [--record=FILE]\n"
    "       conformance --replay=FILE [--ask] [--record=FILE]\n"
    "\n"
    "Prints the instructions on which libptx and ptxas disagree.\n"
    "\n"
    "  --seed, --count  draw N instructions and ask the ptxas on PATH; exit 1 below 99% agreement\n"
    "  --only=REGEX     draw only instructions whose names match\n"
    "  --late           also look for the errors that ptxas finds while it generates code\n"
    "  --record=FILE    save the verdicts that agree\n"
    "  --replay=FILE    compare with saved verdicts, without ptxas; exit 1 unless all agree\n"
    "  --ask            ask ptxas again about the saved instructions\n"
    "  --ptxas=PROGRAM  ask it in place of ptxas, as PROGRAM -c -arch=sm_N FILE\n"
    "  --newest=X.Y     draw no later version, for an older ptxas; 8.0 at least\n"
    "  --target=sm_N    use it for all but the batches that test gates\n";

enum {
    BATCH = 100,
    OLDEST_VERSION = 31,
    FIRST_GENEROUS_VERSION = 80, /* which has sm_90a */
    OLDEST_TARGET = 20,
    MAX_LINE = 4096
};

typedef struct run {
    uint64_t random;
    size_t wanted;
    const char *pattern;
    const char *replay_path;
    const char *stand_in; /* for ptxas, or NULL */
    isa_version newest;
    isa_target target; /* of the batches that do not test gates; number 0 for any */
    bool seeks_late_errors, asks_again;
    FILE *record;
    VECTOR(const isa_name_row *) names; /* once for each of its forms */
    size_t total, false_alarms, misses;
} run;

static void print_sample(FILE *out, setting where, const sample *it)
{
    (void)fprintf(out, "%u.%u\t%s\t%s\t%s\t%s\t%s", ISA_VERSION_MAJOR(where.header.version),
                  ISA_VERSION_MINOR(where.header.version),
                  isa_target_spell(where.header.target).text,
                  where.is_independent ? "independent" : "unified",
                  it->ptxas_error ? "reject" : "accept", it->kind, it->instruction);
}

static void tally(run *state, setting where, const sample *it, const char *ours)
{
    state->total++;
    if (!ours != !it->ptxas_error) {
        state->false_alarms += ours != NULL;
        state->misses += ours == NULL;
        print_sample(stdout, where, it);
        printf("\t%s: %s\n", ours ? "libptx" : "ptxas", ours ? ours : it->ptxas_error);
    } else if (state->record) {
        print_sample(state->record, where, it);
        (void)fputc('\n', state->record);
    }
}

static isa_header draw_any_header(run *state)
{
    for (;;) {
        const isa_version version =
            isa_version_at(random_below(&state->random, isa_version_count()));
        const isa_target target = isa_target_at(random_below(&state->random, isa_target_count()));

        if (version >= OLDEST_VERSION && version <= state->newest &&
            version >= isa_target_since(target) && target.number >= OLDEST_TARGET &&
            isa_target_is_documented(target))
            return (isa_header){version, target};
    }
}

/* Under most headers a near miss would fail for its gate alone, and so show nothing. */
static isa_header draw_generous_header(run *state)
{
    if (state->target.number)
        return (isa_header){state->newest, state->target};
    for (;;) {
        const isa_target target = draw_any_header(state).target;

        if (target.kind == ISA_ARCHITECTURE)
            return (isa_header){state->newest, target};
    }
}

/* ptxas generates code only for a module in which it has found nothing wrong. */
static void ask_for_late_errors(arena *memory, const run *state, setting where, sample *samples,
                                size_t count)
{
    size_t accepted = 0;

    for (size_t i = 0; i < count; i++) {
        const sample it = samples[i];

        if (!it.ptxas_error) {
            samples[i] = samples[accepted];
            samples[accepted++] = it;
        }
    }
    ask_ptxas(memory, state->stand_in, where, samples, accepted, true);
}

static void run_batch(arena *memory, run *state, size_t count)
{
    const bool tests_gates = random_below(&state->random, 3) == 0;
    setting where = {.is_independent = random_below(&state->random, 8) == 0};
    sample *samples = ARENA_ARRAY(memory, sample, count);

    where.header = (tests_gates ? draw_any_header : draw_generous_header)(state);
    for (size_t i = 0; i < count; i++) {
        drawing it = {.memory = memory, .random = &state->random, .where = where};

        it.name = state->names.items[random_below(&state->random, state->names.count)];
        samples[i] = draw_sample(it, !tests_gates && random_below(&state->random, 5) > 0);
    }
    ask_ptxas(memory, state->stand_in, where, samples, count, false);
    if (state->seeks_late_errors)
        ask_for_late_errors(memory, state, where, samples, count);
    for (size_t i = 0; i < count; i++) {
        const char *ours = our_error(memory, where, &samples[i]);

        /* The verdict that counts is that of a full run on the sample alone. */
        if (!ours != !samples[i].ptxas_error)
            ask_ptxas(memory, state->stand_in, where, &samples[i], 1, true);
        tally(state, where, &samples[i], ours);
    }
}

static void compare_with_ptxas(arena *memory, void *context)
{
    run *state = context;
    regex_t pattern;

    if (regcomp(&pattern, state->pattern, REG_EXTENDED | REG_NOSUB) != 0)
        arena_fail(memory, PTX_ERROR_ARGUMENT);
    for (size_t i = 0; i < ISA_NAME_COUNT; i++)
        if (regexec(&pattern, isa_names[i].text, 0, NULL, 0) == 0)
            for (size_t form = 0; form < isa_names[i].forms.count; form++)
                VECTOR_PUSH(memory, &state->names, &isa_names[i]);
    regfree(&pattern);
    while (state->names.count > 0 && state->total < state->wanted) {
        arena *batch = arena_child(memory);
        const size_t left = state->wanted - state->total;

        run_batch(batch, state, left < BATCH ? left : BATCH);
        arena_free(batch);
    }
}

static isa_version read_version(const char *text)
{
    char *dot = NULL;
    const unsigned long major = strtoul(text, &dot, 10);

    return ISA_VERSION(major, *dot ? strtoul(dot + 1, NULL, 10) : 0);
}

static bool read_verdict(char *line, setting *where, sample *it)
{
    enum {
        VERSION,
        TARGET,
        TEXTURE_MODE,
        VERDICT,
        KIND,
        INSTRUCTION,
        FIELD_COUNT
    };
    const char *fields[FIELD_COUNT];

    for (size_t i = 0; i < FIELD_COUNT; i++) {
        fields[i] = strsep(&line, "\t\n");
        if (!fields[i] || !fields[i][0])
            return false;
    }

    where->header.version = read_version(fields[VERSION]);
    where->is_independent = strcmp(fields[TEXTURE_MODE], "independent") == 0;
    *it = (sample){fields[KIND], fields[INSTRUCTION],
                   strcmp(fields[VERDICT], "reject") == 0 ? "(recorded)" : NULL};
    return isa_target_parse(fields[TARGET], strlen(fields[TARGET]), &where->header.target);
}

static void replay(arena *memory, void *context)
{
    run *state = context;
    FILE *file = fopen(state->replay_path, "r");
    char line[MAX_LINE];
    bool is_sound = file != NULL;

    while (is_sound && fgets(line, sizeof line, file)) {
        arena *scratch = arena_child(memory);
        setting where;
        sample it;

        is_sound = read_verdict(line, &where, &it);
        if (is_sound && state->asks_again)
            ask_ptxas(scratch, state->stand_in, where, &it, 1, true);
        if (is_sound)
            tally(state, where, &it, our_error(scratch, where, &it));
        arena_free(scratch);
    }
    if (!file || fclose(file) != 0 || !is_sound)
        arena_fail(memory, PTX_ERROR_INPUT);
}

static bool take_option(run *state, int option, const char *value)
{
    switch (option) {
    case 's':
        state->random = strtoull(value, NULL, 10);
        return true;
    case 'c':
        state->wanted = strtoul(value, NULL, 10);
        return true;
    case 'o':
        state->pattern = value;
        return true;
    case 'p':
        state->stand_in = value;
        return true;
    case 'n':
        state->newest = read_version(value);
        return state->newest >= FIRST_GENEROUS_VERSION && isa_version_is_known(state->newest);
    case 't':
        return isa_target_parse(value, strlen(value), &state->target);
    case 'a':
        state->asks_again = true;
        return true;
    case 'l':
        state->seeks_late_errors = true;
        return true;
    case 'r':
        state->replay_path = value;
        return true;
    case 'w':
        if (state->record)
            return false;
        state->record = fopen(value, "w");
        return state->record != NULL;
    default:
        return false;
    }
}

static bool read_options(run *state, int argc, char **argv)
{
    static const struct option options[] = {
        {"seed", required_argument, NULL, 's'},
        {"count", required_argument, NULL, 'c'},
        {"only", required_argument, NULL, 'o'},
        {"record", required_argument, NULL, 'w'},
        {"replay", required_argument, NULL, 'r'},
        {"late", no_argument, NULL, 'l'},
        {"ask", no_argument, NULL, 'a'},
        {"ptxas", required_argument, NULL, 'p'},
        {"target", required_argument, NULL, 't'},
        {"newest", required_argument, NULL, 'n'},
        {0},
    };

    for (int option; (option = getopt_long(argc, argv, "", options, NULL)) != -1;)
        if (!take_option(state, option, optarg))
            return false;
    return optind == argc;
}

int main(int argc, char **argv)
{
    run state = {.random = 1, .wanted = 20000, .pattern = ".", .newest = isa_version_newest()};
    const bool has_run =
        read_options(&state, argc, argv) &&
        arena_scratch(NULL, state.replay_path ? replay : compare_with_ptxas, &state) == PTX_OK;

    if ((state.record && fclose(state.record) != 0) || !has_run || state.total == 0) {
        (void)fprintf(stderr, "conformance: bad option or file, or nothing to compare\n%s", usage);
        return 2;
    }

    const size_t disagreements = state.false_alarms + state.misses;

    printf("%zu of %zu verdicts agree; %zu false alarms, %zu missed errors\n",
           state.total - disagreements, state.total, state.false_alarms, state.misses);
    return disagreements > (state.replay_path ? 0 : state.total / 100);
}
