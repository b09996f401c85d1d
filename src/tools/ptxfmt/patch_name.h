/* A file's name in the header of a patch. */
#ifndef PTXFMT_PATCH_NAME_H
#define PTXFMT_PATCH_NAME_H

/* The name under which `patch -p0` and `git apply -p0` find the file from the working directory,
 * quoted if need be. To free(). */
char *patch_name(const char *path);

#endif
