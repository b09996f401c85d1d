/* What a command line asks of counts. */
#ifndef TOOLS_COUNTS_REQUEST_H
#define TOOLS_COUNTS_REQUEST_H

#include "tools/common/list.h"

/* Which source line an inlined instruction belongs to. */
typedef enum attribution {
    NO_LINES,
    INNER_LINES,
    OUTER_LINES
} attribution;

typedef enum output_format {
    FORMAT_TEXT,
    FORMAT_JSON,
    FORMAT_BASELINE,
    FORMAT_GITHUB,
    FORMAT_SARIF,
    FORMAT_CALLGRIND
} output_format;

typedef struct gate_request {
    const char *stdin_name; /* or NULL */
    bool with_callees;
    const char *only;         /* a pattern, or NULL */
    const char *baseline;     /* a path, or NULL */
    list limits, limit_files; /* the values of those options */
} gate_request;

/* The value of the latest option, which is --by-line. */
attribution chosen_attribution(void);

/* The same for a format, up to `last`. */
output_format chosen_format(output_format last);

/* Exits if the format cannot show what is asked for. */
void check_counts_format(output_format format, attribution by_line, const gate_request *gate);

#endif
