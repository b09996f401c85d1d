/* --profile in ptx-run's own process, which hears of every launch and outlives a crash. */
#ifndef PTX_RUN_PROFILE_PROFILE_H
#define PTX_RUN_PROFILE_PROFILE_H

#include "tools/ptx-run/profile/request.h"
#include "tools/ptx-run/session/channel.h"

typedef struct profile profile;

/* Reads the limits and the baseline, so that a mistake exits before anything runs, and says in
 * `settings` what to count. NULL if no profile is wanted, which the other two accept. */
profile *profile_open(const profile_request *asked, run_settings *settings);

void profile_take(profile *self, message *sent);

/* Writes the profile, and frees it and the request's lists. EXIT_FAULT means a broken limit. */
exit_status profile_close(profile *self, const char *subject);

#endif
