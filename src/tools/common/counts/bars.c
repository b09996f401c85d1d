#include "tools/common/counts/bars.h"

#include <inttypes.h>

#include "tools/common/counts/counter_set.h"
#include "tools/common/counts/output.h"

enum {
    BAR_WIDTH = 20
};

int bars_column_width(size_t counter, uint64_t total)
{
    const int name = (int)strlen(counter_name(counter)), value = decimal_width(total);

    return total == 0 ? 0 : name > value ? name : value;
}

void bars_write_heading(FILE *out, const int *widths)
{
    for (size_t index = 0; index < counter_count(); index++) {
        if (widths[index] > 0)
            fprintf(out, "  %*s", widths[index], counter_name(index));
    }
    fprintf(out, "  %*s  source\n", BAR_WIDTH, "");
}

void bars_start_row(FILE *out, const int *widths, const uint64_t *counts, uint64_t weight,
                    uint64_t heaviest)
{
    for (size_t index = 0; index < counter_count(); index++) {
        if (widths[index] > 0 && counts[index] > 0)
            fprintf(out, "  %*" PRIu64, widths[index], counts[index]);
        else if (widths[index] > 0)
            fprintf(out, "  %*s", widths[index], ".");
    }
    fputs("  ", out);
    for (uint64_t column = 0; column < BAR_WIDTH + 2; column++)
        fputc(column * heaviest < weight * BAR_WIDTH ? '#' : ' ', out);
}
