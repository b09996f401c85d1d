#include "exec/launch/clusters.h"

#include "exec/async/signals.h"
#include "exec/machine/observer.h"

static exec_cluster *make_cluster(exec_worker *worker)
{
    exec_launch *launch = worker->launch;
    exec_cluster *cluster = ARENA_NEW(worker->memory, exec_cluster);

    cluster->worker = worker;
    cluster->blocks = ARENA_ARRAY(worker->memory, exec_block, launch->cluster_size);
    for (uint32_t rank = 0; rank < launch->cluster_size; rank++) {
        exec_block *block = &cluster->blocks[rank];

        block->cluster = cluster;
        block->rank = rank;
        block->shared = ARENA_ARRAY(worker->memory, uint8_t, launch->shared_end);
        block->warps = ARENA_ARRAY(worker->memory, exec_warp, launch->warps);
        for (uint32_t i = 0; i < launch->warps; i++) {
            block->warps[i].worker = worker;
            block->warps[i].launch = launch;
            block->warps[i].block = block;
            block->warps[i].index = i;
        }
    }
    return cluster;
}

static void start_warp(exec_warp *warp)
{
    const uint32_t threads = warp->launch->threads - warp->index * EXEC_LANES;

    warp->live = threads >= EXEC_LANES ? EXEC_ALL_LANES : exec_lane_bit(threads) - 1;
    warp->has_started = false;
    warp->past_cluster_barrier = 0;
    warp->clock = warp->polled = warp->last_polled = 0;
    warp->held = warp->poll_count = 0;
    warp->polled_at.lanes = 0;
}

static void start_block(const exec_launch *launch, exec_block *block)
{
    const ptx_run_dim3 corner = block->cluster->index, size = launch->cluster;
    const ptx_run_dim3 within = exec_position(block->rank, size);

    block->index = (ptx_run_dim3){corner.x * size.x + within.x, corner.y * size.y + within.y,
                                  corner.z * size.z + within.z};
    block->number = ((uint64_t)block->index.z * launch->grid.y + block->index.y) * launch->grid.x +
                    block->index.x;
    block->live_warps = launch->warps;
    memset(block->barriers, 0, sizeof block->barriers);
    /* What a block finds there must not depend on which block the worker ran before. */
    for (uint32_t i = 0; i < launch->shared_count; i++)
        memset(block->shared + launch->shared[i].offset, 0, launch->shared[i].size);
    for (uint32_t i = 0; i < launch->warps; i++)
        start_warp(&block->warps[i]);
}

void exec_start_cluster(exec_worker *worker, uint64_t number)
{
    exec_launch *launch = worker->launch;
    exec_cluster *cluster = worker->free_clusters ? worker->free_clusters : make_cluster(worker);

    worker->free_clusters = cluster->next_free;
    cluster->number = number;
    cluster->index = exec_position(number, launch->cluster_grid);
    cluster->live_blocks = launch->cluster_size;
    cluster->live_threads = launch->cluster_size * launch->threads;
    for (uint32_t rank = 0; rank < launch->cluster_size; rank++)
        start_block(launch, &cluster->blocks[rank]);
    VECTOR_PUSH(worker->memory, &worker->clusters, cluster);
    EXEC_NOTIFY(launch, on_cluster, cluster);
}

void exec_end_cluster(exec_worker *worker, size_t index)
{
    exec_cluster *cluster = worker->clusters.items[index];

    exec_end_asyncs(cluster);
    EXEC_NOTIFY(worker->launch, on_cluster_end, cluster);
    worker->clusters.items[index] = VECTOR_LAST(&worker->clusters);
    worker->clusters.count--;
    cluster->next_free = worker->free_clusters;
    worker->free_clusters = cluster;
}
