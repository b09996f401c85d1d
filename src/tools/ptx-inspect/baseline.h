/* `--baseline`: the counts of an earlier `stats --format=json`. */
#ifndef PTX_INSPECT_BASELINE_H
#define PTX_INSPECT_BASELINE_H

#include "tools/common/json.h"
#include "tools/ptx-inspect/command.h"

/* Reads the baseline that was asked for, as an object from the name of each function to its
 * counters, to json_decref(). Gives NULL after reporting why it cannot be used. */
json_t *baseline_read(const request *asked);

/* Moves a function out of the baseline and into `counts`. False if it is not there. */
bool baseline_take(json_t *baseline, const char *name, uint64_t *counts);

#endif
