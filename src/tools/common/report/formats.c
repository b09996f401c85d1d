#include "tools/common/report/formats.h"

#include <string.h>

const report_format *report_format_named(const char *name)
{
    const report_format *const formats[] = {&text_format, &json_format, &sarif_format,
                                            &github_format, NULL};
    const report_format *const *format = formats;

    while (*format && strcmp((*format)->name, name) != 0)
        format++;
    return *format;
}
