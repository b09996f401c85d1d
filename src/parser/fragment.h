/* Parsing a piece of PTX into a module that exists. */
#ifndef PTX_PARSER_FRAGMENT_H
#define PTX_PARSER_FRAGMENT_H

#include "ast/node.h"

typedef enum fragment_kind {
    FRAGMENT_MODULE, /* the first three are statements for a module, a body or a section */
    FRAGMENT_BODY,
    FRAGMENT_SECTION,
    FRAGMENT_OPERANDS, /* expressions or strings, with commas between */
    FRAGMENT_QUALIFIERS,
    FRAGMENT_VARIABLES,
    FRAGMENT_PARAMETERS, /* without parentheses */
    FRAGMENT_DIRECTIVES, /* of a function */
    FRAGMENT_TARGETS,    /* of `.branchtargets` or `.calltargets` */
    FRAGMENT_PART        /* `(parameters)`, `[4]`, `inlined_at 1 2 3` or what follows `@@DWARF` */
} fragment_kind;

/* What the children of a `parent` in `field` are parsed as. */
fragment_kind fragment_kind_for(ptx_node_kind parent, ptx_field field);

/* Adds a copy of `text` to the module's source, and returns a node outside the tree whose children
 * are the results. At the first syntax error it adds that to `errors`, which must allocate from
 * the module's arena, and returns NO_NODE. Call it inside a try on that arena. */
ptx_node parse_fragment(ptx_module *module, fragment_kind kind, const char *text, size_t length,
                        ptx_diagnostics *errors);

#endif
