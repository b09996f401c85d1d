/* The stand-in driver, as a program sees it. tests/cli/cuda_test.sh runs this under ptx-run. */
#include <string.h>
#include <unistd.h>

#include "cuda/api/driver.h"
#include "kernels.h"

const char test_suite_name[] = "cuda_driver";

static cuda_context *context;
static cuda_module *module;
static cuda_function *step;
static cuda_address word; /* starts as 1 */

static void start(void)
{
    OK(cuInit(0));
    OK(cuCtxCreate_v2(&context, 0, 0));
    OK(cuModuleLoadData(&module, KERNELS));
    OK(cuModuleGetFunction(&step, module, "step"));
    OK(cuMemAlloc_v2(&word, 4));
    OK(cuMemsetD32_v2(word, 1, 1));
}

static cuda_status launch(uint32_t factor, cuda_address address, cuda_stream *stream)
{
    return cuLaunchKernel(step, 1, 1, 1, 1, 1, 1, 0, stream, (void *[]){&factor, &address}, NULL);
}

static uint32_t value_at(cuda_address address)
{
    uint32_t value;

    OK(cuMemcpyDtoH_v2(&value, address, sizeof value));
    return value;
}

START_TEST(calls_need_a_driver_and_then_a_context)
{
    assert_status(cuMemAlloc_v2(&word, 4), NOT_INITIALIZED);
    OK(cuInit(0));
    assert_status(cuMemAlloc_v2(&word, 4), INVALID_CONTEXT);
    assert_status(cuCtxCreate_v2(&context, 0, 1), INVALID_DEVICE);
}
END_TEST

START_TEST(a_context_takes_its_objects_with_it)
{
    cuda_stream *stream;

    start();
    OK(cuStreamCreate(&stream, 0));
    OK(cuCtxDestroy_v2(context));
    OK(cuCtxCreate_v2(&context, 0, 0));
    assert_status(launch(2, word, NULL), INVALID_HANDLE);
    assert_status(cuStreamSynchronize(stream), INVALID_HANDLE);
    assert_status(cuMemFree_v2(word), INVALID_VALUE);
}
END_TEST

START_TEST(arguments_can_come_in_one_buffer)
{
    start();

    uint64_t packed[] = {5, word};
    size_t size = sizeof packed;
    void *extra[] = {pointer_to(EXTRA_BUFFER_POINTER), packed, pointer_to(EXTRA_BUFFER_SIZE), &size,
                     NULL};

    OK(cuLaunchKernel(step, 1, 1, 1, 1, 1, 1, 0, NULL, NULL, extra));
    ck_assert_uint_eq(value_at(word), 6);
    size--;
    assert_status(cuLaunchKernel(step, 1, 1, 1, 1, 1, 1, 0, NULL, NULL, extra), INVALID_VALUE);
}
END_TEST

START_TEST(a_fault_comes_later_and_stays)
{
    start();
    OK(launch(2, word + 4, NULL));
    assert_status(cuCtxSynchronize(), ILLEGAL_ADDRESS);
    assert_status(cuMemsetD32_v2(word, 0, 1), ILLEGAL_ADDRESS);
    start();
    OK(cuCtxSynchronize());
}
END_TEST

START_TEST(large_shared_memory_must_be_asked_for)
{
    start();

    void *arguments[] = {&(uint32_t){1}, &word};

    assert_status(cuLaunchKernel(step, 1, 1, 1, 1, 1, 1, 65536, NULL, arguments, NULL),
                  INVALID_VALUE);
    OK(cuFuncSetAttribute(step, FUNCTION_MAX_DYNAMIC_SHARED_SIZE_BYTES, 65536));
    OK(cuLaunchKernel(step, 1, 1, 1, 1, 1, 1, 65536, NULL, arguments, NULL));
}
END_TEST

/* It sets the condition to whether the word is below 100. */
static const char deciding_kernel[] =
    ".version 8.0\n.target sm_80\n.address_size 64\n"
    ".extern .func cudaGraphSetConditional(.param .b64 handle, .param .b32 value);\n"
    ".entry decide(.param .u64 handle, .param .u64 p) { .reg .b64 a; .reg .b32 v;\n"
    "  ld.param.u64 a, [p]; ld.u32 v, [a]; set.lt.u32.u32 v, v, 100;\n"
    "  ld.param.u64 a, [handle]; call cudaGraphSetConditional, (a, v); }";

