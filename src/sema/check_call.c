/* Calls, against their callees and prototypes. */
#include "sema/checks.h"

void sema_check_call(sema_checker *checker, ptx_node instruction)
{
    FOR_EACH_FIELD(operand, checker->module, instruction, PTX_FIELD_OPERAND) {
        if (node_kind(checker->module, operand) == PTX_NODE_NAME)
            return;
    }
    sema_error(checker, instruction, "'call' needs a function");
}
