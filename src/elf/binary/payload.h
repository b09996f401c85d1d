/* Bytes as they are stored, which may be compressed. */
#ifndef PTX_ELF_BINARY_PAYLOAD_H
#define PTX_ELF_BINARY_PAYLOAD_H

#include "elf/binary/region.h"

typedef enum compression {
    COMPRESSION_NONE,
    COMPRESSION_LZ4, /* a block, without a frame */
    COMPRESSION_ZSTD
} compression;

typedef struct payload {
    region stored;
    compression method;
    uint64_t size; /* when unpacked */
} payload;

/* The `size` bytes and a NUL. The caller has bounded `size`. */
char *payload_unpack(reporter *faults, arena *memory, const payload *packed);

#endif
