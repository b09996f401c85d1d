#include "tools/ptx-lsp/methods.h"

#include "tools/ptx-lsp/features/features.h"

enum {
    NEEDS_NAMES = 1 << 0,
    NEEDS_POSITION = 1 << 1,
    NEEDS_RANGE = 1 << 2,
    AT_A_NAME = NEEDS_NAMES | NEEDS_POSITION
};

enum {
    SYNC_INCREMENTAL = 2
};

struct method {
    const char *name;
    json_t *(*answer)(request *asked);
    unsigned needs;
};

static const method methods[] = {
    {"textDocument/codeAction", answer_code_action, NEEDS_RANGE},
    {"textDocument/completion", answer_completion, AT_A_NAME},
    {"textDocument/definition", answer_definition, AT_A_NAME},
    {"textDocument/documentHighlight", answer_highlights, AT_A_NAME},
    {"textDocument/documentLink", answer_links, NEEDS_NAMES},
    {"textDocument/documentSymbol", answer_outline, NEEDS_NAMES},
    {"textDocument/foldingRange", answer_folding, NEEDS_NAMES},
    {"textDocument/formatting", answer_formatting, 0},
    {"textDocument/hover", answer_hover, AT_A_NAME},
    {"textDocument/prepareRename", answer_prepare_rename, AT_A_NAME},
    {"textDocument/rangeFormatting", answer_formatting, NEEDS_RANGE},
    {"textDocument/references", answer_references, AT_A_NAME},
    {"textDocument/rename", answer_rename, AT_A_NAME},
    {"textDocument/semanticTokens/full", answer_semantic_tokens, NEEDS_NAMES},
    {"textDocument/semanticTokens/range", answer_semantic_tokens, NEEDS_NAMES | NEEDS_RANGE}};

/* The protocol allows some options only if the editor has asked for them. */
json_t *describe_server(const client *editor)
{
    static const char *const without_options[] = {"definitionProvider",
                                                  "documentFormattingProvider",
                                                  "documentHighlightProvider",
                                                  "documentRangeFormattingProvider",
                                                  "documentSymbolProvider",
                                                  "foldingRangeProvider",
                                                  "hoverProvider",
                                                  "referencesProvider"};
    json_t *able = PACK("{ss}", "positionEncoding", encoding_name(editor->encoding));

    json_put(able, "textDocumentSync",
             PACK("{sb si sb}", "openClose", true, "change", SYNC_INCREMENTAL, "save", true));
    for (size_t index = 0; index < sizeof without_options / sizeof *without_options; index++)
        json_put(able, without_options[index], json_true());
    json_put(able, "codeActionProvider",
             editor->takes_action_literals ? PACK("{s[s]}", "codeActionKinds", "quickfix")
                                           : json_false());
    json_put(able, "completionProvider",
             PACK("{s[ssss]}", "triggerCharacters", ".", "%", "@", "["));
    json_put(able, "documentLinkProvider", PACK("{sb}", "resolveProvider", false));
    json_put(able, "renameProvider",
             editor->prepares_renames ? PACK("{sb}", "prepareProvider", true) : json_true());
    json_put(able, "semanticTokensProvider",
             PACK("{so sb sb}", "legend", semantic_token_legend(), "full", true, "range", true));
    return PACK("{so s{ss ss}}", "capabilities", able, "serverInfo", "name", "ptx-lsp", "version",
                ptx_library_version());
}

const method *method_named(const char *name)
{
    for (size_t index = 0; index < sizeof methods / sizeof *methods; index++) {
        if (strcmp(methods[index].name, name) == 0)
            return &methods[index];
    }
    return NULL;
}

/* Returns what is wrong with the params, or NULL. */
static const char *read_params(request *asked, unsigned needs)
{
    const document_text *text = &asked->doc->text;

    asked->range = (ptx_span){0, text->length};
    if ((needs & NEEDS_POSITION) &&
        !text_read_position(text, member(asked->params, "position"), &asked->offset))
        return "expected a position, with a line and a character";
    if ((needs & NEEDS_RANGE) &&
        !text_read_range(text, member(asked->params, "range"), &asked->range))
        return "expected a range, with a start and an end";
    return NULL;
}

void method_answer(const method *called, const json_t *message, document *doc, const client *editor,
                   FILE *out)
{
    json_t *id = member(message, "id");
    request asked = {.editor = editor, .params = member(message, "params"), .doc = doc};
    const char *mistake = read_params(&asked, called->needs);

    if (mistake) {
        send_error(out, id, INVALID_PARAMS, mistake);
        return;
    }
    if (called->needs & NEEDS_NAMES) {
        asked.names = document_names(doc);
        if (!asked.names) {
            send_error(out, id, REQUEST_FAILED, "the document has too many names");
            return;
        }
    }

    json_t *result = called->answer(&asked);

    if (asked.refusal)
        send_error(out, id, REQUEST_FAILED, asked.refusal);
    else
        send_result(out, id, result);
    free(asked.refusal);
}
