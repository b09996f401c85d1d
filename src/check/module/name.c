/* Names that mean nothing, and names that are taken. */
#include "check/module/checks.h"
#include "lexer/lexer.h"
#include "support/suggest.h"

enum {
    /* Symbols to search for hints in one run. Past it, messages come without them. */
    SEARCH_BUDGET = 2000000
};

static size_t stem_length(const char *name, size_t length)
{
    while (length > 0 && is_digit(name[length - 1]))
        length--;
    return length;
}

/* Without the final digits, so that `%r<4>` stands for `%r1`. */
static uint64_t stem_hash(const char *name, size_t length, uint32_t function)
{
    return hash_mix_text(hash_mix(1, function), name, stem_length(name, length));
}

void excuse_names(check_context *checker, const char *text, size_t length, uint32_t function)
{
    for (size_t start = 0, end = 0; start < length; start = ++end) {
        while (end < length && is_name_character(text[end]))
            end++;
        if (end > start)
            is_first_time(checker, &checker->state->excused_names,
                          stem_hash(text + start, end - start, function));
    }
}

static bool is_excused(const check_context *checker, const char *name, size_t length)
{
    const map *excused = &checker->state->excused_names;

    return map_get(excused, stem_hash(name, length, 0)) ||
           (checker->function &&
            map_get(excused,
                    stem_hash(name, length, symbol_id(checker->symbols, checker->function))));
}

/* What may explain an undeclared name. */
typedef struct hints {
    const symbol_entry *namesake; /* declared, but out of sight */
    const symbol_entry *range;    /* with the name's prefix */
    suggestion typo;
} hints;

static void consider(const check_context *checker, const symbol_entry *symbol, hints *found)
{
    const ptx_symbols *table = checker->symbols;
    const symbol_facts *facts = symbol->declared;
    const char *name = symbol_name(table, symbol), *wanted = found->typo.typo;
    const bool is_here = symbol_at(table, facts->function) == checker->function;

    if (facts->function && (!is_here || !facts->definition.id))
        return;
    if (symbol_is_range(table, symbol)) {
        const size_t stem = stem_length(wanted, found->typo.typo_length);

        if (strncmp(name, wanted, stem) == 0 && name[stem] == '\0' && (is_here || !found->range))
            found->range = symbol;
    } else if (strcmp(name, wanted) == 0) {
        found->namesake = symbol;
    } else if (facts->kind != PTX_SYMBOL_DATA_LABEL && facts->kind != PTX_SYMBOL_SECTION) {
        suggestion_offer(&found->typo, name);
    }
}

static hints find_hints(check_context *checker, const char *name, size_t length)
{
    const ptx_symbols *table = checker->symbols;
    hints found = {.typo = suggestion_for(name, length)};

    if (check_is_capped(checker) || checker->suggestion_work > SEARCH_BUDGET)
        return found;
    checker->suggestion_work += (table->symbols.count + isa_special_count()) * (1 + length / 32);
    for (size_t id = 1; id < table->symbols.count; id++)
        consider(checker, &table->symbols.items[id], &found);
    for (size_t i = 0; i < isa_special_count(); i++)
        suggestion_offer(&found.typo, isa_special_at(i)->name);
    /* Any name of one or two characters is near any other. */
    if (length <= 2)
        found.typo.best = NULL;
    return found;
}

static void note_range(check_context *checker, const symbol_entry *range, const char *name)
{
    const char *prefix = symbol_name(checker->symbols, range);
    const char *digits = name + strlen(prefix);
    uint64_t number = 0;

    for (const char *digit = digits; *digit != '\0'; digit++)
        number = saturating_sum(saturating_product(number, 10), (uint64_t)(*digit - '0'));
    if (*digits != '\0' && number < range->index)
        check_note(checker, range->declared->node,
                   "'%s<%u>' is declared here, which is later or in another block", prefix,
                   range->index);
    else if (range->index == 0)
        check_note(checker, range->declared->node, "'%s<0>' declares nothing", prefix);
    else
        check_note(checker, range->declared->node, "'%s<%u>' declares '%s0' to '%s%u'", prefix,
                   range->index, prefix, prefix, range->index - 1);
}

