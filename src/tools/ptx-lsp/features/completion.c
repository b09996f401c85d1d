/* Completion of directives, opcodes and modifiers. Operands have a file of their own. */
#include "tools/ptx-lsp/features/features.h"
#include "tools/ptx-lsp/features/operands.h"

static void offer_directives(offers *list)
{
    static const char words[] =
        ".reg .param .local .shared .global .const .align .pred .b8 .b16 .b32 .b64 .b128 .u8 .u16 "
        ".u32 .u64 .s8 .s16 .s32 .s64 .f16 .f16x2 .f32 .f64 .v2 .v4 .ptr .entry .func .visible "
        ".extern .weak .common .version .target .address_size .file .loc .section .pragma .alias "
        ".callprototype .calltargets .branchtargets .maxntid .reqntid .minnctapersm .maxnreg "
        ".noreturn .explicitcluster .reqnctapercluster .maxclusterrank .attribute .texref "
        ".samplerref .surfref ";

    for (const char *at = words; *at; at = strchr(at, ' ') + 1) {
        char *word = cli_format("%.*s", (int)strcspn(at, " "), at);

        offer(list, word, OFFER_KEYWORD, NULL);
        free(word);
    }
}

static void offer_opcodes(offers *list)
{
    const char *name;

    for (size_t index = 0; (name = ptx_isa_name_at(index)); index++)
        offer(list, name, OFFER_KEYWORD, ptx_isa_summary(name, strlen(name)));
}

static void offer_modifiers(offers *list, const char *spelling, size_t length)
{
    ptx_isa_entry *entry;
    const char *modifier;

    if (ptx_isa_look_up(spelling, length, NULL, &entry) != PTX_OK)
        cli_out_of_memory();
    for (size_t index = 0; (modifier = ptx_isa_entry_modifier_at(entry, index)); index++)
        offer(list, modifier, OFFER_MODIFIER, NULL);
    ptx_isa_entry_free(entry);
}

/* Where the word's last part starts, with its dot; the word's start if it has none. */
static uint32_t last_dot(const char *text, ptx_span word)
{
    while (word.end > word.start && text[--word.end] != '.')
        continue;
    return word.end;
}

json_t *answer_completion(request *asked)
{
    document_text *text = &asked->doc->text;
    const cursor at = cursor_at(asked->doc, asked->offset);
    const bool is_name = at.place == CURSOR_OPERAND || at.place == CURSOR_GUARD;
    const uint32_t start = is_name ? at.word.start : last_dot(text->bytes, at.word);
    offers list = {.text = text, .replaced = {start, at.word.end}, .items = PACK("[]")};

    if (is_name)
        offer_operands(&list, asked->names, &at);
    else if (at.place == CURSOR_DIRECTIVE)
        offer_directives(&list);
    else if (at.place == CURSOR_OPCODE && start == at.word.start)
        offer_opcodes(&list);
    else if (at.place == CURSOR_OPCODE)
        offer_modifiers(&list, text->bytes + at.word.start, start - at.word.start);
    return PACK("{sb so}", "isIncomplete", list.is_incomplete, "items", list.items);
}
