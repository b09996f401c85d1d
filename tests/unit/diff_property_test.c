/* Seeded properties of the diff: random renamings, random edits, and random programs. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "inspect/diff/align.h"
#include "support/harness.h"

const char test_suite_name[] = "diff properties";

typedef struct tally {
    size_t removed, added;
    ptx_node last_removed;
} tally;

static tally tally_changes(const ptx_module *old, const char *new_text)
{
    ptx_module *new = parse_text(new_text);
    ptx_diff *diff;
    const ptx_diff_part *part;
    const ptx_diff_line *line;
    tally found = {0};

    assert_ok(ptx_diff_new(old, new, &diff));
    for (size_t i = 0; (part = ptx_diff_part_at(diff, i)); i++) {
        for (size_t j = 0; (line = ptx_diff_line_at(part, j)); j++) {
            found.added += ptx_diff_line_change(line) == PTX_DIFF_ADDED;
            if (ptx_diff_line_change(line) == PTX_DIFF_REMOVED) {
                found.removed++;
                found.last_removed = ptx_diff_line_node(line, PTX_DIFF_OLD);
            }
        }
    }
    ptx_diff_free(diff);
    ptx_module_free(new);
    return found;
}

/* Rewriting a module's text, with a new name for each register and label. */

typedef struct rewriter {
    const ptx_module *module;
    ptx_symbols *symbols;
    uint32_t *numbers; /* by symbol: the symbol whose name it takes */
    uint32_t salt;
    ptx_node swapped[2]; /* names that trade places */
    ptx_node respelled;  /* an instruction that gains a modifier */
} rewriter;

static bool is_renamed(const rewriter *job, ptx_symbol symbol)
{
    return ptx_symbol_function(job->symbols, symbol).id &&
           ptx_symbol_kind_of(job->symbols, symbol) != PTX_SYMBOL_RANGE &&
           (ptx_symbol_space(job->symbols, symbol) == PTX_SPACE_REG ||
            ptx_symbol_kind_of(job->symbols, symbol) == PTX_SYMBOL_LABEL);
}

/* The elements of each range are shuffled among themselves. */
static rewriter random_renaming(const ptx_module *module, uint64_t *seed)
{
    rewriter job = {.module = module, .salt = random_below(seed, UINT32_MAX)};

    assert_ok(ptx_symbols_new(module, &job.symbols));
    const uint32_t count = ptx_symbols_count(job.symbols);
    job.numbers = calloc(count + 1, sizeof *job.numbers);
    for (uint32_t id = 0; id <= count; id++)
        job.numbers[id] = id;
    for (uint32_t round = 0; round < 40 * count; round++) {
        const ptx_symbol a = {1 + random_below(seed, count)}, b = {1 + random_below(seed, count)};
        const uint32_t spare = job.numbers[a.id];

        if (ptx_symbol_range(job.symbols, a, NULL).id ==
            ptx_symbol_range(job.symbols, b, NULL).id) {
            job.numbers[a.id] = job.numbers[b.id];
            job.numbers[b.id] = spare;
        }
    }
    return job;
}

static void write_name(const rewriter *job, ptx_symbol symbol, FILE *out)
{
    const ptx_symbol other = {job->numbers[symbol.id]};

    if (ptx_symbol_range(job->symbols, symbol, NULL).id)
        fputs(ptx_symbol_name(job->symbols, other), out);
    else
        fprintf(out, "$n%u", other.id ^ job->salt);
}

static char *rewrite(const rewriter *job)
{
    const ptx_module *module = job->module;
    const ptx_node root = ptx_module_root(module);
    const char *source = ptx_module_text(module, NULL);
    char *text;
    size_t length, copied = 0;
    FILE *out = open_memstream(&text, &length);

    for (ptx_node node = root; node.id; node = ptx_walk_next(module, root, node)) {
        const ptx_node meant = node.id == job->swapped[0].id   ? job->swapped[1]
                               : node.id == job->swapped[1].id ? job->swapped[0]
                                                               : node;
        const ptx_symbol symbol = ptx_symbol_of(job->symbols, meant);
        const uint32_t start = ptx_node_span(module, node).start;

        if (node.id == job->respelled.id) {
            const size_t end = start + strlen(ptx_node_text(module, node));

            fprintf(out, "%.*s.changed", (int)(end - copied), source + copied);
            copied = end;
        } else if (is_renamed(job, symbol) && *ptx_node_text(module, node)) {
            fwrite(source + copied, 1, start - copied, out);
            write_name(job, symbol, out);
            copied = start + strlen(ptx_node_text(module, node));
        }
    }
    fputs(source + copied, out);
    fclose(out);
    return text;
}