static cuda_node *add_kernel(cuda_graph *graph, cuda_node *after, cuda_function *kernel,
                             void *first)
{
    const cuda_kernel_call call = {kernel, {1, 1, 1}, {1, 1, 1}, 0, (void *[]){first, &word}, NULL};
    cuda_node *node;

    OK(cuGraphAddKernelNode(&node, graph, &after, after != NULL, &call));
    return node;
}

static cuda_graph *add_conditional(cuda_conditional *wanted, uint32_t default_value)
{
    cuda_graph *graph;
    cuda_node *node;

    OK(cuGraphCreate(&graph, 0));
    OK(cuGraphConditionalHandleCreate(&wanted->handle, graph, context, default_value, 1));

    cuda_node_parameters given = {NODE_CONDITIONAL, .conditional = *wanted};

    OK(cuGraphAddNode(&node, graph, NULL, 0, &given));
    *wanted = given.conditional;
    assert_status(cuGraphAddNode(&node, graph, NULL, 0, &given), INVALID_VALUE);
    return graph;
}

START_TEST(a_conditional_node_picks_its_body)
{
    /* Body i adds i + 1 to the word. */
    static const struct {
        cuda_conditional node;
        uint32_t value, added;
    } cases[] = {
        {{0, CONDITIONAL_IF, 1, NULL}, 7, 1},     {{0, CONDITIONAL_IF, 1, NULL}, 0, 0},
        {{0, CONDITIONAL_IF, 2, NULL}, 0, 2},     {{0, CONDITIONAL_WHILE, 1, NULL}, 0, 0},
        {{0, CONDITIONAL_SWITCH, 3, NULL}, 2, 3}, {{0, CONDITIONAL_SWITCH, 3, NULL}, 3, 0}};

    start();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        cuda_conditional node = cases[i].node;
        cuda_graph *graph = add_conditional(&node, cases[i].value), *executable;

        for (uint32_t factor = 1; factor <= node.count; factor++)
            add_kernel(node.bodies[factor - 1], NULL, step, &factor);
        OK(cuGraphInstantiateWithFlags(&executable, graph, 0));
        OK(cuMemsetD32_v2(word, 1, 1));
        OK(cuGraphLaunch(executable, NULL));
        ck_assert_uint_eq(value_at(word), 1 + cases[i].added);
    }
}
END_TEST

START_TEST(a_kernel_ends_a_loop_and_each_launch_starts_it_again)
{
    cuda_conditional loop = {.type = CONDITIONAL_WHILE, .count = 1};
    cuda_function *decide;
    cuda_graph *executable;

    start();
    OK(cuModuleLoadData(&module, deciding_kernel));
    OK(cuModuleGetFunction(&decide, module, "decide"));

    cuda_graph *graph = add_conditional(&loop, 1), *body = loop.bodies[0];

    add_kernel(body, add_kernel(body, NULL, step, &(uint32_t){2}), decide, &loop.handle);
    OK(cuGraphInstantiateWithFlags(&executable, graph, 0));
    OK(cuGraphDestroy(graph));
    OK(cuGraphLaunch(executable, NULL));
    ck_assert_uint_eq(value_at(word), 127);
    OK(cuGraphLaunch(executable, NULL));
    ck_assert_uint_eq(value_at(word), 255);
}
END_TEST

START_TEST(bad_ptx_is_explained_in_the_log)
{
    char log[200];

    start();
    assert_status(cuModuleLoadDataEx(&module, KERNELS "nonsense", 2, (unsigned[]){5, 6},
                                     (void *[]){log, pointer_to(sizeof log)}),
                  INVALID_PTX);
    ck_assert_ptr_nonnull(strstr(log, ":12:"));
}
END_TEST

/* Appends an entry of a fat binary, with a kind of 1 for PTX, and gives the new end. */
static size_t add_entry(uint64_t *words, size_t at, unsigned kind, uint64_t arch, const char *text)
{
    const size_t length = strlen(text) / 8 + 1;

    words[at] = kind | 0x101 << 16 | (uint64_t)64 << 32;
    words[at + 1] = 8 * length;
    words[at + 3] = arch << 32;
    words[at + 5] = 0x11;
    memcpy(words + at + 8, text, strlen(text) + 1);
    words[1] = 8 * (at + 8 + length - 2);
    return at + 8 + length;
}

