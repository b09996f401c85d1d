/* `.version`, `.target` and `.address_size`: their order, their values and their pairs. */
#include "check/module/checks.h"
#include "support/suggest.h"

enum {
    FIRST_TARGET_WITHOUT_32_BITS = 90,
    TEXTURE_MODES = TARGET_TEXMODE_UNIFIED | TARGET_TEXMODE_INDEPENDENT
};

static bool is_unknown(const check_context *checker, ptx_node statement)
{
    return node_kind(checker->module, statement) == PTX_NODE_UNKNOWN;
}

/* Whether a release of CUDA after this one may well have the version. One further off is a typo. */
static bool is_newer(isa_version version)
{
    const isa_version newest = isa_version_newest();

    return version > newest && ISA_VERSION_MAJOR(version) <= ISA_VERSION_MAJOR(newest) + 1;
}

static void report_missing(check_context *checker, ptx_node after, const char *message)
{
    const ptx_module *module = checker->module;
    const ptx_node place = after.id ? after : node_first_child(module, module->root);
    const uint32_t start = module->input.pieces.items[0].start;

    /* An unknown directive in that place is most likely a typo for it, and gets its own error. */
    if (is_unknown(checker, after.id ? node_next_sibling(module, after) : place))
        return;
    check_error(checker, CODE_MISPLACED_HEADER, place, "%s", message);
    if (!place.id && module->input.length > 0)
        check_move_report(checker, (ptx_span){start, start});
}

/* The first architecture that the module names; later ones take over when they are reached. */
static isa_target first_architecture(const check_context *checker)
{
    FOR_EACH_CHILD(word, checker->module, checker->state->target) {
        const isa_target target = target_named(text_of(checker, word));

        if (target.number)
            return target;
    }
    return checker->symbols->header.target;
}

void check_header(check_context *checker)
{
    const ptx_check_options *options = &checker->options;
    const module_state *state = checker->state;
    isa_header *header = &checker->header;

    header->version = options->ptx_version ? version_named(options->ptx_version)
                                           : checker->symbols->header.version;
    header->target = options->target ? target_named(options->target) : first_architecture(checker);

    const bool knows_version = is_newer(header->version) || isa_version_is_known(header->version);
    const bool knows_target = isa_target_since(header->target) != 0;
    const bool lacks_target = !state->target.id && !options->target;

    checker->header_is_sure = knows_version && knows_target;
    /* ptxas now defaults to 64 bits, but what was written for older targets may assume 32. */
    checker->address_size = checker->symbols->address_size;
    if (!checker->address_size)
        checker->address_size =
            header->target.number >= FIRST_TARGET_WITHOUT_32_BITS || checker->lacks_directives ? 64
                                                                                               : 32;
    if (!knows_version)
        header->version = isa_version_newest();
    if (!knows_target)
        header->target = isa_target_at(isa_target_count() - 1);

    if (!state->version.id && !options->ptx_version)
        report_missing(checker, NO_NODE,
                       lacks_target ? "the module must start with '.version' and '.target'"
                                    : "the module must start with '.version'");
    else if (lacks_target)
        report_missing(checker, state->version, "'.version' must be followed by '.target'");
}

static void report_repeat(check_context *checker, ptx_node directive, ptx_node first,
                          const char *word)
{
    check_error(checker, CODE_MISPLACED_HEADER, directive, "a module can have only one '%s'", word);
    check_note(checker, first, "the first is here");
}

static void report_unknown_version(check_context *checker, ptx_node number, isa_version version)
{
    isa_version before = isa_version_at(0);

    for (size_t i = 0; i < isa_version_count() && isa_version_at(i) < version; i++)
        before = isa_version_at(i);
    check_error(checker, CODE_BAD_VERSION, number, "there is no PTX ISA %s; the nearest is %u.%u",
                text_of(checker, number), ISA_VERSION_MAJOR(before), ISA_VERSION_MINOR(before));
}

