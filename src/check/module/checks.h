/* The checks of all but single instructions. check.c hands each statement to one of them. */
#ifndef PTX_CHECK_MODULE_CHECKS_H
#define PTX_CHECK_MODULE_CHECKS_H

#include "ast/literal.h"
#include "ast/schema.h"
#include "check/context.h"
#include "ir/function.h"
#include "resolve/declaration.h"
#include "resolve/literal.h"
#include "support/buffer.h"

/* What the checks remember from one statement to the next. */
typedef struct module_state {
    /* Of the module as a whole: */
    bool has_section;
    bool has_strings; /* a `.debug_str` with something in it */
    bool uses_abi;    /* no function returns more than one value */

    ptx_node version, target, address_size; /* the first of each */
    unsigned texture_mode;                  /* target_option, once it is settled */
    bool has_dwarf_line;                    /* so far */
    uint64_t constant_bytes;

    map reported_names; /* a function and a name that has had its error there */
    map excused_names; /* the hashes of names that a statement that is not understood may declare */
    map excused_statements; /* the nodes of those that a syntax error has put out of place */
    map distrusted;         /* the first declarations of symbols that an error has been about */
    map defined;            /* the functions whose body has been reached */
    map odd_callees;        /* for odd_call_target() */
    VECTOR(const symbol_entry *) undefined_functions;

    map signature_index; /* a symbol to 1 + an index in `signatures` */
    VECTOR(const struct signature *) signatures;
    map redeclared_index; /* the same for a declaring node and `redeclared` */
    VECTOR(symbol_facts) redeclared;
    map wordings; /* one and its next word to a longer one: 1 + an index in `sound_wordings` */
    VECTOR(symbol_facts) sound_wordings;
} module_state;

static inline const char *text_of(const check_context *checker, ptx_node node)
{
    return node_text(checker->module, node);
}

/* Reports an error, and returns false. */
static inline bool refuse(check_context *checker, diagnostic_code code, ptx_node node,
                          const char *message)
{
    check_error(checker, code, node, "%s", message);
    return false;
}

/* Records the key, and tells whether it is new. */
static inline bool is_first_time(check_context *checker, map *seen, uint64_t key)
{
    return (*map_slot(checker->memory, seen, key))++ == 0;
}

/* text.c */

void check_encoding(check_context *checker);
bool check_string(check_context *checker, ptx_node string);
void check_version_spacing(check_context *checker, ptx_node version);
bool check_opcode_spacing(check_context *checker, const ir_function *code, uint32_t index);

/* header.c */

/* Sets the checker's header from the module and the options, and reports what is missing. */
void check_header(check_context *checker);
void check_version(check_context *checker, ptx_node version);
void check_target(check_context *checker, ptx_node target);
void check_address_size(check_context *checker, ptx_node directive);

/* name.c */

/* After an error in a declaration, keeps the uses of its symbol from causing more. */
void distrust(check_context *checker, ptx_node declaration);

static inline bool is_trusted(const check_context *checker, const symbol_facts *facts)
{
    const map *distrusted = &checker->state->distrusted;

    return !facts->is_faulty && (distrusted->count == 0 || !map_get(distrusted, facts->node.id));
}

/* Whether check_name() passes every name whose declaration is not faulty in itself. */
static inline bool declarations_are_sound(const check_context *checker)
{
    return checker->symbols->premature.count == 0 && checker->state->distrusted.count == 0;
}

/* Reports, at most once in a function, a name that is undeclared or not yet declared. */
void report_unbound_name(check_context *checker, ptx_node name);

/* The symbol of a NAME. NULL if it has none that can be relied on; that has then been reported. */
static inline const symbol_entry *check_name(check_context *checker, ptx_node name)
{
    const ptx_symbols *table = checker->symbols;
    const symbol_entry *symbol = symbol_at(table, table->bindings[name.id]);

    if (symbol && (table->premature.count == 0 || !map_get(&table->premature, name.id)))
        return is_trusted(checker, symbol->declared) ? symbol : NULL;
    report_unbound_name(checker, name);
    return NULL;
}

