#include "cuda/driver/memory/transfer.h"

#include <string.h>

#include "cuda/driver/memory/array.h"

/* One side of a copy, as addresses. */
typedef struct span {
    cuda_address start;
    size_t pitch, layer_pitch;
    bool is_on_device; /* which then checks the addresses */
} span;

static bool fits(size_t start, size_t count, size_t room)
{
    return start <= room && count <= room - start;
}

static cuda_status span_in_array(const cuda_copy *copy, const cuda_copy_side *side, span *out)
{
    const cuda_array *array = side->array;

    REQUIRE_HANDLE(array, ARRAY);
    REQUIRE(fits(side->x, copy->width, array->row_bytes) &&
            fits(side->y, copy->height, array->rows) && fits(side->z, copy->depth, array->layers));
    *out = (span){array->address, array->row_bytes, array->row_bytes * array->rows, true};
    return STATUS_OK;
}

static cuda_address start_of(const cuda_copy_side *side)
{
    return side->type == MEMORY_HOST ? address_of(side->host) : side->device;
}

static cuda_status span_in_memory(const cuda_copy *copy, const cuda_copy_side *side, span *out)
{
    const cuda_address start = start_of(side);
    const size_t pitch = side->pitch ? side->pitch : side->x + copy->width;
    const size_t rows = side->height ? side->height : side->y + copy->height;
    ptx_run_allocation found;

    /* A program may register a part of a buffer of its own, and still copy all of it. */
    const bool is_on_device =
        ptx_run_is_device_address(start) ||
        (ptx_run_find_allocation(driver.device, start, &found) == PTX_OK &&
         (found.kind != PTX_RUN_MEMORY_MAPPED || side->type == MEMORY_DEVICE));

    REQUIRE(side->type >= MEMORY_HOST && side->type <= MEMORY_UNIFIED);
    REQUIRE(start != 0 && (is_on_device || side->type != MEMORY_DEVICE));
    REQUIRE((copy->height == 1 && copy->depth == 1) || fits(side->x, copy->width, pitch));
    REQUIRE(copy->depth == 1 || fits(side->y, copy->height, rows));
    *out = (span){start, pitch, pitch * rows, is_on_device};
    return STATUS_OK;
}

static cuda_status span_of(const cuda_copy *copy, const cuda_copy_side *side, span *out)
{
    TRY((side->type == MEMORY_ARRAY ? span_in_array : span_in_memory)(copy, side, out));
    out->start += side->x + side->y * out->pitch + side->z * out->layer_pitch;
    return STATUS_OK;
}

static bool is_empty(const cuda_copy *copy)
{
    return copy->width == 0 || copy->height == 0 || copy->depth == 0;
}

cuda_status copy_check(const cuda_copy *copy)
{
    span unused;

    if (is_empty(copy))
        return STATUS_OK;
    TRY(span_of(copy, &copy->from, &unused));
    return span_of(copy, &copy->to, &unused);
}

static bool is_hosts(const cuda_copy_side *side)
{
    return side->type != MEMORY_ARRAY && !ptx_run_is_device_address(start_of(side));
}

static bool is_pageable(const cuda_copy_side *side)
{
    ptx_run_allocation found;

    return is_hosts(side) &&
           ptx_run_find_allocation(driver.device, start_of(side), &found) != PTX_OK;
}

bool copy_involves_host(const cuda_copy *copy)
{
    return is_hosts(&copy->from) || is_hosts(&copy->to);
}

bool copy_is_pageable(const cuda_copy *copy)
{
    return is_pageable(&copy->from) || is_pageable(&copy->to);
}

static ptx_status copy_row(const span *to, const span *from, size_t row, size_t layer, size_t size)
{
    const cuda_address target = to->start + row * to->pitch + layer * to->layer_pitch;
    const cuda_address source = from->start + row * from->pitch + layer * from->layer_pitch;

    if (to->is_on_device && from->is_on_device)
        return ptx_run_copy(driver.device, target, source, size);
    if (to->is_on_device)
        return ptx_run_write(driver.device, target, pointer_to(source), size);
    if (from->is_on_device)
        return ptx_run_read(driver.device, pointer_to(target), source, size);
    memmove(pointer_to(target), pointer_to(source), size);
    return PTX_OK;
}

cuda_status copy_perform(const cuda_copy *copy)
{
    span from, to;

    if (is_empty(copy))
        return STATUS_OK;
    TRY(span_of(copy, &copy->from, &from));
    TRY(span_of(copy, &copy->to, &to));
    for (size_t layer = 0; layer < copy->depth; layer++) {
        for (size_t row = 0; row < copy->height; row++)
            TRY(status_from(copy_row(&to, &from, row, layer, copy->width)));
    }
    return STATUS_OK;
}

cuda_status fill_check(const cuda_fill *fill)
{
    const unsigned size = fill->element_size;

    REQUIRE((size == 1 || size == 2 || size == 4) && fill->address % size == 0);
    REQUIRE(fill->address != 0 || fill->width == 0 || fill->height == 0);
    REQUIRE(fill->height <= 1 || (fill->pitch % size == 0 && fill->width <= fill->pitch / size));
    return STATUS_OK;
}

cuda_status fill_perform(const cuda_fill *fill)
{
    for (size_t row = 0; fill->width > 0 && row < fill->height; row++)
        TRY(status_from(ptx_run_fill(driver.device, fill->address + row * fill->pitch, &fill->value,
                                     fill->element_size, fill->width)));
    return STATUS_OK;
}
