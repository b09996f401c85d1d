#include "tools/ptx-lsp/document/document.h"

#include <fnmatch.h>
#include <sys/stat.h>

#include "tools/ptx-lsp/protocol/uri.h"

document *document_new(const char *uri, position_encoding encoding)
{
    document *doc = cli_allocated(malloc(sizeof *doc));

    *doc = (document){cli_format("%s", uri), uri_to_path(uri), .text = text_new(encoding)};
    return doc;
}

/* A pipe or a device could block. */
static bool is_ptx_file(const char *path)
{
    struct stat status;

    return path && fnmatch("*.ptx", path, 0) == 0 && stat(path, &status) == 0 &&
           S_ISREG(status.st_mode);
}

document *document_from_disk(const char *uri, position_encoding encoding)
{
    static const char mark[] = "\xef\xbb\xbf"; /* which editors do not count as text */
    document *doc = document_new(uri, encoding);
    input saved = {0};
    json_t *change = NULL;

    if (is_ptx_file(doc->path) && input_read(&saved, doc->path, NULL, stderr) == EXIT_CLEAN) {
        const size_t start = strncmp(saved.text, mark, strlen(mark)) == 0 ? strlen(mark) : 0;

        change = json_pack("{ss%}", "text", saved.text + start, saved.length - start);
    }
    if (!document_change(doc, change)) {
        document_free(doc);
        doc = NULL;
    }
    json_decref(change);
    input_close(&saved);
    return doc;
}

void document_check_again(document *doc)
{
    verdict_free(doc->verdict);
    doc->verdict = NULL;
    doc->is_published = false;
}

static void forget(document *doc)
{
    document_check_again(doc);
    names_free(&doc->names);
    tokens_free(&doc->tokens);
    input_close(&doc->mended);
    ptx_module_free(doc->parsed.module);
    doc->parsed = (input){0};
}

void document_free(document *doc)
{
    if (!doc)
        return;
    forget(doc);
    text_free(&doc->text);
    free(doc->path);
    free(doc->uri);
    free(doc);
}

bool document_change(document *doc, const json_t *change)
{
    const json_t *text = member(change, "text"), *range = member(change, "range");
    ptx_span old = {0, doc->text.length};

    if (!json_is_string(text) ||
        (range && !json_is_null(range) && !text_read_range(&doc->text, range, &old)))
        return false;
    forget(doc);
    return text_replace(&doc->text, old, json_string_value(text), json_string_length(text));
}

const ptx_module *document_module(document *doc)
{
    if (!doc->parsed.module) {
        doc->parsed = (input){.text = doc->text.bytes, .length = doc->text.length};
        parse_or_exit(&doc->parsed);
    }
    return doc->parsed.module;
}

const token_list *document_tokens(document *doc)
{
    if (!doc->tokens.text)
        doc->tokens = tokens_of(document_module(doc));
    return &doc->tokens;
}

const verdict *document_verdict(document *doc)
{
    if (!doc->verdict) {
        document_module(doc);
        doc->verdict = verdict_of(&doc->parsed, doc->path);
    }
    return doc->verdict;
}

const name_index *document_names(document *doc)
{
    if (!doc->names.module) {
        const ptx_module *module = document_module(doc);

        doc->mended = mend(module);
        doc->names = names_of(doc->mended.module ? doc->mended.module : module);
    }
    return doc->names.symbols ? &doc->names : NULL;
}

const token *document_word_at(document *doc, uint32_t offset)
{
    const token_list *tokens = document_tokens(doc);
    size_t index = tokens_before(tokens->code, tokens->code_count, offset + 1);

    for (; index > 0 && tokens->code[index - 1].span.end >= offset; index--) {
        if (tokens->code[index - 1].kind != PTX_TOKEN_PUNCTUATION)
            return &tokens->code[index - 1];
    }
    return NULL;
}

const occurrence *document_name_at(document *doc, uint32_t offset)
{
    const token *word = document_word_at(doc, offset);

    return word ? name_starting_at(&doc->names, word->span.start) : NULL;
}

json_t *document_location(document *doc, ptx_span span)
{
    return PACK("{ss so}", "uri", doc->uri, "range", text_range(&doc->text, span));
}

json_t *document_edit(const document *doc, json_t *edits)
{
    return PACK("{s{so}}", "changes", doc->uri, edits);
}
