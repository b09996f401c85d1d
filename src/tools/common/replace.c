#include "tools/common/replace.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tools/common/file_lock.h"
#include "tools/common/interruption.h"

static const char changed_meanwhile[] = "it has changed since it was read";

static exit_status refuse(const new_file *file, const char *reason, FILE *errors)
{
    cli_error(errors, "cannot write %s: %s", file->path, reason);
    return EXIT_TROUBLE;
}

/* Whether to go on after a step that gave the errno value `error`. */
static exit_status outcome(int error, const new_file *file, FILE *errors)
{
    if (interruption_is_waiting())
        return EXIT_TROUBLE;
    if (error == 0)
        return EXIT_CLEAN;
    return refuse(file, error == ENOTSUP ? "not a regular file" : strerror(error), errors);
}

/* An old file that cannot get its name back is kept under the one that it has. */
static void swap_back(staged_file *staged, FILE *errors)
{
    const int error = staged_file_swap_back(staged);

    if (error == 0)
        return;
    cli_error(errors, "cannot restore %s: %s%s%s", staged->target, strerror(error),
              staged->spare ? "; the old file is " : "", staged->spare ? staged->spare : "");
    free(staged->spare);
    staged->spare = NULL;
}

static exit_status swap_all(staged_file *staged, const new_file *files, size_t count, FILE *errors)
{
    for (size_t index = 0; index < count; index++) {
        const int error = staged_file_swap(&staged[index]);

        if (error == 0)
            continue;
        refuse(&files[index], strerror(error), errors);
        while (index > 0)
            swap_back(&staged[--index], errors);
        return EXIT_TROUBLE;
    }
    return EXIT_CLEAN;
}

/* The lock is a file of our own: the user's build may itself hold one on the folder. */
static exit_status swap_all_in_turn(staged_file *staged, const new_file *files, size_t count,
                                    FILE *errors)
{
    char *path = staged_file_sibling(staged, ".libptx.lock");
    const int lock = path ? file_lock_take(path) : -1;
    const exit_status status =
        lock < 0 ? outcome(errno, files, errors) : swap_all(staged, files, count, errors);

    if (lock >= 0)
        file_lock_release(path, lock);
    free(path);
    return status;
}

/* The standard stream that a path such as /dev/stdout leads to, or NULL. To replace its file would
 * lose all else that is written there. */
static FILE *stream_at(const char *path)
{
    FILE *const streams[] = {stdout, stderr};
    struct stat named, opened;

    for (size_t index = 0; index < 2 && stat(path, &named) == 0; index++) {
        if (fstat(fileno(streams[index]), &opened) == 0 && opened.st_dev == named.st_dev &&
            opened.st_ino == named.st_ino)
            return streams[index];
    }
    return NULL;
}

exit_status replace_files(const new_file *files, size_t count, FILE *errors)
{
    FILE *stream = count == 1 ? stream_at(files->path) : NULL;

    if (count == 0)
        return EXIT_CLEAN;
    if (stream)
        return cli_write(stream, files->bytes, files->length) && fflush(stream) == 0
                   ? EXIT_CLEAN
                   : refuse(files, strerror(errno), errors);
    return replace_files_by(write_bytes, files, count, errors);
}

exit_status replace_files_by(contents_writer *writer, const new_file *files, size_t count,
                             FILE *errors)
{
    staged_file *staged = cli_allocated(calloc(count, sizeof *staged));
    exit_status status = EXIT_CLEAN;

    interruption_defer();
    for (size_t index = 0; index < count && status == EXIT_CLEAN; index++) {
        int error = staged_file_find(&staged[index], files[index].path);

        if (error == 0)
            error =
                staged_file_write(&staged[index], writer, files[index].bytes, files[index].length);
        status = outcome(error, &files[index], errors);
    }
    if (status == EXIT_CLEAN)
        status = swap_all_in_turn(staged, files, count, errors);
    for (size_t index = 0; index < count; index++)
        staged_file_close(&staged[index]);
    interruption_allow();
    free(staged);
    return status;
}

static bool holds(const char *path, const char *bytes, size_t length)
{
    const int descriptor = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    char block[64 * 1024];
    size_t done = 0;
    ssize_t got;

    if (descriptor < 0)
        return false;
    while ((got = read(descriptor, block, sizeof block)) > 0 && (size_t)got <= length - done &&
           memcmp(block, bytes + done, (size_t)got) == 0)
        done += (size_t)got;
    close(descriptor);
    return got == 0 && done == length;
}

typedef struct rewriting {
    const new_file *file;
    const void *old_bytes;
    size_t old_length;
    staged_file staged;
} rewriting;

/* Whether nothing is lost with the file at `path`. It has the new contents already if it was named
 * twice, or another run came first. */
static bool is_expendable(const rewriting *job, const char *path)
{
    const struct stat *old = &job->staged.old;
    struct stat now;

    return lstat(path, &now) == 0 && now.st_mode == old->st_mode && now.st_uid == old->st_uid &&
           now.st_gid == old->st_gid &&
           (holds(path, job->old_bytes, job->old_length) ||
            holds(path, job->file->bytes, job->file->length));
}

/* Why the file must not be replaced by another, or NULL. */
static const char *objection(const staged_file *staged)
{
    if (!staged->exists)
        return changed_meanwhile;
    /* The second test alone would let root through. */
    if (!(staged->old.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)))
        return "it is read-only";
    if (faccessat(AT_FDCWD, staged->target, W_OK, AT_EACCESS) != 0)
        return strerror(errno);
    return staged->old.st_nlink > 1 ? "its other hard links would keep the old text" : NULL;
}

static exit_status stage_rewriting(rewriting *job, FILE *errors)
{
    const new_file *file = job->file;
    staged_file *staged = &job->staged;

    if (outcome(staged_file_find(staged, file->path), file, errors) != EXIT_CLEAN)
        return EXIT_TROUBLE;
    const char *reason = objection(staged);

    if (reason)
        return refuse(file, reason, errors);
    if (outcome(staged_file_write(staged, write_bytes, file->bytes, file->length), file, errors) !=
        EXIT_CLEAN)
        return EXIT_TROUBLE;
    if (!staged->lost_metadata)
        return EXIT_CLEAN;
    cli_error(errors, "cannot write %s: cannot keep its %s: %s", file->path, staged->lost_metadata,
              strerror(staged->metadata_error));
    return EXIT_TROUBLE;
}

/* A save can come between the look at the old file and the swap, so look again after it. */
static exit_status swap_if_unchanged(rewriting *job, FILE *errors)
{
    staged_file *staged = &job->staged;

    if (!is_expendable(job, staged->target))
        return refuse(job->file, changed_meanwhile, errors);
    if (swap_all(staged, job->file, 1, errors) != EXIT_CLEAN)
        return EXIT_TROUBLE;
    if (!staged->spare || is_expendable(job, staged->spare))
        return EXIT_CLEAN;
    swap_back(staged, errors);
    return refuse(job->file, changed_meanwhile, errors);
}

exit_status rewrite_file(const new_file *file, const void *old_bytes, size_t old_length,
                         FILE *errors)
{
    rewriting job = {.file = file, .old_bytes = old_bytes, .old_length = old_length};

    interruption_defer();
    exit_status status = stage_rewriting(&job, errors);

    if (status == EXIT_CLEAN)
        status = swap_if_unchanged(&job, errors);
    staged_file_close(&job.staged);
    interruption_allow();
    return status;
}
