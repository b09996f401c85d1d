/* The part of ptx-run that is linked into libcuda.so.1, and gives it the session. */
#include "cuda/host.h"

#include "tools/common/cli.h"
#include "tools/ptx-run/session/session.h"

const char tool_name[] = "ptx-run";

static ptx_status load(const char *text, size_t length, const char *path, ptx_run_module **out)
{
    return session_load(text, length, path, out, NULL);
}

__attribute__((constructor)) static void serve_the_driver(void)
{
    static const cuda_host host = {session_open,   load,           session_unload,
                                   session_launch, session_refuse, session_omit};

    cuda_set_host(&host);
}
