/* What the one device says of itself. */
#include <stdio.h>
#include <string.h>

#include "cuda/driver/core/state.h"

static const char bus_id[] = "0000:00:00.0";

cuda_status cuDriverGetVersion(int *version)
{
    REQUIRE(version);
    *version = CUDA_DRIVER_RELEASE;
    return STATUS_OK;
}

cuda_status cuDeviceGetCount(int *count)
{
    ENTER(NEEDS_INIT);
    REQUIRE(count);
    *count = 1;
    return STATUS_OK;
}

static cuda_status check_query(const void *out, int device)
{
    ENTER(NEEDS_INIT);
    REQUIRE(out);
    REQUIRE_DEVICE(device);
    return STATUS_OK;
}

cuda_status cuDeviceGet(int *device, int ordinal)
{
    TRY(check_query(device, ordinal));
    *device = 0;
    return STATUS_OK;
}

cuda_status cuDeviceGetName(char *name, int size, int device)
{
    TRY(check_query(name, device));
    REQUIRE(size > 0);
    snprintf(name, (size_t)size, "ptx-run %s", driver.limits->arch);
    return STATUS_OK;
}

cuda_status cuDeviceGetUuid_v2(void *uuid, int device)
{
    static const char fixed[16] = "libptx ptx-run";

    TRY(check_query(uuid, device));
    memcpy(uuid, fixed, sizeof fixed);
    return STATUS_OK;
}

cuda_status cuDeviceGetPCIBusId(char *id, int size, int device)
{
    TRY(check_query(id, device));
    REQUIRE(size > 0);
    snprintf(id, (size_t)size, "%s", bus_id);
    return STATUS_OK;
}

cuda_status cuDeviceGetByPCIBusId(int *device, const char *id)
{
    REQUIRE(id);
    return cuDeviceGet(device, id[strspn(id, "0:.")] != '\0');
}

cuda_status cuDeviceTotalMem_v2(size_t *bytes, int device)
{
    TRY(check_query(bytes, device));
    *bytes = driver.limits->memory;
    return STATUS_OK;
}

cuda_status cuDeviceGetAttribute(int *value, cuda_device_attribute attribute, int device)
{
    TRY(check_query(value, device));
    REQUIRE(attribute > 0 && attribute < DEVICE_ATTRIBUTES);

    const ptx_run_limits *limits = driver.limits;
    const int values[DEVICE_ATTRIBUTES] = {
#define ATTRIBUTE(number, name, value) [number] = (int)(value),
#include "cuda/api/attributes.def"
    };

    *value = values[attribute];
    return STATUS_OK;
}

cuda_status cuDeviceComputeCapability(int *major, int *minor, int device)
{
    TRY(cuDeviceGetAttribute(major, DEVICE_COMPUTE_CAPABILITY_MAJOR, device));
    return cuDeviceGetAttribute(minor, DEVICE_COMPUTE_CAPABILITY_MINOR, device);
}

cuda_status cuDeviceCanAccessPeer(int *can, int device, int peer)
{
    REQUIRE_DEVICE(peer);
    TRY(check_query(can, device));
    *can = 0;
    return STATUS_OK;
}
