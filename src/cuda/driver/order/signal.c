#include "cuda/driver/order/signal.h"

#include <inttypes.h>

static cuda_status locate(const stream_signal *signal, void **out)
{
    ptx_run_allocation found;

    REQUIRE(signal->address % signal->size == 0 &&
            ptx_run_find_allocation(driver.device, signal->address, &found) == PTX_OK &&
            signal->address - found.address + signal->size <= found.size);
    *out = (char *)found.bytes + (signal->address - found.address);
    return STATUS_OK;
}

cuda_status signal_check(const stream_signal *signal)
{
    return locate(signal, &(void *){NULL});
}

/* Both numbers stand in the high bits, so that either size wraps alike. */
static bool is_given(const stream_signal *signal, const void *word)
{
    const unsigned shift = 64 - 8 * signal->size;
    const uint64_t wanted = signal->value << shift;
    const uint64_t seen = (signal->size == sizeof(uint32_t)
                               ? __atomic_load_n((const uint32_t *)word, __ATOMIC_ACQUIRE)
                               : __atomic_load_n((const uint64_t *)word, __ATOMIC_ACQUIRE))
                          << shift;

    switch (signal->kind) {
    case SIGNAL_AT_LEAST:
        return seen - wanted <= INT64_MAX;
    case SIGNAL_EQUAL:
        return seen == wanted;
    case SIGNAL_AND:
        return (seen & wanted) != 0;
    default:
        return ~(seen | wanted) >> shift != 0;
    }
}

cuda_status signal_perform(const stream_signal *signal, attempt *now)
{
    void *word;

    TRY(locate(signal, &word));
    if (signal->kind == SIGNAL_WRITE)
        return status_from(
            ptx_run_write(driver.device, signal->address, &signal->value, signal->size));
    if (is_given(signal, word))
        return STATUS_OK;
    if (now->how != PTX_RUN_GIVE_UP) {
        now->found.polls_host |= !ptx_run_is_device_address(signal->address);
        return STATUS_NOT_READY;
    }
    driver_say(driver.host->omit,
               "a stream waits for a value at %#" PRIx64 " that nothing can write",
               signal->address);
    return STATUS_LAUNCH_TIMEOUT;
}
