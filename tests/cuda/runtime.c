/* The stand-in runtime, called as nvcc's code calls it. tests/cli/cuda_test.sh runs this under
 * ptx-run. */
#include <string.h>

#include "cuda/api/runtime.h"
#include "kernels.h"

const char test_suite_name[] = "cuda_runtime";

cuda_status cudaMalloc(void *out, size_t size);
cuda_status cudaMalloc3D(cudart_pitched *out, cudart_extent extent);
cuda_status cudaMalloc3DArray(cuda_array **out, const cudart_channels *channels,
                              cudart_extent extent, unsigned flags);
cuda_status cudaMemset3D(cudart_pitched to, int value, cudart_extent extent);
cuda_status cudaMemcpy(void *to, const void *from, size_t size, cudart_direction direction);
cuda_status cudaMemcpy3D(const cudart_copy *copy);
cuda_status cudaMemcpyToSymbol(const void *key, const void *from, size_t size, size_t offset,
                               cudart_direction direction);
cuda_status cudaGetSymbolAddress(void *out, const void *key);
cuda_status cudaLaunchKernel_ptsz(const void *key, cuda_dim3 grid, cuda_dim3 block,
                                  void **arguments, size_t shared, cuda_stream *stream);
cuda_status cudaPointerGetAttributes(cudart_pointer_attributes *out, const void *pointer);
cuda_status cudaGetDeviceProperties(cudart_properties *out, int device);
cuda_status cudaDeviceSynchronize(void);
cuda_status cudaDeviceReset(void);
cuda_status cudaIpcGetMemHandle(void);

/* What the host has of the kernel and the variables. */
static char step;
static uint32_t bias;
static void *both;

static cudart_binary *register_all(void)
{
    cudart_binary *binary = __cudaRegisterFatBinary(KERNELS);

    __cudaRegisterFunction(binary, &step, "step", "step");
    __cudaRegisterVar(binary, &bias, "bias", "bias");
    return binary;
}

static cuda_status launch(uint32_t threads, void *memory)
{
    return cudaLaunchKernel_ptsz(&step, (cuda_dim3){1, 1, 1}, (cuda_dim3){threads, 1, 1},
                                 (void *[]){&(uint32_t){2}, &memory}, 0, NULL);
}

START_TEST(the_host_and_a_kernel_share_variables)
{
    cudart_binary *binary = register_all();
    cudart_pointer_attributes about;
    void *address;

    __cudaRegisterManagedVar(binary, &both, "both", "both");
    ck_assert(__cudaInitModule(binary));
    OK(cudaMemcpyToSymbol(&bias, &(uint32_t){100}, 4, 0, HOST_TO_DEVICE));
    OK(launch(1, both));
    ck_assert_uint_eq(*(uint32_t *)both, 114);
    OK(cudaGetSymbolAddress(&address, both));
    OK(cudaPointerGetAttributes(&about, address));
    ck_assert_int_eq(about.type, TYPE_MANAGED);
    assert_status(cudaMemcpyToSymbol(&bias, &bias, 4, 1, HOST_TO_DEVICE), INVALID_VALUE);
    assert_status(cudaGetSymbolAddress(&address, &address), INVALID_SYMBOL);
    __cudaUnregisterFatBinary(binary);
    assert_status(launch(1, NULL), INVALID_DEVICE_FUNCTION);
}
END_TEST

START_TEST(the_last_error_stays_until_it_is_taken)
{
    register_all();
    assert_status(launch(1025, NULL), INVALID_CONFIGURATION);
    OK(cudaDeviceSynchronize());
    assert_status(cudaPeekAtLastError(), INVALID_CONFIGURATION);
    ck_assert_str_eq(cudaGetErrorName(cudaGetLastError()), "cudaErrorInvalidConfiguration");
    OK(cudaGetLastError());
    assert_status(cudaIpcGetMemHandle(), NOT_SUPPORTED);
    assert_status(cudaGetLastError(), NOT_SUPPORTED);
}
END_TEST

START_TEST(a_reset_clears_faults_and_variables)
{
    uint32_t value = 5, *memory;

    register_all();
    OK(cudaMemcpyToSymbol(&bias, &value, 4, 0, HOST_TO_DEVICE));
    OK(launch(1, NULL));
    assert_status(cudaMalloc(&memory, 4), ILLEGAL_ADDRESS);
    OK(cudaDeviceReset());
    OK(cudaMalloc(&memory, 4));
    OK(cudaMemcpy(memory, &value, 4, BY_ADDRESS));
    OK(launch(1, memory));
    OK(cudaMemcpy(&value, memory, 4, DEVICE_TO_HOST));
    ck_assert_uint_eq(value, 11);
    assert_status(cudaMemcpy(&value, &bias, 4, DEVICE_TO_HOST), INVALID_VALUE);
}
END_TEST

START_TEST(a_box_passes_through_an_array_and_pitched_memory)
{
    const cudart_channels shorts = cudaCreateChannelDesc(16, 0, 0, 0, CHANNEL_UNSIGNED);
    const cudart_extent bytes = {8, 3, 2}, elements = {4, 3, 2};
    uint16_t box[2][3][4];
    const cudart_copy_side host = {.memory = {box, 8, 8, 3}};
    cudart_pitched pitched;
    cuda_array *array;

    for (int i = 0; i < 24; i++)
        box[i / 12][i / 4 % 3][i % 4] = (uint16_t)i;
    OK(cudaMalloc3DArray(&array, &shorts, elements, 0));
    OK(cudaMalloc3D(&pitched, bytes));
    OK(cudaMemset3D(pitched, 0xff, bytes));
    OK(cudaMemcpy3D(&(cudart_copy){host, {.array = array}, elements, HOST_TO_DEVICE}));

    cudart_copy corner = {
        {array, .position = {2, 1, 1}}, {NULL, {2, 0, 1}, pitched}, {2, 2, 1}, DEVICE_TO_DEVICE};

    OK(cudaMemcpy3D(&corner));
    OK(cudaMemcpy3D(&(cudart_copy){{.memory = pitched}, host, bytes, DEVICE_TO_HOST}));
    ck_assert_mem_eq(box[1], ((uint16_t[]){0xffff, 18, 19, 0xffff, 0xffff, 22, 23, 0xffff}), 16);
    ck_assert_uint_eq(box[0][1][1], 0xffff);
    corner.extent.x = 3;
    assert_status(cudaMemcpy3D(&corner), INVALID_VALUE);
}
END_TEST

START_TEST(the_device_is_the_one_that_was_chosen)
{
    cudart_properties properties;

    OK(cudaGetDeviceProperties(&properties, 0));
    ck_assert_str_eq(properties.name, "ptx-run sm_86");
    ck_assert_int_eq(10 * properties.major + properties.minor, 86);
    ck_assert_int_eq(properties.maxThreadsDim[2], 64);
    ck_assert_uint_eq(properties.sharedMemPerBlockOptin, 99 * 1024);
    assert_status(cudaSetDevice(1), INVALID_DEVICE);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_host_and_a_kernel_share_variables);
    tcase_add_test(tests, the_last_error_stays_until_it_is_taken);
    tcase_add_test(tests, a_reset_clears_faults_and_variables);
    tcase_add_test(tests, a_box_passes_through_an_array_and_pitched_memory);
    tcase_add_test(tests, the_device_is_the_one_that_was_chosen);
}
