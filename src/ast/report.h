/* Diagnostics about nodes. */
#ifndef PTX_AST_REPORT_H
#define PTX_AST_REPORT_H

#include <stdarg.h>

#include "ast/node.h"

/* Adds an error or a warning at `node`. The caller may then set its rule. */
ptx_diagnostic *report(ptx_diagnostics *list, ptx_severity severity, const ptx_module *module,
                       ptx_node node, const char *format, ...) PRINTF_LIKE(5, 6);
ptx_diagnostic *vreport(ptx_diagnostics *list, ptx_severity severity, const ptx_module *module,
                        ptx_node node, const char *format, va_list arguments) PRINTF_LIKE(5, 0);

/* Adds a note to `parent`. NO_NODE gives one without a place. */
ptx_diagnostic *report_note(ptx_diagnostics *list, ptx_diagnostic *parent, const ptx_module *module,
                            ptx_node node, const char *format, ...) PRINTF_LIKE(5, 6);

#endif
