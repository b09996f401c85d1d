/* The columns `line:column  start..end` that start each line of the tree and of the tokens. */
#ifndef PTX_INSPECT_PLACE_H
#define PTX_INSPECT_PLACE_H

#include "tools/common/input.h"

typedef struct place_columns {
    int line_width, offset_width;
} place_columns;

place_columns place_columns_for(const input *file);

void write_place(const place_columns *columns, const ptx_module *module, ptx_span span);

#endif
