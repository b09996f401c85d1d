/* The tools' allocator. */
#ifndef TOOLS_MEMORY_H
#define TOOLS_MEMORY_H

#include <ptx/core.h>

/* realloc() that asks for huge pages under a large block: a tool touches its memory once, so page
 * faults would take a fifth of its time. Release the block with free(). */
void *reallocate_large(void *block, size_t size);

/* From now on large blocks come from the heap and stay in it when freed, so that later ones reuse
 * their pages. The tool is about to need some `expected` bytes, or 0 if that is not known. */
void keep_freed_memory(size_t expected);

/* From now on large blocks go back to the system when freed. By default they come from the heap
 * once one has been freed, and the holes that they leave there add to the peak. */
void return_freed_memory(void);

extern const ptx_allocator tool_allocator;

#endif
