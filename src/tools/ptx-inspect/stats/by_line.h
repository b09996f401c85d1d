/* `--by-line`: a function's counts for each source line, as its `.loc` directives have them. */
#ifndef PTX_INSPECT_STATS_BY_LINE_H
#define PTX_INSPECT_STATS_BY_LINE_H

#include "tools/ptx-inspect/command.h"

typedef struct line_counter line_counter;

/* It resets and uses the session. */
line_counter *line_counter_new(const ptx_module *module, const ptx_symbols *symbols,
                               ptx_counter_session *session, attribution lines);

void line_counter_free(line_counter *counter);

/* These take a function that the session has sampled, so they cannot fail. The table has a column
 * for each kind of instruction that `totals` has. */
void write_lines(FILE *out, line_counter *counter, ptx_node function, const uint64_t *totals);
void write_lines_json(FILE *out, line_counter *counter, ptx_node function);

#endif
