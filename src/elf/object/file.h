/* Having libelf write an object as an ELF file. */
#ifndef PTX_ELF_OBJECT_FILE_H
#define PTX_ELF_OBJECT_FILE_H

#include "elf/object/object.h"

/* A file in memory, as libelf writes only to a descriptor. */
typedef struct written_file {
    int descriptor;
    size_t size;
} written_file;

/* The object is used up. The result does not need it, and is closed when `holder` is freed. */
written_file *object_write(object *file, arena *holder);

/* Returns the bytes in a block of `memory`. */
uint8_t *written_file_read(const written_file *file, reporter *faults, arena *memory);

#endif
