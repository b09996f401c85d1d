#include "harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/arena.h"

/* Only a guard against hangs: sanitizers on a busy machine are slow. */
enum {
    TIMEOUT_SECONDS = 600
};

static arena *memory;

static void keep_arena(arena *made, void *context)
{
    (void)context;
    memory = made;
}

static void set_up(void)
{
    assert_ok(arena_build(NULL, keep_arena, NULL));
}

static void tear_down(void)
{
    arena_free(memory);
}

arena *test_memory(void)
{
    return memory;
}

char *read_file(const char *path, size_t *length)
{
    FILE *file = fopen(path, "rb");

    ck_assert_msg(file != NULL, "cannot open %s", path);
    ck_assert_int_eq(fseek(file, 0, SEEK_END), 0);
    const size_t size = (size_t)ftell(file);
    char *text = calloc(size + 1, 1);
    rewind(file);
    ck_assert_uint_eq(fread(text, 1, size, file), size);
    fclose(file);
    if (length)
        *length = size;
    return text;
}

glob_t corpus_files(void)
{
    glob_t files;

    ck_assert_int_eq(glob("tests/ptx-corpus/*.ptx", 0, NULL, &files), 0);
    return files;
}

static ptx_module *parse_cleanly(const char *text, size_t length)
{
    ptx_module *module;

    assert_ok(ptx_parse(text, length, NULL, &module));
    const ptx_diagnostics *errors = ptx_module_syntax_errors(module);
    if (ptx_diagnostics_count(errors) > 0)
        ck_abort_msg("%.1000s", render_diagnostics(errors));
    return module;
}

ptx_module *parse_text(const char *text)
{
    return parse_cleanly(text, strlen(text));
}

ptx_module *parse_file(const char *path)
{
    size_t length;
    char *text = read_file(path, &length);
    ptx_module *module = parse_cleanly(text, length);

    free(text);
    return module;
}

ptx_module *parse_body(const char *statements)
{
    const size_t size = strlen(statements) + 256;
    char *text = malloc(size);

    snprintf(text, size, TEST_HEADER ".visible .entry k()\n{\n%s\n}\n", statements);
    ptx_module *module = parse_text(text);
    free(text);
    return module;
}

ptx_node find_node(const ptx_module *module, ptx_node_kind kind, size_t index)
{
    const ptx_node root = ptx_module_root(module);
    ptx_node node = root;

    while (node.id && (ptx_node_kind_of(module, node) != kind || index-- > 0))
        node = ptx_walk_next(module, root, node);
    ck_assert_msg(node.id != 0, "too few %s nodes", ptx_node_kind_name(kind));
    return node;
}

char *print_node(const ptx_module *module, ptx_node node, ptx_print_style style)
{
    const ptx_print_options options = {.size = sizeof options, .style = style};
    char *text;

    assert_ok(ptx_print_string(module, node, &options, &text, NULL));
    return text;
}

bool write_to_stream(void *stream, const char *bytes, size_t length)
{
    return fwrite(bytes, 1, length, stream) == length;
}

char *render_diagnostics(const ptx_diagnostics *list)
{
    char *text;
    size_t length;
    FILE *file = open_memstream(&text, &length);

    for (size_t index = 0; index < ptx_diagnostics_count(list); index++)
        assert_ok(
            ptx_diagnostic_render(ptx_diagnostics_at(list, index), NULL, write_to_stream, file));
    fclose(file);
    return text;
}

void assert_prints(const ptx_module *module, ptx_node node, ptx_print_style style,
                   const char *expected)
{
    char *text = print_node(module, node, style);

    ck_assert_msg(strcmp(text, expected) == 0, "expected:\n%.1500s\ngot:\n%.1500s", expected, text);
    free(text);
}

uint32_t random_below(uint64_t *state, uint32_t limit)
{
    *state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (uint32_t)((*state >> 32) * limit >> 32);
}

typedef struct failing_heap {
    size_t calls, failing_call, live_blocks;
} failing_heap;

static void *failing_reallocate(void *context, void *block, size_t size)
{
    failing_heap *heap = context;

    if (++heap->calls == heap->failing_call)
        return NULL;
    heap->live_blocks += block == NULL;
    return realloc(block, size);
}

static void failing_release(void *context, void *block)
{
    ((failing_heap *)context)->live_blocks--;
    free(block);
}

void fail_each_allocation(ptx_status (*work)(const ptx_allocator *allocator, void *context),
                          void *context)
{
    for (size_t failing_call = 1;; failing_call++) {
        failing_heap heap = {.failing_call = failing_call};
        const ptx_allocator allocator = {failing_reallocate, failing_release, &heap};
        const ptx_status status = work(&allocator, context);

        ck_assert_msg(heap.live_blocks == 0, "leak when allocation %zu fails", failing_call);
        if (heap.calls < failing_call) {
            assert_ok(status);
            ck_assert_msg(heap.calls > 0, "the allocator was never used");
            return;
        }
        ck_assert_msg(status == PTX_ERROR_MEMORY, "allocation %zu failed, but the result was: %s",
                      failing_call, ptx_status_message(status));
    }
}

int main(void)
{
    Suite *suite = suite_create(test_suite_name);
    TCase *tests = tcase_create(test_suite_name);

    tcase_set_timeout(tests, TIMEOUT_SECONDS);
    tcase_add_checked_fixture(tests, set_up, tear_down);
    add_tests(tests);
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    const int failures = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
