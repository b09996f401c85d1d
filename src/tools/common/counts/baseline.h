/* Baselines: the counts of an earlier build, and how they are stored. */
#ifndef TOOLS_COUNTS_BASELINE_H
#define TOOLS_COUNTS_BASELINE_H

#include "tools/common/counts/record.h"
#include "tools/common/counts/request.h"

typedef struct baseline {
    const char *name;
    list functions;
    bool *has_counter; /* by index: the release that wrote it may have had fewer */
} baseline;

/* Reads what `--format=baseline` or `--format=json` wrote. `memory` owns the records. False after
 * reporting why it cannot be used. Call list_free() on its functions either way. */
bool baseline_read(const gate_request *asked, baseline *earlier, list *memory);

/* `--format=baseline`, of the functions that are selected. */
void baseline_write(FILE *out, const gate_request *asked, const list *functions);

#endif
