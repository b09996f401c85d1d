#include "survey.h"

#include <ptx/elf.h>
#include <string.h>

#include "support/map.h"

/* Returns whether the call gave a result. */
static bool note_status(survey *done, ptx_status status)
{
    done->digest = hash_mix(done->digest, status);
    if (done->status == PTX_OK && status != PTX_ERROR_SYNTAX && status != PTX_ERROR_INPUT)
        done->status = status;
    return status == PTX_OK;
}

static bool note_bytes(void *context, const char *bytes, size_t length)
{
    survey *done = context;

    for (size_t at = 0; at < length; at++)
        done->digest = done->digest * 31 + (unsigned char)bytes[at];
    return true;
}

static bool note_token(void *done, ptx_token_kind kind, const char *text, size_t length,
                       size_t offset)
{
    (void)kind, (void)offset;
    return note_bytes(done, text, length);
}

static void print(survey *done, const ptx_module *module)
{
    const ptx_print_options exact = {.size = sizeof exact, .style = PTX_PRINT_EXACT};
    const ptx_node root = ptx_module_root(module);

    note_status(done, ptx_print(module, root, NULL, note_bytes, done));
    note_status(done, ptx_print_tokens(module, root, &exact, note_token, done));
    done->digest += ptx_node_equal(module, root, module, root);
}

static void resolve(survey *done, const ptx_module *module)
{
    const ptx_node root = ptx_module_root(module);
    ptx_symbols *symbols;

    if (!note_status(done, ptx_symbols_new(module, &symbols)))
        return;
    for (ptx_node node = root; node.id; node = ptx_walk_next(module, root, node))
        done->digest = hash_mix(done->digest, ptx_symbol_of(symbols, node).id);
    ptx_symbols_free(symbols);
}

static void lint(survey *done, const ptx_module *module)
{
    ptx_rule_set *rules;
    ptx_diagnostics *findings;

    if (!note_status(done, ptx_rule_set_new(ptx_module_allocator(module), &rules)))
        return;
    note_status(done, ptx_rule_set_change(rules, "all", PTX_RULE_WARN));
    if (note_status(done, ptx_lint(module, NULL, rules, &findings, NULL))) {
        for (size_t index = 0; index < ptx_diagnostics_count(findings); index++)
            ptx_diagnostic_render(ptx_diagnostics_at(findings, index), NULL, note_bytes, done);
    }
    ptx_diagnostics_free(findings);
    ptx_rule_set_free(rules);
}

static void count(survey *done, const ptx_module *module)
{
    ptx_counter_session *session;

    if (!note_status(done, ptx_counter_session_new(module, &session)))
        return;
    PTX_FOR_EACH(function, module, ptx_module_root(module), PTX_FIELD_STATEMENT) {
        if (ptx_node_child(module, function, PTX_FIELD_BODY).id)
            note_status(done, ptx_counter_session_sample(session, function));
    }
    for (size_t index = 0; index < ptx_counter_count(); index++)
        done->digest =
            hash_mix(done->digest, ptx_counter_session_read(session, ptx_counter_at(index)));
    ptx_counter_session_free(session);
}

static void compare(survey *done, const ptx_module *old, const ptx_module *new)
{
    ptx_diff *diff;

    if (note_status(done, ptx_diff_new(old, new, &diff)))
        done->digest = hash_mix(done->digest, ptx_diff_part_count(diff));
    ptx_diff_free(diff);
}

static void inspect(survey *done, const ptx_module *module)
{
    ptx_requirements *needs;
    ptx_module *empty;

    count(done, module);
    compare(done, module, module);
    if (note_status(done, ptx_module_new(NULL, &empty)))
        compare(done, empty, module);
    ptx_module_free(empty);
    if (note_status(done, ptx_requirements_new(module, NULL, &needs)))
        done->digest = hash_mix(done->digest, ptx_requirements_header_count(needs));
    ptx_requirements_free(needs);
}

static void write_images(survey *done, const ptx_module *module)
{
    ptx_images *images;
    const void *relocated;

    if (!note_status(done, ptx_images_build(module, NULL, NULL, &images)))
        return;
    ptx_images_get(images, &relocated, NULL, NULL);
    note_bytes(done, relocated, ptx_images_size(images));
    ptx_images_free(images);
}

survey survey_module(const ptx_module *module)
{
    survey done = {PTX_OK, 0};

    print(&done, module);
    resolve(&done, module);
    lint(&done, module);
    inspect(&done, module);
    write_images(&done, module);
    return done;
}

survey survey_text(const char *text, const ptx_allocator *allocator)
{
    const ptx_module_options options = {.size = sizeof options, .allocator = allocator};
    ptx_module *module;
    survey done = {ptx_parse(text, strlen(text), &options, &module), 0};

    if (module)
        done = survey_module(module);
    ptx_module_free(module);
    return done;
}
