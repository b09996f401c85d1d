/* Renaming. The edits come from the index of names, so that they reach into broken statements.
 * ptx_rename() is tried on a copy, to say whether the new name is allowed. */
#include "tools/common/array.h"
#include "tools/ptx-lsp/features/features.h"

typedef struct change {
    ptx_span old;
    char *text;
} change;

typedef struct plan {
    change *changes; /* in the order of the text */
    size_t count;
} plan;

static const occurrence *name_to_change(request *asked)
{
    const occurrence *name = document_name_at(asked->doc, asked->offset);
    const ptx_symbol_kind kind =
        name ? ptx_symbol_kind_of(asked->names->symbols, name->symbol) : PTX_SYMBOL_NONE;

    if (kind == PTX_SYMBOL_NONE)
        asked->refusal = cli_format("there is no declared name here");
    else if (kind == PTX_SYMBOL_SPECIAL_REGISTER || kind == PTX_SYMBOL_SECTION)
        asked->refusal = cli_format("the name of a %s is fixed",
                                    kind == PTX_SYMBOL_SECTION ? "section" : "special register");
    return asked->refusal ? NULL : name;
}

json_t *answer_prepare_rename(request *asked)
{
    const occurrence *name = name_to_change(asked);

    return name ? text_range(&asked->doc->text, name->span) : NULL;
}

static void plan_free(plan *made)
{
    for (size_t index = 0; index < made->count; index++)
        free(made->changes[index].text);
    free(made->changes);
}

/* ` .reg .b32 name;`, to stand after the declaration of a range. */
static change declaration_beside(const name_index *names, ptx_node range, const char *name)
{
    const ptx_module *module = names->module;
    const ptx_print_options style = {.size = sizeof style, .strip_comments = true};
    const ptx_node declaration = ptx_node_parent(module, range);
    const uint32_t end = ptx_node_span(module, declaration).end;
    text_stream text;
    FILE *out = text_stream_open(&text);

    PTX_FOR_EACH(qualifier, module, declaration, PTX_FIELD_QUALIFIER) {
        fputc(' ', out);
        (void)cli_succeeded(ptx_print(module, qualifier, &style, cli_write, out));
    }
    fprintf(out, " %s;", name);
    return (change){{end, end}, text_stream_close(&text)};
}

/* A range keeps the numbers of its elements. One element leaves its range, and is declared anew. */
static plan plan_for(const name_index *names, ptx_symbol symbol, const char *name)
{
    const uint32_t length = (uint32_t)strlen(ptx_symbol_name(names->symbols, symbol));
    const bool is_element = ptx_symbol_range(names->symbols, symbol, NULL).id != 0;
    size_t count;
    occurrence *found = occurrences_of(names, symbol, &count);
    plan made = {0};

    for (size_t index = 0; index < count; index++) {
        const ptx_span span = found[index].span;
        const ptx_span old = {span.start, is_element ? span.end : span.start + length};

        if (is_element && found[index].declares)
            ARRAY_PUSH(made.changes, made.count,
                       declaration_beside(names, found[index].node, name));
        else if (ptx_node_kind_of(names->module, found[index].node) != PTX_NODE_NAME_RANGE)
            ARRAY_PUSH(made.changes, made.count, (change){old, cli_format("%s", name)});
    }
    free(found);
    return made;
}

/* The module's text after the changes, not parsed. */
static input text_after(const ptx_module *module, const plan *made)
{
    size_t length, copied = 0;
    const char *old = ptx_module_text(module, &length);
    text_stream text;
    FILE *out = text_stream_open(&text);

    for (size_t index = 0; index < made->count; index++) {
        const change *next = &made->changes[index];

        if (next->old.start < copied)
            continue;
        fwrite(old + copied, 1, next->old.start - copied, out);
        fputs(next->text, out);
        copied = next->old.end;
    }
    fwrite(old + copied, 1, length - copied, out);
    text_stream_close(&text);
    return (input){.text = text.bytes, .length = text.length};
}

/* Whether the name stands in a broken statement from which mending could not save it. */
static bool is_lost_in_mending(const request *asked, ptx_symbol symbol)
{
    document *doc = asked->doc;
    const token_list *tokens = document_tokens(doc);
    const char *name = ptx_symbol_name(asked->names->symbols, symbol);
    const bool is_range = ptx_symbol_kind_of(asked->names->symbols, symbol) == PTX_SYMBOL_RANGE;

    for (size_t index = 0; doc->mended.text && index < tokens->code_count; index++) {
        const ptx_span span = tokens->code[index].span;
        const char *word = doc->text.bytes + span.start;

        if (doc->mended.text[span.start] == *word || strncmp(word, name, strlen(name)) != 0)
            continue;

        const size_t length =
            strlen(name) + (is_range ? strspn(word + strlen(name), "0123456789") : 0);

        if (length == span.end - span.start || word[length] == '.')
            return true;
    }
    return false;
}

