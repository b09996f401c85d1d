/* Changing a module's header. */
#include "edit/splice.h"
#include "edit/verify.h"
#include "support/buffer.h"

typedef struct header {
    const char *version, *target;
} header;

/* Judged by the prefix alone, so that architectures newer than this release count too. */
static bool is_architecture(const char *name)
{
    return strncmp(name, "sm_", strlen("sm_")) == 0 ||
           strncmp(name, "compute_", strlen("compute_")) == 0;
}

static ptx_node first_of_kind(const ptx_module *module, ptx_node_kind kind)
{
    ptx_node statement = node_first_child(module, module->root);

    while (statement.id && node_kind(module, statement) != kind)
        statement = node_next_sibling(module, statement);
    return statement;
}

/* The user's text is set and not parsed, so that "sm_90, debug" is refused and adds no option. */
static void set_word(editor *edit, ptx_node word, const char *text)
{
    edit_set_text(edit, word, text);
    verify_text(edit, word);
}

static void set_version(editor *edit, const char *version)
{
    const ptx_module *module = edit->module;
    ptx_node directive = first_of_kind(module, PTX_NODE_VERSION);

    if (!directive.id)
        directive = splice_text(edit, ptx_place_first(module, module->root, PTX_FIELD_STATEMENT),
                                NO_NODE, ".version 1.0");
    set_word(edit, node_first_child(module, directive), version);
}

static void add_architecture(editor *edit)
{
    const ptx_module *module = edit->module;
    const ptx_node directive = first_of_kind(module, PTX_NODE_TARGET);
    const ptx_node version = first_of_kind(module, PTX_NODE_VERSION);

    if (directive.id)
        splice_text(edit, ptx_place_first(module, directive, PTX_FIELD_OPERAND), NO_NODE, "sm_10");
    else
        splice_text(edit,
                    version.id ? ptx_place_after(module, version)
                               : ptx_place_first(module, module->root, PTX_FIELD_STATEMENT),
                    NO_NODE, ".target sm_10");
}

/* Says whether there was any. */
static bool replace_architectures(editor *edit, const char *target)
{
    const ptx_module *module = edit->module;
    bool found = false;

    FOR_EACH_DESCENDANT(node, module, module->root) {
        if (node_kind(module, node_parent(module, node)) == PTX_NODE_TARGET &&
            is_architecture(node_text(module, node))) {
            set_word(edit, node, target);
            found = true;
        }
    }
    return found;
}

static void retarget(editor *edit, void *context)
{
    const header *asked = context;

    if (asked->target && !is_architecture(asked->target))
        edit_refuse(edit, PTX_ERROR_ARGUMENT, NO_NODE, "'%s' is no architecture such as 'sm_90'",
                    asked->target);
    if (asked->version)
        set_version(edit, asked->version);
    if (asked->target && !replace_architectures(edit, asked->target)) {
        add_architecture(edit);
        replace_architectures(edit, asked->target);
    }
}

ptx_status ptx_retarget(ptx_module *module, const char *version, const char *target)
{
    return edit_run(module, retarget, &(header){version, target});
}
