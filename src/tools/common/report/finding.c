#include "tools/common/report/finding.h"

#include <string.h>

#include "tools/common/array.h"
#include "tools/common/demangle.h"
#include "tools/common/source_path.h"

/* Going through the whole of a long line for each of many findings would be quadratic. */
enum {
    BLOCK_SIZE = 256,
    MAX_INLINING = 16
};

static uint32_t count_characters(const char *text, size_t length)
{
    uint32_t count = 0;

    for (size_t at = 0; at < length; at++)
        count += ((unsigned char)text[at] & 0xc0) != 0x80;
    return count;
}

static uint32_t *index_characters(const input *file)
{
    const size_t blocks = file->length / BLOCK_SIZE;
    uint32_t *before = cli_allocated(calloc(blocks + 1, sizeof *before));

    for (size_t block = 0; block < blocks; block++)
        before[block + 1] =
            before[block] + count_characters(file->text + block * BLOCK_SIZE, BLOCK_SIZE);
    return before;
}

static uint32_t characters_before(finding_maker *maker, uint32_t offset)
{
    const uint32_t rest = offset % BLOCK_SIZE;

    if (!maker->characters_before)
        maker->characters_before = index_characters(maker->file);
    return maker->characters_before[offset / BLOCK_SIZE] +
           count_characters(maker->file->text + (offset - rest), rest);
}

static ptx_position position_in_characters(finding_maker *maker, uint32_t offset)
{
    const ptx_position position = ptx_module_position(maker->file->module, offset);
    const uint32_t line_start = offset - (position.column - 1);

    return (ptx_position){position.line, 1 + characters_before(maker, offset) -
                                             characters_before(maker, line_start)};
}

/* The innermost functions are often in a toolkit's headers, which no pull request holds. */
static bool is_best_line(source_line line)
{
    return line.file && is_in_project(source_file_path(line.file));
}

static source_line source_of_note(finding_maker *maker, ptx_node node)
{
    source_line best = {0};

    if (!maker->symbols && ptx_symbols_new(maker->file->module, &maker->symbols) != PTX_OK)
        cli_out_of_memory();

    ptx_node loc = ptx_symbols_loc(maker->symbols, node);

    for (size_t level = 0; loc.id && level < MAX_INLINING && !is_best_line(best); level++) {
        const char *name;
        const ptx_position position = ptx_symbols_source(maker->symbols, loc, &name);

        if (name && position.line > 0)
            best = (source_line){source_named(maker->sources, name), position};
        loc = ptx_symbols_inlined_at(maker->symbols, loc);
    }
    return best;
}

static remark make_remark(finding_maker *maker, const ptx_diagnostic *diagnostic)
{
    const char *const source_name = ptx_diagnostic_source_file(diagnostic);
    const ptx_position position = ptx_diagnostic_position(diagnostic);
    const ptx_span span = ptx_diagnostic_span(diagnostic);
    remark made = {.diagnostic = diagnostic,
                   .text = with_readable_names(ptx_diagnostic_message(diagnostic))};

    if (source_name) {
        made.source = (source_line){source_named(maker->sources, source_name), position};
    } else if (position.line != 0) {
        made.start = position_in_characters(maker, span.start);
        made.end = position_in_characters(maker, span.end);
    }
    return made;
}

static void place_notes(finding_maker *maker, finding *found)
{
    for (size_t index = 0; found->head.source.file && index < found->note_count; index++) {
        remark *note = &found->notes[index];

        if (!is_from_loc(note))
            note->source = source_of_note(maker, ptx_diagnostic_node(note->diagnostic));
    }
}

static void add_notes(finding_maker *maker, finding *found)
{
    for (const ptx_diagnostic *at = found->head.diagnostic; (at = ptx_diagnostic_next_note(at));) {
        const remark note = make_remark(maker, at);

        ARRAY_PUSH(found->notes, found->note_count, note);
        found->source_count = is_from_loc(&note) ? found->source_count + 1 : 0;
        if (is_from_loc(&note) && !is_best_line(found->head.source))
            found->head.source = note.source;
    }
    /* A diagnostic from outside the library has no notes from `.loc`s. */
    if (found->source_count == 0 && !ptx_diagnostic_rule(found->head.diagnostic) && found->rule)
        found->head.source = source_of_note(maker, ptx_diagnostic_node(found->head.diagnostic));
    place_notes(maker, found);
}

