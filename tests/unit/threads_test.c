/* Threads on modules of their own, and reading one module. `make check-tsan` looks for races. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "support/arena.h"
#include "support/harness.h"
#include "survey.h"

const char test_suite_name[] = "threads";

enum {
    THREADS = 4
};

static const char *const paths[] = {
    "tests/ptx-corpus/nvcc-calls-debug.ptx", "tests/ptx-corpus/hand-declarations.ptx",
    "tests/fuzz/seeds/ptx/checker-errors.ptx", "tests/fuzz/seeds/ptx/lint-faults.ptx",
    "tests/fuzz/seeds/ptx/syntax-errors.ptx"};

typedef struct worker {
    pthread_t thread;
    pthread_barrier_t *start;
    const char *text;
    const ptx_module *shared; /* or NULL, to parse the text */
    survey result;
} worker;

static void *work(void *context)
{
    worker *self = context;

    pthread_barrier_wait(self->start);
    self->result = self->shared ? survey_module(self->shared) : survey_text(self->text, NULL);
    return NULL;
}

static void assert_threads_agree(const char *text, const ptx_module *shared)
{
    pthread_barrier_t start;
    worker workers[THREADS];

    pthread_barrier_init(&start, NULL, THREADS);
    for (worker *each = workers; each < workers + THREADS; each++) {
        *each = (worker){.start = &start, .text = text, .shared = shared};
        ck_assert_int_eq(pthread_create(&each->thread, NULL, work, each), 0);
    }
    for (worker *each = workers; each < workers + THREADS; each++)
        pthread_join(each->thread, NULL);
    pthread_barrier_destroy(&start);

    const survey alone = survey_text(text, NULL);
    for (const worker *each = workers; each < workers + THREADS; each++) {
        assert_ok(each->result.status);
        ck_assert_uint_eq(each->result.digest, alone.digest);
    }
}

START_TEST(threads_on_separate_modules_get_what_one_gets_alone)
{
    char *text = read_file(paths[_i], NULL);

    assert_threads_agree(text, NULL);
    free(text);
}
END_TEST

START_TEST(readers_of_one_module_get_what_one_gets_alone)
{
    char *text = read_file(paths[_i], NULL);
    ptx_module *module;

    assert_ok(ptx_parse(text, strlen(text), NULL, &module));
    assert_threads_agree(text, module);
    ptx_module_free(module);
    free(text);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, threads_on_separate_modules_get_what_one_gets_alone, 0,
                        COUNT_OF(paths));
    tcase_add_loop_test(tests, readers_of_one_module_get_what_one_gets_alone, 0, COUNT_OF(paths));
}
