/* The limit on the static shared memory of a kernel, with all that it calls. */
#ifndef PTX_CHECK_MODULE_SHARED_MEMORY_H
#define PTX_CHECK_MODULE_SHARED_MEMORY_H

#include "check/context.h"

void check_shared_memory(check_context *checker);

#endif