/* Picks the last two operands, if they are different registers of one range. */
static bool choose_swap(rewriter *job, ptx_node instruction)
{
    const ptx_node last = ptx_node_last_child(job->module, instruction);
    const ptx_node before = ptx_node_previous_sibling(job->module, last);
    const ptx_symbol a = ptx_symbol_of(job->symbols, last), b = ptx_symbol_of(job->symbols, before);
    const ptx_symbol range = ptx_symbol_range(job->symbols, a, NULL);
    size_t a_uses, b_uses;

    (void)ptx_symbol_uses(job->symbols, a, &a_uses);
    (void)ptx_symbol_uses(job->symbols, b, &b_uses);
    if (a.id == b.id || !range.id || range.id != ptx_symbol_range(job->symbols, b, NULL).id ||
        a_uses < 2 || b_uses < 2)
        return false;
    job->swapped[0] = last;
    job->swapped[1] = before;
    return true;
}

static void assert_only_change(const rewriter *job, ptx_node instruction, const char *path)
{
    char *text = rewrite(job);
    const tally found = tally_changes(job->module, text);
    const ptx_span span = ptx_node_span(job->module, instruction);

    ck_assert_msg(found.removed == (instruction.id != 0) && found.added == found.removed &&
                      found.last_removed.id == instruction.id,
                  "%s:%u: -%zu +%zu", path, ptx_module_position(job->module, span.start).line,
                  found.removed, found.added);
    free(text);
}

START_TEST(renaming_shows_nothing_and_one_edit_shows_only_itself)
{
    uint64_t seed = (uint64_t)_i;
    glob_t files = corpus_files();
    size_t swaps = 0, respellings = 0;

    for (size_t file = 0; file < files.gl_pathc; file++) {
        const char *path = files.gl_pathv[file];
        ptx_module *module = parse_file(path);
        const ptx_node root = ptx_module_root(module);
        const rewriter renaming = random_renaming(module, &seed);

        assert_only_change(&renaming, (ptx_node){0}, path);
        for (ptx_node node = root; node.id; node = ptx_walk_next(module, root, node)) {
            rewriter edit = renaming;

            if (ptx_node_kind_of(module, node) != PTX_NODE_INSTRUCTION ||
                ptx_node_child(module, node, PTX_FIELD_GUARD).id || random_below(&seed, 8) > 0)
                continue;
            if (choose_swap(&edit, node)) {
                swaps++;
            } else {
                edit.respelled = node;
                respellings++;
            }
            assert_only_change(&edit, node, path);
        }
        free(renaming.numbers);
        ptx_symbols_free(renaming.symbols);
        ptx_module_free(module);
    }
    ck_assert_uint_gt(swaps, 10);
    ck_assert_uint_gt(respellings, 10);
    globfree(&files);
}
END_TEST

/* Tiny programs, of which many are equal. */

enum {
    MENTIONS = 6,
    NAMES = 3
};

static char *tiny_program(const uint32_t names[MENTIONS])
{
    char text[256];

    snprintf(text, sizeof text,
             ".entry k { .reg .b32 r<3>; not.b32 r%u, r%u; not.b32 r%u, r%u; not.b32 r%u, r%u; }",
             names[0], names[1], names[2], names[3], names[4], names[5]);
    return strdup(text);
}

START_TEST(programs_are_equal_exactly_if_a_renaming_makes_them_so)
{
    uint64_t seed = 1;
    size_t equal_count = 0;

    for (int round = 0; round < 3000; round++) {
        uint32_t old_names[MENTIONS], new_names[MENTIONS];
        bool is_equal = true;

        for (int i = 0; i < MENTIONS; i++) {
            old_names[i] = random_below(&seed, NAMES);
            new_names[i] = random_below(&seed, 4) ? (old_names[i] + 1) % NAMES : 0;
            for (int j = 0; j < i; j++)
                is_equal &= (old_names[i] == old_names[j]) == (new_names[i] == new_names[j]);
        }
        char *old_text = tiny_program(old_names), *new_text = tiny_program(new_names);
        ptx_module *old = parse_text(old_text);

        ck_assert_msg((tally_changes(old, new_text).added == 0) == is_equal, "%s\n%s", old_text,
                      new_text);
        equal_count += is_equal;
        ptx_module_free(old);
        free(old_text);
        free(new_text);
    }
    ck_assert_uint_gt(equal_count, 300);
    ck_assert_uint_lt(equal_count, 2700);
}
END_TEST

