#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): renameat2 \
                     */
#include "tools/common/staged_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tools/common/cli.h"
#include "tools/common/metadata.h"

int staged_file_find(staged_file *staged, const char *path)
{
    staged->exists = stat(path, &staged->old) == 0;
    if (!staged->exists && errno != ENOENT)
        return errno;
    if (staged->exists && !S_ISREG(staged->old.st_mode))
        return S_ISDIR(staged->old.st_mode) ? EISDIR : ENOTSUP;
    staged->target = staged->exists ? realpath(path, NULL) : strdup(path);
    return staged->target ? 0 : errno;
}

char *staged_file_sibling(const staged_file *staged, const char *name)
{
    const char *slash = strrchr(staged->target, '/');
    const int folder_length = slash ? (int)(slash + 1 - staged->target) : 0;
    char *path;

    return asprintf(&path, "%.*s%s", folder_length, staged->target, name) < 0 ? NULL : path;
}

static void forget_spare(staged_file *staged)
{
    free(staged->spare);
    staged->spare = NULL;
}

/* Not mkstemp(): the mode of a file that replaces none should come from the umask. */
static int create_spare(staged_file *staged, int *descriptor)
{
    static atomic_uint serial;
    const mode_t mode = staged->exists ? S_IRUSR | S_IWUSR : DEFFILEMODE;
    char name[64];
    int error;

    do {
        snprintf(name, sizeof name, ".%s-%ld-%u.tmp", tool_name, (long)getpid(), serial++);
        staged->spare = staged_file_sibling(staged, name);
        if (!staged->spare)
            return ENOMEM;
        *descriptor = open(staged->spare, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (*descriptor >= 0)
            return 0;
        error = errno;
        forget_spare(staged);
    } while (error == EEXIST);
    return error;
}

int write_bytes(const void *contents, size_t length, int descriptor)
{
    const char *bytes = contents;

    for (size_t done = 0; done < length;) {
        const ssize_t wrote = write(descriptor, bytes + done, length - done);
        if (wrote < 0)
            return errno;
        done += (size_t)wrote;
    }
    return 0;
}

static int finish(staged_file *staged, int descriptor)
{
    if (!staged->exists)
        return 0;
    staged->lost_metadata = metadata_copy(staged->target, &staged->old, descriptor);
    staged->metadata_error = errno;
    /* Without the sync, a power cut could leave the old name on an empty file. */
    return fsync(descriptor) == 0 ? 0 : errno;
}

int staged_file_write(staged_file *staged, contents_writer *writer, const void *contents,
                      size_t length)
{
    int descriptor = -1, error = create_spare(staged, &descriptor);

    if (error != 0)
        return error;
    error = writer(contents, length, descriptor);
    if (error == 0)
        error = finish(staged, descriptor);
    return close(descriptor) != 0 && error == 0 ? errno : error;
}

static int move_spare_to_target(staged_file *staged)
{
    if (rename(staged->spare, staged->target) != 0)
        return errno;
    forget_spare(staged);
    return 0;
}

int staged_file_swap(staged_file *staged)
{
    if (renameat2(AT_FDCWD, staged->spare, AT_FDCWD, staged->target, RENAME_EXCHANGE) == 0)
        return 0;
    /* There is nothing to exchange with, or no way to. */
    return errno == ENOENT || errno == EINVAL ? move_spare_to_target(staged) : errno;
}

int staged_file_swap_back(staged_file *staged)
{
    if (staged->spare && move_spare_to_target(staged) == 0)
        return 0;
    /* We are often here because renaming fails, so do without it. */
    if (unlink(staged->target) != 0 || (staged->spare && link(staged->spare, staged->target) != 0))
        return errno;
    return 0;
}

void staged_file_close(staged_file *staged)
{
    if (staged->spare)
        unlink(staged->spare);
    free(staged->spare);
    free(staged->target);
}
