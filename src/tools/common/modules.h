/* The PTX modules of one input, one at a time: those of a PTX file, of a `cuobjdump -ptx` listing,
 * or of any binary that <ptx/binary.h> reads.
 *
 *     module_reader *reader = modules_open(path, stdin_name, errors);
 *     for (const input_module *each; (each = modules_next(reader));)
 *         use(each);
 *     status = worse(status, modules_close(reader));
 */
#ifndef TOOLS_MODULES_H
#define TOOLS_MODULES_H

#include "tools/common/hash.h"
#include "tools/common/input.h"

typedef struct input_module {
    /* The text and its tree, in which syntax errors are left. `file.name` goes before a line number
     * in a message: it is `path` if the input is text, and else `label`. */
    input file;
    /* No other module of the input has it: `k.ptx`, `libk.a(k.o):sm_80`, `a.out:sm_80#2`. */
    const char *label;
    const char *path;         /* of the input, or the name of standard input */
    const char *member;       /* of an archive, or NULL */
    const char *architecture; /* such as "sm_90a"; NULL for a plain PTX file */
    /* Whether it came out of a binary. If not, its positions are lines of the file at `path`. */
    bool is_embedded;
} input_module;

typedef struct module_reader module_reader;

/* Never NULL. All trouble is reported to `errors` as it is met, and counts in the status of
 * modules_close(). An input without PTX is such trouble. `stdin_name` may be NULL. */
module_reader *modules_open(const char *path, const char *stdin_name, FILE *errors);

/* The next module, or NULL after the last. It lasts until the next call. One that is damaged is
 * reported and passed over. */
const input_module *modules_next(module_reader *reader);

/* Makes the module that modules_next() last gave stay until modules_close(). */
void modules_keep(module_reader *reader);

/* The gravest trouble so far. */
exit_status modules_status(const module_reader *reader);

exit_status modules_close(module_reader *reader);

/* Whether `seen` has the module, which it has from now on. A build folder has each module in an
 * object, and again in the libraries and programs that it went into. */
bool module_is_copy(hash_table *seen, const input_module *module);

/* Whether it is a regular file that can be read, and neither a listing nor a binary. */
bool is_plain_ptx_file(const char *path);

/* For path_search: whether a file is a listing or a binary, and holds PTX, lacks it for some
 * source, or is damaged. */
bool modules_are_in(const char *path);

#endif