/* A copy in which the element already has a declaration of its own, under a name that is free. */
static input copy_with_element_apart(const name_index *names, ptx_symbol element, uint32_t *offset)
{
    plan apart = plan_for(names, element, "%ptx_lsp$renamed");
    input copy = text_after(names->module, &apart);

    *offset = apart.count > 0 ? apart.changes[0].old.start : 0;
    if (apart.count > 0 && apart.changes[0].old.end == *offset)
        *offset += (uint32_t)strlen(apart.changes[0].text) - 2;
    plan_free(&apart);
    return copy;
}

/* The whole text as ptx_rename() leaves it, not parsed. It has no text after a refusal. */
static input renamed_copy(request *asked, const occurrence *old, const char *name)
{
    const name_index *names = asked->names;
    const ptx_print_options exact = {.size = sizeof exact, .style = PTX_PRINT_EXACT};
    uint32_t offset = old->span.start;
    input result = {0}, copy = ptx_symbol_range(names->symbols, old->symbol, NULL).id
                                   ? copy_with_element_apart(names, old->symbol, &offset)
                                   : text_after(names->module, &(plan){0});

    parse_or_exit(&copy);

    ptx_status status = ptx_rename(copy.module, ptx_node_at(copy.module, offset), name);
    const ptx_diagnostic *why = ptx_diagnostics_at(ptx_edit_errors(copy.module), 0);

    if (status == PTX_OK)
        status = ptx_print_string(copy.module, ptx_module_root(copy.module), &exact, &result.text,
                                  &result.length);
    if (status != PTX_OK)
        asked->refusal =
            cli_format("%s", why ? ptx_diagnostic_message(why) : ptx_status_message(status));
    input_close(&copy);
    return result;
}

static json_t *edits_of(document *doc, const plan *made)
{
    json_t *edits = PACK("[]");

    for (size_t index = 0; index < made->count; index++) {
        const change *next = &made->changes[index];

        json_push(edits, text_edit(&doc->text, next->old, next->text, strlen(next->text)));
    }
    return edits;
}

/* ptx_rename() may change more than names, such as the DWARF that spells a register in numbers. */
static json_t *edits_for(request *asked, const occurrence *old, const char *name)
{
    input renamed = renamed_copy(asked, old, name);
    json_t *edits = NULL;

    if (!renamed.text)
        return NULL;

    plan made = plan_for(asked->names, old->symbol, name);
    input planned = text_after(asked->names->module, &made);

    if (planned.length == renamed.length && memcmp(planned.text, renamed.text, planned.length) == 0)
        edits = edits_of(asked->doc, &made);
    else if (!asked->doc->mended.text)
        edits = PACK("[o]", text_edit_to(&asked->doc->text, renamed.text, renamed.length));
    else
        asked->refusal = cli_format("mend the syntax errors first: more than names must change");
    input_close(&planned);
    input_close(&renamed);
    plan_free(&made);
    return edits;
}

static const char *obstacle(const request *asked, ptx_symbol symbol, const char *name)
{
    enum {
        MAX_NAME_LENGTH = 4096
    };
    const name_index *names = asked->names;
    const ptx_node range =
        ptx_symbol_declaration(names->symbols, ptx_symbol_range(names->symbols, symbol, NULL));

    if (!name || strlen(name) > MAX_NAME_LENGTH)
        return "the new name must be a string of at most 4096 bytes";
    if (has_syntax_errors(names->module) || is_lost_in_mending(asked, symbol))
        return "mend the syntax errors first: they may hide uses of the name";
    if (range.id && ptx_symbols_has_target_option(names->symbols, "debug"))
        return "debug information may name this register; rename its whole range, at the "
               "declaration";
    return NULL;
}

json_t *answer_rename(request *asked)
{
    const char *name = string_member(asked->params, "newName");
    const occurrence *old = name_to_change(asked);
    const char *why_not = old ? obstacle(asked, old->symbol, name) : NULL;

    if (why_not)
        asked->refusal = cli_format("%s", why_not);
    if (!old || why_not)
        return NULL;
    if (strcmp(name, ptx_symbol_name(asked->names->symbols, old->symbol)) == 0)
        return document_edit(asked->doc, PACK("[]"));

    json_t *edits = edits_for(asked, old, name);

    return edits ? document_edit(asked->doc, edits) : NULL;
}
