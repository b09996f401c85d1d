#include "cuda/driver/order/graph.h"

#include <stdlib.h>

#include "cuda/driver/memory/allocation.h"

bool node_list_has(const node_list *list, const cuda_node *node)
{
    for (size_t i = 0; i < list->count; i++) {
        if (list->items[i] == node)
            return true;
    }
    return false;
}

/* The room is the count, rounded up to a power of two. */
cuda_status node_list_add(node_list *list, cuda_node *node)
{
    if ((list->count & (list->count - 1)) == 0) {
        cuda_node **items =
            reallocarray(list->items, list->count ? 2 * list->count : 1, sizeof(cuda_node *));

        REQUIRE_OR(items, OUT_OF_MEMORY);
        list->items = items;
    }
    list->items[list->count++] = node;
    return STATUS_OK;
}

cuda_status node_list_join(node_list *list, cuda_node *const *nodes, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (!node_list_has(list, nodes[i]))
            TRY(node_list_add(list, nodes[i]));
    }
    return STATUS_OK;
}

void node_list_remove(node_list *list, const cuda_node *node)
{
    size_t kept = 0;

    for (size_t i = 0; i < list->count; i++) {
        if (list->items[i] != node)
            list->items[kept++] = list->items[i];
    }
    list->count = kept;
}

void graph_drop_work(work *job)
{
    if (job->type == NODE_GRAPH)
        object_destroy(job->graph, OBJECT_GRAPH);
    if (job->type == NODE_CONDITIONAL && job->conditional.bodies) {
        for (unsigned i = 0; i < job->conditional.count; i++)
            object_destroy(job->conditional.bodies[i], OBJECT_GRAPH);
        free(job->conditional.bodies);
    }
    work_free(job);
}

static void release_node(void *self)
{
    cuda_node *node = self;

    graph_drop_work(&node->job);
    free(node->dependencies.items);
}

static void release_graph(void *self)
{
    cuda_graph *graph = self;

    for (size_t i = 0; i < graph->nodes.count; i++)
        object_delete(graph->nodes.items[i]);
    free(graph->nodes.items);
    free(graph->order.items);
    mark_let_go(graph->launched);
}

static cuda_status graph_new(cuda_graph **out, object_kind kind)
{
    REQUIRE(out);
    *out = object_new(kind, sizeof **out, NULL, release_graph);
    return *out ? STATUS_OK : STATUS_OUT_OF_MEMORY;
}

cuda_status cuGraphCreate(cuda_graph **out, unsigned flags)
{
    ENTER(NEEDS_INIT);
    REQUIRE(flags == 0);
    return graph_new(out, OBJECT_GRAPH);
}

cuda_status graph_check_nodes(const cuda_graph *graph, cuda_node *const *nodes, size_t count)
{
    REQUIRE(nodes || count == 0);
    for (size_t i = 0; i < count; i++)
        REQUIRE(object_is(nodes[i], OBJECT_NODE) && nodes[i]->graph == graph);
    return STATUS_OK;
}

/* One pass is enough where each node was added after its dependencies. */
static cuda_status put_in_order(cuda_graph *graph)
{
    graph->order.count = 0;
    for (size_t i = 0; i < graph->nodes.count; i++)
        graph->nodes.items[i]->is_marked = false;
    while (graph->order.count < graph->nodes.count) {
        const size_t earlier = graph->order.count;

        for (size_t i = 0; i < graph->nodes.count; i++) {
            cuda_node *node = graph->nodes.items[i];
            bool is_due = !node->is_marked;

            for (size_t j = 0; is_due && j < node->dependencies.count; j++)
                is_due = node->dependencies.items[j]->is_marked;
            if (is_due) {
                TRY(node_list_add(&graph->order, node));
                node->is_marked = true;
            }
        }
        REQUIRE(graph->order.count > earlier); /* or the rest wait for each other */
    }
    return STATUS_OK;
}

/* NOLINTBEGIN(misc-no-recursion): graphs nest as deeply as the program nested them. */

