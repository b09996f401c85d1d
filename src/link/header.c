#include "link/header.h"

static const struct {
    enum target_option option;
    char word[20];
} options[] = {{TARGET_TEXMODE_INDEPENDENT, "texmode_independent"},
               {TARGET_MAP_F64_TO_F32, "map_f64_to_f32"},
               {TARGET_DEBUG, "debug"}};

static ptx_node directive_of(const link_unit *unit, ptx_node_kind kind)
{
    FOR_EACH_CHILD(statement, unit->module, unit->module->root) {
        if (node_kind(unit->module, statement) == kind)
            return statement;
    }
    return NO_NODE;
}

static void report_clash(linker *link, const link_unit *unit, const link_unit *other,
                         ptx_node_kind kind, const char *message)
{
    link_note(link, link_error(link, unit, directive_of(unit, kind), "%s", message), other,
              directive_of(other, kind), "the other is here");
}

static void choose_target(linker *link)
{
    const link_unit *widest = link->units;

    FOR_EACH_INPUT(unit, link) {
        if (isa_target_includes(unit->table->header.target, widest->table->header.target))
            widest = unit;
    }
    link->header.target = widest->table->header.target;
    FOR_EACH_INPUT(unit, link) {
        const isa_target own = unit->table->header.target;

        if (!isa_target_includes(link->header.target, own))
            report_clash(link, unit, widest, PTX_NODE_TARGET,
                         arena_format(link->memory, "code for %s cannot be linked with code for %s",
                                      isa_target_spell(own).text,
                                      isa_target_spell(link->header.target).text));
    }
}

static void choose_address_size(linker *link)
{
    const link_unit *first = NULL;

    FOR_EACH_INPUT(unit, link) {
        if (!unit->table->address_size)
            continue;
        first = first ? first : unit;
        link->address_size = first->table->address_size;
        if (unit->table->address_size != link->address_size)
            report_clash(link, unit, first, PTX_NODE_ADDRESS_SIZE,
                         "the modules have different address sizes");
    }
}

/* These change what instructions mean, so all inputs must have the same. */
static void choose_options(linker *link)
{
    link->target_options = link->units->table->target_options & ~(unsigned)TARGET_DEBUG;
    FOR_EACH_INPUT(unit, link) {
        for (size_t i = 0; options[i].option != TARGET_DEBUG; i++) {
            if ((unit->table->target_options ^ link->target_options) & options[i].option)
                report_clash(link, unit, link->units, PTX_NODE_TARGET,
                             arena_format(link->memory, "only one of the modules has '%s'",
                                          options[i].word));
        }
    }
}

void link_reconcile_headers(linker *link)
{
    FOR_EACH_INPUT(unit, link) {
        const isa_header own = unit->table->header;

        if (!own.version || !own.target.number)
            link_error(link, unit, NO_NODE, "the module needs a '.version' and a '.target'");
        if (own.version > link->header.version)
            link->header.version = own.version;
    }
    link_stop_on_error(link, PTX_ERROR_INPUT);
    choose_target(link);
    choose_address_size(link);
    choose_options(link);
}

const char *link_header_text(const linker *link)
{
    buffer text = {.memory = link->memory};

    buffer_format(&text, ".version %u.%u\n.target %s", ISA_VERSION_MAJOR(link->header.version),
                  ISA_VERSION_MINOR(link->header.version),
                  isa_target_spell(link->header.target).text);
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        if (link->target_options & options[i].option)
            buffer_format(&text, ", %s", options[i].word);
    }
    if (link->address_size)
        buffer_format(&text, "\n.address_size %u", link->address_size);
    buffer_char(&text, '\n');
    return buffer_text(&text);
}
