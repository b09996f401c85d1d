/* How a call of either library ends. */
#ifndef CUDA_API_STATUS_H
#define CUDA_API_STATUS_H

#define CUDA_API __attribute__((visibility("default")))

/* The release of CUDA whose declarations the stand-ins follow, and the one that the driver claims.
 * Clients hold the latter against their compiler's, to see whether its PTX would load. */
#define CUDA_RUNTIME_RELEASE 13000
#define CUDA_DRIVER_RELEASE 13040

typedef enum cuda_status {
    STATUS_OK = 0,
#define BOTH(number, name, runtime_name, text) STATUS_##name = (number),
#define RUNTIME BOTH
#define DRIVER(number, name, text) BOTH(number, name, , text)
#include "cuda/api/statuses.def"
#undef BOTH
#undef RUNTIME
#undef DRIVER
} cuda_status;

#define TRY(call)                                                                                  \
    do {                                                                                           \
        const cuda_status tried = (call);                                                          \
        if (tried != STATUS_OK)                                                                    \
            return tried;                                                                          \
    } while (0)

#define REQUIRE_OR(condition, status)                                                              \
    do {                                                                                           \
        if (!(condition))                                                                          \
            return STATUS_##status;                                                                \
    } while (0)

#define REQUIRE(condition) REQUIRE_OR(condition, INVALID_VALUE)

/* For a result that the caller may decline. */
#define GIVE(out, value) ((out) ? (void)(*(out) = (value)) : (void)0)

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* The driver exports these for the runtime. They tell the user that a call or a feature is not
 * implemented, and that the program has not noticed the failure of a launch. */
CUDA_API cuda_status ptx_cuda_unsupported(const char *what);
CUDA_API void ptx_cuda_ignored_launch(void);

/* And this, for code that was built with a default stream for each thread. That is known from its
 * first launch or capture, before which no order can tell the difference. */
CUDA_API void ptx_cuda_default_per_thread(void);

#endif
