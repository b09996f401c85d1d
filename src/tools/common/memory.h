/* The tools' allocator. */
#ifndef TOOLS_MEMORY_H
#define TOOLS_MEMORY_H

#include <ptx/core.h>

/* realloc() that asks for huge pages under a large block: a tool touches its memory once, so page
 * faults would take a fifth of its time. Release the block with free(). */
void *reallocate_large(void *block, size_t size);

/* Before a text of that length is read: the first large one lays the heap in huge pages, so that
 * small blocks and the edges of large ones cost no page faults either. After that the heap no
 * longer shrinks, even if return_freed_memory() was called. */
void expect_input(size_t length);

/* From now on large blocks come from the heap and stay in it when freed, so that later ones reuse
 * their pages. */
void keep_freed_memory(void);

/* From now on large blocks go back to the system when freed. By default they come from the heap
 * once one has been freed, and the holes that they leave there add to the peak. */
void return_freed_memory(void);

extern const ptx_allocator tool_allocator;

#endif
