/* Any bytes are a .npy file whose data lies within them, or are refused with a reason. */
#include "support/fuzz.h"
#include "tools/ptx-run/kernel/npy.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    size_t offset = SIZE_MAX;
    const char *problem = npy_find_data((const char *)data, size, &offset);

    REQUIRE(problem ? *problem != '\0' : offset <= size);
    /* A file that was cut short must not pass. */
    REQUIRE(problem || npy_find_data((const char *)data, size - 1, &offset));
    return 0;
}
