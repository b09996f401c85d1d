/* The formats by name. */
#ifndef TOOLS_FORMATS_H
#define TOOLS_FORMATS_H

#include "tools/common/report/report.h"

/* "text", "json", "sarif" or "github". NULL for any other name. */
const report_format *report_format_named(const char *name);

#endif
