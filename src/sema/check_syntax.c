/* Operands that no instruction could take. */
#include "sema/checks.h"

bool sema_check_operand_syntax(sema_checker *checker, ptx_node instruction)
{
    FOR_EACH_DESCENDANT(node, checker->module, instruction) {
        if (node_kind(checker->module, node) == PTX_NODE_NAME &&
            !sema_symbol_of(checker->symbols, node)) {
            sema_error(checker, node, "'%s' is not declared", node_text(checker->module, node));
            return false;
        }
    }
    return true;
}
