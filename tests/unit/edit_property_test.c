/* What holds after any series of edits. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/harness.h"

const char test_suite_name[] = "edit_property";

enum {
    SEEDS = 48,
    EDITS = 250,
    MAX_NODES = 4000
};

static const char *const inputs[] = {
    "tests/ptx-corpus/hand-comments.ptx",   "tests/ptx-corpus/hand-declarations.ptx",
    "tests/ptx-corpus/hand-inline-asm.ptx", "tests/ptx-corpus/legacy/dwarf-lines.ptx",
    "tests/ptx-corpus/nvcc-calls.ptx",      "tests/ptx-corpus/nvcc-reduce-lineinfo.ptx",
};

static const char *const texts[] = {
    "x",
    "%r1",
    "7",
    "0x10",
    "1.5",
    "-1",
    "a+4",
    "1 ? 2 : 3",
    "[a]",
    "{a, b}",
    "(a)",
    "_",
    "!p",
    "\"s\"",
    "+",
    "*",
    ".b64",
    ".align 8",
    ".x",
    "[3]",
    "()",
    "ld.global.u32",
    ".param .b32 p",
    ".maxntid 1",
    "ret;",
    "L: // label",
    "/* a */ add a, /* b */ 1; // c",
    "{ trap; }",
    ".reg .b32 t<2>;",
    ".b8 1, 2",
    ".b32 a",
    ".func g()",
    ".func h() { ret; }",
    ".pragma \"x\";",
    ".future 1 2",
    ".loc 1 2 3",
    ".section .s { a: }",
    "@@DWARF .byte 1",
    "a, b",
    "a b",
    "//",
    "",
};

#define PICK(state, array) (array)[random_below(state, sizeof(array) / sizeof *(array))]

/* Of any node that was ever made, so also of the removed ones. */
static ptx_node random_node(const ptx_module *module, uint64_t *state)
{
    return (ptx_node){1 + random_below(state, ptx_module_node_limit(module) - 1)};
}

/* Half of the time one that fills the same field as `like`, so that many edits succeed. */
static ptx_node random_peer(const ptx_module *module, uint64_t *state, ptx_node like)
{
    ptx_node peer = random_node(module, state);

    for (uint32_t tries = 50 * random_below(state, 2);
         tries > 0 && ptx_node_field(module, peer) != ptx_node_field(module, like); tries--)
        peer = random_node(module, state);
    return peer;
}

static ptx_status random_edit(ptx_module *module, const ptx_module *other, uint64_t *state)
{
    const ptx_node node = random_node(module, state), peer = random_peer(module, state, node);
    const ptx_place places[] = {
        ptx_place_before(module, node), ptx_place_after(module, node),
        ptx_place_last(module, node, (ptx_field)random_below(state, PTX_FIELD_BASE + 1))};
    const ptx_place place = PICK(state, places);
    const ptx_module *from = random_below(state, 2) ? module : other;
    const char *text = PICK(state, texts);
    const uint64_t revision = ptx_module_revision(module);
    ptx_node copy;

    switch (random_below(state, 8)) {
    case 0:
        return ptx_insert_text(module, place, text, NULL);
    case 1:
        return ptx_replace_text(module, node, text, NULL);
    case 2:
        return ptx_insert(module, place, peer);
    case 3:
        return ptx_replace(module, node, peer);
    case 4:
        return ptx_remove(module, node);
    case 5:
        return ptx_set_text(module, node, text);
    case 6:
        return ptx_rename(module, node, text);
    default:
        ptx_clone(module, from,
                  from == module || peer.id < ptx_module_node_limit(other) ? peer : node, &copy);
        /* A clone that adds a `.file` or a function's name is an edit of its own. */
        if (ptx_module_revision(module) != revision) {
            ptx_insert(module, place, copy);
            return PTX_OK;
        }
        return ptx_insert(module, place, copy);
    }
}

static void assert_reads_back(const ptx_module *module, const char *text)
{
    ptx_module *again = parse_text(text);

    ck_assert_msg(ptx_node_equal(module, ptx_module_root(module), again, ptx_module_root(again)),
                  "another tree comes from:\n%.3000s", text);
    ptx_module_free(again);
}

/* Fails the `countdown`th allocation from now. */
static void *failing_reallocate(void *countdown, void *block, size_t size)
{
    return --*(long *)countdown == 0 ? NULL : realloc(block, size);
}

static void release(void *context, void *block)
{
    (void)context;
    free(block);
}