/* All loads, then a chain of additions of one shape, without the terms from `gap` to `gap_end`. */
static char *unrolled_sum(unsigned terms, unsigned gap, unsigned gap_end)
{
    char *text;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    unsigned count = 0;

    fputs(".entry k { .reg .b32 x<9999>, sum<9999>, p;\n", out);
    for (unsigned term = 0; term < terms; term++) {
        if (term < gap || term >= gap_end)
            fprintf(out, "ld.b32 x%u, [p+%u];\n", count++, 4 * term);
    }
    for (unsigned term = 0; term < count; term++)
        fprintf(out, "add.s32 sum%u, sum%u, x%u;\n", term + 1, term, term);
    fputs("}", out);
    fclose(out);
    return text;
}

START_TEST(a_change_in_unrolled_code_stays_small)
{
    const unsigned dropped = _i == 0 ? 1 : 400;
    char *whole = unrolled_sum(2000, 0, 0), *shorter = unrolled_sum(2000, 700, 700 + dropped);
    ptx_module *old = parse_text(whole);
    const tally found = tally_changes(old, shorter);

    /* Each term has a load and an addition, and the next addition has another operand. */
    ck_assert_uint_eq(found.removed, 2 * dropped + 1);
    ck_assert_uint_eq(found.added, 1);
    ptx_module_free(old);
    free(whole);
    free(shorter);
}
END_TEST

/* The alignment by itself. */

enum {
    MOST_KEYS = 600,
    EXACT_KEYS = 60 /* two such lists have fewer differences than the search allows */
};

static unsigned longest_common(key_list a, key_list b)
{
    unsigned row[MOST_KEYS + 1] = {0};

    for (uint32_t i = 0; i < a.count; i++) {
        unsigned diagonal = 0;

        for (uint32_t j = 0; j < b.count; j++) {
            const unsigned above = row[j + 1], skipping = above > row[j] ? above : row[j];

            row[j + 1] = a.keys[i] == b.keys[j] ? diagonal + 1 : skipping;
            diagonal = above;
        }
    }
    return row[b.count];
}

static void align_random_keys(arena *memory, void *context)
{
    uint64_t *seed = context, keys[2][MOST_KEYS];
    const uint32_t most = random_below(seed, 8) ? EXACT_KEYS : MOST_KEYS;
    const uint32_t alphabet = 1 + random_below(seed, 12);
    const key_list a = {keys[0], random_below(seed, most)}, b = {keys[1], random_below(seed, most)};
    uint32_t partners[MOST_KEYS] = {0}, latest = 0, paired = 0;

    for (int i = 0; i < 2 * MOST_KEYS; i++)
        keys[i % 2][i / 2] = random_below(seed, alphabet);
    align_keys(memory, a, b, partners);
    for (uint32_t i = 0; i < a.count; i++) {
        if (!partners[i])
            continue;
        if (partners[i] <= latest || partners[i] > b.count || a.keys[i] != b.keys[partners[i] - 1])
            ck_abort_msg("key %u is paired with %u", i, partners[i] - 1);
        latest = partners[i];
        paired++;
    }
    if (most == EXACT_KEYS)
        ck_assert_uint_eq(paired, longest_common(a, b));
    else
        ck_assert_uint_ge(paired, longest_common(a, b) / 2);
}

START_TEST(an_alignment_is_a_common_subsequence_and_the_longest_of_short_lists)
{
    uint64_t seed = 1;

    for (int round = 0; round < 600; round++)
        assert_ok(arena_scratch(NULL, align_random_keys, &seed));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, renaming_shows_nothing_and_one_edit_shows_only_itself, 1, 5);
    tcase_add_test(tests, programs_are_equal_exactly_if_a_renaming_makes_them_so);
    tcase_add_loop_test(tests, a_change_in_unrolled_code_stays_small, 0, 2);
    tcase_add_test(tests, an_alignment_is_a_common_subsequence_and_the_longest_of_short_lists);
}
