#include <ptx/core.h>

const char *ptx_library_version(void)
{
    return PTX_LIBRARY_VERSION;
}

const char *ptx_status_message(ptx_status status)
{
    switch (status) {
    case PTX_OK:
        return "success";
    case PTX_ERROR_MEMORY:
        return "out of memory";
    case PTX_ERROR_ARGUMENT:
        return "invalid argument";
    case PTX_ERROR_LIMIT:
        return "past a size limit";
    case PTX_ERROR_SYNTAX:
        return "syntax error";
    case PTX_ERROR_INPUT:
        return "invalid input";
    case PTX_ERROR_MALFORMED:
        return "the edit would make a malformed tree";
    case PTX_ERROR_NOT_FOUND:
        return "not found";
    case PTX_ERROR_CONFLICT:
        return "the name is taken";
    case PTX_ERROR_WRITE:
        return "the output could not be written";
    case PTX_ERROR_FAULT:
        return "a fault on the device";
    }
    return "unknown status";
}
