/* Putting back the layout that emit/kept_layout.h finds, in a line that was printed canonically. */
#ifndef PTX_EMIT_RESTORE_H
#define PTX_EMIT_RESTORE_H

#include "emit/printer.h"

/* The output from `start` on is white space and the tokens and comments of `text`, which is a span
 * of the source. Changes that white space where a rule holds. A line that it breaks goes on at
 * `indent`. Sets `to->restored_end` if a rule holds anywhere in the text. */
void restore_layout(printer *to, size_t start, ptx_span text, size_t indent);

#endif