START_TEST(a_fat_binary_gives_the_newest_ptx_that_runs)
{
    uint64_t words[512] = {0x00100001ba55ed50};
    size_t end = add_entry(words, 2, 8, 90, "not PTX");
    int target;

    start();
    assert_status(cuModuleLoadData(&module, words), NO_BINARY_FOR_GPU);
    end = add_entry(words, end, 1, 75, KERNELS_FOR("sm_75"));
    end = add_entry(words, end, 1, 86, KERNELS_FOR("sm_86"));
    add_entry(words, end, 1, 120, "for a later device");
    OK(cuModuleLoadData(&module, words));
    OK(cuModuleGetFunction(&step, module, "step"));
    OK(cuFuncGetAttribute(&target, FUNCTION_PTX_VERSION, step));
    ck_assert_int_eq(target, 86);
}
END_TEST

START_TEST(linked_modules_share_their_names)
{
    static const char user[] = ".version 8.0\n.target sm_80\n.address_size 64\n"
                               ".extern .global .u32 bias;\n"
                               ".visible .entry set() { st.global.u32 [bias], 40; }\n";
    cuda_linker *linker;
    cuda_function *set;
    void *image;

    start();
    OK(cuLinkCreate_v2(0, NULL, NULL, &linker));
    OK(cuLinkAddData_v2(linker, 1, user, sizeof user, "user", 0, NULL, NULL));
    OK(cuLinkAddData_v2(linker, 1, KERNELS, strlen(KERNELS), NULL, 0, NULL, NULL));
    OK(cuLinkComplete(linker, &image, NULL));
    OK(cuModuleLoadData(&module, image));
    OK(cuLinkDestroy(linker));
    OK(cuModuleGetFunction(&set, module, "set"));
    OK(cuModuleGetFunction(&step, module, "step"));
    OK(cuLaunchKernel(set, 1, 1, 1, 1, 1, 1, 0, NULL, NULL, NULL));
    OK(launch(2, word, NULL));
    ck_assert_uint_eq(value_at(word), 42);
}
END_TEST

START_TEST(kernels_reach_only_registered_memory_of_the_host)
{
    static uint32_t mine = 3;
    unsigned type;

    start();
    assert_status(cuPointerGetAttribute(&type, POINTER_MEMORY_TYPE, address_of(&mine)),
                  INVALID_VALUE);
    OK(cuMemHostRegister_v2(&mine, sizeof mine, 0));
    assert_status(cuMemHostRegister_v2(&mine, sizeof mine, 0), HOST_MEMORY_ALREADY_REGISTERED);
    OK(launch(2, address_of(&mine), NULL));
    OK(cuMemHostUnregister(&mine));
    OK(launch(2, address_of(&mine), NULL));
    assert_status(cuCtxSynchronize(), ILLEGAL_ADDRESS);
    ck_assert_uint_eq(mine, 7);
}
END_TEST

START_TEST(virtual_memory_can_be_mapped_twice_side_by_side)
{
    const cuda_physical_properties properties = {.allocation_type = 1,
                                                 .location = {LOCATION_DEVICE, 0}};
    cuda_address range;
    size_t size;
    void *memory;

    start();
    OK(cuMemGetAllocationGranularity(&size, &properties, 0));
    OK(cuMemCreate(&memory, size, &properties, 0));
    OK(cuMemAddressReserve(&range, 2 * size, 0, 0, 0));
    for (cuda_address at = range; at <= range + size; at += size) {
        OK(cuMemMap(at, size, 0, memory, 0));
        OK(cuMemSetAccess(at, size, &(cuda_access){properties.location, 3}, 1));
    }
    OK(cuMemRelease(memory));
    OK(cuMemsetD32_v2(range + size - 4, 5, 2));
    OK(launch(2, range, NULL));
    ck_assert_uint_eq(value_at(range + size), 11);
    assert_status(cuMemAddressFree(range, 2 * size), INVALID_VALUE);
    OK(cuMemUnmap(range, 2 * size));
    OK(launch(2, range, NULL));
    assert_status(cuCtxSynchronize(), ILLEGAL_ADDRESS);
    OK(cuMemAddressFree(range, 2 * size));
}
END_TEST

