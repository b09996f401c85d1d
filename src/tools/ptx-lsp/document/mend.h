/* A statement that does not parse declares and names nothing, and a function whose head does not
 * parse hides its whole body. So names are looked up in a mended copy of the text, where each such
 * statement is cut down to one that parses, and every name that is left stands where it stood:
 *
 *     add.s32 %r1, [%r2 +        becomes        add.s32 %r1,  %r2;
 */
#ifndef PTX_LSP_MEND_H
#define PTX_LSP_MEND_H

#include <stdlib.h>

#include "tools/common/input.h"

/* The copy, parsed; release it with input_close(). It is a little longer than the text, and seldom
 * still has a syntax error. A module without one needs no copy, and gives a zeroed input. */
input mend(const ptx_module *broken);

static inline bool has_syntax_errors(const ptx_module *module)
{
    return ptx_diagnostics_count(ptx_module_syntax_errors(module)) > 0;
}

/* Parses the text that `file` has. Exits when memory runs out. */
static inline void parse_or_exit(input *file)
{
    file->name = "the document";
    if (input_parse_text(file, stderr) != EXIT_CLEAN)
        exit(EXIT_TROUBLE);
}

#endif
