/* What the commands' reports say of a module and its functions. */
#ifndef PTX_INSPECT_REPORT_H
#define PTX_INSPECT_REPORT_H

#include "tools/common/counts/output.h"

uint32_t line_of(const ptx_module *module, ptx_node node);

/* Declares `function`, and runs the next statement for each that has a body. */
#define FOR_EACH_DEFINED_FUNCTION(function, module)                                                \
    PTX_FOR_EACH(function, module, ptx_module_root(module), PTX_FIELD_STATEMENT)                   \
        if (ptx_node_child(module, function, PTX_FIELD_BODY).id)

/* The architecture that the module is for, such as "sm_80"; NULL if it does not say. */
const char *target_of(const ptx_module *module);

bool is_kernel(const ptx_module *module, ptx_node function);

#endif
