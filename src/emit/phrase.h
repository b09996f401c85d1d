/* The canonical spacing of tokens within a line. */
#ifndef PTX_EMIT_PHRASE_H
#define PTX_EMIT_PHRASE_H

#include "emit/printer.h"

/* Prints a node that holds no statements on one line, without comments. */
void print_phrase(printer *to, ptx_node node);

#endif
