#include "tools/common/metadata.h"

#include <errno.h>
#include <linux/limits.h>
#include <stdbool.h>
#include <string.h>
#include <sys/xattr.h>
#include <unistd.h>

static const char access_list[] = "system.posix_acl_access";

/* The kernel keeps these itself: they are checksums of the old file. */
static bool is_checksum(const char *name)
{
    return strcmp(name, "security.ima") == 0 || strcmp(name, "security.evm") == 0;
}

/* A security label that is right already may be one that we have no right to set. */
static bool copy_attribute(const char *path, const char *name, int descriptor)
{
    char wanted[XATTR_SIZE_MAX], present[XATTR_SIZE_MAX];
    const ssize_t size = getxattr(path, name, wanted, sizeof wanted);

    return size >= 0 && ((fgetxattr(descriptor, name, present, sizeof present) == size &&
                          memcmp(wanted, present, (size_t)size) == 0) ||
                         fsetxattr(descriptor, name, wanted, (size_t)size, 0) == 0);
}

/* Returns an errno value. */
static int copy_attributes(const char *path, int descriptor)
{
    char names[XATTR_LIST_MAX];
    const ssize_t length = listxattr(path, names, sizeof names);
    int error = 0;

    if (length < 0)
        return errno == ENOTSUP ? 0 : errno;
    /* A new file starts with its folder's default ACL, which the old one may not have. */
    if (fremovexattr(descriptor, access_list) != 0 && errno != ENODATA && errno != ENOTSUP)
        error = errno;
    for (const char *name = names; name < names + length; name += strlen(name) + 1) {
        if (!is_checksum(name) && !copy_attribute(path, name, descriptor))
            error = errno;
    }
    return error;
}

static mode_t with_group_as_others(mode_t mode)
{
    return (mode & (mode_t) ~(S_IRWXG | S_ISGID)) | (mode & mode << 3 & S_IRWXG);
}

/* In this order, because a change of owner clears some attributes and bits of the mode. */
const char *metadata_copy(const char *path, const struct stat *old, int descriptor)
{
    struct stat fresh;

    if (fstat(descriptor, &fresh) != 0)
        return "owner";
    const int group_error =
        fresh.st_gid == old->st_gid || fchown(descriptor, (uid_t)-1, old->st_gid) == 0 ? 0 : errno;
    const int owner_error =
        fresh.st_uid == old->st_uid || fchown(descriptor, old->st_uid, (gid_t)-1) == 0 ? 0 : errno;
    const int attribute_error = copy_attributes(path, descriptor);
    const mode_t mode = old->st_mode & ALLPERMS;

    if (fchmod(descriptor, group_error || attribute_error ? with_group_as_others(mode) : mode) != 0)
        return "mode";
    errno = owner_error ? owner_error : group_error ? group_error : attribute_error;
    return owner_error       ? "owner"
           : group_error     ? "group"
           : attribute_error ? "ACL or extended attributes"
                             : NULL;
}
