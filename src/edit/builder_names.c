/* A builder's fresh names, and its literals. */
#include <inttypes.h>

#include "ast/literal.h"
#include "dwarf/registers.h"
#include "edit/builder.h"
#include "edit/splice.h"

static atom intern(ptx_module *module, const char *text)
{
    return atom_intern(&module->atoms, text, strlen(text));
}

/* A copy that lasts as long as the module. It is interned, so is_held() is true of it from now on.
 */
static const char *kept(ptx_module *module, const char *text)
{
    return atom_text(&module->atoms, intern(module, text));
}

static bool is_held(const ptx_module *module, const char *text)
{
    return atom_find(&module->atoms, text, strlen(text)) != 0;
}

/* Whether the module has ever held the prefix, alone or with a number. */
static bool is_prefix_held(const ptx_module *module, const char *prefix)
{
    const size_t length = strlen(prefix);

    for (atom name = 1; name < atom_limit(&module->atoms); name++) {
        const char *text = atom_text(&module->atoms, name);
        if (strncmp(text, prefix, length) == 0 &&
            text[length + strspn(text + length, "0123456789")] == '\0')
            return true;
    }
    return false;
}

const char *builder_short_prefix(editor *edit, ptx_builder *builder)
{
    static const char letters[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
    buffer prefix = {.memory = edit->scratch};

    do {
        prefix.length = 0;
        buffer_char(&prefix, '%');
        for (size_t rest = ++builder->next_prefix; rest > 0; rest = (rest - 1) / strlen(letters))
            buffer_char(&prefix, letters[(rest - 1) % strlen(letters)]);
        buffer_char(&prefix, '_');
    } while (is_prefix_held(edit->module, buffer_text(&prefix)));
    return kept(edit->module, buffer_text(&prefix));
}

/* `%f32_` for ".f32", or if that is taken `%f32_1_`, and so on. */
static atom new_prefix(editor *edit, const char *type)
{
    buffer stem = {.memory = edit->scratch};

    for (; *type != '\0'; type++) {
        if ((*type >= 'a' && *type <= 'z') || (*type >= '0' && *type <= '9'))
            buffer_char(&stem, *type);
    }
    const char *prefix = arena_format(edit->scratch, "%%%s_", buffer_text(&stem));

    for (unsigned attempt = 1; is_prefix_held(edit->module, prefix); attempt++)
        prefix = arena_format(edit->scratch, "%%%s_%u_", buffer_text(&stem), attempt);
    return intern(edit->module, prefix);
}

/* Adds `.reg TYPE PREFIX<0>;`, and returns the node of the 0, which grows with each register. */
static ptx_node declare_range(editor *edit, ptx_node body, const char *type, const char *prefix)
{
    const ptx_module *module = edit->module;
    const ptx_node declaration =
        splice_text(edit, ptx_place_first(module, body, PTX_FIELD_STATEMENT), NO_NODE,
                    arena_format(edit->scratch, ".reg %s %s<0>;", type, prefix));
    const ptx_node variable = node_child(module, declaration, PTX_FIELD_VARIABLE);

    if (strcmp(node_text(module, variable), prefix) != 0)
        edit_refuse(edit, PTX_ERROR_ARGUMENT, NO_NODE, "'%s' is not a type", type);
    return node_first_child(module, variable);
}

static const char *numbered(const editor *edit, atom prefix, uint64_t index)
{
    return arena_format(edit->scratch, "%s%" PRIu64, atom_text(&edit->module->atoms, prefix),
                        index);
}

/* When names with `prefix` grow too long for a debugger, they go on with this. */
static atom successor_of(editor *edit, ptx_builder *builder, atom prefix)
{
    uint32_t *next = map_slot(builder->memory, &builder->successors, prefix);

    if (!*next)
        *next = intern(edit->module, builder_short_prefix(edit, builder));
    return *next;
}

static void add_register(editor *edit, void *context)
{
    build_step *step = context;
    ptx_builder *builder = step->builder;
    ptx_module *module = edit->module;
    const ptx_node body = node_last_child(module, builder_function(edit, builder));
    const atom type = intern(module, step->text);
    uint32_t *first_prefix = map_slot(builder->memory, &builder->prefixes, type);

    if (!*first_prefix)
        *first_prefix = new_prefix(edit, step->text);
    uint32_t *latest =
        map_slot(builder->memory, &builder->latest_prefixes, map_pair(body.id, type));
    uint32_t *known = map_slot(builder->memory, &builder->ranges, map_pair(body.id, type));
    atom prefix = *latest ? *latest : *first_prefix;
    ptx_node count = {*known};
    const ptx_node variable = node_parent(module, count);
    uint64_t index = count.id ? node_integer(module, count).value : 0;
    const char *name = numbered(edit, prefix, index);

    if (!suits_debugger(name)) {
        prefix = successor_of(edit, builder, prefix);
        index = 0;
        name = numbered(edit, prefix, index);
    }
    /* Other edits may also have removed or renamed the declaration. */
    if (node_atom(module, variable) != prefix ||
        node_parent(module, node_parent(module, variable)).id != body.id) {
        count = declare_range(edit, body, step->text, atom_text(&module->atoms, prefix));
        *known = count.id;
    }
    *latest = prefix;
    edit_set_text(edit, count, arena_format(edit->scratch, "%" PRIu64, index + 1));
    step->name = kept(module, name);
}

const char *ptx_build_register(ptx_builder *builder, const char *type)
{
    return builder_run(add_register, (build_step){.builder = builder, .text = type}).name;
}

const char *builder_fresh_name(editor *edit, ptx_builder *builder, const char *stem)
{
    const char *name;

    /* A range `stem_<N>` declares names that the module may never spell. */
    do
        stem = arena_format(edit->scratch, "%s_", stem);
    while (is_held(edit->module, stem));
    do
        name = arena_format(edit->scratch, "%s%" PRIu32, stem, builder->next_name++);
    while (is_held(edit->module, name));
    return kept(edit->module, name);
}

static void make_name(editor *edit, void *context)
{
    build_step *step = context;

    step->name = builder_fresh_name(edit, step->builder, step->text);
}

const char *ptx_build_name(ptx_builder *builder, const char *stem)
{
    return builder_run(make_name, (build_step){.builder = builder, .text = stem}).name;
}

static void make_literal(editor *edit, void *context)
{
    build_step *step = context;
    const int digits = (int)step->numbers[1];

    step->name = kept(edit->module, arena_format(edit->scratch, "%s%0*" PRIX64, step->text, digits,
                                                 step->numbers[0]));
}

const char *ptx_build_f32(ptx_builder *builder, float value)
{
    uint32_t bits;

    memcpy(&bits, &value, sizeof bits);
    const build_step step = {.builder = builder, .text = "0f", .numbers = {bits, 2 * sizeof bits}};
    return builder_run(make_literal, step).name;
}

const char *ptx_build_f64(ptx_builder *builder, double value)
{
    uint64_t bits;

    memcpy(&bits, &value, sizeof bits);
    const build_step step = {.builder = builder, .text = "0d", .numbers = {bits, 2 * sizeof bits}};
    return builder_run(make_literal, step).name;
}
