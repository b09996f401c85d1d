/* Showing what the processes under ptx-run send: findings, notices and progress. */
#ifndef PTX_RUN_REPORTER_H
#define PTX_RUN_REPORTER_H

#include "tools/common/report/report.h"
#include "tools/ptx-run/session/channel.h"

typedef struct reporter reporter;

/* Findings go to standard error, or at the end to the file `output` unless that is NULL. Those that
 * have no module are laid at the door of `subject`. */
reporter *reporter_open(const report_format *format, const char *output, const char *subject);

/* Returns the answer. */
bool reporter_take(reporter *self, message *sent);

/* Call it before writing to standard error. */
void reporter_clear_progress(reporter *self);

/* Frees it. EXIT_FAULT means that there was a finding. Without one, work that was not done is
 * EXIT_TROUBLE if `minds_lapses`. The report's status is no better than `so_far`. */
exit_status reporter_close(reporter *self, exit_status so_far, bool minds_lapses);

#endif
