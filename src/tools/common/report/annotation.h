/* Workflow commands, which GitHub Actions shows as annotations. */
#ifndef TOOLS_ANNOTATION_H
#define TOOLS_ANNOTATION_H

#include "tools/common/report/review.h"

/* Writes one line, with the notes in its message. A comment with a NULL path is about the run. */
void annotation_write(FILE *out, const review_comment *comment);

#endif
