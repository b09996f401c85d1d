/* The directives between a function's parameters and its body, and those that are unknown. */
#include "check/module/checks.h"
#include "lexer/lexer.h"
#include "resolve/declaration.h"
#include "resolve/intermediate.h"
#include "support/suggest.h"

enum directive_trait {
    ON_KERNEL = 1 << 0,
    ON_DEFINITION = 1 << 1, /* of a function */
    ON_PROTOTYPE = 1 << 2,  /* of a function, or a `.callprototype` */
    ON_FUNCTION = ON_DEFINITION | ON_PROTOTYPE,
    POSITIVE = 1 << 3, /* its values cannot be 0 */
    ONCE = 1 << 4
};

typedef enum directive_id {
    MAXNREG,
    MAXNTID,
    REQNTID,
    MINNCTAPERSM,
    MAXNCTAPERSM,
    REQNCTAPERCLUSTER,
    EXPLICITCLUSTER,
    MAXCLUSTERRANK,
    BLOCKSARECLUSTERS,
    NORETURN,
    ABI_PRESERVE,
    ABI_PRESERVE_CONTROL,
    LOCAL_MAXNREG,
    MINPERCTAMEMORY,
    LANGUAGE,
    DIRECTIVE_COUNT
} directive_id;

typedef struct directive_row {
    char name[24];
    unsigned traits;     /* directive_trait */
    unsigned max_values; /* it needs one, if it takes any */
    uint32_t limit;      /* of each value */
    isa_gate gate;
} directive_row;

/* clang-format off */
static const directive_row rows[DIRECTIVE_COUNT] = {
    [MAXNREG] = {".maxnreg", ON_KERNEL | POSITIVE, 1, UINT32_MAX, ISA_GATE(13, 0)},
    [MAXNTID] = {".maxntid", ON_KERNEL | POSITIVE, 3, UINT32_MAX, ISA_GATE(13, 0)},
    [REQNTID] = {".reqntid", ON_KERNEL | POSITIVE, 3, UINT32_MAX, ISA_GATE(21, 0)},
    [MINNCTAPERSM] = {".minnctapersm", ON_KERNEL | POSITIVE, 1, UINT32_MAX, ISA_GATE(20, 0)},
    [MAXNCTAPERSM] = {".maxnctapersm", ON_KERNEL | POSITIVE, 1, UINT32_MAX,
                      {.ranges = {{.since = 13}}, .removed = {.since = 21}}},
    [REQNCTAPERCLUSTER] = {".reqnctapercluster", ON_KERNEL, 3, UINT32_MAX, ISA_GATE(78, 90)},
    [EXPLICITCLUSTER] = {".explicitcluster", ON_KERNEL, 0, 0, ISA_GATE(78, 90)},
    [MAXCLUSTERRANK] = {".maxclusterrank", ON_KERNEL, 1, UINT32_MAX, ISA_GATE(78, 90)},
    [BLOCKSARECLUSTERS] = {".blocksareclusters", ON_KERNEL, 0, 0, ISA_GATE(90, 90)},
    [NORETURN] = {".noreturn", ON_FUNCTION | ONCE, 0, 0, ISA_GATE(64, 30)},
    [ABI_PRESERVE] = {".abi_preserve", ON_FUNCTION | ONCE, 1, 239, ISA_GATE(90, 80)},
    [ABI_PRESERVE_CONTROL] = {".abi_preserve_control", ON_FUNCTION | ONCE, 1, 11, ISA_GATE(90, 80)},
    [LOCAL_MAXNREG] = {".local_maxnreg", ON_KERNEL | ON_DEFINITION | POSITIVE, 1, UINT32_MAX,
                       ISA_GATE(88, 0)},
    [MINPERCTAMEMORY] = {".minperctamemory", ON_KERNEL, 1, UINT32_MAX, ISA_GATE(94, 80)},
    [LANGUAGE] = {".language", ON_KERNEL | ON_DEFINITION, UINT32_MAX, 10, ISA_GATE(92, 0)},
};
/* clang-format on */

/* DIRECTIVE_COUNT if there is none. */
static directive_id find_directive(const char *word)
{
    directive_id id = 0;

    while (id < DIRECTIVE_COUNT && strcmp(rows[id].name, word) != 0)
        id++;
    return id;
}

bool is_function_directive(const char *word)
{
    return find_directive(word) != DIRECTIVE_COUNT;
}

