#include "lint/suppression.h"

lint_mask lint_suppressed_on(const lint_suppressions *suppressions, uint32_t line)
{
    const uint32_t slot = map_get(&suppressions->by_line, line);

    return slot ? suppressions->masks.items[slot - 1] : 0;
}

lint_mask lint_suppressed_at(const lint_suppressions *suppressions, const ptx_module *module,
                             uint32_t offset)
{
    if (suppressions->masks.count == 0)
        return 0;
    return lint_suppressed_on(suppressions, source_position(&module->input, offset).line);
}

lint_mask lint_suppressed_for(const lint_suppressions *suppressions, const ptx_module *module,
                              ptx_node node)
{
    lint_mask rules = 0;
    ptx_span span;

    if (node_place(module, node, &span))
        rules |= lint_suppressed_at(suppressions, module, span.start);
    while (node.id && node_field(module, node) != PTX_FIELD_STATEMENT)
        node = node_parent(module, node);
    if (node.id && node_place(module, node, &span) && span.end > span.start)
        rules |= lint_suppressed_at(suppressions, module, span.start) |
                 lint_suppressed_at(suppressions, module, span.end - 1);
    return rules;
}
