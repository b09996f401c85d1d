#include "elf/layout.h"

#include <ptx/elf.h>
#include <ptx/tree.h>
#include <string.h>

#include "dwarf/cuda.h"
#include "elf/patch.h"

enum {
    MAX_REGISTER = 255,
    MAX_PREDICATE = 7
};

/* The arguments of one call of the API, on their way through arena_try(). Each call sets only those
 * that it has. */
typedef struct change {
    ptx_layout *layout;
    ptx_node node;
    const void *code;
    uint32_t size, offset;
    register_piece piece;
    code_relocation relocation;
} change;

static void create(arena *memory, void *context)
{
    change *call = context;

    call->layout = ARENA_NEW(memory, ptx_layout);
    call->layout->memory = memory;
}

ptx_status ptx_layout_new(const ptx_module *module, ptx_layout **out)
{
    change call = {0};
    const ptx_status status = arena_build(ptx_module_allocator(module), create, &call);

    *out = call.layout;
    if (call.layout)
        call.layout->module = module;
    return status;
}

void ptx_layout_free(ptx_layout *layout)
{
    if (layout)
        arena_free(layout->memory);
}

const function_layout *layout_of_function(const ptx_layout *layout, ptx_node function)
{
    static const function_layout nothing = {0};
    const uint32_t number = layout ? map_get(&layout->function_numbers, function.id) : 0;

    return number != 0 ? &layout->functions.items[number - 1] : &nothing;
}

static function_layout *function_of(const change *call)
{
    ptx_layout *layout = call->layout;
    uint32_t *number = map_slot(layout->memory, &layout->function_numbers, call->node.id);

    if (*number == 0) {
        VECTOR_PUSH(layout->memory, &layout->functions, (function_layout){0});
        *number = (uint32_t)layout->functions.count;
    }
    return &layout->functions.items[*number - 1];
}

static ptx_status change_function(change *call, bool is_valid, arena_work *work)
{
    const ptx_module *module = call->layout->module;

    if (!is_valid || ptx_node_kind_of(module, call->node) != PTX_NODE_FUNCTION ||
        ptx_node_child(module, call->node, PTX_FIELD_BODY).id == 0)
        return PTX_ERROR_ARGUMENT;
    return arena_try(call->layout->memory, work, call);
}

static void set_code(arena *memory, void *context)
{
    const change *call = context;
    function_layout *function = function_of(call);

    function->code = arena_string(memory, call->code, call->size);
    function->code_size = call->size;
}

ptx_status ptx_layout_set_code(ptx_layout *layout, ptx_node function, const void *code, size_t size)
{
    change call = {layout, function, .code = code, .size = (uint32_t)size};

    return change_function(&call, size > 0 && size <= PTX_MAX_IMAGE_SIZE, set_code);
}

static void set_offset(arena *memory, void *context)
{
    const change *call = context;

    *map_slot(memory, &call->layout->offsets, call->node.id) = call->offset + 1;
}

ptx_status ptx_layout_set_offset(ptx_layout *layout, ptx_node node, uint32_t offset)
{
    const ptx_node_kind kind = ptx_node_kind_of(layout->module, node);
    change call = {layout, node, .offset = offset};

    if (offset == UINT32_MAX ||
        (kind != PTX_NODE_INSTRUCTION && kind != PTX_NODE_LABEL && kind != PTX_NODE_VARIABLE))
        return PTX_ERROR_ARGUMENT;
    return arena_try(layout->memory, set_offset, &call);
}

static void set_frame(arena *memory, void *context)
{
    const change *call = context;
    function_layout *function = function_of(call);

    (void)memory;
    function->has_frame = true;
    function->frame_size = call->size;
    function->prologue_size = call->offset;
}

ptx_status ptx_layout_set_frame(ptx_layout *layout, ptx_node function, uint32_t frame_size,
                                uint32_t prologue_size)
{
    change call = {layout, function, .size = frame_size, .offset = prologue_size};

    return change_function(&call, prologue_size % CODE_ALIGNMENT == 0, set_frame);
}

/* 0 if there is no such place. */
static uint32_t location_of(ptx_storage storage, uint32_t number)
{
    switch (storage) {
    case PTX_STORAGE_REGISTER:
        return number <= MAX_REGISTER ? machine_register(CLASS_REGISTER, number) : 0;
    case PTX_STORAGE_PREDICATE:
        return number <= MAX_PREDICATE ? machine_register(CLASS_PREDICATE, number) : 0;
    case PTX_STORAGE_UNIFORM_REGISTER:
        return number <= MAX_REGISTER ? machine_register(CLASS_UNIFORM_REGISTER, number) : 0;
    case PTX_STORAGE_UNIFORM_PREDICATE:
        return number <= MAX_PREDICATE ? machine_register(CLASS_UNIFORM_PREDICATE, number) : 0;
    case PTX_STORAGE_FRAME:
        return number <= MAX_FRAME_OFFSET ? frame_slot(number) : 0;
    }
    return 0;
}

static void add_register(arena *memory, void *context)
{
    change *call = context;
    function_layout *function = function_of(call);

    call->piece.name = arena_string(memory, call->piece.name, strlen(call->piece.name));
    VECTOR_PUSH(memory, &function->registers, call->piece);
}

ptx_status ptx_layout_add_register(ptx_layout *layout, ptx_node function, const char *name,
                                   uint32_t piece, ptx_storage storage, uint32_t number,
                                   uint32_t start, uint32_t end)
{
    change call = {layout, function,
                   .piece = {name, piece, location_of(storage, number), start, end}};

    return change_function(&call, *name && call.piece.location != 0 && start <= end, add_register);
}

static void add_relocation(arena *memory, void *context)
{
    const change *call = context;
    function_layout *function = function_of(call);

    VECTOR_PUSH(memory, &function->relocations, call->relocation);
}

ptx_status ptx_layout_add_relocation(ptx_layout *layout, ptx_node function, uint32_t offset,
                                     ptx_relocation type, ptx_node target, int64_t addend)
{
    change call = {layout, function, .relocation = {offset, type, target, addend}};

    return change_function(
        &call, patch_of(type).size > 0 && ptx_node_kind_of(layout->module, target) != PTX_NODE_NONE,
        add_relocation);
}
