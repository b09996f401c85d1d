/* Findings, functions and modules are compared by 64-bit hashes. */
#ifndef TOOLS_HASH_H
#define TOOLS_HASH_H

#include <stddef.h>
#include <stdint.h>

typedef uint64_t hash;

/* Each folds more into `so_far`, which starts as 0. NULL text counts as empty. */
hash hash_number(hash so_far, uint64_t number);
hash hash_bytes(hash so_far, const char *bytes, size_t length);
hash hash_text(hash so_far, const char *text);

/* Of a line without its white space and digits, so that neither indenting nor new register numbers
 * change it. Reports store it, so it must stay as it is. */
uint32_t hash_line(const char *line, size_t length);

/* From hashes to numbers. A zeroed table is empty. */
typedef struct hash_table {
    void *root;
} hash_table;

/* The key's number, which is 0 if the key is new. */
size_t *hash_table_slot(hash_table *table, hash key);

void hash_table_free(hash_table *table);

#endif
