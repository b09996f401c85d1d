/* Static libraries. A thin one holds only the paths of its members. */
#ifndef PTX_ELF_BINARY_ARCHIVE_H
#define PTX_ELF_BINARY_ARCHIVE_H

#include <ar.h>

#include "elf/binary/catalog.h"

#define THIN_ARCHIVE_MAGIC "!<thin>\n"

/* An ordinary archive, or what catalog_object() reads. */
void catalog_file(catalog *found, const region *file);

/* Members are found from the folder of `path`. */
void catalog_thin_archive(catalog *found, const region *archive, const char *path);

#endif
