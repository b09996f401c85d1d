#include "facts.h"

#include "support/buffer.h"

#include <string.h>

/* The word for a value of one of the lists in isa/property.h. */
#define WORD(name) #name,
#define WORD_FOR(LIST, value) ((const char *const[]){NULL, LIST(WORD)}[value])

bool has_fact(const fact_list *facts, const char *text)
{
    for (size_t i = 0; i < facts->count; i++)
        if (strcmp(facts->items[i].text, text) == 0)
            return true;
    return false;
}

static void add_flag(arena *memory, fact_list *facts, const char *name, bool is_set)
{
    if (is_set)
        VECTOR_PUSH(memory, facts, ((fact){name, name, false}));
}

static void add_word(arena *memory, fact_list *facts, const char *name, const char *word)
{
    if (word)
        VECTOR_PUSH(memory, facts,
                    ((fact){name, arena_format(memory, "%s=%s", name, word), false}));
}

static const char *outcomes_text(arena *memory, unsigned outcomes)
{
    buffer text = {.memory = memory};

    for (unsigned bit = 0; outcomes >> bit; bit++)
        if (outcomes >> bit & 1)
            buffer_format(&text, "%s%s", text.length ? "|" : "", WORD_FOR(ISA_OUTCOMES, bit + 1));
    return outcomes ? buffer_text(&text) : NULL;
}

static void add_properties(arena *memory, fact_list *facts, const isa_spelling *it)
{
#define CLASS(name)
#define EFFECT(name) add_flag(memory, facts, #name, isa_has_effect(it, ISA_EFFECT_##name));
#include "isa/traits.def"
#undef CLASS
#undef EFFECT
    add_word(memory, facts, "participants", WORD_FOR(ISA_PARTICIPANTS, it->participants));
    add_word(memory, facts, "operation", WORD_FOR(ISA_OPERATIONS, it->operation));
    add_flag(memory, facts, "clamps", it->clamps);
    add_word(memory, facts, "outcomes", outcomes_text(memory, it->outcomes));
    add_word(memory, facts, "combiner", WORD_FOR(ISA_COMBINERS, it->combiner));
    add_word(memory, facts, "ordering", WORD_FOR(ISA_ORDERINGS, it->ordering));
    add_word(memory, facts, "scope", WORD_FOR(ISA_MEMORY_SCOPES, it->scope));
    add_word(memory, facts, "fenced_proxy", WORD_FOR(ISA_PROXIES, it->fenced_proxy));
    add_word(memory, facts, "fenced_space",
             it->fenced_space ? isa_space_name(it->fenced_space) : NULL);
    add_word(memory, facts, "issues", WORD_FOR(ISA_COMPLETIONS, it->issues));
    add_word(memory, facts, "commits", WORD_FOR(ISA_COMPLETIONS, it->commits));
    add_word(memory, facts, "signals", WORD_FOR(ISA_COMPLETIONS, it->signals));
    add_word(memory, facts, "waits", WORD_FOR(ISA_COMPLETIONS, it->waits));
    add_flag(memory, facts, "waits_for_reads_only", it->waits_for_reads_only);
}

static void say(buffer *details, const char *before, const char *word)
{
    if (word)
        buffer_format(details, " %s%s", before, word);
}

static void say_access(buffer *details, const isa_access *access)
{
    if (access->bytes)
        buffer_format(details, " %uB", access->bytes);
    if (access->rows)
        buffer_format(details, " %ux%uB", access->rows, access->row_bytes);
    say(details, "size=", access->size_operand);
    say(details, "", access->is_partial ? "partial" : NULL);
    if (access->alignment != (access->bytes ? access->bytes : 1))
        buffer_format(details, " align=%u", access->alignment);
    say(details, "align=", access->alignment_operand);
    if (access->lanes)
        buffer_format(details, " lanes=%u", access->lanes);
    say(details, "proxy=", WORD_FOR(ISA_PROXIES, access->proxy));
    say(details, "until=", WORD_FOR(ISA_COMPLETIONS, access->completion));
}

static void add_operand(arena *memory, fact_list *facts, const isa_operand *operand)
{
    static const char *const roles[] = {
        [ISA_ROLE_IN] = "",        [ISA_ROLE_OUT] = "out ",     [ISA_ROLE_INOUT] = "inout ",
        [ISA_ROLE_LOAD] = "load ", [ISA_ROLE_STORE] = "store ", [ISA_ROLE_UPDATE] = "update ",
    };
    buffer details = {.memory = memory};

    if (operand->shape == ISA_SHAPE_ADDRESS)
        say(&details, "",
            operand->space == ISA_SPACE_TMEM ? "tmem" : isa_space_name(operand->space));
    say(&details, "", WORD_FOR(ISA_PURPOSES, operand->purpose));
    say(&details, "", WORD_FOR(ISA_SPREADS, operand->spread));
    say_access(&details, &operand->access);

    const char *text = arena_format(memory, "%s%s", roles[operand->role], operand->name);

    if (details.length)
        text = arena_format(memory, "%s(%s)", text, buffer_text(&details) + 1);
    if (!has_fact(facts, text))
        VECTOR_PUSH(memory, facts, ((fact){operand->name, text, true}));
}

fact_list facts_of(arena *memory, const isa_spelling *spelling)
{
    fact_list facts = {0};

    /* The last signature has all the optional operands, and so gives their order. */
    for (size_t i = spelling->signature_count; i-- > 0;) {
        const isa_signature *signature = &spelling->signatures[i];

        for (size_t j = 0; j < signature->operand_count; j++) {
            const isa_operand *operand = &signature->operands[j];

            add_operand(memory, &facts, operand);
            for (size_t part = 0; part < operand->part_count; part++)
                add_operand(memory, &facts, &operand->parts[part]);
        }
    }
    add_properties(memory, &facts, spelling);
    return facts;
}
