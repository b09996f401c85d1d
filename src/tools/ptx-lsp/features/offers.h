/* A list of completions in the making. */
#ifndef PTX_LSP_OFFERS_H
#define PTX_LSP_OFFERS_H

#include "tools/ptx-lsp/document/text.h"

typedef enum offer_kind {
    OFFER_FUNCTION = 3,
    OFFER_VARIABLE = 6,
    OFFER_KEYWORD = 14,
    OFFER_LABEL = 18,
    OFFER_MODIFIER = 20
} offer_kind;

typedef struct offers {
    document_text *text;
    ptx_span replaced;
    bool adds_brackets;
    bool is_incomplete; /* typing on may bring others */
    json_t *items;
} offers;

/* `detail` may be NULL. The editor keeps the order in which they are added. */
static inline void offer(offers *list, const char *label, offer_kind kind, const char *detail)
{
    enum {
        MAX_OFFERS = 5000
    };

    if (json_array_size(list->items) == MAX_OFFERS) {
        list->is_incomplete = true;
        return;
    }

    char *inserted = cli_format(list->adds_brackets ? "[%s]" : "%s", label);

    json_push(list->items,
              PACK("{so si ss* so so}", "label", json_from_text(label), "kind", (int)kind, "detail",
                   detail, "sortText", json_sprintf("%04zu", json_array_size(list->items)),
                   "textEdit", text_edit(list->text, list->replaced, inserted, strlen(inserted))));
    free(inserted);
}

#endif