static ptx_module *parse_with_countdown(const char *text, void *countdown)
{
    const ptx_allocator allocator = {failing_reallocate, release, countdown};
    const ptx_module_options options = {.size = sizeof options, .allocator = &allocator};
    ptx_module *module;

    assert_ok(ptx_parse(text, strlen(text), &options, &module));
    return module;
}

START_TEST(print_parse_and_compare_agree_after_random_edits)
{
    const char *path = inputs[(size_t)_i % (sizeof inputs / sizeof *inputs)];
    long countdown = 0;
    ptx_module *other = parse_file(path);
    ptx_module *module = parse_with_countdown(ptx_module_text(other, NULL), &countdown);
    const ptx_node root = ptx_module_root(module);
    char *before = print_node(module, root, PTX_PRINT_EXACT);
    uint64_t state = (uint64_t)_i + 1;
    int successes = 0;

    for (int step = 0; step < EDITS; step++) {
        countdown = step % 4 == 0 ? 1 + random_below(&state, 8) : 0;
        const ptx_status status = random_edit(module, other, &state);
        countdown = 0;
        char *exact = print_node(module, root, PTX_PRINT_EXACT);

        if (status == PTX_OK) {
            char *canonical = print_node(module, root, PTX_PRINT_CANONICAL);
            assert_reads_back(module, exact);
            assert_reads_back(module, canonical);
            free(canonical);
            successes++;
        } else {
            ck_assert_msg(strcmp(before, exact) == 0, "failed edit %d changed the module", step);
            ck_assert_uint_eq(ptx_diagnostics_count(ptx_edit_errors(module)),
                              status != PTX_ERROR_MEMORY);
        }
        free(before);
        before = exact;
    }
    ck_assert_int_gt(successes, EDITS / 10);
    free(before);
    ptx_module_free(module);
    ptx_module_free(other);
}
END_TEST

/* Statements with each kind of first and last token, and the text around them in each kind of list.
 */
static const struct {
    const char *open, *close, *statements[12];
} crowds[] = {
    {".func f(){",
     "}",
     {"ret;", "@p bra L;", "L:", "{}", ".loc 1 2 3", ".loc 1 2 3,function_name a,inlined_at 1 2 3",
      ".reg.b32 a;", ".pragma\"a\";", "/**/trap;/**/"}},
    {"",
     "",
     {".version 9.2", ".target a", ".file 1\"a\"", ".file 1\"a\nb\" ", ".func g", ".func h(){}",
      ".global.b8 a;", ".future a;", ".future /\n", "@@DWARF.byte 1", ".section.s{}/**/"}},
    {".section.s{", "}", {".b8 1", ".b32 a", ".b64 .s", "a:", ".b16 1/**/"}},
};

/* Replaces each statement of `text` in turn: by `replacement`, or if that is NULL by the last of
 * its list. Returns how often that was allowed. */
static int replace_each(const char *text, const char *replacement)
{
    int count = 0;

    for (uint32_t id = 1;; id++) {
        ptx_module *module;

        assert_ok(ptx_parse(text, strlen(text), NULL, &module));
        const ptx_node old = {id};
        const bool is_past_end = id >= ptx_module_node_limit(module);

        if (ptx_node_field(module, old) == PTX_FIELD_STATEMENT &&
            (replacement
                 ? ptx_replace_text(module, old, replacement, NULL)
                 : ptx_replace(module, old,
                               ptx_node_last_child(module, ptx_node_parent(module, old)))) ==
                PTX_OK) {
            char *exact = print_node(module, ptx_module_root(module), PTX_PRINT_EXACT);
            assert_reads_back(module, exact);
            free(exact);
            count++;
        }
        ptx_module_free(module);
        if (is_past_end)
            return count;
    }
}

START_TEST(a_replacement_runs_into_neither_neighbour)
{
    const char *const *const statements = crowds[_i].statements;
    int count = 0;

    for (const char *const *left = statements; *left; left++) {
        for (const char *const *right = statements; *right; right++) {
            for (const char *const *other = statements; *other; other++) {
                char text[256];

                snprintf(text, sizeof text, "%s%s%s%s", crowds[_i].open, *left, *right,
                         crowds[_i].close);
                count += replace_each(text, *other);
                snprintf(text, sizeof text, "%s%s%s\n%s%s", crowds[_i].open, *left, *right, *other,
                         crowds[_i].close);
                count += replace_each(text, NULL);
            }
        }
    }
    ck_assert_int_gt(count, 100);
}
END_TEST