static bool is_optix_name(const char *name)
{
    return strncmp(name, "_optix_", strlen("_optix_")) == 0 ||
           strncmp(name, "_rt_", strlen("_rt_")) == 0;
}

static void report_undeclared(check_context *checker, ptx_node node)
{
    const char *name = text_of(checker, node);
    const size_t length = node_text_length(checker->module, node);
    const bool is_from_optix = is_optix_name(name);

    if (is_from_optix && checker->options.optix)
        return;

    const hints found = find_hints(checker, name, length);
    const bool is_explained = found.namesake || found.range;

    check_error(checker, CODE_UNDECLARED_NAME, node, "'%s' is not declared", name);
    check_suggest(checker, name, is_explained || is_from_optix ? NULL : found.typo.best);
    if (found.namesake)
        check_note(checker, found.namesake->declared->node,
                   "%s of that name is declared here, out of this scope",
                   describe_symbol(checker, found.namesake));
    else if (found.range)
        note_range(checker, found.range, name);
    else if (is_from_optix)
        check_note(checker, NO_NODE, "OptiX supplies such functions; --optix allows calls to them");
}

void report_unbound_name(check_context *checker, ptx_node name)
{
    const ptx_symbols *table = checker->symbols;
    const symbol_entry *later = symbol_of(table, name);
    const uint32_t function = checker->function ? symbol_id(table, checker->function) : 0;

    if (!is_first_time(checker, &checker->state->reported_names,
                       map_pair(function, node_atom(checker->module, name))))
        return;
    if (is_excused(checker, text_of(checker, name), node_text_length(checker->module, name)))
        return;
    if (!later) {
        report_undeclared(checker, name);
        return;
    }
    check_error(checker, CODE_UNDECLARED_NAME, name, "'%s' is used before it is declared",
                text_of(checker, name));
    check_note_declaration(checker, later);
}

void distrust(check_context *checker, ptx_node declaration)
{
    const symbol_entry *symbol = symbol_of(checker->symbols, declaration);

    if (symbol)
        is_first_time(checker, &checker->state->distrusted, symbol->declared->node.id);
}

void report_taken_name(check_context *checker, ptx_node declaration)
{
    const ptx_symbols *table = checker->symbols;
    const symbol_entry *earlier = symbol_at(table, map_get(&table->conflicts, declaration.id));
    const symbol_facts *first = earlier->declared;
    const symbol_entry *symbol = symbol_of(table, declaration);
    const ptx_node node = name_node_of(checker->module, declaration);
    const char *name = text_of(checker, node);

    /* Nobody can tell which of the two a later use means. */
    distrust(checker, declaration);
    distrust(checker, first->node);
    if (symbol_is_range(table, symbol) && !symbol_is_range(table, earlier))
        check_error(checker, CODE_REDEFINITION, node, "'%s<%u>' declares '%s' again", name,
                    symbol->index, symbol_name(table, earlier));
    else if (symbol->declared->kind != first->kind)
        check_error(checker, CODE_REDEFINITION, node, "'%s' is already the name of %s", name,
                    describe_symbol(checker, earlier));
    else if (symbol_is_range(table, symbol))
        check_error(checker, CODE_REDEFINITION, node, "redefinition of '%s<%u>'", name,
                    symbol->index);
    else
        check_error(checker, CODE_REDEFINITION, node, "redefinition of '%s'", name);
    if (first->definition.id && first->definition.id != first->node.id)
        check_note(checker, name_node_of(checker->module, first->definition),
                   "'%s' is defined here", name);
    else
        check_note_declaration(checker, earlier);
}
