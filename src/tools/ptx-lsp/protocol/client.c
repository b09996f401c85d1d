#include "tools/ptx-lsp/protocol/client.h"

const char *encoding_name(position_encoding encoding)
{
    static const char *const names[] = {
        [ENCODING_UTF_16] = "utf-16", [ENCODING_UTF_8] = "utf-8", [ENCODING_UTF_32] = "utf-32"};

    return names[encoding];
}

static bool is_text(const json_t *value, const char *text)
{
    return json_is_string(value) && strcmp(json_string_value(value), text) == 0;
}

static bool has(const json_t *capabilities, const char *path)
{
    return json_is_true(member(capabilities, path));
}

static position_encoding preferred_encoding(const json_t *offered)
{
    for (size_t index = 0; index < json_array_size(offered); index++) {
        for (position_encoding known = ENCODING_UTF_16; known <= ENCODING_UTF_32; known++) {
            if (is_text(json_array_get(offered, index), encoding_name(known)))
                return known;
        }
    }
    return ENCODING_UTF_16;
}

client client_with(const json_t *capabilities)
{
    const json_t *text = member(capabilities, "textDocument");

    return (client){
        .encoding = preferred_encoding(member(capabilities, "general.positionEncodings")),
        .shows_markdown =
            is_text(json_array_get(member(text, "hover.contentFormat"), 0), "markdown"),
        .shows_related_information = has(text, "publishDiagnostics.relatedInformation"),
        .nests_symbols = has(text, "documentSymbol.hierarchicalDocumentSymbolSupport"),
        .takes_action_literals = member(text, "codeAction.codeActionLiteralSupport") != NULL,
        .prepares_renames = has(text, "rename.prepareSupport"),
        .watches_files = has(capabilities, "workspace.didChangeWatchedFiles.dynamicRegistration")};
}