/* Copying an untouched tree proves nothing, so make the printer go line by line and word by word.
 */
START_TEST(the_exact_printer_loses_no_byte_when_every_node_was_touched)
{
    glob_t files = corpus_files();

    for (size_t index = 0; index < files.gl_pathc; index++) {
        ptx_module *module = parse_file(files.gl_pathv[index]);
        const ptx_node root = ptx_module_root(module);

        for (ptx_node node = root; node.id; node = ptx_walk_next(module, root, node)) {
            const char *text = ptx_node_text(module, node);
            ck_assert(ptx_set_span(module, node, ptx_node_span(module, node)) == PTX_OK &&
                      (ptx_node_kind_of(module, node) != PTX_NODE_NAME || node.id > MAX_NODES ||
                       ptx_set_text(module, node, "other") != PTX_OK ||
                       ptx_set_text(module, node, text) == PTX_OK));
        }
        assert_prints(module, root, PTX_PRINT_EXACT, ptx_module_text(module, NULL));
        ptx_module_free(module);
    }
    globfree(&files);
}
END_TEST

static ptx_status numbered_edit(ptx_module *module, int number)
{
    const ptx_node instruction = find_node(module, PTX_NODE_INSTRUCTION, 0);

    switch (number) {
    case 0:
        return ptx_replace_text(module, instruction, "trap; { exit; }", NULL);
    case 1:
        return ptx_insert_text(module, ptx_place_last(module, instruction, PTX_FIELD_OPERAND),
                               "a, b", NULL);
    case 2:
        return ptx_rename(module, find_node(module, PTX_NODE_FUNCTION, 0), "renamed");
    case 3:
        return ptx_retarget(module, "9.1", "sm_100f");
    case 4:
        return ptx_strip_debug(module);
    default:
        return ptx_keep_only(module,
                             ptx_node_name(module, find_node(module, PTX_NODE_FUNCTION, 1)));
    }
}

START_TEST(an_edit_that_runs_out_of_memory_changes_nothing)
{
    char *text = read_file("tests/ptx-corpus/nvcc-particles-debug.ptx", NULL);
    ptx_module *original = parse_text(text);
    long countdown = 0, failures = -1;

    for (ptx_status status = PTX_ERROR_MEMORY; status != PTX_OK;) {
        ptx_module *module = parse_with_countdown(text, &countdown);

        countdown = ++failures + 1;
        status = numbered_edit(module, _i);
        countdown = 0;
        if (status != PTX_OK) {
            ck_assert_int_eq(status, PTX_ERROR_MEMORY);
            assert_prints(module, ptx_module_root(module), PTX_PRINT_EXACT, text);
        }
        ck_assert(ptx_node_equal(module, ptx_module_root(module), original,
                                 ptx_module_root(original)) == (status != PTX_OK));
        ptx_module_free(module);
    }
    ck_assert_int_gt(failures, 1);
    ptx_module_free(original);
    free(text);
}
END_TEST

/* The second replacement changes whose comments a statement has, and then needs more memory. */
START_TEST(a_replacement_that_runs_out_of_memory_moves_no_comment)
{
    static const char text[] = ".func f(){\nret;\nexit; // two\n}";
    long countdown = 0, failures = -1;

    for (ptx_status status = PTX_ERROR_MEMORY; status != PTX_OK;) {
        ptx_module *module = parse_with_countdown(text, &countdown);
        ptx_node trap;

        assert_ok(
            ptx_replace_text(module, find_node(module, PTX_NODE_INSTRUCTION, 0), "trap;", &trap));
        countdown = ++failures + 1;
        status = ptx_replace(module, find_node(module, PTX_NODE_INSTRUCTION, 1), trap);
        countdown = 0;
        if (status != PTX_OK)
            assert_prints(module, ptx_module_root(module), PTX_PRINT_EXACT,
                          ".func f(){\ntrap;\nexit; // two\n}");
        ptx_module_free(module);
    }
    ck_assert_int_gt(failures, 0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_replacement_runs_into_neither_neighbour, 0,
                        sizeof crowds / sizeof *crowds);
    tcase_add_loop_test(tests, print_parse_and_compare_agree_after_random_edits, 0, SEEDS);
    tcase_add_test(tests, the_exact_printer_loses_no_byte_when_every_node_was_touched);
    tcase_add_loop_test(tests, an_edit_that_runs_out_of_memory_changes_nothing, 0, 6);
    tcase_add_test(tests, a_replacement_that_runs_out_of_memory_moves_no_comment);
}
