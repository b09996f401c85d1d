#include "edit/debug/positions.h"

#include <inttypes.h>

#include "ast/link.h"
#include "edit/debug/store.h"
#include "edit/splice.h"
#include "resolve/literal.h"
#include "support/buffer.h"

typedef struct adopter {
    editor *edit;
    const ptx_module *from;
    bool knows_files, knows_labels;
    map foreign_files; /* an index -> the FILE node of `from` */
    map own_indexes;   /* the indexes that the module has */
    map own_files;     /* the atoms of a directory and a path -> its FILE node */
    uint64_t next_index;
    map foreign_labels; /* the atom of a label in the .debug_str of `from` -> 1 + its offset */
    buffer foreign_strings;
    map own_labels; /* an offset in those -> the atom of the label that was added for it */
    ptx_node strings;
} adopter;

static uint64_t index_of(const ptx_module *module, ptx_node file)
{
    return literal_integer(module, node_first_child(module, file));
}

/* In the atoms of `module`, for a FILE of `owner`. */
static uint64_t path_key(ptx_module *module, const ptx_module *owner, ptx_node file)
{
    const char *directory = node_text(owner, node_child(owner, file, PTX_FIELD_DIRECTORY));
    const char *path = node_text(owner, node_child(owner, file, PTX_FIELD_PATH));

    return map_pair(atom_intern(&module->atoms, directory, strlen(directory)),
                    atom_intern(&module->atoms, path, strlen(path)));
}

static void note_own_file(adopter *state, ptx_node file)
{
    ptx_module *module = state->edit->module;
    const uint64_t index = index_of(module, file);

    *map_slot(state->edit->scratch, &state->own_indexes, index) = true;
    *map_slot(state->edit->scratch, &state->own_files, path_key(module, module, file)) = file.id;
}

static void find_files(adopter *state)
{
    const ptx_module *module = state->edit->module;

    state->knows_files = true;
    FOR_EACH_CHILD(file, module, module->root) {
        if (node_kind(module, file) == PTX_NODE_FILE)
            note_own_file(state, file);
    }
    FOR_EACH_CHILD(file, state->from, state->from->root) {
        if (node_kind(state->from, file) == PTX_NODE_FILE)
            *map_slot(state->edit->scratch, &state->foreign_files, index_of(state->from, file)) =
                file.id;
    }
}

static void set_number(const adopter *state, ptx_node integer, uint64_t value)
{
    if (literal_integer(state->edit->module, integer) != value)
        edit_set_text(state->edit, integer, arena_format(state->edit->scratch, "%" PRIu64, value));
}

/* A file keeps its number if that is free. */
static uint64_t free_index(adopter *state, uint64_t wanted)
{
    while (map_get(&state->own_indexes, wanted))
        wanted = ++state->next_index;
    return wanted;
}

static void map_file(adopter *state, ptx_node number, bool adds_file)
{
    editor *edit = state->edit;
    ptx_module *module = edit->module;
    const uint64_t index = literal_integer(module, number);

    if (!state->knows_files)
        find_files(state);
    const ptx_node foreign = {map_get(&state->foreign_files, index)};
    const ptx_node own = {
        foreign.id ? map_get(&state->own_files, path_key(module, state->from, foreign)) : 0};

    /* A number that no `.file` declares must not come to mean one. */
    set_number(state, number, own.id ? index_of(module, own) : free_index(state, index));
    if (own.id || !foreign.id || !adds_file)
        return;
    const ptx_node added = node_clone(module, state->from, foreign);
    set_number(state, node_first_child(module, added), literal_integer(module, number));
    splice_node(edit, ptx_place_last(module, module->root, PTX_FIELD_STATEMENT), NO_NODE, added);
    note_own_file(state, added);
}

