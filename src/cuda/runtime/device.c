/* Choosing, describing and resetting the device. */
#include "cuda/runtime/registry.h"

static int attribute_value(cuda_device_attribute attribute)
{
    int value = 0;

    cuDeviceGetAttribute(&value, attribute, 0);
    return value;
}

static void fill_array(int *values, size_t count, const cuda_device_attribute *attributes)
{
    for (size_t i = 0; i < count; i++)
        values[i] = attribute_value(attributes[i]);
}

static cuda_status describe(cudart_properties *out, int device)
{
    REQUIRE(out);
    *out = (cudart_properties){0};
    TRY(cuDeviceGetName(out->name, sizeof out->name, device));
    TRY(cuDeviceGetUuid_v2(out->uuid, device));
#define PROPERTY(type, name, attribute) out->name = (type)attribute_value(attribute);
#define PROPERTIES(name, ...)                                                                      \
    fill_array(out->name, COUNT_OF(out->name), (const cuda_device_attribute[]){__VA_ARGS__});
#define ZEROES(name, count)
#include "cuda/api/properties.def"
    return cuDeviceTotalMem_v2(&out->memory, device);
}

static cuda_status choose(int device)
{
    cuda_context *primary;

    TRY(cuInit(0));
    TRY(cuDevicePrimaryCtxRetain(&primary, device));
    return cuCtxSetCurrent(primary);
}

cuda_status cudaSetDevice(int device)
{
    return runtime_end(choose(device));
}

static cuda_status reset(void)
{
    registry_reset();
    return cuDevicePrimaryCtxReset_v2(0);
}

/* clang-format off */
CALL(cudaGetDeviceProperties, (cudart_properties *out, int device), describe(out, device))
CALL(cudaDeviceReset, (void), reset())
CALL(cudaChooseDevice, (int *device, const cudart_properties *wishes),
     wishes ? cuDeviceGet(device, 0) : STATUS_INVALID_VALUE)
CALL(cudaInitDevice, (int device, unsigned device_flags, unsigned sets_flags),
     sets_flags ? cuDevicePrimaryCtxSetFlags_v2(device, device_flags) : cuDeviceGet(&device, device))
CALL(cudaSetValidDevices, (const int *devices, int count),
     count > 0 && devices ? cuDeviceGet(&count, devices[count - 1]) : STATUS_OK)
/* clang-format on */
