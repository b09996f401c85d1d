#include "tools/common/file_lock.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "tools/common/interruption.h"

static const struct timespec retry_delay = {.tv_nsec = 2000000};

/* NFS locks only what is open for writing, but another user's file may allow just reading. */
static int open_lock(const char *path)
{
    const int flags = O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC;
    const int descriptor = open(path, O_RDWR | flags, DEFFILEMODE);

    return descriptor < 0 && errno == EACCES ? open(path, O_RDONLY | flags, DEFFILEMODE)
                                             : descriptor;
}

/* The last holder may have removed the file since it was opened. */
static bool is_still_named(int descriptor, const char *path)
{
    struct stat opened, named;

    return fstat(descriptor, &opened) == 0 && lstat(path, &named) == 0 &&
           opened.st_ino == named.st_ino;
}

int file_lock_take(const char *path)
{
    while (!interruption_is_waiting()) {
        const int descriptor = open_lock(path);

        if (descriptor < 0)
            return -1;
        /* Any other failure means a file system without locks, where nobody can wait. */
        const bool is_busy = flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;

        if (!is_busy && is_still_named(descriptor, path))
            return descriptor;
        close(descriptor);
        nanosleep(&retry_delay, NULL);
    }
    errno = EINTR;
    return -1;
}

void file_lock_release(const char *path, int descriptor)
{
    unlink(path);
    close(descriptor);
}
