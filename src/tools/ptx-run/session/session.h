/* The device of a process under ptx-run, be that a program with the stand-ins or ptx-run's own
 * child for one kernel. Every load and launch passes through here. One thread at a time may call.
 */
#ifndef PTX_RUN_SESSION_H
#define PTX_RUN_SESSION_H

#include <ptx/run.h>

/* Asks ptx-run for the settings. NULL after saying why that failed. */
ptx_run_device *session_open(void);

/* These behave like their namesakes in <ptx/run.h>. */
ptx_status session_load(const char *text, size_t length, const char *path, ptx_run_module **out,
                        ptx_diagnostics **errors);
void session_unload(ptx_run_module *module);

/* Starts a launch, or resumes it if `*pause` is set. Without `pause` it runs to its end. After
 * PTX_ERROR_FAULT, `fatal` has the kind and the `is_assertion` of the finding. */
ptx_status session_launch(ptx_run_kernel *kernel, const ptx_run_launch_options *options,
                          ptx_run_pause **pause, ptx_run_resumption how, ptx_run_finding *fatal);

/* These tell the user what was not done, each text once, and need no device. An omission fails the
 * run. A refusal does so only if the process never launches a kernel. */
void session_refuse(const char *text);
void session_omit(const char *text);

#endif
