/* What a message says, for people and for comparing. */
#ifndef TOOLS_WORDING_H
#define TOOLS_WORDING_H

#include "tools/common/cli.h"
#include "tools/common/hash.h"

/* The message with the names that it quotes demangled. To free(). */
char *with_readable_names(const char *message);

/* cli_show_diagnostics(), with such names. */
void show_readable_diagnostics(FILE *stream, const char *path, const ptx_diagnostics *list);

/* A finding's rule and the names that it quotes. It leaves out what another compilation or another
 * release may change: the numbers of registers and labels, template arguments, and the words. */
typedef struct gist {
    hash loose;  /* the same for copies with other sizes and offsets */
    hash strict; /* with those */
} gist;

/* `message` has readable names. `rule` is NULL for the checker. */
gist gist_of(const char *rule, const char *message);

/* Folds in a demangled name less what its brackets hold: `ns::k` of `ns::k<1>(int*)`. */
hash hash_qualified_name(hash so_far, const char *name, size_t length);

/* The same for its last word alone, `k`. */
hash hash_bare_name(hash so_far, const char *name, size_t length);

#endif
