/* What is remembered of a function, of this build or of a baseline, once its module is gone. */
#ifndef TOOLS_COUNTS_RECORD_H
#define TOOLS_COUNTS_RECORD_H

#include "tools/common/counts/counter_set.h"
#include "tools/common/counts/identity.h"

/* The counts that are not 0, which are few. */
typedef struct packed_counts {
    size_t count;
    struct packed_count {
        size_t index;
        uint64_t value;
    } items[];
} packed_counts;

/* To free(). */
packed_counts *counts_pack(const uint64_t *counts);
void counts_unpack(const packed_counts *packed, uint64_t *counts);
uint64_t packed_count_at(const packed_counts *packed, size_t index);

typedef struct module_record {
    const char *name;  /* goes before a line number */
    const char *label; /* tells it from the other modules of its file */
    const char *path;
    bool is_embedded;
} module_record;

typedef enum lineage {
    IS_NEW,
    IS_KNOWN,    /* the baseline has its name, or the same with other parameters */
    IS_RENAMED,  /* it has just the counts of a function that is gone */
    IS_DOUBTFUL, /* new, unless it is a function that is gone under another name */
} lineage;

typedef struct function_record {
    identity id;
    const char *name, *stable_name;
    const char *target, *file; /* can be NULL */
    bool is_kernel;
    const packed_counts *counts;

    /* Only in this build: */
    const module_record *module;
    const char *readable_name; /* NULL until a pattern needs it */
    ptx_position position;
    const char *source_path; /* as in the `.file`; NULL if no `.loc` tells */
    uint32_t source_line;
    bool is_selected;
    const char *lines;          /* what --by-line shows, in the format of the report */
    const struct check *checks; /* of the limits that hold for it */

    /* Against a baseline: */
    lineage lineage;
    const struct function_record *earlier; /* NULL if it is new */
    const packed_counts *before;           /* NULL if it is new or doubtful */
    size_t namesakes; /* more than 1 if `before` is the least of several functions' counts */
} function_record;

/* Adds a record to `functions`. `memory` owns it, and the copy of the name. */
function_record *record_add(list *functions, list *memory, const char *name, bool is_kernel);

/* A copy that `memory` owns, or NULL for NULL. */
const char *remember(list *memory, const char *text);

#endif