static void find_labels(adopter *state)
{
    const ptx_module *from = state->from;
    buffer *bytes = &state->foreign_strings;

    state->knows_labels = true;
    FOR_EACH_FIELD(statement, from, debug_find_section(from, ".debug_str"), PTX_FIELD_STATEMENT) {
        if (node_kind(from, statement) == PTX_NODE_LABEL)
            *map_slot(bytes->memory, &state->foreign_labels, node_atom(from, statement)) =
                (uint32_t)bytes->length + 1;
        else if (node_kind(from, statement) == PTX_NODE_BYTES)
            buffer_append(bytes, node_text(from, statement), node_text_length(from, statement));
        FOR_EACH_CHILD(value, from, statement)
            buffer_char(bytes, (char)literal_integer(from, value));
    }
}

static void map_function_name(adopter *state, ptx_node reference)
{
    editor *edit = state->edit;
    const ptx_module *module = edit->module;
    const ptx_node addend = node_last_child(module, reference);
    const ptx_node name = addend.id ? node_first_child(module, reference) : reference;
    const char *text = node_text(module, name);

    if (!state->knows_labels)
        find_labels(state);
    const uint32_t start =
        strcmp(text, ".debug_str") == 0
            ? 1
            : map_get(&state->foreign_labels, atom_find(&state->from->atoms, text, strlen(text)));
    const uint64_t offset = start - 1 + literal_integer(module, addend);
    if (start == 0 || offset >= state->foreign_strings.length)
        return;

    uint32_t *label = map_slot(edit->scratch, &state->own_labels, offset);
    if (*label == 0) {
        text =
            debug_add_string(edit, &state->strings, buffer_text(&state->foreign_strings) + offset);
        *label = atom_find(&module->atoms, text, strlen(text));
    }
    edit_set_text(edit, name, atom_text(&module->atoms, *label));
    if (addend.id)
        set_number(state, addend, 0);
}

void debug_adopt_positions(editor *edit, const ptx_module *from, ptx_node copy)
{
    const ptx_module *module = edit->module;
    adopter state = {edit, from, .foreign_strings.memory = edit->scratch};

    if (node_kind(module, copy) == PTX_NODE_FILE)
        map_file(&state, node_first_child(module, copy), false);
    FOR_EACH_DESCENDANT(node, module, copy) {
        if (node_field(module, node) == PTX_FIELD_FILE)
            map_file(&state, node, true);
        else if (node_field(module, node) == PTX_FIELD_FUNCTION_NAME)
            map_function_name(&state, node);
    }
}

static bool is_same_file(ptx_module *module, ptx_node first, ptx_node second)
{
    return index_of(module, first) == index_of(module, second) &&
           path_key(module, module, first) == path_key(module, module, second);
}

static bool is_string_section(const ptx_module *module, ptx_node node)
{
    return node_kind(module, node) == PTX_NODE_SECTION &&
           strcmp(node_text(module, node_first_child(module, node)), ".debug_str") == 0;
}

/* DIEs may count offsets from the start of the inserted section, so its own strings come first. */
static void move_strings(editor *edit, ptx_node from, ptx_node into)
{
    const ptx_module *module = edit->module;

    for (ptx_node next; (next = node_child(module, from, PTX_FIELD_STATEMENT)).id;) {
        edit_unlink(edit, next);
        edit_link(edit, ptx_place_last(module, into, PTX_FIELD_STATEMENT), next);
    }
}

void debug_merge_inserted(editor *edit, ptx_node node)
{
    ptx_module *module = edit->module;
    const bool is_file = node_kind(module, node) == PTX_NODE_FILE;

    if (!node_has_flag(module, node, NODE_UNSOURCED) ||
        (!is_file && !is_string_section(module, node)))
        return;
    FOR_EACH_CHILD(other, module, module->root) {
        if (other.id == node.id || node_kind(module, other) != node_kind(module, node))
            continue;
        if (is_file
                ? is_same_file(module, node, other)
                : is_string_section(module, other) && debug_has_only_added_strings(module, other)) {
            move_strings(edit, other, node);
            splice_out(edit, other);
            return;
        }
    }
}
