/* Threads on modules of their own, and reading one module. `make check-tsan` looks for races. */
#include <pthread.h>
#include <ptx/symbols.h>
#include <stdlib.h>
#include <string.h>

#include "support/arena.h"
#include "support/harness.h"
#include "support/map.h"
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

typedef struct asker {
    pthread_t thread;
    pthread_barrier_t *start;
    const ptx_symbols *symbols;
    uint64_t digest;
} asker;

static uint64_t digest_of_indexes(const ptx_symbols *symbols)
{
    uint64_t digest = 0;

    for (ptx_symbol each = {1}; each.id <= ptx_symbols_count(symbols); each.id++) {
        size_t count;
        const ptx_node *uses = ptx_symbol_uses(symbols, each, &count);
        const ptx_symbol found = ptx_symbols_find(symbols, ptx_symbol_function(symbols, each),
                                                  ptx_symbol_name(symbols, each));

        digest = hash_mix(digest, found.id);
        while (count > 0)
            digest = hash_mix(digest, uses[--count].id);
    }
    return digest;
}

static void *ask(void *context)
{
    asker *self = context;

    pthread_barrier_wait(self->start);
    self->digest = digest_of_indexes(self->symbols);
    return NULL;
}

START_TEST(threads_may_all_be_first_to_ask_a_table_for_uses_and_names)
{
    char *text = read_file(paths[0], NULL);
    ptx_module *module;
    ptx_symbols *shared, *alone;
    pthread_barrier_t start;
    asker askers[THREADS];

    assert_ok(ptx_parse(text, strlen(text), NULL, &module));
    assert_ok(ptx_symbols_new(module, &shared));
    assert_ok(ptx_symbols_new(module, &alone));
    pthread_barrier_init(&start, NULL, THREADS);
    for (asker *each = askers; each < askers + THREADS; each++) {
        *each = (asker){.start = &start, .symbols = shared};
        ck_assert_int_eq(pthread_create(&each->thread, NULL, ask, each), 0);
    }
    for (asker *each = askers; each < askers + THREADS; each++) {
        pthread_join(each->thread, NULL);
        ck_assert_uint_eq(each->digest, digest_of_indexes(alone));
    }
    pthread_barrier_destroy(&start);
    ptx_symbols_free(shared);
    ptx_symbols_free(alone);
    ptx_module_free(module);
    free(text);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, threads_may_all_be_first_to_ask_a_table_for_uses_and_names);
    tcase_add_loop_test(tests, threads_on_separate_modules_get_what_one_gets_alone, 0,
                        COUNT_OF(paths));
    tcase_add_loop_test(tests, readers_of_one_module_get_what_one_gets_alone, 0, COUNT_OF(paths));
}
