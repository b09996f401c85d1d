/* Reads expressions, folding away what cannot hold for the form at hand. That is what makes the
 * clauses of groups and of `everywhere` free for the forms they do not concern. */
#include "isa/generator/expression.h"

#include "isa/generator/modifier.h"
#include "isa/generator/output.h"
#include "isa/type.h"

#include <ctype.h>
#include <string.h>

typedef struct {
    const char *token;
    isa_operator op;
} spelled_operator;

static const expr *make(expr node)
{
    return memcpy(allocate(sizeof node), &node, sizeof node);
}

const expr *number(long value)
{
    return make((expr){.op = ISA_EXPR_NUMBER, .a = value});
}

bool is_false(const expr *tree)
{
    return tree->op == ISA_EXPR_NUMBER && tree->a == 0;
}

bool is_true(const expr *tree)
{
    return tree->op == ISA_EXPR_NUMBER && tree->a != 0;
}

static const expr *as_condition(const expr *tree)
{
    if (tree->op != ISA_EXPR_SLOT_NUMBER)
        return tree;
    return make((expr){.op = ISA_EXPR_SLOT_FILLED, .a = tree->a});
}

static const expr *combine(isa_operator op, const expr *left, const expr *right)
{
    if (op == ISA_EXPR_AND || op == ISA_EXPR_OR) {
        left = as_condition(left);
        right = as_condition(right);
        if (left->op == ISA_EXPR_NUMBER)
            return is_true(left) == (op == ISA_EXPR_AND) ? right : left;
        if (right->op == ISA_EXPR_NUMBER)
            return is_true(right) == (op == ISA_EXPR_AND) ? left : right;
    }
    return make((expr){.op = op, .arguments = {left, right}});
}

static const expr *choose(const expr *condition, const expr *then, const expr *otherwise)
{
    if (condition->op == ISA_EXPR_NUMBER)
        return is_true(condition) ? then : otherwise;
    return make(
        (expr){.op = ISA_EXPR_CHOOSE, .arguments = {as_condition(condition), then, otherwise}});
}

static const expr *one_of(expr test, list members, list possible)
{
    for (size_t i = 0; i < members.count; i++)
        if (contains(possible, members.items[i]))
            append(&test.members, members.items[i]);
    return test.members.count ? make(test) : number(0);
}

const expr *absent(cursor *in, const form *scope, const char *name)
{
    if (!scope->lenient)
        fail(in, "the form has nothing named '%s'", name);
    in->line->unknown_name = name;
    return number(0);
}

static const expr *read_is(cursor *in, const form *scope, int index)
{
    int other = find_slot(scope, peek_word(in));

    if (other >= 0 && other != index) {
        read_word(in);
        return index < 0 ? number(0)
                         : make((expr){.op = ISA_EXPR_SLOTS_SAME, .a = index, .b = other});
    }
    if (peek(in) != '.' && !find_definition(sets, peek_word(in)))
        return absent(in, scope, read_word(in));

    list members = read_alternatives(in);

    if (index < 0)
        return number(0);
    return one_of((expr){.op = ISA_EXPR_SLOT_IN, .a = index}, members,
                  ((const slot *)scope->slots.items[index])->members);
}

static const expr *read_function(cursor *in, const form *scope, const char *function)
{
    static const spelled_operator facts[] = {
        {"given", ISA_EXPR_GIVEN},       {"constant", ISA_EXPR_CONSTANT},
        {"negated", ISA_EXPR_NEGATED},   {"value", ISA_EXPR_VALUE},
        {"selected", ISA_EXPR_SELECTED}, {"width", ISA_EXPR_WIDTH},
        {"discards", ISA_EXPR_DISCARDS},
    };
    static const char dimensions[] = "mnk";
    const char *name = read_word(in);
    const char *dimension = function[1] ? NULL : strchr(dimensions, function[0]);
    int index = find_slot(scope, name);

    expect(in, ")");
    for (size_t i = 0; i < COUNT_OF(facts); i++)
        if (strcmp(function, facts[i].token) == 0)
            return contains(scope->operand_names, name)
                       ? make((expr){.op = facts[i].op, .a = (long)add_string(name)})
                       : absent(in, scope, name);
    if (!dimension && strcmp(function, "bits") != 0)
        fail(in, "no function is named '%s'", function);
    if (index < 0)
        return absent(in, scope, name);
    if (dimension)
        return make((expr){.op = ISA_EXPR_SLOT_NUMBER, .a = index, .b = dimension - dimensions});
    return make((expr){.op = ISA_EXPR_BITS,
                       .arguments = {make((expr){.op = ISA_EXPR_SLOT_TYPE, .a = index})}});
}

static const expr *read_name(cursor *in, const form *scope)
{
    cursor start = *in;
    const char *name = read_word(in);
    const definition *let = find_definition(scope->lets, name);
    int index = find_slot(scope, name);

    if (take_adjacent(in, '('))
        return read_function(in, scope, name);
    if (let)
        return let->items.items[0];
    if (take(in, "is")) {
        if (index < 0)
            absent(in, scope, name);
        return read_is(in, scope, index);
    }
    if (index >= 0 && !take_adjacent(in, '|'))
        return make((expr){.op = ISA_EXPR_SLOT_NUMBER, .a = index});
    if (!find_definition(sets, name))
        return absent(in, scope, name);
    *in = start;
    return one_of((expr){.op = ISA_EXPR_HAS}, read_alternatives(in), scope->possible);
}

