/* Breaking long statements into lines. */
#ifndef PTX_EMIT_WRAP_H
#define PTX_EMIT_WRAP_H

#include "emit/printer.h"

/* Refills the output from `start` on, which stands at `column`: a list item that does not fit on
 * its line starts the next one, at `indent`. */
void wrap_at_commas(printer *to, size_t start, size_t column, size_t indent);

#endif
