/* The bytes choose the statements of a valid kernel, which is then run in all ways. */
#include <stdlib.h>

#include "../run/random_kernel.h"
#include "support/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const random_kernel kernel = random_kernel_of((dice){data, size});
    const char *complaint = random_kernel_judge(&kernel, &(random_tally){0});

    if (complaint)
        fprintf(stderr, "%s\n%s\n", kernel.text, complaint);
    REQUIRE(!complaint);
    free(kernel.text);
    return 0;
}
