#include "cuda/driver/code/jit.h"

#include <stdarg.h>
#include <stdio.h>

enum {
    JIT_INFO_LOG = 3,
    JIT_ERROR_LOG = 5, /* the option after each gives its size */
    MAX_COMPLAINT = 2048
};

static void *jit_value(const jit_options *options, unsigned name)
{
    for (unsigned i = 0; i < options->count; i++) {
        if (options->names[i] == name)
            return options->values[i];
    }
    return NULL;
}

static void write_log(const jit_options *options, unsigned name, const char *text)
{
    char *log = jit_value(options, name);

    if (log)
        snprintf(log, (unsigned)address_of(jit_value(options, name + 1)), "%s", text);
}

cuda_status jit_begin(const jit_options *options)
{
    REQUIRE(options->count == 0 || (options->names && options->values));
    write_log(options, JIT_INFO_LOG, "");
    write_log(options, JIT_ERROR_LOG, "");
    return STATUS_OK;
}

void jit_complain(const jit_options *options, void (*tell)(const char *message), const char *format,
                  ...)
{
    char text[MAX_COMPLAINT];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    write_log(options, JIT_ERROR_LOG, text);
    tell(text);
}
