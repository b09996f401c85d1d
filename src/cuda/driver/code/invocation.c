#include "cuda/driver/code/invocation.h"

#include <stdlib.h>
#include <string.h>

enum {
    PORTABLE_CLUSTER = 8
};

static cuda_dim3 cluster_of(const invocation *launch, const cuda_function *function)
{
    const int *set = &function->attributes[FUNCTION_REQUIRED_CLUSTER_WIDTH];

    return launch->cluster.x ? launch->cluster
                             : (cuda_dim3){(uint32_t)set[0], (uint32_t)set[1], (uint32_t)set[2]};
}

static ptx_run_launch_options options_of(const invocation *launch)
{
    const cuda_function *function = launch->call.function;
    const cuda_dim3 cluster = cluster_of(launch, function);
    /* Clients ask any device for clusters of one block. */
    const bool is_plain = cluster.x == 1 && cluster.y == 1 && cluster.z == 1 &&
                          driver.limits->blocks_per_cluster == 0;

    return (ptx_run_launch_options){
        .size = sizeof(ptx_run_launch_options),
        .grid = launch->call.grid,
        .block = launch->call.block,
        .cluster = is_plain ? (cuda_dim3){0} : cluster,
        .cooperative = launch->cooperative,
        .dynamic_shared = launch->call.shared,
        .max_dynamic_shared =
            (const uint32_t *)&function->attributes[FUNCTION_MAX_DYNAMIC_SHARED_SIZE_BYTES],
        .packed_arguments = launch->call.arguments + function->info->parameter_count,
        .packed_size = function->info->parameter_bytes};
}

static cuda_status check(const invocation *launch)
{
    const cuda_function *function = launch->call.function;
    const ptx_run_launch_options options = options_of(launch);
    const ptx_run_refusal refusal = ptx_run_launch_refusal(function->kernel, &options);

    if (refusal == PTX_RUN_ACCEPTED) {
        REQUIRE_OR(options.cluster.x * options.cluster.y * options.cluster.z <= PORTABLE_CLUSTER ||
                       function->attributes[FUNCTION_NON_PORTABLE_CLUSTER_SIZE_ALLOWED],
                   INVALID_CLUSTER_SIZE);
        return STATUS_OK;
    }
    driver_say(driver.host->refuse, "a launch of '%s' is refused: %s", function->info->name,
               ptx_run_device_error(driver.device));
    switch (refusal) {
    case PTX_RUN_BAD_CLUSTER:
        return STATUS_INVALID_CLUSTER_SIZE;
    case PTX_RUN_TOO_MUCH_LOCAL:
        return STATUS_LAUNCH_OUT_OF_RESOURCES;
    case PTX_RUN_TOO_MANY_BLOCKS:
        return STATUS_COOPERATIVE_LAUNCH_TOO_LARGE;
    default:
        return STATUS_INVALID_VALUE;
    }
}

static cuda_status unpack_extra(void *const *extra, const ptx_run_kernel_info *info, char *values)
{
    const void *buffer = NULL;
    const size_t *size = NULL;

    for (; extra[0]; extra += 2) {
        if (address_of(extra[0]) == EXTRA_BUFFER_POINTER)
            buffer = extra[1];
        else if (address_of(extra[0]) == EXTRA_BUFFER_SIZE)
            size = extra[1];
        else
            return STATUS_INVALID_VALUE;
    }
    if (info->parameter_count == 0)
        return STATUS_OK;

    const ptx_run_parameter *last = &info->parameters[info->parameter_count - 1];

    REQUIRE(buffer && size && *size >= last->offset + last->size);
    memcpy(values, buffer, last->offset + last->size);
    return STATUS_OK;
}

static cuda_status copy_arguments(const cuda_kernel_call *call, const ptx_run_kernel_info *info,
                                  void **pointers)
{
    char *values = (char *)(pointers + info->parameter_count);

    REQUIRE(!call->arguments || !call->extra || !call->extra[0]);
    for (uint32_t i = 0; i < info->parameter_count; i++)
        pointers[i] = values + info->parameters[i].offset;
    if (!call->arguments && call->extra)
        return unpack_extra(call->extra, info, values);
    for (uint32_t i = 0; i < info->parameter_count; i++) {
        REQUIRE(call->arguments && call->arguments[i]);
        memcpy(pointers[i], call->arguments[i], info->parameters[i].size);
    }
    return STATUS_OK;
}

cuda_status invocation_copy(const invocation *asked, invocation *out)
{
    const cuda_function *function = asked->call.function;
    invocation made = *asked;

    REQUIRE_HANDLE(function, FUNCTION);
    made.function_id = function->base.id;
    made.call.extra = NULL;
    made.call.arguments = calloc(
        function->info->parameter_count * sizeof(void *) + function->info->parameter_bytes + 1, 1);
    REQUIRE_OR(made.call.arguments, OUT_OF_MEMORY);

    cuda_status status = copy_arguments(&asked->call, function->info, made.call.arguments);

    if (status == STATUS_OK)
        status = check(&made);
    if (status == STATUS_OK)
        *out = made;
    else
        invocation_free(&made);
    return status;
}

static cuda_status status_of_fault(const ptx_run_finding *fatal)
{
    switch (fatal->kind) {
    case PTX_RUN_OUT_OF_BOUNDS:
        return STATUS_ILLEGAL_ADDRESS;
    case PTX_RUN_MISALIGNED:
        return STATUS_MISALIGNED_ADDRESS;
    case PTX_RUN_DEADLOCK:
    case PTX_RUN_WORK_LIMIT:
        return STATUS_LAUNCH_TIMEOUT;
    case PTX_RUN_UNSUPPORTED:
        return STATUS_ILLEGAL_INSTRUCTION;
    default:
        return fatal->is_assertion ? STATUS_ASSERT : STATUS_LAUNCH_FAILED;
    }
}

static ptx_status run(invocation *launch, ptx_run_resumption how, ptx_run_finding *fatal)
{
    const cuda_function *function = launch->call.function;
    const ptx_run_launch_options options = options_of(launch);

    return driver.host->launch(function->kernel, &options, &launch->pause, how, fatal);
}

cuda_status invocation_perform(invocation *launch, attempt *now)
{
    const cuda_function *function = launch->call.function;

    REQUIRE_HANDLE(function, FUNCTION);
    REQUIRE_OR(function->base.id == launch->function_id, INVALID_HANDLE);
    if (launch->pause && now->is_routine && !launch->pause->polls_host &&
        !launch->pause->is_restless)
        return STATUS_NOT_READY;

    ptx_run_finding fatal = {0};
    const ptx_status status = run(launch, now->how, &fatal);

    if (launch->pause) {
        now->found.has_moved |= launch->pause->has_moved;
        now->found.polls_host |= launch->pause->polls_host;
        now->found.is_restless |= launch->pause->is_restless;
        return STATUS_NOT_READY;
    }
    if (status == PTX_OK || status == PTX_ERROR_ARGUMENT)
        return status_from(status);
    if (status != PTX_ERROR_FAULT)
        driver_say(driver.host->omit, "'%s' was stopped: %s", function->info->name,
                   ptx_status_message(status));
    current_context->fault = status_of_fault(&fatal);
    return STATUS_OK;
}

void invocation_free(invocation *launch)
{
    if (launch->pause)
        run(launch, PTX_RUN_CANCEL, NULL);
    free(launch->call.arguments);
}
