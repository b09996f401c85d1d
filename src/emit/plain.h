/* The few plain forms that make up most of a compiler's output, printed without a walk of the tree
 * and with one test for room. print_any_statement() alone defines the style, and tests compare the
 * two. */
#ifndef PTX_EMIT_PLAIN_H
#define PTX_EMIT_PLAIN_H

#include "emit/printer.h"

/* False, with nothing printed, for any other statement and for one that does not fit its line. */
bool print_plain_statement(printer *to, ptx_node statement, size_t indent);

#endif
