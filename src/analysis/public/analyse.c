#include "analysis/public/analyse.h"

typedef struct request {
    const ptx_code *code;
    analysis_maker *make;
    void *result;
} request;

static void make_in_child(arena *parent, void *context)
{
    request *asked = context;
    arena *memory = arena_child(parent);
    ir_function *copy = ARENA_NEW(memory, ir_function);

    *copy = *asked->code->function;
    copy->memory = memory;
    asked->result = asked->make(copy, asked->code);
}

void *analyse(ptx_code *code, analysis_maker *make, ptx_status *status)
{
    request asked = {.code = code, .make = make};

    *status = arena_try(code->function->memory, make_in_child, &asked);
    return asked.result;
}
