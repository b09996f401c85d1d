/* Findings, and the quick fixes for them. */
#include "tools/ptx-lsp/features/features.h"
#include "tools/ptx-lsp/features/source_lines.h"

enum {
    SEVERITY_ERROR = 1,
    SEVERITY_WARNING = 2,
    SEVERITY_INFORMATION = 3,
    TAG_UNNECESSARY = 1
};

static json_t *diagnostic_new(document *doc, ptx_span span, int severity, json_t *message)
{
    return PACK("{so si ss so}", "range", text_range(&doc->text, span), "severity", severity,
                "source", "ptx-lint", "message", message);
}

static json_t *related_information(document *doc, const finding *found)
{
    json_t *related = PACK("[]");

    for (size_t index = 0; index < found->note_count; index++) {
        const remark *note = &found->notes[index];
        const ptx_diagnostic *placed = note->start.line ? note->diagnostic : found->head.diagnostic;
        json_t *location = is_from_loc(note)
                               ? source_location(doc, ptx_diagnostic_source_file(note->diagnostic),
                                                 note->source.position)
                               : document_location(doc, ptx_diagnostic_span(placed));

        json_push(related,
                  PACK("{so so}", "location", location, "message", json_from_text(note->text)));
    }
    return related;
}

/* For an editor that cannot show them apart. */
static json_t *message_with_notes(document *doc, const finding *found)
{
    text_stream text;
    FILE *out = text_stream_open(&text);

    fputs(found->head.text, out);
    for (size_t index = 0; index < found->note_count; index++) {
        const remark *note = &found->notes[index];

        fputc('\n', out);
        if (is_from_loc(note))
            fprintf(out, "%s:%u: ", ptx_diagnostic_source_file(note->diagnostic),
                    note->source.position.line);
        else if (note->start.line)
            fprintf(out, "line %u: ",
                    1 + text_line_at(&doc->text, ptx_diagnostic_span(note->diagnostic).start));
        fputs(note->text, out);
    }

    json_t *message = json_from_text(text_stream_close(&text));

    free(text.bytes);
    return message;
}

static json_t *diagnostic_of(const client *editor, document *doc, const finding *found)
{
    const char *code = ptx_diagnostic_code(found->head.diagnostic);
    const bool has_notes_apart = editor->shows_related_information && found->note_count > 0;
    json_t *made = diagnostic_new(
        doc, ptx_diagnostic_span(found->head.diagnostic),
        finding_severity(found) == PTX_ERROR ? SEVERITY_ERROR : SEVERITY_WARNING,
        has_notes_apart ? json_from_text(found->head.text) : message_with_notes(doc, found));

    if (code)
        json_put(made, "code", json_string(code));
    if (code && is_among(code, strlen(code), "unused-declaration unreachable-code"))
        json_put(made, "tags", PACK("[i]", TAG_UNNECESSARY));
    if (has_notes_apart)
        json_put(made, "relatedInformation", related_information(doc, found));
    return made;
}

json_t *published_findings(const client *editor, document *doc)
{
    const verdict *made = document_verdict(doc);
    const ptx_span top = {0, 0};
    json_t *list = PACK("[]");

    if (*made->trouble)
        json_push(list, diagnostic_new(doc, top, SEVERITY_ERROR,
                                       json_from_bytes(made->trouble, strlen(made->trouble) - 1)));
    for (size_t index = 0; index < made->count; index++)
        json_push(list, diagnostic_of(editor, doc, &made->findings[index]));
    if (made->unlisted > 0)
        json_push(list, diagnostic_new(doc, top, SEVERITY_INFORMATION,
                                       json_sprintf("%zu more not shown", made->unlisted)));
    return PACK("{ss sI so}", "uri", doc->uri, "version", doc->version, "diagnostics", list);
}

/* Takes `title`. */
static json_t *quick_fix(request *asked, const finding *found, char *title, json_t *edit)
{
    json_t *action = PACK("{so ss s[o] so}", "title", json_from_text(title), "kind", "quickfix",
                          "diagnostics", diagnostic_of(asked->editor, asked->doc, found), "edit",
                          document_edit(asked->doc, PACK("[o]", edit)));

    free(title);
    return action;
}

static char *title_of_cure(const char *old, int length, const char *cure)
{
    cure += strspn(cure, " \t\r\n");

    const int shown = (int)strcspn(cure, "\r\n");

    if (length == 0)
        return cli_format("Insert '%.*s'", shown, cure);
    return *cure ? cli_format("Change '%.*s' to '%.*s'", length, old, shown, cure)
                 : cli_format("Remove '%.*s'", length, old);
}

static void add_cure(json_t *actions, request *asked, const finding *found)
{
    document_text *text = &asked->doc->text;
    ptx_span old;
    bool is_safe;
    const char *cure = ptx_diagnostic_fix(found->head.diagnostic, &old, &is_safe);

    if (!cure)
        return;

    char *title = title_of_cure(text->bytes + old.start, (int)(old.end - old.start), cure);
    json_t *action = quick_fix(asked, found, title, text_edit(text, old, cure, strlen(cure)));

    json_put(action, "isPreferred", json_boolean(is_safe));
    json_push(actions, action);
}

/* A comment covers a statement of several lines through its first. */
static void add_suppression(json_t *actions, request *asked, const finding *found)
{
    document_text *text = &asked->doc->text;
    const ptx_module *module = document_module(asked->doc);
    const ptx_diagnostic *diagnostic = found->head.diagnostic;
    const ptx_node instruction =
        enclosing(module, ptx_diagnostic_node(diagnostic), PTX_NODE_INSTRUCTION);
    const ptx_span span =
        instruction.id ? ptx_node_span(module, instruction) : ptx_diagnostic_span(diagnostic);
    const uint32_t start = text_line(text, text_line_at(text, span.start)).start;
    char *comment =
        cli_format("%.*s// ptx-lint: disable=%s%s", (int)strspn(text->bytes + start, " \t"),
                   text->bytes + start, found->rule, text_line_end(text));

    json_push(actions,
              quick_fix(asked, found, cli_format("Disable %s for this line", found->rule),
                        text_edit(text, (ptx_span){start, start}, comment, strlen(comment))));
    free(comment);
}

static bool wants_quick_fixes(const request *asked)
{
    const json_t *kinds = member(asked->params, "context.only");
    bool is_wanted = json_array_size(kinds) == 0;

    for (size_t index = 0; index < json_array_size(kinds); index++) {
        const char *kind = json_string_value(json_array_get(kinds, index));

        is_wanted |= kind && (!*kind || strcmp(kind, "quickfix") == 0);
    }
    return is_wanted && asked->editor->takes_action_literals;
}

/* The cursor may be anywhere on the line of a finding. */
json_t *answer_code_action(request *asked)
{
    const document_text *text = &asked->doc->text;
    const uint32_t start = text_line(text, text_line_at(text, asked->range.start)).start;
    const uint32_t end = text_line(text, text_line_at(text, asked->range.end)).end;
    json_t *actions = PACK("[]");

    if (!wants_quick_fixes(asked))
        return actions;

    const verdict *made = document_verdict(asked->doc);

    for (size_t index = 0; index < made->count; index++) {
        const finding *found = &made->findings[index];
        const ptx_span span = ptx_diagnostic_span(found->head.diagnostic);

        if (span.end < start || span.start > end)
            continue;
        add_cure(actions, asked, found);
        if (found->rule && ptx_rule_find(found->rule))
            add_suppression(actions, asked, found);
    }
    return actions;
}
