/* The steps of replacing one file: write the new one beside it, swap the two, and then either drop
 * the old one or put it back. The functions that return an int return an errno value. */
#ifndef TOOLS_STAGED_FILE_H
#define TOOLS_STAGED_FILE_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/stat.h>

/* Start with a zeroed one. */
typedef struct staged_file {
    char *target; /* with links resolved */
    bool exists;
    struct stat old; /* of the target, if that exists */
    /* The name of the new file until the swap, and then of the old one. NULL if there is none. */
    char *spare;
    const char *lost_metadata; /* what metadata_copy() could not copy, or NULL */
    int metadata_error;
} staged_file;

/* Finds the target, and changes nothing. ENOTSUP means that it is not a regular file. */
int staged_file_find(staged_file *staged, const char *path);

/* Writes the contents into an empty file. */
typedef int contents_writer(const void *contents, size_t length, int descriptor);

/* That for plain bytes. */
contents_writer write_bytes;

int staged_file_write(staged_file *staged, contents_writer *writer, const void *contents,
                      size_t length);

/* On a file system that cannot exchange two names, such as NFS, the old file is gone after this. */
int staged_file_swap(staged_file *staged);

/* Takes the new file away again, and puts back the old one if that is the spare. After a failure
 * it is still the spare. */
int staged_file_swap_back(staged_file *staged);

/* Removes the spare, and frees the names. */
void staged_file_close(staged_file *staged);

/* The path of `name` in the target's folder, to free(). NULL if there is no memory. */
char *staged_file_sibling(const staged_file *staged, const char *name);

#endif
