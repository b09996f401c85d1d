#include "tools/ptx-lsp/workspace.h"

#include "tools/common/array.h"
#include "tools/common/config/config_file.h"
#include "tools/ptx-lsp/features/features.h"
#include "tools/ptx-lsp/protocol/uri.h"

enum {
    LOG_ERROR = 1
};

void workspace_free(workspace *open)
{
    for (size_t index = 0; index < open->count; index++)
        document_free(open->documents[index]);
    free(open->documents);
}

/* The count if it is not open. */
static size_t index_of(const workspace *open, const char *uri)
{
    char *path = uri_to_path(uri);
    size_t index = 0;

    for (; index < open->count; index++) {
        const document *doc = open->documents[index];

        if (path && doc->path ? strcmp(doc->path, path) == 0 : strcmp(doc->uri, uri) == 0)
            break;
    }
    free(path);
    return index;
}

document *workspace_find(const workspace *open, const char *uri)
{
    const size_t index = index_of(open, uri);

    return index < open->count ? open->documents[index] : NULL;
}

static bool remove_document(workspace *open, const char *uri)
{
    const size_t index = index_of(open, uri);

    if (index == open->count)
        return false;
    document_free(open->documents[index]);
    open->documents[index] = open->documents[--open->count];
    return true;
}

/* These four return false if the params are wrong. */

static bool did_open(workspace *open, const char *uri, const json_t *params)
{
    document *doc = document_new(uri, open->editor.encoding);

    doc->version = json_integer_value(member(params, "textDocument.version"));
    if (!document_change(doc, member(params, "textDocument"))) {
        document_free(doc);
        return false;
    }
    remove_document(open, uri);
    ARRAY_PUSH(open->documents, open->count, doc);
    return true;
}

static bool did_change(workspace *open, const char *uri, const json_t *params)
{
    const json_t *changes = member(params, "contentChanges");
    document *doc = workspace_find(open, uri);

    if (!doc || !json_is_array(changes))
        return false;
    doc->version = json_integer_value(member(params, "textDocument.version"));
    doc->is_published = false;
    for (size_t index = 0; index < json_array_size(changes); index++) {
        if (!document_change(doc, json_array_get(changes, index)))
            return false;
    }
    return true;
}

static bool did_close(workspace *open, const char *uri, const json_t *params)
{
    (void)params;
    if (!remove_document(open, uri))
        return false;
    send_notification(open->out, "textDocument/publishDiagnostics",
                      PACK("{ss s[]}", "uri", uri, "diagnostics"));
    return true;
}

/* For an editor that watches no files, saving is the time to look at `.ptx-lint` again. */
static bool did_save(workspace *open, const char *uri, const json_t *params)
{
    document *doc = workspace_find(open, uri);

    (void)params;
    if (doc)
        document_check_again(doc);
    return doc != NULL;
}

static void watch_configuration(workspace *open)
{
    send_request(open->out, "client/registerCapability",
                 PACK("{s[{ss ss s{s[{ss}]}}]}", "registrations", "id", CONFIG_NAME, "method",
                      "workspace/didChangeWatchedFiles", "registerOptions", "watchers",
                      "globPattern", "**/" CONFIG_NAME));
}

void workspace_notify(workspace *open, const char *method_name, const json_t *params)
{
    static const struct {
        const char *name;
        bool (*handle)(workspace *open, const char *uri, const json_t *params);
    } known[] = {{"textDocument/didOpen", did_open},
                 {"textDocument/didChange", did_change},
                 {"textDocument/didSave", did_save},
                 {"textDocument/didClose", did_close}};
    const char *uri = string_member(params, "textDocument.uri");

    if (strcmp(method_name, "initialized") == 0 && open->editor.watches_files)
        watch_configuration(open);
    if (strcmp(method_name, "workspace/didChangeWatchedFiles") == 0) {
        for (size_t index = 0; index < open->count; index++)
            document_check_again(open->documents[index]);
    }
    for (size_t index = 0; index < sizeof known / sizeof *known; index++) {
        if (strcmp(method_name, known[index].name) == 0 &&
            !(uri && known[index].handle(open, uri, params)))
            send_notification(
                open->out, "window/logMessage",
                PACK("{si ss+}", "type", LOG_ERROR, "message", method_name,
                     ": the params are wrong, or the document is not open or over 512 MiB"));
    }
}

document *workspace_next_unpublished(const workspace *open)
{
    for (size_t index = 0; index < open->count; index++) {
        if (!open->documents[index]->is_published)
            return open->documents[index];
    }
    return NULL;
}

void workspace_publish(workspace *open, document *doc)
{
    send_notification(open->out, "textDocument/publishDiagnostics",
                      published_findings(&open->editor, doc));
    doc->is_published = true;
}