static void report_unknown(check_context *checker, ptx_node node, const char *word)
{
    static const char others[][16] = {
        ".version", ".target",  ".address_size", ".entry",  ".func",          ".alias",
        ".visible", ".extern",  ".weak",         ".common", ".reg",           ".const",
        ".global",  ".local",   ".param",        ".shared", ".align",         ".pragma",
        ".file",    ".section", ".calltargets",  ".loc",    ".callprototype", ".branchtargets"};
    suggestion search = suggestion_for(word, strlen(word));

    for (size_t i = 0; i < COUNT_OF(others); i++)
        suggestion_offer(&search, others[i]);
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        suggestion_offer(&search, rows[i].name);
    check_error(checker, CODE_UNKNOWN_DIRECTIVE, node, "unknown directive '%s'", word);
    check_suggest(checker, word, search.best);
}

static void report_wrong_space(check_context *checker, ptx_node node, const char *word,
                               isa_space space)
{
    check_error(checker, CODE_BAD_DECLARATION, node, "a variable cannot be declared in '%s'", word);
    check_suggest(checker, word, strchr(word, ':') ? isa_space_name(space) : NULL);
}

void check_unknown_directive(check_context *checker, ptx_node unknown)
{
    const char *text = text_of(checker, unknown);
    const size_t length = 1 + strcspn(text + 1, " \n.,;({\"");
    const char *word = arena_string(checker->memory, text, length);
    const isa_space space = isa_space_find(word, length);

    if (is_intermediate(checker->module, unknown)) {
        check_intermediate(checker, unknown);
        return;
    }
    excuse_names(checker, text_of(checker, unknown), node_text_length(checker->module, unknown), 0);
    if (is_function_directive(word))
        check_error(checker, CODE_BAD_DIRECTIVE, unknown,
                    "'%s' must stand between a function's parameters and its body", word);
    else if (isa_type_find(word, length) || vector_length_named(word))
        check_error(checker, CODE_BAD_DECLARATION, unknown,
                    "a declaration must start with a state space, such as '%s'",
                    checker->function ? ".reg" : ".global");
    else if (space)
        report_wrong_space(checker, unknown, word, space);
    else
        report_unknown(checker, unknown, word);
}

/* Whether the texts are the same, but for capitals in the first. */
static bool matches_in_any_case(const char *text, const char *lower)
{
    while (*text && (*text >= 'A' && *text <= 'Z' ? *text - 'A' + 'a' : *text) == *lower) {
        text++;
        lower++;
    }
    return !*text && !*lower;
}

static bool check_language_name(check_context *checker, ptx_node string)
{
    static const char names[][16] = {"unknown",       "ptx",           "nvvm",
                                     "cuda c++",      "cuda c++ tile", "tile ir",
                                     "python-cutile", "fortran",       "optix"};

    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (matches_in_any_case(text_of(checker, string), names[i]))
            return true;
    return refuse(checker, CODE_BAD_DIRECTIVE, string,
                  "'.language' does not know this name; give the language's number");
}

static bool check_values(check_context *checker, ptx_node directive, const directive_row *row)
{
    const ptx_module *module = checker->module;
    const size_t given = node_count_in(module, directive, PTX_FIELD_OPERAND);

    if (given > row->max_values || (given == 0 && row->max_values > 0)) {
        check_error(checker, CODE_BAD_DIRECTIVE, directive, "'%s' takes %s", row->name,
                    row->max_values == 0   ? "no value"
                    : row->max_values == 1 ? "one value"
                    : row->max_values == 3 ? "one to three values"
                                           : "at least one value");
        return false;
    }
    FOR_EACH_CHILD(value, module, directive) {
        if (row == &rows[LANGUAGE] && node_kind(module, value) == PTX_NODE_STRING) {
            if (!check_language_name(checker, value))
                return false;
            continue;
        }
        if (node_kind(module, value) != PTX_NODE_INTEGER)
            check_error(checker, CODE_BAD_DIRECTIVE, value, "'%s' takes integers", row->name);
        else if (!check_literal(checker, value, 32))
            return false;
        else if (literal_integer(module, value) == 0 && (row->traits & POSITIVE))
            check_error(checker, CODE_BAD_DIRECTIVE, value, "'%s' cannot be 0", row->name);
        else if (literal_integer(module, value) > row->limit)
            check_error(checker, CODE_BAD_DIRECTIVE, value, "'%s' can be at most %u", row->name,
                        row->limit);
        else
            continue;
        return false;
    }
    return true;
}

typedef struct directive_list {
    check_context *checker;
    ptx_node owner;
    unsigned place; /* one of the ON_ traits; 0 for a kernel without a body */
    ptx_node seen[DIRECTIVE_COUNT];
} directive_list;

