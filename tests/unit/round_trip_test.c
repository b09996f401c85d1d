/* Properties of parsing and printing, on the corpus and on seeded random modules. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ast/node.h"
#include "ast/schema.h"
#include "lint/suppression_reader.h"
#include "support/harness.h"
#include "support/random_module.h"

const char test_suite_name[] = "round_trip";

enum {
    MODULES = 400
};

static void assert_same_tree(const ptx_module *module, const ptx_module *other)
{
    ck_assert_msg(ptx_node_equal(module, module->root, other, other->root),
                  "these differ:\n%.1500s\n%.1500s", ptx_module_text(module, NULL),
                  ptx_module_text(other, NULL));
}

static void assert_follows_schema(const ptx_module *module, ptx_node node)
{
    const schema_slot *const slots = schema_of(node_kind(module, node))->slots;
    ptx_node child = node_first_child(module, node);

    for (const schema_slot *slot = slots; slot < slots + MAX_SLOTS && slot->field; slot++) {
        size_t count = 0;
        for (; node_field(module, child) == slot->field; count++) {
            if (!kind_in(node_kind(module, child), slot->kinds))
                break;
            child = node_next_sibling(module, child);
        }
        if (count == 0 ? slot->required : count > 1 && !slot->repeats)
            ck_abort_msg("%zu children in the field %s", count, ptx_field_name(slot->field));
    }
    if (child.id)
        ck_abort_msg("a %s has no place here", ptx_node_kind_name(node_kind(module, child)));
}

static void assert_spans_nest(const ptx_module *module, ptx_node node)
{
    ptx_span room = ptx_node_span(module, node);

    FOR_EACH_CHILD(child, module, node) {
        const ptx_span span = ptx_node_span(module, child);
        if (span.start < room.start || span.start >= span.end || span.end > room.end)
            ck_abort_msg("a %s is out of place", ptx_node_kind_name(node_kind(module, child)));
        room.start = span.end;
    }
}

/* The formatter may change the white space in a comment. */
static bool note_comment(void *out, ptx_token_kind kind, const char *text, size_t length,
                         size_t offset)
{
    (void)offset;
    for (size_t at = 0; kind == PTX_TOKEN_COMMENT && at < length; at++) {
        if (!is_space(text[at]))
            fputc(text[at], out);
    }
    return true;
}

static char *comments_of(const ptx_module *module)
{
    const ptx_print_options exact = {.size = sizeof exact, .style = PTX_PRINT_EXACT};
    char *text;
    size_t length;
    FILE *out = open_memstream(&text, &length);

    assert_ok(ptx_print_tokens(module, module->root, &exact, note_comment, out));
    fclose(out);
    return text;
}

/* Frees the module. */
static void assert_round_trip(ptx_module *module)
{
    char *formatted = print_node(module, module->root, PTX_PRINT_CANONICAL);
    ptx_module *reread = parse_text(formatted);
    char *comments = comments_of(module), *comments_after = comments_of(reread);

    FOR_EACH_DESCENDANT(node, module, module->root) {
        assert_follows_schema(module, node);
        assert_spans_nest(module, node);
    }
    assert_prints(module, module->root, PTX_PRINT_EXACT, ptx_module_text(module, NULL));
    assert_same_tree(module, reread);
    ck_assert_msg(strcmp(comments, comments_after) == 0, "comments changed:\n%.3000s", formatted);
    assert_prints(reread, reread->root, PTX_PRINT_CANONICAL, formatted);
    free(comments);
    free(comments_after);
    free(formatted);
    ptx_module_free(reread);
    ptx_module_free(module);
}

START_TEST(the_corpus_survives_printing)
{
    glob_t files = corpus_files();

    for (size_t index = 0; index < files.gl_pathc; index++)
        assert_round_trip(parse_file(files.gl_pathv[index]));
    globfree(&files);
}
END_TEST

START_TEST(random_modules_survive_printing)
{
    for (uint64_t seed = 0; seed < MODULES; seed++)
        assert_round_trip(random_module(seed, _i));
}
END_TEST

static void compare_suppressions(arena *memory, void *context)
{
    const ptx_module *module = context;
    char *formatted = print_node(module, module->root, PTX_PRINT_CANONICAL);
    ptx_module *reread = parse_text(formatted);
    const lint_suppressions before =
        lint_read_suppressions(memory, module, diagnostics_new(memory));
    const lint_suppressions after = lint_read_suppressions(memory, reread, diagnostics_new(memory));

    for (ptx_node node = node_first_child(module, module->root),
                  twin = node_first_child(reread, reread->root);
         node.id; node = walk_next(module, module->root, node),
                  twin = walk_next(reread, reread->root, twin)) {
        if (lint_suppressed_for(&before, module, node) != lint_suppressed_for(&after, reread, twin))
            ck_abort_msg("line %u differs in:\n%.3000s",
                         ptx_module_position(reread, node_span(reread, twin).start).line,
                         formatted);
    }
    free(formatted);
    ptx_module_free(reread);
}

START_TEST(formatting_changes_no_node_from_suppressed_to_not_or_back)
{
    for (uint64_t seed = 0; seed < MODULES; seed++) {
        ptx_module *module = random_module(seed, true);
        assert_ok(arena_scratch(NULL, compare_suppressions, module));
        ptx_module_free(module);
    }
}
END_TEST

START_TEST(layout_and_comments_do_not_change_the_tree)
{
    for (uint64_t seed = 0; seed < MODULES; seed++) {
        ptx_module *bare = random_module(seed, false), *commented = random_module(seed, true);
        assert_same_tree(bare, commented);
        ptx_module_free(bare);
        ptx_module_free(commented);
    }
}
END_TEST

START_TEST(random_modules_hold_every_kind_of_node)
{
    uint64_t kinds = KIND(NONE) | KIND(ERROR);

    for (uint64_t seed = 0; seed < MODULES; seed++) {
        ptx_module *module = random_module(seed, false);
        FOR_EACH_DESCENDANT(node, module, module->root)
            kinds |= UINT64_C(1) << node_kind(module, node);
        ptx_module_free(module);
    }
    for (ptx_node_kind kind = PTX_NODE_MODULE; ptx_node_kind_name(kind); kind++)
        ck_assert_msg(kind_in(kind, kinds), "no %s", ptx_node_kind_name(kind));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_corpus_survives_printing);
    tcase_add_loop_test(tests, random_modules_survive_printing, 0, 2);
    tcase_add_test(tests, formatting_changes_no_node_from_suppressed_to_not_or_back);
    tcase_add_test(tests, layout_and_comments_do_not_change_the_tree);
    tcase_add_test(tests, random_modules_hold_every_kind_of_node);
}
