/* The tools' allocator. */
#ifndef TOOLS_MEMORY_H
#define TOOLS_MEMORY_H

#include <ptx/core.h>

/* realloc() that asks for huge pages under a large block: a tool touches its memory once, so page
 * faults would take a fifth of its time. Release the block with free(). */
void *reallocate_large(void *block, size_t size);

/* For work that allocates about `size` bytes in stages: gives malloc() that much in huge pages, and
 * has it use freed blocks again, where it would give them back and fault new ones in. */
void prepare_heap(size_t size);

extern const ptx_allocator tool_allocator;

#endif
