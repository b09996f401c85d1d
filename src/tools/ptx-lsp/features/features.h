/* The answers to requests about a document. Each gives the result, where NULL stands for null. */
#ifndef PTX_LSP_FEATURES_H
#define PTX_LSP_FEATURES_H

#include "tools/ptx-lsp/document/document.h"

/* The parts that its method does not need are not set. */
typedef struct request {
    const client *editor;
    const json_t *params;
    document *doc;
    const name_index *names;
    uint32_t offset; /* of the position */
    ptx_span range;  /* the whole text, if the method takes none */
    char *refusal;   /* if an answer sets it, the request fails with that message; to free() */
} request;

/* The params of textDocument/publishDiagnostics. */
json_t *published_findings(const client *editor, document *doc);
json_t *answer_code_action(request *asked);

json_t *answer_definition(request *asked);
json_t *answer_references(request *asked);
json_t *answer_highlights(request *asked);

json_t *answer_prepare_rename(request *asked);
json_t *answer_rename(request *asked);

json_t *answer_outline(request *asked);
json_t *answer_folding(request *asked);
json_t *answer_hover(request *asked);
json_t *answer_completion(request *asked);
json_t *answer_formatting(request *asked);
json_t *answer_links(request *asked);

json_t *semantic_token_legend(void);
json_t *answer_semantic_tokens(request *asked);

#endif