void report_taken_name(check_context *checker, ptx_node declaration);

/* False if the declaring node takes a name that is in use. */
static inline bool check_name_is_free(check_context *checker, ptx_node declaration)
{
    const map *conflicts = &checker->symbols->conflicts;

    if (conflicts->count == 0 || !map_get(conflicts, declaration.id))
        return true;
    report_taken_name(checker, declaration);
    return false;
}

/* Keeps the names in some text from being reported as undeclared, in the function that has this
 * symbol id or, for 0, anywhere. */
void excuse_names(check_context *checker, const char *text, size_t length, uint32_t function);

/* broken.c */

void excuse_broken_statements(check_context *checker);

/* dotted_names.c */

void blame_dotted_names(check_context *checker);

/* describe.c */

/* Such as ".v2 .f32" or ".b8[16]". */
const char *describe_type(check_context *checker, const symbol_facts *facts);

/* Such as "a .b32 register" or "a kernel". */
const char *describe_symbol(check_context *checker, const symbol_entry *symbol);

/* Reports "<what> must be <wanted>, but 'name' is a label", with a note at its declaration. */
void report_wrong_symbol(check_context *checker, ptx_node node, const symbol_entry *symbol,
                         const char *what, const char *wanted);

/* constant.c */

void report_fault(check_context *checker, constant_value value);

bool check_long_literal(check_context *checker, ptx_node integer, unsigned bits);

/* For the literals of directives, which have 32 or 64 `bits`. Accepts NO_NODE. */
static inline bool check_literal(check_context *checker, ptx_node integer, unsigned bits)
{
    return node_text_length(checker->module, integer) <= SHORT_INTEGER_LENGTH ||
           check_long_literal(checker, integer, bits);
}

/* qualifier.c: false if the qualifiers are too wrong to check what they declare. */

bool check_data_qualifiers(check_context *checker, ptx_node owner, bool is_kernel_parameter);
bool check_function_qualifiers(check_context *checker, ptx_node function);

/* variable.c */

void check_declaration(check_context *checker, ptx_node declaration);

/* Whether a variable or parameter of this type and shape can lie in its state space. */
bool check_storage(check_context *checker, const symbol_facts *facts);

/* initializer.c */

void check_initializer(check_context *checker, const symbol_facts *facts);

/* function.c, parameter.c */

void check_function(check_context *checker, ptx_node function);
void check_call_prototype(check_context *checker, ptx_node prototype);
void check_alias(check_context *checker, ptx_node alias);
void check_functions_are_defined(check_context *checker);

/* `owner` is a FUNCTION or a CALL_PROTOTYPE. */
void check_parameters(check_context *checker, ptx_node owner);

/* The convention that passes `.b8` and `.b16` has no place for the other small types. */
bool check_abi_passes(check_context *checker, ptx_node node, const symbol_facts *formal);

/* directive.c */

void check_function_directives(check_context *checker, ptx_node owner);
void check_unknown_directive(check_context *checker, ptx_node unknown);
bool is_function_directive(const char *word);

/* intermediate.c */

void check_intermediate(check_context *checker, ptx_node statement);

/* pragma.c */

typedef enum pragma_place {
    PRAGMA_IN_MODULE,
    PRAGMA_ON_KERNEL,
    PRAGMA_IN_BODY
} pragma_place;

void check_pragma(check_context *checker, ptx_node pragma, pragma_place place);

/* targets.c */

void check_call_targets(check_context *checker, ptx_node list);
void check_branch_targets(check_context *checker, ptx_node list);

/* The later functions of a `.calltargets` that each bring a new signature; then NULL. */
const symbol_entry *odd_call_target(const check_context *checker, ptx_node list, uint32_t index);

/* The first function of a `.calltargets`; NULL if that is not one. */
const symbol_entry *first_call_target(const check_context *checker, ptx_node list);

/* debug.c */

void check_file(check_context *checker, ptx_node file);
void check_loc(check_context *checker, ptx_node loc);
void check_section(check_context *checker, ptx_node section);
void check_dwarf_line(check_context *checker, ptx_node line);

#endif
