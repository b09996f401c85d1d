/* The documents that are open, and the notifications about them. */
#ifndef PTX_LSP_WORKSPACE_H
#define PTX_LSP_WORKSPACE_H

#include "tools/ptx-lsp/document/document.h"

/* Start one with its `out`. */
typedef struct workspace {
    FILE *out;
    client editor;
    document **documents;
    size_t count;
} workspace;

void workspace_free(workspace *open);

/* NULL if it is not open. Two spellings of one path are one document. */
document *workspace_find(const workspace *open, const char *uri);

/* One that it does not know is ignored, and one with a mistake goes to the editor's log. */
void workspace_notify(workspace *open, const char *method_name, const json_t *params);

/* A document whose findings the editor lacks, or NULL. */
document *workspace_next_unpublished(const workspace *open);

void workspace_publish(workspace *open, document *doc);

#endif