START_TEST(virtual_memory_can_be_shared_by_a_file_descriptor)
{
    const size_t size = 2 << 20;
    const cuda_physical_properties properties = {1, 1, .location.type = LOCATION_DEVICE};
    void *first, *second;
    cuda_address range;
    int file;

    start();
    OK(cuMemCreate(&first, size, &properties, 0));
    OK(cuMemExportToShareableHandle(&file, first, 1, 0));
    OK(cuMemImportFromShareableHandle(&second, pointer_to((cuda_address)file), 1));
    close(file);
    assert_status(cuMemImportFromShareableHandle(&second, pointer_to((cuda_address)file), 1),
                  INVALID_VALUE);
    OK(cuMemAddressReserve(&range, 2 * size, 0, 0, 0));
    OK(cuMemMap(range, size, 0, first, 0));
    OK(cuMemMap(range + size, size, 0, second, 0));
    OK(cuMemSetAccess(range, 2 * size, &(cuda_access){properties.location, 3}, 1));
    OK(launch(2, range, NULL));
    ck_assert_uint_eq(value_at(range + size), 1);
}
END_TEST

START_TEST(a_surface_is_a_view_of_an_array)
{
    static const char code[] = ".version 8.0\n.target sm_80\n.address_size 64\n"
                               ".entry put(.param .u64 s) { .reg .b64 h; .reg .b32 n, x, y;\n"
                               "ld.param.u64 h, [s]; suq.array_size.b32 n, [h];\n"
                               "mov.b32 x, 4; mov.b32 y, 2;\n"
                               "sust.b.a1d.b32.trap [h, {y, x}], {n}; }\n";
    cuda_resource resource = {.type = RESOURCE_ARRAY};
    uint32_t texel = 0;
    uint64_t surface;

    start();
    OK(cuArray3DCreate_v2(&resource.array,
                          &(cuda_array_shape){2, 0, 3, FORMAT_UNSIGNED_INT32, 1, ARRAY_LAYERED}));
    OK(cuSurfObjectCreate(&surface, &resource));
    OK(cuModuleLoadData(&module, code));
    OK(cuModuleGetFunction(&step, module, "put"));
    OK(cuLaunchKernel(step, 1, 1, 1, 1, 1, 1, 0, NULL, (void *[]){&surface}, NULL));
    OK(cuMemcpy3D_v2(&(cuda_copy){{4, 0, 2, .type = MEMORY_ARRAY, .array = resource.array},
                                  {.type = MEMORY_HOST, .host = &texel},
                                  4,
                                  1,
                                  1}));
    ck_assert_uint_eq(texel, 3);
}
END_TEST

START_TEST(a_pool_counts_what_is_in_use)
{
    cuda_pool *pool, *current;
    cuda_address first, second;
    uint64_t now, most;

    start();
    OK(cuMemPoolCreate(
        &pool, &(cuda_pool_properties){1, .location = {LOCATION_DEVICE, 0}, .max_size = 300}));
    OK(cuDeviceSetMemPool(0, pool));
    OK(cuMemAllocAsync(&first, 100, NULL));
    OK(cuMemAllocAsync(&second, 150, NULL));
    OK(cuMemFreeAsync(first, NULL));
    assert_status(cuMemFreeAsync(first, NULL), INVALID_VALUE);
    assert_status(cuMemAllocAsync(&first, 200, NULL), OUT_OF_MEMORY);
    OK(cuMemPoolGetAttribute(pool, 7, &now));
    OK(cuMemPoolGetAttribute(pool, 8, &most));
    ck_assert(now == 150 && most == 250);
    OK(cuMemPoolDestroy(pool));
    OK(cuMemFree_v2(second));
    OK(cuDeviceGetMemPool(&current, 0));
    assert_status(cuMemPoolDestroy(current), INVALID_VALUE);
}
END_TEST

START_TEST(advice_is_remembered_for_its_pages)
{
    cuda_address managed;
    int where;

    start();
    OK(cuMemAllocManaged(&managed, 8192, 1));
    OK(cuMemAdvise(managed, 4096, 3, -1));
    OK(cuMemRangeGetAttribute(&where, sizeof where, 2, managed, 4096));
    ck_assert_int_eq(where, -1);
    OK(cuMemRangeGetAttribute(&where, sizeof where, 2, managed, 8192));
    ck_assert_int_eq(where, -2);
    assert_status(cuMemAdvise(word, 4, 1, 0), INVALID_VALUE);
}
END_TEST

