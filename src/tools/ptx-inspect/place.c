#include "tools/ptx-inspect/place.h"

#include <inttypes.h>

#include "tools/common/counts/output.h"

place_columns place_columns_for(const input *file)
{
    const ptx_position end = ptx_module_position(file->module, (uint32_t)file->length);

    return (place_columns){decimal_width(end.line), decimal_width(file->length)};
}

void write_place(const place_columns *columns, const ptx_module *module, ptx_span span)
{
    const ptx_position start = ptx_module_position(module, span.start);

    printf("%*" PRIu32 ":%-3" PRIu32 " %*" PRIu32 "..%-*" PRIu32 "  ", columns->line_width,
           start.line, start.column, columns->offset_width, span.start, columns->offset_width,
           span.end);
}