void check_version(check_context *checker, ptx_node version)
{
    const ptx_node number = node_first_child(checker->module, version);
    const isa_version named = version_named(text_of(checker, number));
    const isa_version newest = isa_version_newest();

    if (version.id != checker->state->version.id) {
        report_repeat(checker, version, checker->state->version, ".version");
        return;
    }
    if (node_previous_sibling(checker->module, version).id)
        check_error(checker, CODE_MISPLACED_HEADER, version,
                    "'.version' must be the first statement of the module");
    check_version_spacing(checker, version);
    if (checker->options.ptx_version)
        return;
    if (named == 0)
        check_error(checker, CODE_BAD_VERSION, number, "'%s' is not a version, such as 8.5",
                    text_of(checker, number));
    else if (is_newer(named))
        check_warning(checker, CODE_BAD_VERSION, number,
                      "PTX ISA %s is newer than %u.%u, the newest that is known; what it "
                      "adds cannot be checked, and is reported as an error",
                      text_of(checker, number), ISA_VERSION_MAJOR(newest),
                      ISA_VERSION_MINOR(newest));
    else if (!isa_version_is_known(named))
        report_unknown_version(checker, number, named);
}

static void report_unknown_target(check_context *checker, ptx_node word)
{
    static const char options[][20] = {"texmode_unified", "texmode_independent", "debug",
                                       "map_f64_to_f32"};
    const char *text = text_of(checker, word);
    const isa_target named = target_named(text);
    suggestion search = suggestion_for(text, strlen(text));
    isa_target_name nearest = {""};

    for (size_t i = 0; i < isa_target_count(); i++) {
        const isa_target known = isa_target_at(i);
        const isa_target_name name = isa_target_spell(known);

        /* Of two numbers, the nearest is the one below, however they are spelled. */
        if (isa_target_is_documented(known) &&
            (named.number ? known.kind == ISA_BASELINE && known.number <= named.number
                          : suggestion_offer(&search, name.text)))
            nearest = name;
    }
    search.best = nearest.text[0] ? nearest.text : NULL;
    for (size_t i = 0; i < COUNT_OF(options); i++)
        suggestion_offer(&search, options[i]);
    check_error(checker, CODE_BAD_TARGET, word, "unknown target '%s'", text);
    check_suggest(checker, text, search.best);
}

/* Why ptxas cannot compile code for `target` to run on `device`; NULL if it can. */
static const char *portability_fault(isa_target target, isa_target device)
{
    /* Code for a family runs on its later members, whatever suffix the device is given. */
    const isa_target in_family = {device.number, ISA_FAMILY};

    if (target.kind == ISA_ARCHITECTURE)
        return isa_target_includes(device, target) ? NULL : "on that architecture alone";
    if (target.kind == ISA_FAMILY)
        return isa_target_includes(in_family, target)
                   ? NULL
                   : "only on it and later members of its family";
    return device.number >= target.number || isa_target_includes(device, target)
               ? NULL
               : "only on that architecture and later ones";
}

static void check_device(check_context *checker, ptx_node word, isa_target target)
{
    const char *device = checker->options.arch;
    const char *fault = device ? portability_fault(target, target_named(device)) : NULL;

    if (fault)
        check_error(checker, CODE_WRONG_ARCH, word,
                    "the module does not assemble for %s: code for '%s' runs %s", device,
                    isa_target_spell(target).text, fault);
}

static void check_architecture(check_context *checker, ptx_node word, isa_target target)
{
    const ptx_check_options *options = &checker->options;
    const isa_gate gate = ISA_GATE(isa_target_since(target), 0);

    if (!isa_target_since(target)) {
        checker->header_is_sure = false;
        report_unknown_target(checker, word);
        return;
    }
    checker->header.target = target;
    check_device(checker, word, target);
    if (isa_gate_allows(&gate, checker->header))
        return;
    check_error(checker, CODE_UNAVAILABLE, word, "target '%s' %s", isa_target_spell(target).text,
                isa_gate_explain(&gate, checker->header).text);
    /* One of the two is a mistake. But whoever sets an option wants to see all that it breaks. */
    checker->header_is_sure &= options->target || options->ptx_version;
}

