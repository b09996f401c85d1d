/* What the fuzz targets share. */
#ifndef TESTS_FUZZ_H
#define TESTS_FUZZ_H

#include <ptx/ptx.h>

/* Each target defines this. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define REQUIRE(condition) ((condition) ? (void)0 : fuzz_fail(__FILE__, __LINE__, #condition))
_Noreturn void fuzz_fail(const char *file, int line, const char *condition);

/* Any bytes must give a module. */
ptx_module *fuzz_parse(const void *text, size_t length);

/* A line `//--` parts two modules. Without one, all is the first. */
size_t fuzz_first_part_length(const uint8_t *data, size_t size);

/* Renders each diagnostic, and requires that nothing in it could control a terminal. */
void fuzz_render(const ptx_diagnostics *list);

#endif
