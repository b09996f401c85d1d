/* The stack and the heap, as a module grows. `make bench-scaling` shows the time. */
#include <malloc.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "../../bench/shapes.h"
#include "support/harness.h"
#include "survey.h"

const char test_suite_name[] = "scale";

enum {
    STACK_SIZE = 512 * 1024,
    /* No recursion gets this deep on that stack with a frame of 32 bytes. */
    DEEP_ROUNDS = 17000,
    FEW_ROUNDS = 400
};

static char *text_of(const shape *form, unsigned rounds)
{
    char *text;
    size_t length;
    FILE *out = open_memstream(&text, &length);

    write_shape(out, form, rounds);
    fclose(out);
    return text;
}

static void *survey_passes(void *text)
{
    return survey_text(text, NULL).status == PTX_OK ? text : NULL;
}

START_TEST(a_small_stack_is_enough)
{
    const shape *form = &shapes[_i];
    char *text = text_of(form, form->most ? form->most : DEEP_ROUNDS);
    pthread_attr_t attributes;
    pthread_t thread;
    void *passed;

    pthread_attr_init(&attributes);
    ck_assert_int_eq(pthread_attr_setstacksize(&attributes, STACK_SIZE), 0);
    ck_assert_int_eq(pthread_create(&thread, &attributes, survey_passes, text), 0);
    pthread_join(thread, &passed);
    ck_assert_msg(passed, "%s: a call failed", form->name);
    pthread_attr_destroy(&attributes);
    free(text);
}
END_TEST

typedef struct gauge {
    size_t now, peak;
} gauge;

static void *gauged_reallocate(void *context, void *block, size_t size)
{
    gauge *heap = context;

    heap->now -= malloc_usable_size(block);
    block = realloc(block, size);
    heap->now += malloc_usable_size(block);
    heap->peak = heap->now > heap->peak ? heap->now : heap->peak;
    return block;
}

static void gauged_release(void *context, void *block)
{
    ((gauge *)context)->now -= malloc_usable_size(block);
    free(block);
}

static size_t peak_memory(const shape *form, unsigned rounds)
{
    gauge heap = {0};
    const ptx_allocator allocator = {gauged_reallocate, gauged_release, &heap};
    char *text = text_of(form, rounds);

    assert_ok(survey_text(text, &allocator).status);
    ck_assert_uint_eq(heap.now, 0);
    free(text);
    return heap.peak;
}

/* Arrays grow by doubling, so eight times the input can take sixteen times the memory. */
START_TEST(memory_is_linear)
{
    const size_t small = peak_memory(&shapes[_i], FEW_ROUNDS);
    const size_t large = peak_memory(&shapes[_i], 8 * FEW_ROUNDS);

    ck_assert_msg(large <= 16 * small, "%s: %zu bytes, then %zu", shapes[_i].name, small, large);
}
END_TEST

static char *syntax_errors_of(const shape *form, unsigned rounds)
{
    char *text = text_of(form, rounds);
    ptx_module *module;

    assert_ok(ptx_parse(text, strlen(text), NULL, &module));
    const ptx_diagnostics *errors = ptx_module_syntax_errors(module);
    ck_assert_uint_le(ptx_diagnostics_count(errors), 1);
    char *messages = render_diagnostics(errors);
    ptx_module_free(module);
    free(text);
    return messages;
}

START_TEST(nesting_past_a_limit_gets_one_message_that_names_it)
{
    for (const shape *form = shapes; form->name; form++) {
        if (form->most == 0)
            continue;
        char *within = syntax_errors_of(form, form->most);
        char *past = syntax_errors_of(form, 3 * form->most);
        ck_assert_str_eq(within, "");
        ck_assert_msg(strstr(past, "deeper than the limit of"), "%s: %s", form->name, past);
        free(within);
        free(past);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    int count = 0;

    while (shapes[count].name)
        count++;
    tcase_add_loop_test(tests, a_small_stack_is_enough, 0, count);
    tcase_add_loop_test(tests, memory_is_linear, 0, count);
    tcase_add_test(tests, nesting_past_a_limit_gets_one_message_that_names_it);
}