static void check_texture_mode(check_context *checker, ptx_node word, unsigned mode)
{
    static const isa_gate independent = ISA_GATE(15, 0);
    module_state *state = checker->state;

    if (checker->function && !state->texture_mode)
        state->texture_mode = TARGET_TEXMODE_UNIFIED;
    if (state->texture_mode && state->texture_mode != mode) {
        check_error(checker, CODE_BAD_TARGET, word,
                    "'%s' conflicts with the module's texture mode, which is %s",
                    text_of(checker, word),
                    mode == TARGET_TEXMODE_UNIFIED ? "independent" : "unified");
        return;
    }
    state->texture_mode = mode;
    if (mode == TARGET_TEXMODE_INDEPENDENT)
        check_require(checker, word, &independent, "'texmode_independent'");
}

static void check_target_option(check_context *checker, ptx_node word, unsigned option)
{
    static const isa_gate debug = ISA_GATE(30, 0), without_f64 = ISA_GATE_REMOVED(10, 13);

    if (option & TEXTURE_MODES) {
        check_texture_mode(checker, word, option);
    } else if (option == TARGET_DEBUG) {
        if (check_require(checker, word, &debug, "the target option 'debug'") &&
            !checker->state->has_section)
            check_error(checker, CODE_BAD_DEBUG_DATA, word,
                        "the target has 'debug', but the module has no '.section'");
    } else if (!check_allows(checker, word, &without_f64, "'map_f64_to_f32'")) {
        check_error(checker, CODE_BAD_TARGET, word,
                    "'map_f64_to_f32' is only for targets before sm_13");
    }
}

/* What is wrong with the statements before that one has been reported there. */
static bool continues_header(const check_context *checker, ptx_node directive)
{
    const ptx_node previous = node_previous_sibling(checker->module, directive);

    return kind_in(node_kind(checker->module, previous),
                   KIND(NONE) | KIND(VERSION) | KIND(TARGET) | KIND(UNKNOWN));
}

static void check_target_place(check_context *checker, ptx_node target)
{
    if (checker->function || continues_header(checker, target))
        return;
    if (target.id == checker->state->target.id)
        check_error(checker, CODE_MISPLACED_HEADER, target,
                    "'.target' must come right after '.version'");
    else
        check_error(checker, CODE_MISPLACED_HEADER, target,
                    "another '.target' must follow the first directly, or stand in a function");
}

void check_target(check_context *checker, ptx_node target)
{
    const ptx_node first = node_first_child(checker->module, target);

    check_target_place(checker, target);
    FOR_EACH_CHILD(word, checker->module, target) {
        const unsigned option = target_option_named(text_of(checker, word));
        const char *replacement = checker->options.target;

        if (!option)
            check_architecture(checker, word,
                               target_named(replacement ? replacement : text_of(checker, word)));
        else if (word.id == first.id && target.id == checker->state->target.id)
            check_error(checker, CODE_BAD_TARGET, word,
                        "'.target' must start with an architecture, such as sm_90");
        else
            check_target_option(checker, word, option);
    }
}

void check_address_size(check_context *checker, ptx_node directive)
{
    static const isa_gate gate = ISA_GATE(23, 0);
    static const isa_gate narrow = ISA_GATE_REMOVED(10, FIRST_TARGET_WITHOUT_32_BITS);
    const ptx_module *module = checker->module;
    const ptx_node value = node_first_child(module, directive);
    const uint64_t bits = literal_integer(module, value);
    const isa_target device = target_named(checker->options.arch ? checker->options.arch : "");

    if (directive.id != checker->state->address_size.id)
        report_repeat(checker, directive, checker->state->address_size, ".address_size");
    else if (!continues_header(checker, directive))
        check_error(checker, CODE_MISPLACED_HEADER, directive,
                    "'.address_size' must come right after '.target'");
    else if (bits != 32 && bits != 64)
        check_error(checker, CODE_BAD_DIRECTIVE, value, "the address size must be 32 or 64");
    else if (bits == 32 && (!check_allows(checker, value, &narrow, "32-bit addressing") ||
                            device.number >= FIRST_TARGET_WITHOUT_32_BITS))
        check_error(checker, CODE_BAD_TARGET, value,
                    "sm_90 and later targets have no 32-bit addressing");
    else
        check_require(checker, directive, &gate, "'.address_size'");
}
