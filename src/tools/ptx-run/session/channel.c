#include "tools/ptx-run/session/channel.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "tools/common/cli.h"

typedef struct envelope {
    uint32_t kind, length;
} envelope;

/* An abstract name, see unix(7), starts with a NUL and leaves no file behind. */
#define NAME_OFFSET (offsetof(struct sockaddr_un, sun_path) + 1)

static int kept_if(bool is_good, int socket)
{
    const int error = errno;

    if (!is_good && socket >= 0)
        close(socket);
    errno = error;
    return is_good ? socket : -1;
}

static bool is_from_our_user(int socket)
{
    struct ucred peer;

    return getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer}) == 0 &&
           peer.uid == geteuid();
}

int channel_listen(char **name)
{
    const int listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    /* Bound to no name, it is given a free one. */
    const bool is_open =
        listener >= 0 && bind(listener, (void *)&address, sizeof address.sun_family) == 0 &&
        getsockname(listener, (void *)&address, &(socklen_t){sizeof address}) == 0 &&
        listen(listener, SOMAXCONN) == 0;

    *name = cli_format("%s", address.sun_path + 1);
    return kept_if(is_open, listener);
}

int channel_accept(int listener)
{
    const int accepted = accept4(listener, NULL, NULL, SOCK_CLOEXEC);

    return kept_if(accepted >= 0 && is_from_our_user(accepted), accepted);
}

int channel_connect(const char *name)
{
    const int made = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    const size_t length = strnlen(name, sizeof address.sun_path - 1);

    memcpy(address.sun_path + 1, name, length);
    return kept_if(made >= 0 &&
                       connect(made, (void *)&address, (socklen_t)(NAME_OFFSET + length)) == 0 &&
                       is_from_our_user(made),
                   made);
}

static bool send_all(int socket, const char *bytes, size_t length)
{
    for (size_t done = 0; done < length;) {
        const ssize_t count = send(socket, bytes + done, length - done, MSG_NOSIGNAL);

        if (count < 0 && errno != EINTR)
            return false;
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

static bool receive_all(int socket, char *bytes, size_t length)
{
    for (size_t done = 0; done < length;) {
        const ssize_t count = recv(socket, bytes + done, length - done, 0);

        if (count == 0 || (count < 0 && errno != EINTR))
            return false;
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

bool channel_send(int socket, message_kind kind, const void *bytes, size_t length)
{
    const envelope head = {kind, (uint32_t)length};

    return send_all(socket, (const char *)&head, sizeof head) &&
           send_all(socket, bytes, head.length);
}

bool channel_receive(int socket, message *out)
{
    envelope head;

    if (!receive_all(socket, (char *)&head, sizeof head))
        return false;
    *out = (message){head.kind, cli_allocated(calloc((size_t)head.length + 1, 1)), head.length, 0};
    if (receive_all(socket, out->bytes, out->length))
        return true;
    free(out->bytes);
    return false;
}

bool message_take(message *from, void *part, size_t size)
{
    if (size > from->length - from->taken)
        return false;
    memcpy(part, from->bytes + from->taken, size);
    from->taken += size;
    return true;
}

const char *message_take_text(message *from)
{
    const char *text = from->bytes + from->taken;

    from->taken += strlen(text);
    from->taken += from->taken < from->length;
    return text;
}