/* A new node has no bodies yet, and gets empty ones. */
static cuda_status own_bodies(work *job)
{
    cuda_graph *const *given = job->conditional.bodies;
    cuda_graph **bodies = job->conditional.bodies =
        calloc(job->conditional.count, sizeof(cuda_graph *));
    cuda_status status = bodies ? STATUS_OK : STATUS_OUT_OF_MEMORY;

    for (unsigned i = 0; status == STATUS_OK && i < job->conditional.count; i++)
        status = given ? graph_clone(&bodies[i], given[i], OBJECT_GRAPH)
                       : graph_new(&bodies[i], OBJECT_GRAPH);
    if (status != STATUS_OK)
        graph_drop_work(job);
    return status;
}

static cuda_status own_work(const work *asked, work *out)
{
    TRY(work_copy(asked, out));
    if (asked->type == NODE_CONDITIONAL)
        return own_bodies(out);
    return asked->type == NODE_GRAPH ? graph_clone(&out->graph, asked->graph, OBJECT_GRAPH)
                                     : STATUS_OK;
}

cuda_status graph_add(cuda_node **out, cuda_graph *graph, cuda_node *const *dependencies,
                      size_t count, const work *asked)
{
    work job;

    TRY(graph_check_nodes(graph, dependencies, count));
    TRY(own_work(asked, &job));

    cuda_node *node = object_new(OBJECT_NODE, sizeof *node, NULL, release_node);

    if (!node) {
        graph_drop_work(&job);
        return STATUS_OUT_OF_MEMORY;
    }
    node->graph = graph;
    node->job = job;
    if (node_list_join(&node->dependencies, dependencies, count) != STATUS_OK ||
        node_list_add(&graph->nodes, node) != STATUS_OK) {
        object_delete(node);
        return STATUS_OUT_OF_MEMORY;
    }
    *out = node;
    return STATUS_OK;
}

static cuda_status copy_nodes(cuda_graph *clone, const cuda_graph *graph)
{
    for (size_t i = 0; i < graph->nodes.count; i++) {
        cuda_node *node = graph->nodes.items[i];

        TRY(graph_add(&node->twin, clone, NULL, 0, &node->job));
        node->twin->origin = node->base.id;
        node->twin->is_disabled = node->is_disabled;
    }
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const cuda_node *node = graph->nodes.items[i];

        for (size_t j = 0; j < node->dependencies.count; j++)
            TRY(node_list_add(&node->twin->dependencies, node->dependencies.items[j]->twin));
    }
    return put_in_order(clone);
}

cuda_status graph_clone(cuda_graph **out, const cuda_graph *graph, object_kind kind)
{
    REQUIRE(object_is(graph, OBJECT_GRAPH) || object_is(graph, OBJECT_EXECUTABLE));
    TRY(graph_new(out, kind));

    const cuda_status status = copy_nodes(*out, graph);

    if (status != STATUS_OK) {
        object_delete(*out);
        *out = NULL;
    }
    return status;
}

static cuda_status reset_conditions(const cuda_graph *graph)
{
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const work *job = &graph->nodes.items[i]->job;

        if (job->type == NODE_GRAPH)
            TRY(reset_conditions(job->graph));
        if (job->type != NODE_CONDITIONAL)
            continue;

        const allocation *condition = allocation_at(job->conditional.handle);

        REQUIRE(condition);
        if (condition->has_default)
            TRY(status_from(ptx_run_write(driver.device, condition->address,
                                          &condition->default_value, sizeof(uint32_t))));
        for (unsigned j = 0; j < job->conditional.count; j++)
            TRY(reset_conditions(job->conditional.bodies[j]));
    }
    return STATUS_OK;
}

static cuda_status set_marks(work *job)
{
    if (job->type == NODE_WAIT_EVENT)
        job->awaited = mark_hold(job->event->recorded);
    if (job->type == NODE_EVENT_RECORD) {
        job->event->capture_id = 0;
        return mark_renew(&job->event->recorded, &job->reached);
    }
    for (size_t i = 0; job->type == NODE_GRAPH && i < job->graph->order.count; i++)
        TRY(set_marks(&job->graph->order.items[i]->job));
    return STATUS_OK;
}

