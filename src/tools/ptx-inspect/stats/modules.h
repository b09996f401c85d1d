/* Counting every function of a build, and finding which limits hold for each. */
#ifndef PTX_INSPECT_STATS_MODULES_H
#define PTX_INSPECT_STATS_MODULES_H

#include "tools/common/counts/survey.h"
#include "tools/ptx-inspect/command.h"

/* Reads the modules that were asked for into an open survey. */
exit_status survey_build(const request *asked, survey *build);

#endif