START_TEST(a_capture_follows_events_across_streams)
{
    cuda_stream *first, *second;
    cuda_event *event;
    cuda_graph *graph, *executable;
    size_t edges;

    start();
    OK(cuStreamCreate(&first, 0));
    OK(cuStreamCreate(&second, 0));
    OK(cuEventCreate(&event, 0));
    for (int is_joined = 0; is_joined <= 1; is_joined++) {
        OK(cuStreamBeginCapture_v2(first, 0));
        OK(launch(2, word, first));
        OK(cuEventRecord(event, first));
        OK(cuStreamWaitEvent(second, event, 0));
        OK(launch(10, word, second));
        OK(cuEventRecord(event, second));
        OK(is_joined ? cuStreamWaitEvent(first, event, 0) : STATUS_OK);
        ck_assert_int_eq(cuStreamEndCapture(first, &graph),
                         is_joined ? STATUS_OK : STATUS_STREAM_CAPTURE_UNJOINED);
    }
    OK(cuGraphGetEdges(graph, NULL, NULL, &edges));
    ck_assert_uint_eq(edges, 1);
    OK(cuGraphDebugDotPrint(graph, "graph.dot", 0));
    OK(cuGraphInstantiateWithFlags(&executable, graph, 0));
    OK(cuGraphDestroy(graph));
    ck_assert_uint_eq(value_at(word), 1);
    OK(cuGraphLaunch(executable, second));
    ck_assert_uint_eq(value_at(word), 31);
}
END_TEST

START_TEST(waiting_for_a_capturing_stream_spoils_the_capture)
{
    cuda_stream *stream;
    cuda_graph *graph;

    start();
    assert_status(cuStreamBeginCapture_v2(NULL, 0), STREAM_CAPTURE_UNSUPPORTED);
    OK(cuStreamCreate(&stream, 0));
    OK(cuStreamBeginCapture_v2(stream, 0));
    assert_status(cuStreamSynchronize(stream), STREAM_CAPTURE_UNSUPPORTED);
    assert_status(cuStreamEndCapture(stream, &graph), STREAM_CAPTURE_INVALIDATED);
    OK(cuStreamSynchronize(stream));
}
END_TEST

START_TEST(only_a_relaxed_capture_allows_an_allocation)
{
    cuda_stream *stream;
    cuda_graph *graph;

    start();
    OK(cuStreamCreate(&stream, 0));
    OK(cuStreamBeginCapture_v2(stream, 0));
    assert_status(cuMemAlloc_v2(&word, 4), STREAM_CAPTURE_UNSUPPORTED);
    assert_status(cuStreamEndCapture(stream, &graph), STREAM_CAPTURE_INVALIDATED);
    OK(cuStreamBeginCapture_v2(stream, 2));
    OK(cuMemAlloc_v2(&word, 4));
    assert_status(cuMemsetD32_v2(word, 0, 1), STREAM_CAPTURE_IMPLICIT);
}
END_TEST

START_TEST(a_graph_runs_in_the_order_of_its_edges)
{
    cuda_graph *graph, *executable;
    cuda_node *late, *early;
    uint32_t factor = 10;

    start();

    const cuda_kernel_call call = {step, {1, 1, 1}, {1, 1, 1}, 0, (void *[]){&factor, &word}, NULL};

    OK(cuGraphCreate(&graph, 0));
    OK(cuGraphAddKernelNode(&late, graph, NULL, 0, &call));
    OK(cuGraphAddMemsetNode(&early, graph, NULL, 0, &(cuda_fill){word, 0, 4, 4, 1, 1}));
    OK(cuGraphAddDependencies(graph, &early, &late, 1));
    OK(cuGraphInstantiateWithFlags(&executable, graph, 0));
    factor = 100;
    OK(cuGraphLaunch(executable, NULL));
    ck_assert_uint_eq(value_at(word), 41);
    OK(cuGraphExecKernelNodeSetParams(executable, late, &call));
    OK(cuGraphLaunch(executable, NULL));
    ck_assert_uint_eq(value_at(word), 401);

    OK(cuGraphAddDependencies(graph, &late, &early, 1));
    assert_status(cuGraphExecUpdate_v2(executable, graph, NULL), GRAPH_EXEC_UPDATE_FAILURE);
    assert_status(cuGraphInstantiateWithFlags(&executable, graph, 0), INVALID_VALUE);
}
END_TEST

