/* Where each module of a binary lies. The reader of each format adds to it. */
#ifndef PTX_ELF_BINARY_CATALOG_H
#define PTX_ELF_BINARY_CATALOG_H

#include <ptx/binary.h>

#include "elf/binary/payload.h"
#include "support/vector.h"

typedef struct catalog_entry {
    ptx_binary_module module;
    const char *path; /* the file that a thin archive names, which is open only while it is read */
    payload holder;   /* the text, or the cubin that holds it */
    uint64_t offset, length; /* of the text, in the unpacked holder */
} catalog_entry;

typedef struct catalog {
    reporter faults; /* its arena is the binary's */
    VECTOR(catalog_entry) entries;
    const char *member, *path; /* for the entries that are added next */
    uint64_t allowance;        /* the bytes that may still be unpacked */
    bool has_device_code;
    VECTOR(ptx_binary_gap) gaps;
} catalog;

/* Raises the allowance for a file of that size. */
void catalog_allow_for(catalog *found, uint64_t file_size);

/* Takes a payload's size from the allowance, or fails with PTX_ERROR_LIMIT. */
void catalog_charge(catalog *found, const payload *packed);

/* Copies the architecture, and fills in the member and the path. */
void catalog_add(catalog *found, catalog_entry entry);

#endif
