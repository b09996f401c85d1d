#include "tools/ptx-run/session/costs.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_EXCERPT = 200 /* bytes of a line of PTX */
};

static void write_text(FILE *out, const char *text)
{
    fputs(text ? text : "", out);
    fputc('\0', out);
}

static void write_excerpt(FILE *out, const ptx_module *tree, ptx_node instruction)
{
    const ptx_span span = ptx_node_span(tree, instruction);
    const char *text = ptx_module_text(tree, &(size_t){0}) + span.start;

    for (size_t i = 0; i < span.end - span.start && i < MAX_EXCERPT && !strchr("\r\n", text[i]);
         i++)
        fputc(text[i], out);
}

/* Returns the caller of the function. */
static const ptx_run_frame *write_place(FILE *out, const ptx_module *tree,
                                        const ptx_run_frame *inner)
{
    const ptx_run_frame *outer = inner;

    while (outer->is_inlined && outer->caller)
        outer = outer->caller;

    const place_head head = {inner->position, inner->source_position.line,
                             outer->source_position.line};

    fwrite(&head, sizeof head, 1, out);
    write_text(out, outer->function);
    write_text(out, inner->source_file);
    write_text(out, outer->source_file);
    if (!inner->source_file || !outer->source_file)
        write_excerpt(out, tree, inner->instruction);
    fputc('\0', out);
    return outer->caller;
}

static void write_cost(void *out, const ptx_run_cost *cost)
{
    cost_head head = {.entries = cost->entries};

    for (size_t i = 0; i < ptx_run_counter_count(); i++)
        head.value_count += cost->values[i] > 0;
    for (const ptx_run_frame *frame = cost->stack; frame; frame = frame->caller)
        head.place_count += !frame->is_inlined || !frame->caller;
    fwrite(&head, sizeof head, 1, out);
    for (size_t i = 0; i < ptx_run_counter_count(); i++) {
        if (cost->values[i] > 0)
            fwrite(&(cost_value){i, cost->values[i]}, sizeof(cost_value), 1, out);
    }
    for (const ptx_run_frame *frame = cost->stack; frame;)
        frame = write_place(out, ptx_run_module_tree(cost->module), frame);
}

static void write_launch(FILE *out, ptx_run_profile *profile, const ptx_run_kernel *kernel,
                         const launch_head *head)
{
    const ptx_run_kernel_info *info = ptx_run_kernel_describe(kernel);
    uint64_t *values = cli_allocated(calloc(ptx_run_counter_count(), sizeof *values));

    fwrite(head, sizeof *head, 1, out);
    write_text(out, info->name);
    write_text(out, ptx_run_module_path(info->module));
    fwrite(values, sizeof *values, ptx_run_sample_copy(profile, 0, values, ptx_run_counter_count()),
           out);
    free(values);
}

void counting_begin(counting *it, ptx_run_device *device, bool with_costs)
{
    const ptx_run_profile_options wanted = {sizeof wanted,
                                            .on_cost = with_costs ? write_cost : NULL,
                                            .context = text_stream_open(&it->costs)};

    if (cli_succeeded(ptx_run_profile_begin(device, &wanted, &it->profile)))
        cli_succeeded(ptx_run_sample_begin(it->profile, 0));
}

bool counting_end(counting *it, const ptx_run_kernel *kernel, const launch_head *head, FILE *out)
{
    uint64_t grids = 0;

    text_stream_close(&it->costs);
    if (it->profile && cli_succeeded(ptx_run_sample_end(it->profile)))
        ptx_run_sample_read(it->profile, 0, ptx_run_counter_find("launches"), &grids);
    if (grids > 0) {
        write_launch(out, it->profile, kernel, head);
        fwrite(it->costs.bytes, 1, it->costs.length, out);
    }
    free(it->costs.bytes);
    ptx_run_profile_free(it->profile);
    return grids > 0;
}
