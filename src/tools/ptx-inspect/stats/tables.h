/* The counts of each function, and how they moved, for people and for programs. */
#ifndef PTX_INSPECT_STATS_TABLES_H
#define PTX_INSPECT_STATS_TABLES_H

#include "tools/ptx-inspect/stats/baseline.h"
#include "tools/ptx-inspect/stats/survey.h"

/* `earlier` is NULL without a baseline. */
void write_tables(const survey *build, const baseline *earlier);

/* The same as fields of a JSON report. */
void write_tables_json(const survey *build, const baseline *earlier);

#endif