START_TEST(memory_of_a_graph_lasts_as_long_as_the_graph)
{
    cuda_stream *stream;
    cuda_graph *graph, *executable;
    cuda_address scratch;

    start();
    OK(cuStreamCreate(&stream, 0));
    OK(cuStreamBeginCapture_v2(stream, 0));
    OK(cuMemAllocAsync(&scratch, 4, stream));
    OK(cuMemcpyAsync(scratch, word, 4, stream));
    OK(launch(2, scratch, stream));
    OK(cuMemcpyAsync(word, scratch, 4, stream));
    OK(cuMemFreeAsync(scratch, stream));
    OK(cuStreamEndCapture(stream, &graph));
    OK(cuGraphInstantiateWithFlags(&executable, graph, 0));
    OK(cuGraphDestroy(graph));
    OK(cuGraphLaunch(executable, stream));
    OK(cuGraphLaunch(executable, stream));
    ck_assert_uint_eq(value_at(word), 7);
    OK(cuGraphExecDestroy(executable));
    assert_status(cuMemGetAddressRange_v2(NULL, NULL, scratch), NOT_FOUND);
}
END_TEST

START_TEST(a_name_means_the_function_of_its_release)
{
    union {
        void *found;
        cuda_status (*bare)(void);
    } entry;
    unsigned outcome;

    OK(cuGetProcAddress_v2("cuCtxSynchronize", &entry.found, 12000, 0, &outcome));
    ck_assert(entry.bare == cuCtxSynchronize);
    OK(cuGetProcAddress_v2("cuCtxSynchronize", &entry.found, 13000, 0, &outcome));
    ck_assert(entry.found && entry.bare != cuCtxSynchronize);
    OK(cuGetProcAddress_v2("cuIpcGetMemHandle", &entry.found, 13000, 0, &outcome));
    assert_status(entry.bare(), NOT_SUPPORTED);
    OK(cuGetProcAddress_v2("cuNothing", &entry.found, 13000, 0, &outcome));
    ck_assert(!entry.found && outcome == 1);
    assert_status(cuGetExportTable(NULL, NULL), NOT_SUPPORTED);
}
END_TEST

START_TEST(a_thread_can_push_256_contexts)
{
    start();
    for (int pushed = 0; pushed < 256; pushed++)
        OK(cuCtxPushCurrent_v2(context));
    assert_status(cuCtxPushCurrent_v2(context), OUT_OF_MEMORY);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, calls_need_a_driver_and_then_a_context);
    tcase_add_test(tests, a_context_takes_its_objects_with_it);
    tcase_add_test(tests, arguments_can_come_in_one_buffer);
    tcase_add_test(tests, a_fault_comes_later_and_stays);
    tcase_add_test(tests, large_shared_memory_must_be_asked_for);
    tcase_add_test(tests, bad_ptx_is_explained_in_the_log);
    tcase_add_test(tests, a_fat_binary_gives_the_newest_ptx_that_runs);
    tcase_add_test(tests, linked_modules_share_their_names);
    tcase_add_test(tests, kernels_reach_only_registered_memory_of_the_host);
    tcase_add_test(tests, virtual_memory_can_be_mapped_twice_side_by_side);
    tcase_add_test(tests, virtual_memory_can_be_shared_by_a_file_descriptor);
    tcase_add_test(tests, a_surface_is_a_view_of_an_array);
    tcase_add_test(tests, a_pool_counts_what_is_in_use);
    tcase_add_test(tests, advice_is_remembered_for_its_pages);
    tcase_add_test(tests, a_capture_follows_events_across_streams);
    tcase_add_test(tests, waiting_for_a_capturing_stream_spoils_the_capture);
    tcase_add_test(tests, only_a_relaxed_capture_allows_an_allocation);
    tcase_add_test(tests, a_graph_runs_in_the_order_of_its_edges);
    tcase_add_test(tests, memory_of_a_graph_lasts_as_long_as_the_graph);
    tcase_add_test(tests, a_conditional_node_picks_its_body);
    tcase_add_test(tests, a_kernel_ends_a_loop_and_each_launch_starts_it_again);
    tcase_add_test(tests, a_name_means_the_function_of_its_release);
    tcase_add_test(tests, a_thread_can_push_256_contexts);
}