/* The launches of one graph follow each other, whatever their streams. */
cuda_status graph_take_work(const work *asked, work *out)
{
    TRY(own_work(asked, out));

    cuda_status status = set_marks(out);

    if (status == STATUS_OK && asked->type == NODE_GRAPH) {
        out->awaited = mark_hold(asked->graph->launched);
        status = mark_renew(&asked->graph->launched, &out->reached);
    }
    if (status != STATUS_OK)
        graph_drop_work(out);
    return status;
}

static bool is_ready(const cuda_node *node)
{
    for (size_t i = 0; i < node->dependencies.count; i++) {
        if (!node->dependencies.items[i]->is_done)
            return false;
    }
    return !node->is_done;
}

static cuda_status perform_nodes(const cuda_graph *graph, attempt *now)
{
    bool waits = false;

    for (size_t i = 0; i < graph->order.count && current_context->fault == STATUS_OK; i++) {
        cuda_node *node = graph->order.items[i];

        if (!is_ready(node))
            continue;

        const cuda_status status = node->is_disabled ? STATUS_OK : graph_perform(&node->job, now);

        if (status != STATUS_OK && status != STATUS_NOT_READY)
            return status;
        node->is_done = status == STATUS_OK;
        waits |= !node->is_done;
    }
    if (waits && current_context->fault == STATUS_OK)
        return STATUS_NOT_READY;
    /* It may be the body of a loop. */
    for (size_t i = 0; i < graph->order.count; i++)
        graph->order.items[i]->is_done = false;
    return STATUS_OK;
}

static cuda_status perform_conditional(work *job, attempt *now)
{
    const cuda_conditional *node = &job->conditional;

    do {
        if (!job->has_begun) {
            uint32_t value;

            TRY(status_from(ptx_run_read(driver.device, &value, node->handle, sizeof value)));
            job->body = node->type == CONDITIONAL_SWITCH ? value : value == 0;
        }
        if (job->body >= node->count)
            break;
        job->has_begun = true;
        TRY(perform_nodes(node->bodies[job->body], now));
        job->has_begun = false;
    } while (node->type == CONDITIONAL_WHILE && current_context->fault == STATUS_OK);
    return STATUS_OK;
}

static cuda_status perform_graph(work *job, attempt *now)
{
    const bool is_outermost = job->reached != NULL;

    if (is_outermost && !job->has_begun)
        TRY(reset_conditions(job->graph));
    job->has_begun = true;
    return perform_nodes(job->graph, now);
}

cuda_status graph_perform(work *job, attempt *now)
{
    REQUIRE_OR(mark_is_reached(job->awaited), NOT_READY);

    const cuda_status status = job->type == NODE_CONDITIONAL ? perform_conditional(job, now)
                               : job->type == NODE_GRAPH     ? perform_graph(job, now)
                                                             : work_perform(job, now);

    if (status != STATUS_NOT_READY) {
        mark_reach(job->reached);
        now->found.has_moved = true;
    }
    return status;
}

/* NOLINTEND(misc-no-recursion) */

cuda_status node_set_work(cuda_node *node, const work *asked)
{
    work job;

    REQUIRE(object_is(node, OBJECT_NODE) && node->job.type == asked->type);
    TRY(own_work(asked, &job));
    graph_drop_work(&node->job);
    node->job = job;
    return STATUS_OK;
}

cuda_status graph_find_copy(cuda_node **out, const cuda_graph *clone, const cuda_node *original)
{
    REQUIRE(object_is(original, OBJECT_NODE));
    for (size_t i = 0; i < clone->nodes.count; i++) {
        if (clone->nodes.items[i]->origin == original->base.id) {
            *out = clone->nodes.items[i];
            return STATUS_OK;
        }
    }
    return STATUS_INVALID_VALUE;
}
