/* Taking turns with other processes, through a file that exists only while one has its turn. */
#ifndef TOOLS_FILE_LOCK_H
#define TOOLS_FILE_LOCK_H

/* Waits for the lock, and returns its descriptor. Returns -1 and sets errno on failure, which is
 * EINTR if interruption_is_waiting(). A file that a killed process left is taken over. */
int file_lock_take(const char *path);

void file_lock_release(const char *path, int descriptor);

#endif
