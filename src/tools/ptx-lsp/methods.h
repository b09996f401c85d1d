/* The requests about a document that the server answers, and how it announces them. */
#ifndef PTX_LSP_METHODS_H
#define PTX_LSP_METHODS_H

#include "tools/ptx-lsp/document/document.h"

typedef struct method method;

/* NULL if it is not one of them. */
const method *method_named(const char *name);

/* Sends the result of a request, or its error. */
void method_answer(const method *called, const json_t *message, document *doc, const client *editor,
                   FILE *out);

/* An InitializeResult. */
json_t *describe_server(const client *editor);

#endif
