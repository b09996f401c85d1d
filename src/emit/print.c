/* The entry points of printing. */
#include "emit/canonical.h"
#include "emit/exact.h"
#include "emit/plain.h"
#include "lexer/lexer.h"
#include "support/options.h"

enum {
    FLUSH_LENGTH = 32 * 1024
};

typedef struct print_job {
    printer to;
    ptx_node root;
    ptx_write_fn *write; /* NULL keeps all output in the printer */
    void *context;
    ptx_token_fn *receive_token;
    char *text;
} print_job;

static void flush(print_job *job)
{
    buffer *out = &job->to.out;

    if (!job->write)
        return;
    if (out->length > 0 && !job->write(job->context, out->bytes, out->length))
        arena_fail(out->memory, PTX_ERROR_WRITE);
    out->length = 0;
}

static void print_line(void *context, const line *next)
{
    print_job *job = context;
    printer *to = &job->to;
    const bool exact = to->options.style == PTX_PRINT_EXACT;
    /* A line that the next one may join has to stay in the buffer. */
    const bool is_complete = exact ? to->at_line_start : to->restored_end == NO_OFFSET;

    if (is_complete && to->out.length >= FLUSH_LENGTH)
        flush(job);
    if (exact)
        print_exact_line(to, next);
    else
        print_canonical_line(to, next);
}

static ptx_node print_run(void *context, ptx_node first, size_t depth)
{
    print_job *job = context;

    return print_bare_lines(&job->to, first, depth);
}

static void print_tree(arena *memory, void *context)
{
    print_job *job = context;
    printer *to = &job->to;
    const source *input = &to->module->input;
    const source_piece *parsed = input->pieces.items;
    const bool exact = to->options.style == PTX_PRINT_EXACT;
    const bool is_module = job->root.id == to->module->root.id, whole_text = exact && is_module;

    to->out.memory = to->draft.memory = memory;
    to->at_line_start = to->at_list_start = true;
    to->copied_end = parsed->start;
    to->restored_end = NO_OFFSET;
    if (is_module && !exact && !to->options.strip_comments &&
        to->module->syntax_errors->entries.count == 0)
        to->kept = kept_layout_find(memory, to->module);
    to->uses_crlf = exact && source_uses_crlf(input);
    if (whole_text && !node_has_flag(to->module, job->root, NODE_EDITED)) {
        put_source(to, 0, input->length);
    } else {
        put_source(to, 0, whole_text ? parsed->start : 0);
        for_each_line(to->module, job->root, exact,
                      (line_visitor){print_line, exact ? NULL : print_run, job});
        put_source(to, parsed->end, whole_text ? input->length : parsed->end);
    }
    flush(job);
}

static ptx_status run(print_job *job, const ptx_module *module, const ptx_print_options *options,
                      arena_work *work)
{
    ptx_print_options *known = &job->to.options;

    job->to.module = module;
    if (!options_read(known, sizeof *known, options) || !node_checked(module, job->root).id ||
        (known->style != PTX_PRINT_CANONICAL &&
         (known->style != PTX_PRINT_EXACT || known->strip_comments)))
        return PTX_ERROR_ARGUMENT;
    return arena_scratch(ptx_module_allocator(module), work, job);
}

ptx_status ptx_print(const ptx_module *module, ptx_node node, const ptx_print_options *options,
                     ptx_write_fn *write, void *context)
{
    print_job job = {.root = node, .write = write, .context = context};

    return run(&job, module, options, print_tree);
}

static void print_to_string(arena *memory, void *context)
{
    print_job *job = context;
    const ptx_allocator *allocator = arena_allocator(memory);

    print_tree(memory, job);
    const char *text = buffer_text(&job->to.out);
    job->text = allocator->reallocate(allocator->context, NULL, job->to.out.length + 1);
    if (!job->text)
        arena_fail(memory, PTX_ERROR_MEMORY);
    memcpy(job->text, text, job->to.out.length + 1);
}

ptx_status ptx_print_string(const ptx_module *module, ptx_node node,
                            const ptx_print_options *options, char **text, size_t *length)
{
    print_job job = {.root = node};
    const ptx_status status = run(&job, module, options, print_to_string);

    *text = job.text;
    if (length)
        *length = job.text ? job.to.out.length : 0;
    return status;
}

static void print_to_tokens(arena *memory, void *context)
{
    print_job *job = context;
    source printed;

    print_tree(memory, job);
    if (job->to.out.length > PTX_MAX_TEXT_LENGTH)
        arena_fail(memory, PTX_ERROR_LIMIT);
    source_init(&printed, memory, buffer_text(&job->to.out), job->to.out.length);

    lexer input = lexer_at(printed.pieces.items, printed.pieces.items[0].start);
    for (token next; (next = lexer_next(&input)).kind != TOKEN_END;) {
        if (!job->receive_token(job->context, token_class(next.kind), input.text + next.span.start,
                                next.span.end - next.span.start, next.span.start))
            arena_fail(memory, PTX_ERROR_WRITE);
    }
}

ptx_status ptx_print_tokens(const ptx_module *module, ptx_node node,
                            const ptx_print_options *options, ptx_token_fn *receive, void *context)
{
    print_job job = {.root = node, .context = context, .receive_token = receive};

    return run(&job, module, options, print_to_tokens);
}
