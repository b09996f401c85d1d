#include "resolve/intermediate.h"

#include <stdlib.h>
#include <string.h>

#include "support/prefix.h"

static bool is_word(const char *text, const char *word)
{
    return starts_with(text, word) && !is_name_character(text[strlen(word)]);
}

bool is_intermediate_loc(const ptx_module *module, ptx_node node)
{
    return node_kind(module, node) == PTX_NODE_UNKNOWN &&
           is_word(node_text(module, node), ".loc_intermediate");
}

bool is_intermediate_source(const ptx_module *module, ptx_node node)
{
    return node_kind(module, node) == PTX_NODE_UNKNOWN &&
           is_word(node_text(module, node), ".nv_intermediate_source_section");
}

bool intermediate_next_file(lexer *text, uint64_t *index, ptx_span *place)
{
    bool is_due = false;

    for (token next; (next = lexer_next(text)).kind != TOKEN_END;) {
        const char *word = lexer_text_at(text, next.span.start);

        if (is_due && next.kind == TOKEN_INTEGER) {
            *index = strtoull(word, NULL, 0);
            *place = next.span;
            return true;
        }
        is_due |= is_word(word, ".loc_intermediate") || is_word(word, ".sourceFileName");
    }
    return false;
}
