/* What the Check programs share. They run from the project's root. */
#ifndef TESTS_HARNESS_H
#define TESTS_HARNESS_H

#include <check.h>
#include <glob.h>
#include <ptx/ptx.h>

#define TEST_HEADER ".version 9.2\n.target sm_90a\n.address_size 64\n"

#define assert_ok(status) ck_assert_int_eq(status, PTX_OK)

/* Each program defines these two. */
extern const char test_suite_name[];
void add_tests(TCase *tests);

/* Lasts until the test ends. */
struct arena *test_memory(void);

/* A ptx_write_fn for a FILE. */
bool write_to_stream(void *stream, const char *bytes, size_t length);

/* The file's contents and a NUL, to free(). `length` may be NULL. */
char *read_file(const char *path, size_t *length);

/* The files of tests/ptx-corpus, to globfree(). */
glob_t corpus_files(void);

/* These fail the test on a syntax error. */
ptx_module *parse_text(const char *text);
ptx_module *parse_file(const char *path);

/* Parses statements as the body of a kernel `k` under TEST_HEADER. They start on line 6. */
ptx_module *parse_body(const char *statements);

/* The node of that kind with `index` others before it. Fails the test if there is none. */
ptx_node find_node(const ptx_module *module, ptx_node_kind kind, size_t index);

/* Strings to free(). */
char *print_node(const ptx_module *module, ptx_node node, ptx_print_style style);
char *render_diagnostics(const ptx_diagnostics *list);

void assert_prints(const ptx_module *module, ptx_node node, ptx_print_style style,
                   const char *expected);

/* A seeded generator: the next number below `limit`. */
uint32_t random_below(uint64_t *state, uint32_t limit);

/* Runs `work` again and again, failing its first allocation, then its second, and so on. Each run
 * must give PTX_ERROR_MEMORY and leak nothing, and the run with no failure PTX_OK. */
void fail_each_allocation(ptx_status (*work)(const ptx_allocator *allocator, void *context),
                          void *context);

#endif
