/* A table with a row for each line of source: its counts, a bar, and then what the caller writes.
 * `widths` has the width of each counter's column, or 0 if it has none. */
#ifndef TOOLS_COUNTS_BARS_H
#define TOOLS_COUNTS_BARS_H

#include "tools/common/cli.h"

/* For a column whose values are at most `total`; 0 if that is 0. */
int bars_column_width(size_t counter, uint64_t total);

void bars_write_heading(FILE *out, const int *widths);

/* The bar is full if `weight` is `heaviest`. */
void bars_start_row(FILE *out, const int *widths, const uint64_t *counts, uint64_t weight,
                    uint64_t heaviest);

#endif
