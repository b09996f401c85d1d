#include "ir/launch.h"

#include "resolve/declaration.h"
#include "resolve/literal.h"

ir_launch ir_launch_of(const ptx_module *module, const symbol_entry *function)
{
    const ptx_node required = function_directive(module, function, ".reqntid");
    ir_launch launch = {
        .threads = 1,
        .is_exact = required.id != 0,
        .directive = required.id ? required : function_directive(module, function, ".maxntid")};
    ptx_node operand = node_first_child(module, launch.directive);

    if (!operand.id)
        return (ir_launch){0};
    for (size_t i = 0; i < COUNT_OF(launch.size); i++) {
        const uint64_t size =
            node_kind(module, operand) == PTX_NODE_INTEGER ? literal_integer(module, operand) : 1;

        if (size == 0 || size > IR_MAX_THREADS / launch.threads)
            return (ir_launch){0};
        launch.size[i] = (uint32_t)size;
        launch.threads *= launch.size[i];
        operand = node_next_sibling(module, operand);
    }
    return launch;
}
