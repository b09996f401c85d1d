/* How ptx-run and the processes under it talk. Each process that opens a device connects to the
 * local socket that PTX_RUN_CHANNEL names, and is sent the settings. It then sends messages, and
 * waits for the answer to each, so that they show in order with its own output. */
#ifndef PTX_RUN_CHANNEL_H
#define PTX_RUN_CHANNEL_H

#include <limits.h>
#include <ptx/run.h>

#include "tools/common/hash.h"

#define CHANNEL_VARIABLE "PTX_RUN_CHANNEL"

/* The options that a device needs. They travel as bytes, so they hold no pointers. */
typedef struct run_settings {
    char arch[16]; /* or "" */
    uint32_t jobs, unchecked;
    uint64_t seed, work_limit;
    bool shows_progress;
    bool counts_launches, counts_lines;
    char core[PATH_MAX];       /* an absolute path; or "" */
    char gdb_folder[PATH_MAX]; /* a temporary one; "" without gdb */
} run_settings;

typedef enum message_kind {
    MESSAGE_SETTINGS,
    MESSAGE_ANSWER,
    MESSAGE_NOTICE,   /* a text for the user */
    MESSAGE_LAPSE,    /* an int: 1 if the run must fail for work not done, -1 to take that back */
    MESSAGE_PROGRESS, /* a text, which is empty when the launch has ended */
    MESSAGE_PROFILE,  /* the counts of a launch, as costs.h says */
    MESSAGE_CORE,     /* the answer is a byte, which is 1 for the first to ask */
    MESSAGE_GDB,      /* a gdb_request, and what goes with it */
    MESSAGE_MODULE,   /* its key, path and text; it comes before its first finding */
    MESSAGE_FINDING   /* a finding_head, and then a remark_head and two texts for each remark */
} message_kind;

typedef enum gdb_request {
    GDB_CLAIM = 1, /* the answer is a gdb_claim */
    GDB_RECEIVE,   /* the answer is gdb's next packet */
    GDB_SEND,      /* a packet follows */
    GDB_POLL       /* the answer is 1 after a Ctrl-C */
} gdb_request;

/* The answer to a finding is a byte, which is 1 unless it is suppressed or a repetition. */
typedef struct finding_head {
    hash module; /* 0 if no instruction is to blame */
    uint32_t kind, is_fatal;
} finding_head;

/* Its texts are the message, and the source file of its line or "". */
typedef struct remark_head {
    ptx_node instruction; /* or none */
    uint32_t source_line;
    uint32_t is_own; /* it is about the thread of the finding, and not another's */
} remark_head;

typedef struct message {
    message_kind kind;
    char *bytes; /* to free(); a NUL follows them */
    size_t length, taken;
} message;

/* These three return a socket, or -1 with errno set. `name` is to free(). */
int channel_listen(char **name);
int channel_accept(int listener); /* only from the same user */
int channel_connect(const char *name);

/* False if the other end has gone. */
bool channel_send(int socket, message_kind kind, const void *bytes, size_t length);
bool channel_receive(int socket, message *out);

/* These take the next part of a message. Past its end they give false and "". */
bool message_take(message *from, void *part, size_t size);
const char *message_take_text(message *from);

#endif
