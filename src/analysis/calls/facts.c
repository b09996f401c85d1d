#include "analysis/calls/facts.h"

#include "analysis/values/fold.h"

static bool fold(const ir_operation *operation, const flow_fact *in, flow_fact *out)
{
    uint64_t constants[IR_MAX_SOURCES] = {0}, bits;

    for (size_t i = 0; i < operation->source_count; i++) {
        if (in[i].kind != FACT_CONSTANT)
            return false;
        constants[i] = operation->types[i].width == 1 ? in[i].bits != 0 : in[i].bits;
    }
    if (!flow_fold(operation, constants, &bits))
        return false;
    *out = fact_constant(bits);
    return true;
}

static flow_fact displaced(flow_fact address, const flow_fact *amount)
{
    if (amount->kind == FACT_CONSTANT && flow_extend(amount->bits, 32, true) == amount->bits)
        address.offset += (uint32_t)amount->bits;
    else if (address.kind == FACT_OFF_STACK)
        address.variable = 0;
    else
        address.kind = address.kind == FACT_DEPOT ? FACT_NONE : FACT_INSIDE;
    return address;
}

/* Any wide parameter of a kernel passes for a global address, so that is the weakest claim. */
static flow_fact sum(const flow_fact *a, const flow_fact *b)
{
    if (fact_is_on_stack(b) || (fact_is_address(b) && b->space == ISA_SPACE_SHARED))
        return fact_is_on_stack(a) ? (flow_fact){0} : displaced(*b, a);
    return fact_is_address(a) ? displaced(*a, b) : (flow_fact){0};
}

/* LLVM writes `or` for `add` where it knows that the bits are clear. */
static bool or_adds(const flow_fact *place, const flow_fact *bits)
{
    return place->kind == FACT_PLACE && bits->kind == FACT_CONSTANT &&
           bits->bits < place->alignment && !(place->offset & bits->bits);
}

/* The windows of shared and local memory overlap no other, and don't start at 0. */
static bool is_in_own_window(const flow_fact *address)
{
    return fact_is_address(address) && address->is_generic &&
           (fact_is_on_stack(address) || address->space == ISA_SPACE_SHARED);
}

static flow_fact comparison(const ir_operation *operation, const flow_fact *in)
{
    const unsigned unequal = ISA_OUTCOME_less | ISA_OUTCOME_greater;

    if (operation->source_count == 2 && is_in_own_window(&in[0]) && in[1].kind == FACT_CONSTANT &&
        in[1].bits == 0 &&
        (operation->outcomes == ISA_OUTCOME_equal || operation->outcomes == unequal))
        return fact_constant(operation->outcomes == unequal);
    return (flow_fact){0};
}

static flow_fact test_space(const flow_fact *address, isa_space asked)
{
    if (is_in_own_window(address))
        return fact_constant(asked ==
                             (fact_is_on_stack(address) ? ISA_SPACE_LOCAL : address->space));
    if (address->kind == FACT_OFF_STACK && address->space == ISA_SPACE_GLOBAL &&
        (asked == ISA_SPACE_GLOBAL || asked == ISA_SPACE_SHARED || asked == ISA_SPACE_LOCAL))
        return fact_constant(asked == ISA_SPACE_GLOBAL);
    return (flow_fact){0};
}

static flow_fact converted(flow_fact address, isa_space space, bool to_generic)
{
    if (space == ISA_SPACE_LOCAL) {
        const bool is_sound = fact_is_on_stack(&address) && address.is_generic != to_generic;

        address.is_generic = to_generic;
        return is_sound ? address : (flow_fact){0};
    }
    if (address.kind == FACT_OFF_STACK && address.space == space) {
        address.is_generic = to_generic;
        return address;
    }
    /* Shared memory whose variable is not known may be another block's. */
    return (flow_fact){.kind = FACT_OFF_STACK,
                       .space = (uint8_t)(space == ISA_SPACE_GLOBAL ? space : ISA_SPACE_GENERIC),
                       .is_generic = to_generic};
}

static flow_fact negation(const flow_fact *predicate)
{
    return predicate->holder ? (flow_fact){.kind = FACT_NEGATION, .opposite = predicate->holder}
                             : (flow_fact){0};
}

/* One constant can decide an `and`, an `or` or a product. */
static flow_fact absorbed(const ir_operation *operation, const flow_fact *in)
{
    const uint64_t mask = flow_low_bits(operation->result.width);
    const uint64_t decisive = operation->op == ISA_OPERATION_or ? mask : 0;

    for (size_t i = 0; i < 2; i++) {
        if (in[i].kind == FACT_CONSTANT &&
            (mask == 1 ? in[i].bits != 0 : in[i].bits & mask) == decisive)
            return fact_constant(decisive);
    }
    return (flow_fact){0};
}

static flow_fact computed(const ir_operation *operation, const flow_fact *in)
{
    flow_fact result = {0};

    if (!operation->op || fold(operation, in, &result))
        return result;
    switch (operation->op) {
    case ISA_OPERATION_copy:
        return fact_is_address(in) && operation->result.width >= FLOW_NARROWEST_ADDRESS &&
                       operation->types[0].width >= FLOW_NARROWEST_ADDRESS
                   ? in[0]
                   : result;
    case ISA_OPERATION_add:
        return sum(&in[0], &in[1]);
    case ISA_OPERATION_multiply:
        return fact_is_address(&in[2]) ? displaced(in[2], &result) : result;
    case ISA_OPERATION_or:
        return or_adds(&in[0], &in[1]) ? displaced(in[0], &in[1]) : absorbed(operation, in);
    case ISA_OPERATION_and:
        return absorbed(operation, in);
    case ISA_OPERATION_not:
        return operation->result.width == 1 ? negation(in) : result;
    case ISA_OPERATION_compare:
        return comparison(operation, in);
    default:
        return result;
    }
}

bool fact_may_misconvert(const ir_form *form, const flow_fact *address)
{
    const bool to_generic = form->spelling->operation == ISA_OPERATION_to_generic;
    const isa_space space = fact_is_on_stack(address) ? ISA_SPACE_LOCAL : address->space;

    return isa_converts_address(form->spelling) &&
           !(fact_is_address(address) && space == form->spelling->spaces[0] &&
             (address->is_generic != to_generic || space == ISA_SPACE_GLOBAL));
}

bool fact_of_result(const ir_form *form, const flow_fact sources[IR_MAX_SOURCES], flow_fact *out)
{
    const isa_spelling *spelling = form->spelling;
    const isa_operation operation = spelling->operation;

    if (isa_converts_address(spelling))
        *out = converted(sources[0], spelling->spaces[0], operation == ISA_OPERATION_to_generic);
    else if (operation == ISA_OPERATION_test_space)
        *out = test_space(sources, spelling->spaces[0]);
    else
        *out = computed(&form->operation, sources);
    out->holder = 0;
    return operation == ISA_OPERATION_compare || operation == ISA_OPERATION_test_space ||
           fact_is_on_stack(&sources[0]) + fact_is_on_stack(&sources[1]) +
                   fact_is_on_stack(&sources[2]) ==
               fact_is_on_stack(out);
}
