#include "cuda/runtime/call.h"

static _Thread_local cuda_status last_error;
static _Thread_local bool owes_question;
static _Atomic unsigned threads_that_owe;

cuda_status runtime_begin(void)
{
    static cuda_context *_Atomic primary;
    cuda_context *context = NULL;
    int device;

    if (cuCtxGetDevice(&device) == STATUS_OK)
        return STATUS_OK;
    TRY(cuInit(0));
    TRY(cuCtxGetCurrent(&context));
    REQUIRE_OR(!context || context == primary, CONTEXT_IS_DESTROYED);
    /* Once for each thread. The runtime never lets go, so the count does not matter. */
    TRY(cuDevicePrimaryCtxRetain(&context, 0));
    primary = context;
    return cuCtxSetCurrent(context);
}

cuda_status runtime_end(cuda_status status)
{
    if (status != STATUS_OK && status != STATUS_NOT_READY)
        last_error = status;
    return status;
}

void runtime_expect_question(void)
{
    threads_that_owe += !owes_question;
    owes_question = true;
}

__attribute__((destructor)) static void miss_questions(void)
{
    if (threads_that_owe > 0)
        ptx_cuda_ignored_launch();
}

cuda_status cudaPeekAtLastError(void)
{
    if (owes_question)
        threads_that_owe--;
    owes_question = false;
    return last_error;
}

cuda_status cudaGetLastError(void)
{
    const cuda_status status = cudaPeekAtLastError();

    last_error = STATUS_OK;
    return status;
}

static const struct wording {
    cuda_status status;
    const char *name, *text;
} wordings[] = {
    {STATUS_OK, "cudaSuccess", "no error"},
#define BOTH(number, name, runtime_name, text) {number, "cudaError" #runtime_name, text},
#define RUNTIME BOTH
#define DRIVER(number, name, text)
#include "cuda/api/statuses.def"
};

static struct wording wording_of(cuda_status status)
{
    for (size_t i = 0; i < COUNT_OF(wordings); i++) {
        if (wordings[i].status == status)
            return wordings[i];
    }
    return (struct wording){status, "unrecognized error code", "unrecognized error code"};
}

const char *cudaGetErrorName(cuda_status status)
{
    return wording_of(status).name;
}

const char *cudaGetErrorString(cuda_status status)
{
    return wording_of(status).text;
}

cuda_status cudaDriverGetVersion(int *version)
{
    return runtime_end(cuDriverGetVersion(version));
}

cuda_status cudaRuntimeGetVersion(int *version)
{
    GIVE(version, CUDA_RUNTIME_RELEASE);
    return runtime_end(version ? STATUS_OK : STATUS_INVALID_VALUE);
}
