/* Having libelf write an object as an ELF file. */
#ifndef PTX_ELF_OBJECT_FILE_H
#define PTX_ELF_OBJECT_FILE_H

#include "elf/object/object.h"
#include "elf/report.h"

/* Adds the tables of relocations and names, after which only values may change. Refuses a file
 * that is too large. */
void object_finish(object *file, reporter *faults);

/* Writes a finished object into an empty file. Returns an errno value. */
int object_write(const object *file, int descriptor);

/* A file in memory, as libelf writes only to a descriptor. */
typedef struct written_file {
    int descriptor;
    size_t size;
} written_file;

/* The result does not need the object, and is closed when the reporter's arena is freed. */
written_file object_write_in_memory(const object *file, reporter *faults);

/* Returns the bytes in a block of `memory`. */
uint8_t *written_file_read(written_file file, reporter *faults, arena *memory);

#endif