static const char *misplacement(const directive_list *list, const directive_row *row)
{
    const bool is_kernel = list->place == ON_KERNEL || list->place == 0;

    if (!(row->traits & (is_kernel ? ON_KERNEL : ON_FUNCTION)))
        return is_kernel ? "is for functions, not kernels" : "is only for kernels";
    return row->traits & list->place ? NULL : "belongs on the definition, not on a prototype";
}

static void check_directive(directive_list *list, ptx_node directive)
{
    check_context *checker = list->checker;
    const ptx_module *module = checker->module;
    const directive_id id = find_directive(text_of(checker, directive));

    if (id == DIRECTIVE_COUNT) {
        report_unknown(checker, directive, text_of(checker, directive));
        return;
    }

    const directive_row *row = &rows[id];
    const char *fault = misplacement(list, row);

    if (!fault && list->seen[id].id && (row->traits & ONCE))
        fault = "can be given only once";
    if (!fault && id == NORETURN &&
        node_first_child(module, node_child(module, list->owner, PTX_FIELD_RESULTS)).id)
        fault = "is not for a function with results";
    if (!fault && id == NORETURN &&
        node_field(module, node_previous_sibling(module, directive)) == PTX_FIELD_DIRECTIVE)
        fault = "must be the first directive";
    list->seen[id] = directive;
    if (fault)
        check_error(checker, CODE_BAD_DIRECTIVE, directive, "'%s' %s", row->name, fault);
    else if (check_values(checker, directive, row))
        check_require(checker, directive, &row->gate, "'%s'", row->name);
}

/* One that follows a prototype without a `;` is, to ptxas, the module's next statement. */
static void check_attached_pragma(const directive_list *list, ptx_node pragma)
{
    check_context *checker = list->checker;
    const ptx_module *module = checker->module;

    if (list->place == ON_KERNEL)
        check_pragma(checker, pragma, PRAGMA_ON_KERNEL);
    else if (node_has_flag(module, list->owner, NODE_NO_SEMICOLON) &&
             node_kind(module, node_next_sibling(module, pragma)) != PTX_NODE_DIRECTIVE)
        check_pragma(checker, pragma, PRAGMA_IN_MODULE);
    else
        check_error(checker, CODE_BAD_DIRECTIVE, pragma,
                    "only a kernel can have a '.pragma' before its body");
}

static void check_exclusive(const directive_list *list, directive_id one, directive_id other)
{
    if (!list->seen[one].id || !list->seen[other].id)
        return;
    check_error(list->checker, CODE_BAD_DIRECTIVE, list->seen[one],
                "a kernel cannot have both '%s' and '%s'", rows[one].name, rows[other].name);
    check_note(list->checker, list->seen[other], "'%s' is here", rows[other].name);
}

static void check_combinations(const directive_list *list)
{
    const ptx_module *module = list->checker->module;
    const ptx_node cluster_width = node_first_child(module, list->seen[REQNCTAPERCLUSTER]);

    check_exclusive(list, MAXNTID, REQNTID);
    check_exclusive(list, MAXCLUSTERRANK, REQNCTAPERCLUSTER);
    if (list->seen[BLOCKSARECLUSTERS].id &&
        (!list->seen[REQNTID].id || literal_integer(module, cluster_width) == 0))
        check_error(list->checker, CODE_BAD_DIRECTIVE, list->seen[BLOCKSARECLUSTERS],
                    "'.blocksareclusters' needs '.reqntid' and '.reqnctapercluster'");
}

void check_function_directives(check_context *checker, ptx_node owner)
{
    const ptx_module *module = checker->module;
    const bool has_body = node_child(module, owner, PTX_FIELD_BODY).id != 0;
    const size_t earlier_errors = checker->error_count;
    directive_list list = {.checker = checker, .owner = owner};

    if (symbol_of(checker->symbols, owner)->declared->kind == PTX_SYMBOL_KERNEL)
        list.place = has_body ? ON_KERNEL : 0;
    else
        list.place = has_body ? ON_DEFINITION : ON_PROTOTYPE;
    FOR_EACH_FIELD(directive, module, owner, PTX_FIELD_DIRECTIVE) {
        if (node_kind(module, directive) == PTX_NODE_PRAGMA)
            check_attached_pragma(&list, directive);
        else
            check_directive(&list, directive);
    }
    if (checker->error_count == earlier_errors)
        check_combinations(&list);
}