const expr *read_primary(cursor *in, const form *scope)
{
    if (take(in, "(")) {
        const expr *inner = read_expression(in, scope);

        expect(in, ")");
        return inner;
    }
    if (peek(in) == '-' || isdigit((unsigned char)peek(in)))
        return number(read_number(in));
    if (peek(in) == '.')
        return one_of((expr){.op = ISA_EXPR_HAS}, read_alternatives(in), scope->possible);
    if (take(in, "named"))
        return number(contains(read_names(in), scope->name));
    if (take(in, "independent"))
        return make((expr){.op = ISA_EXPR_INDEPENDENT});
    return read_name(in, scope);
}

enum {
    OR_LEVEL,
    AND_LEVEL,
    COMPARISON_LEVEL,
    SUM_LEVEL,
    PRODUCT_LEVEL,
    PRIMARY_LEVEL
};

static const spelled_operator *take_operator(cursor *in, int level)
{
    static const spelled_operator levels[PRIMARY_LEVEL][7] = {
        [OR_LEVEL] = {{"or", ISA_EXPR_OR}},
        [AND_LEVEL] = {{"and", ISA_EXPR_AND}},
        [COMPARISON_LEVEL] = {{"==", ISA_EXPR_EQUAL},
                              {"!=", ISA_EXPR_UNEQUAL},
                              {"<=", ISA_EXPR_AT_MOST},
                              {">=", ISA_EXPR_AT_LEAST},
                              {"<", ISA_EXPR_LESS},
                              {">", ISA_EXPR_GREATER}},
        [SUM_LEVEL] = {{"+", ISA_EXPR_ADD}, {"-", ISA_EXPR_SUBTRACT}},
        [PRODUCT_LEVEL] = {{"*", ISA_EXPR_MULTIPLY},
                           {"/", ISA_EXPR_DIVIDE},
                           {"%", ISA_EXPR_REMAINDER}},
    };

    for (const spelled_operator *candidate = levels[level]; candidate->token; candidate++)
        if (take(in, candidate->token))
            return candidate;
    return NULL;
}

static const expr *read_level(cursor *in, const form *scope, int level)
{
    if (level == PRIMARY_LEVEL)
        return read_primary(in, scope);
    if (level == COMPARISON_LEVEL && take(in, "not")) {
        const expr *inner = as_condition(read_level(in, scope, level));

        return inner->op == ISA_EXPR_NUMBER
                   ? number(is_false(inner))
                   : make((expr){.op = ISA_EXPR_NOT, .arguments = {inner}});
    }

    const expr *left = read_level(in, scope, level + 1);

    for (const spelled_operator *found; (found = take_operator(in, level));)
        left = combine(found->op, left, read_level(in, scope, level + 1));
    return left;
}

const expr *read_expression(cursor *in, const form *scope)
{
    const expr *condition = read_level(in, scope, OR_LEVEL);

    if (!take(in, "?"))
        return condition;

    const expr *then = read_expression(in, scope);

    expect(in, ":");
    return choose(condition, then, read_expression(in, scope));
}

const expr *read_condition(cursor *in, const form *scope)
{
    return as_condition(read_expression(in, scope));
}

static const expr *read_type_choice(cursor *in, const form *scope)
{
    const expr *condition = read_level(in, scope, OR_LEVEL);

    expect(in, "?");

    const expr *then = read_type(in, scope);

    expect(in, ":");
    return choose(condition, then, read_type(in, scope));
}

const expr *read_type(cursor *in, const form *scope)
{
    bool is_wide = take(in, "wide");

    if (take(in, "(")) {
        const expr *inner = is_wide ? read_type(in, scope) : read_type_choice(in, scope);

        expect(in, ")");
        return is_wide ? make((expr){.op = ISA_EXPR_WIDE, .arguments = {inner}}) : inner;
    }

    const char *name = read_word(in);
    int index = find_slot(scope, name);
    isa_type type = isa_type_find(formatted(".%s", name), strlen(name) + 1);

    if (index < 0 && !type)
        fail(in, "'%s' is neither a type nor a slot", name);
    return index < 0 ? number(type) : make((expr){.op = ISA_EXPR_SLOT_TYPE, .a = index});
}

const expr *read_space(cursor *in, const form *scope)
{
    if (take(in, "generic"))
        return number(ISA_SPACE_GENERIC);
    if (take(in, "tmem"))
        return number(ISA_SPACE_TMEM);

    const char *name = read_until(in, "],");
    int index = find_slot(scope, name);
    isa_space space = isa_space_find(name, strlen(name));

    if (index < 0 && !space)
        fail(in, "'%s' is neither a state space nor a slot", name);
    return index < 0 ? number(space) : make((expr){.op = ISA_EXPR_SLOT_SPACE, .a = index});
}

bool is_per_use(const expr *tree)
{
    for (size_t i = 0; i < MAX_ARGUMENTS && tree->arguments[i]; i++)
        if (is_per_use(tree->arguments[i]))
            return true;
    return tree->op >= ISA_EXPR_GIVEN && tree->op <= ISA_EXPR_INDEPENDENT;
}

size_t add_expression(const expr *tree)
{
    if (!tree)
        return 0;

    long fields[MAX_ARGUMENTS] = {tree->a, tree->b, 0};

    if (tree->members.count) {
        fields[0] = (long)add_members(tree->members);
        fields[1] = (long)tree->members.count;
        fields[2] = tree->a;
    }
    for (size_t i = 0; i < MAX_ARGUMENTS && tree->arguments[i]; i++)
        fields[i] = (long)add_expression(tree->arguments[i]);
    return add_row(
        EXPRS, formatted("{%d, %ld, %ld, %ld}", (int)tree->op, fields[0], fields[1], fields[2]));
}
