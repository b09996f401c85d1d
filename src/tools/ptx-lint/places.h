/* Where a code-review tool should show a finding. */
#ifndef PTX_LINT_PLACES_H
#define PTX_LINT_PLACES_H

#include "tools/common/input.h"

/* Columns in the PTX count characters. A line or a column of 0 is unknown. */
typedef struct place {
    const char *path;
    ptx_position start, end; /* `end` is just past the last character */
} place;

typedef struct place_finder {
    const input *file;
    const char *directory; /* paths under it are made relative; may be NULL */
    bool prefer_source;
    uint32_t *characters_before; /* for each block of the text; made on first use */
} place_finder;

/* The place of a finding or a note: in the PTX, or for a note from a `.loc` in the source. */
place place_of(place_finder *finder, const ptx_diagnostic *diagnostic);

/* The finding itself or, if source lines are preferred, the best of its notes from a `.loc`. */
const ptx_diagnostic *anchor_of(const place_finder *finder, const ptx_diagnostic *finding);

/* The path as a repository would know it. */
const char *project_path(const place_finder *finder, const char *path);

void place_finder_free(place_finder *finder);

#endif
