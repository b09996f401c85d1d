/* The notes that say which source line a diagnostic comes from, through inlining. */
#ifndef PTX_CHECK_SOURCE_NOTES_H
#define PTX_CHECK_SOURCE_NOTES_H

#include "resolve/symbols.h"

/* Adds to `diagnostic` those of `node`. */
void check_note_source(const ptx_symbols *symbols, ptx_diagnostics *list,
                       ptx_diagnostic *diagnostic, ptx_node node);

/* Continues those notes with the lines of a call through which the node is reached. */
void check_note_source_of_call(const ptx_symbols *symbols, ptx_diagnostics *list,
                               ptx_diagnostic *diagnostic, ptx_node call);

/* Adds them to each diagnostic that is about text and not a node, such as a syntax error, unless it
 * has them. The list must be in the order of the text. */
void check_note_sources_of_text(const ptx_symbols *symbols, ptx_diagnostics *list);

#endif
