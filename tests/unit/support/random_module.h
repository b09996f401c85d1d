/* Seeded modules that hold every kind of node, laid out at random. */
#ifndef TESTS_RANDOM_MODULE_H
#define TESTS_RANDOM_MODULE_H

#include <ptx/ptx.h>

/* A seed gives the same tree with comments and without. Some comments are directives to the tools.
 */
ptx_module *random_module(uint64_t seed, bool with_comments);

#endif