void finding_blame_callers(finding_maker *maker, finding *found, size_t count)
{
    for (size_t index = 0; index < count && !is_best_line(found->head.source); index++) {
        const source_line call =
            source_of_note(maker, ptx_diagnostic_node(found->notes[index].diagnostic));

        if (!found->head.source.file || is_best_line(call))
            found->head.source = call;
    }
    place_notes(maker, found);
}

/* By place, since a syntax error has no node. */
static ptx_node function_at(finding_maker *maker, uint32_t offset)
{
    const ptx_module *module = maker->file->module;

    if (!maker->statement.id || ptx_node_span(module, maker->statement).start > offset)
        maker->statement = ptx_node_first_child(module, ptx_module_root(module));
    for (ptx_node next; (next = ptx_node_next_sibling(module, maker->statement)).id &&
                        ptx_node_span(module, next).start <= offset;)
        maker->statement = next;

    const ptx_span span = ptx_node_span(module, maker->statement);
    const bool holds = ptx_node_kind_of(module, maker->statement) == PTX_NODE_FUNCTION &&
                       span.start <= offset && offset <= span.end;

    return holds ? maker->statement : (ptx_node){0};
}

static void name_function(finding_maker *maker, finding *found)
{
    const ptx_node function = function_at(maker, ptx_diagnostic_span(found->head.diagnostic).start);
    checked_module *module = maker->module;

    if (!function.id)
        return;
    if (function.id != maker->function.id) {
        const char *symbol = ptx_node_name(maker->file->module, function);

        ARRAY_PUSH(module->functions, module->function_count, cli_format("%s", symbol));
        ARRAY_PUSH(module->functions, module->function_count, demangled(symbol));
        maker->function = function;
    }
    found->symbol = module->functions[module->function_count - 2];
    found->function = module->functions[module->function_count - 1];
}

static uint32_t line_hash_of(const finding_maker *maker, const finding *found)
{
    if (found->source_count > 0) {
        const source_line outermost = finding_source(found, found->source_count - 1);

        return source_file_line_hash(outermost.file, outermost.position.line);
    }

    const char *const text = maker->file->text;
    const char *const at = text + ptx_diagnostic_span(found->head.diagnostic).start;
    const char *start = at, *end = at;

    while (start > text && start[-1] != '\n' && at - start < BLOCK_SIZE)
        start--;
    while (*end && *end != '\n' && end - at < BLOCK_SIZE)
        end++;
    return hash_line(start, (size_t)(end - start));
}

finding finding_make(finding_maker *maker, const ptx_diagnostic *diagnostic, const char *rule)
{
    finding made = {.module = maker->module, .rule = rule, .head = make_remark(maker, diagnostic)};

    add_notes(maker, &made);
    if (made.head.start.line != 0)
        name_function(maker, &made);
    made.places = ptx_diagnostic_place_count(diagnostic);
    made.says = gist_of(rule, made.head.text);
    made.line_hash = line_hash_of(maker, &made);
    return made;
}

static bool line_suppresses(source_line line, const char *rule, const char *group)
{
    return line.file && (source_file_suppresses(line.file, rule, line.position.line) ||
                         source_file_suppresses(line.file, "all", line.position.line) ||
                         (group && source_file_suppresses(line.file, group, line.position.line)));
}

bool finding_is_suppressed(const finding *found, const char *group)
{
    if (!found->rule)
        return false;
    for (size_t level = 0; level < found->source_count; level++) {
        if (line_suppresses(finding_source(found, level), found->rule, group))
            return true;
    }
    return line_suppresses(found->head.source, found->rule, group);
}

void checked_module_close(checked_module *module)
{
    for (size_t index = 0; index < module->function_count; index++)
        free(module->functions[index]);
    free(module->functions);
    ptx_diagnostics_free(module->diagnostics);
    free(module->name);
    free(module->label);
    free(module->path);
}

void finding_maker_free(finding_maker *maker)
{
    ptx_symbols_free(maker->symbols);
    free(maker->characters_before);
}

void finding_free(finding *found)
{
    for (size_t index = 0; index < found->note_count; index++)
        free(found->notes[index].text);
    free(found->notes);
    free(found->head.text);
}
