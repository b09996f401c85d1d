/* What a tool has to say about a place, for code review: annotation.h and sarif.h write it. */
#ifndef TOOLS_REVIEW_H
#define TOOLS_REVIEW_H

#include "tools/common/cli.h"

/* Columns count characters. A line or a column of 0 is unknown. */
typedef struct review_place {
    const char *path;        /* as source_path.h gives it */
    ptx_position start, end; /* `end` is just past the last character */
} review_place;

typedef struct review_note {
    review_place place;
    const char *text;
} review_note;

/* Its strings may hold any byte. */
typedef struct review_comment {
    ptx_severity severity;
    const char *rule; /* SARIF needs one; an annotation without one has the tool's name */
    review_place place;
    const char *text;
    const review_note *notes;
    size_t note_count;
} review_comment;

/* All the formats spell these alike. */
static inline const char *severity_name(ptx_severity severity)
{
    return severity == PTX_ERROR ? "error" : severity == PTX_WARNING ? "warning" : "note";
}

#endif
