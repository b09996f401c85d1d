/* What the editor said that it can do. */
#ifndef PTX_LSP_CLIENT_H
#define PTX_LSP_CLIENT_H

#include "tools/ptx-lsp/protocol/message.h"

/* What the characters of a position count. */
typedef enum position_encoding {
    ENCODING_UTF_16,
    ENCODING_UTF_8,
    ENCODING_UTF_32
} position_encoding;

typedef struct client {
    position_encoding encoding;
    bool shows_markdown;
    bool shows_related_information;
    bool nests_symbols;
    bool takes_action_literals;
    bool prepares_renames;
    bool watches_files;
} client;

client client_with(const json_t *capabilities);

const char *encoding_name(position_encoding encoding);

#endif
