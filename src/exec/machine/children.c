#include "exec/machine/children.h"

#include <stdlib.h>
#include <string.h>

ptx_status exec_add_child(exec_children *children, ptx_run_kernel *kernel,
                          const ptx_run_launch_options *options, bool is_tail)
{
    const size_t size = sizeof(exec_child) + options->packed_size;
    exec_child_list *list = is_tail ? &children->tails : &children->plain;

    if (children->bytes + size > EXEC_MAX_WAITING_BYTES)
        return PTX_ERROR_LIMIT;

    exec_child *child = malloc(size);

    if (!child)
        return PTX_ERROR_MEMORY;
    *child = (exec_child){.kernel = kernel, .options = *options};
    child->options.packed_arguments =
        memcpy(child->arguments, options->packed_arguments, options->packed_size);
    *(list->last ? &list->last->next : &list->first) = child;
    list->last = child;
    children->bytes += size;
    return PTX_OK;
}

static void put_first(exec_children *children, exec_child_list *list)
{
    if (!list->first)
        return;
    list->last->next = children->waiting;
    children->waiting = list->first;
    *list = (exec_child_list){0};
}

exec_child *exec_take_child(exec_children *children)
{
    put_first(children, &children->tails);
    put_first(children, &children->plain);

    exec_child *child = children->waiting;

    if (child) {
        children->waiting = child->next;
        children->bytes -= sizeof *child + child->options.packed_size;
    }
    return child;
}
