/* Baselines: the counts of an earlier build, and how they are stored. */
#ifndef PTX_INSPECT_STATS_BASELINE_H
#define PTX_INSPECT_STATS_BASELINE_H

#include "tools/ptx-inspect/command.h"
#include "tools/ptx-inspect/stats/record.h"

typedef struct baseline {
    const char *name;
    list functions;
    bool *has_counter; /* by index: the release that wrote it may have had fewer */
} baseline;

/* Reads what `--format=baseline` or `--format=json` wrote. `memory` owns the records. False after
 * reporting why it cannot be used. Call list_free() on its functions either way. */
bool baseline_read(const request *asked, baseline *earlier, list *memory);

/* `--format=baseline`, of the functions that are selected. */
void baseline_write(const request *asked, const list *functions);

#endif
