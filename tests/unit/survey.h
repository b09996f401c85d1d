/* Puts a module through all that the libraries can do without editing it. It makes no assertion, so
 * any thread can run it. */
#ifndef TESTS_SURVEY_H
#define TESTS_SURVEY_H

#include <ptx/ptx.h>

typedef struct survey {
    ptx_status status; /* the first failure that a fault in the module does not explain */
    uint64_t digest;   /* of every result */
} survey;

survey survey_module(const ptx_module *module);

/* Parses first. `allocator` may be NULL. */
survey survey_text(const char *text, const ptx_allocator *allocator);

#endif
