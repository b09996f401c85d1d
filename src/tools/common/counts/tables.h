/* The counts of each function, and how they moved, for people and for programs. */
#ifndef TOOLS_COUNTS_TABLES_H
#define TOOLS_COUNTS_TABLES_H

#include "tools/common/counts/baseline.h"
#include "tools/common/counts/survey.h"

/* `earlier` is NULL without a baseline. */
void write_tables(FILE *out, const survey *build, const baseline *earlier);

/* The same as fields of a JSON report. */
void write_tables_json(FILE *out, const survey *build, const baseline *earlier);

#endif
