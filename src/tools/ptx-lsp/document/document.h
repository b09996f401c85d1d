/* A text in the editor, and what is known of it. Each part of that is worked out when it is first
 * asked for, and lasts until the text changes. */
#ifndef PTX_LSP_DOCUMENT_H
#define PTX_LSP_DOCUMENT_H

#include "tools/ptx-lsp/document/mend.h"
#include "tools/ptx-lsp/document/names.h"
#include "tools/ptx-lsp/document/text.h"
#include "tools/ptx-lsp/document/tokens.h"
#include "tools/ptx-lsp/document/verdict.h"

typedef struct document {
    char *uri;  /* as the editor spells it */
    char *path; /* NULL if it is no file */
    json_int_t version;
    document_text text;
    bool is_published; /* the editor has the findings of this text */

    input parsed; /* borrows the text */
    input mended;
    token_list tokens;
    name_index names;
    verdict *verdict;
} document;

/* An empty one. */
document *document_new(const char *uri, position_encoding encoding);

/* A `*.ptx` file that is not open, as it was saved; NULL if there is none or it is not UTF-8. */
document *document_from_disk(const char *uri, position_encoding encoding);

/* Accepts NULL. */
void document_free(document *doc);

/* Applies a TextDocumentContentChangeEvent. False if it is not one, or the text gets too long. */
bool document_change(document *doc, const json_t *change);

/* For when a `.ptx-lint` or a source file may have changed. */
void document_check_again(document *doc);

const ptx_module *document_module(document *doc);
const token_list *document_tokens(document *doc);
const verdict *document_verdict(document *doc);

/* Of the mended text, if the text has syntax errors. NULL if it is past a limit. */
const name_index *document_names(document *doc);

/* The word or number that the cursor is in, or else at the end of; NULL if there is none. */
const token *document_word_at(document *doc, uint32_t offset);

/* The same if it is a name, once document_names() has succeeded. */
const occurrence *document_name_at(document *doc, uint32_t offset);

/* A Location. */
json_t *document_location(document *doc, ptx_span span);

/* A WorkspaceEdit. It takes the array of TextEdits. */
json_t *document_edit(const document *doc, json_t *edits);

#endif
