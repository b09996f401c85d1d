/* What the tests of debug information share. */
#ifndef TESTS_DEBUG_HARNESS_H
#define TESTS_DEBUG_HARNESS_H

#include "harness.h"

/* What ptx_debug_print() writes, to free(). */
char *dies_of(const ptx_module *module);

void assert_dies_have(const ptx_module *module, const char *part);

/* That neither ptx_check() nor ptx_debug_check() has anything to say. */
void assert_sound(const ptx_module *module);

#endif
