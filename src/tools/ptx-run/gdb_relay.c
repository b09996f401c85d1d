#include "tools/ptx-run/gdb_relay.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tools/common/text_stream.h"
#include "tools/ptx-run/gdb/framing.h"
#include "tools/ptx-run/gdb/link.h"

enum {
    NONE = -1,
    REMINDER_MILLISECONDS = 500, /* gdb waits two seconds for an answer */
    PATIENCE_MILLISECONDS = 2000,
    NOT_FOUND = 127
};

struct gdb_relay {
    int in;
    FILE *out;
    char *folder;
    frame_reader reader;
    char input[4096]; /* read, and from `taken` on not yet looked at */
    size_t taken, input_length;
    bool has_packet; /* in the reader; what follows it waits */
    bool acknowledges, was_claimed, is_interrupted, is_detached, has_ended;
    int holder; /* the client that gdb is with */
    bool holder_waits;
};

/* gdb gives the command to the user's shell. This form means the same to each. */
static void write_quoted(FILE *out, const char *word)
{
    fputs(" '", out);
    for (; *word; word++) {
        if (strchr("'\\!", *word))
            fprintf(out, "'\\%c'", *word);
        else
            fputc(*word, out);
    }
    fputc('\'', out);
}

int become_gdb(char **argv, const char *option)
{
    char *self = cli_allocated(realpath("/proc/self/exe", NULL));
    text_stream target;

    fputs("target remote | exec", text_stream_open(&target));
    write_quoted(target.file, self);
    while (*++argv)
        write_quoted(target.file, *argv == option ? "--gdb-stdio" : *argv);
    execlp("gdb", "gdb", "-q", "-iex", "set breakpoint pending on", "-iex",
           "set print thread-events off", "-iex", "set may-call-functions off", "-iex",
           "set debuginfod enabled off", "-ex", text_stream_close(&target), NULL);
    cli_error(stderr, "cannot run gdb: %s", strerror(errno));
    free(target.bytes);
    free(self);
    return NOT_FOUND;
}

gdb_relay *relay_open(run_settings *settings)
{
    gdb_relay *relay = cli_allocated(calloc(1, sizeof *relay));
    const char *temporary = getenv("TMPDIR");
    const int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);

    relay->in = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    relay->out = fdopen(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1), "w");
    relay->folder =
        cli_format("%s/ptx-run.XXXXXX", temporary && *temporary == '/' ? temporary : "/tmp");
    relay->acknowledges = true;
    relay->holder = NONE;
    if (relay->in < 0 || !relay->out || dup2(nothing, STDIN_FILENO) < 0 ||
        dup2(STDERR_FILENO, STDOUT_FILENO) < 0 || !mkdtemp(relay->folder)) {
        cli_error(stderr, "cannot prepare for gdb: %s", strerror(errno));
        exit(EXIT_TROUBLE);
    }
    close(nothing);
    snprintf(settings->gdb_folder, sizeof settings->gdb_folder, "%s", relay->folder);
    return relay;
}

int relay_descriptor(const gdb_relay *relay)
{
    return relay && !relay->has_ended && relay->taken == relay->input_length ? relay->in : NONE;
}

int relay_timeout(const gdb_relay *relay)
{
    return relay && relay->has_packet && relay->holder == NONE ? REMINDER_MILLISECONDS : NONE;
}

/* It must outlive a gdb that has gone. The program has been started, and keeps its own mask. */
static void block_broken_pipes(void)
{
    sigset_t signals;

    sigemptyset(&signals);
    sigaddset(&signals, SIGPIPE);
    sigprocmask(SIG_BLOCK, &signals, NULL);
}

static void send_text(const gdb_relay *relay, char start, const char *text)
{
    frame_write(relay->out, start, text, strlen(text));
}

static void acknowledge(const gdb_relay *relay, char sign)
{
    if (relay->acknowledges && fputc(sign, relay->out) != EOF)
        fflush(relay->out);
}

static void take_packet(gdb_relay *relay)
{
    const char *packet = relay->reader.packet;

    acknowledge(relay, '+');
    relay->is_detached |= *packet == 'D';
    if (take_prefix(&packet, "QStartNoAckMode")) {
        send_text(relay, '$', "OK");
        relay->acknowledges = false;
    } else if (take_prefix(&packet, "vKill")) {
        send_text(relay, '$', "OK");
        relay->has_ended = true;
    } else if (*packet == 'k') {
        relay->has_ended = true;
    } else {
        relay->has_packet = true;
    }
}

static void take_input(gdb_relay *relay)
{
    while (!relay->has_packet && !relay->has_ended && relay->taken < relay->input_length) {
        const frame_result result = frame_take(&relay->reader, relay->input[relay->taken++]);

        if (result == FRAME_PACKET)
            take_packet(relay);
        else if (result == FRAME_DAMAGED)
            acknowledge(relay, '-');
        relay->is_interrupted |= result == FRAME_INTERRUPT;
    }
    if (relay->has_packet && relay->holder_waits) {
        channel_send(relay->holder, MESSAGE_ANSWER, relay->reader.packet, relay->reader.length);
        relay->has_packet = relay->holder_waits = false;
    }
}

bool relay_attend(gdb_relay *relay, bool has_input)
{
    if (!relay)
        return true;
    block_broken_pipes();
    if (has_input) {
        const ssize_t count = read(relay->in, relay->input, sizeof relay->input);

        relay->taken = 0;
        relay->input_length = count > 0 ? (size_t)count : 0;
        relay->has_ended |= count == 0 || (count < 0 && errno != EINTR && errno != EAGAIN);
    } else if (relay->has_packet && relay->holder == NONE) {
        /* gdb ignores a notification that it does not know, but starts to wait anew. */
        send_text(relay, '%', "Starting:");
    }
    take_input(relay);
    return !relay->has_ended || relay->is_detached;
}

static gdb_claim grant(gdb_relay *relay, int client)
{
    const gdb_claim claim = relay->was_claimed ? GDB_RUNNING : GDB_WAITING;

    if (relay->holder != NONE || relay->is_detached)
        return GDB_REFUSED;
    relay->holder = client;
    relay->was_claimed = true;
    return claim;
}

void relay_serve(gdb_relay *relay, int client, const message *sent)
{
    const bool holds = relay && client == relay->holder && sent->length > 0;
    char answer = GDB_REFUSED;

    if (holds && *sent->bytes == GDB_RECEIVE) {
        relay->holder_waits = true;
        take_input(relay);
        return;
    }
    if (relay && *sent->bytes == GDB_CLAIM) {
        answer = (char)grant(relay, client);
    } else if (holds && *sent->bytes == GDB_SEND) {
        frame_write(relay->out, '$', sent->bytes + 1, sent->length - 1);
    } else if (holds && *sent->bytes == GDB_POLL) {
        answer = (char)relay->is_interrupted;
        relay->is_interrupted = false;
    }
    channel_send(client, MESSAGE_ANSWER, &answer, 1);
}

void relay_forget(gdb_relay *relay, int client)
{
    if (relay && client == relay->holder) {
        relay->holder = NONE;
        relay->holder_waits = false;
    }
}

static int remove_entry(const char *path, const struct stat *about, int kind, struct FTW *place)
{
    (void)about, (void)kind, (void)place;
    remove(path);
    return 0;
}

/* gdb shows what was written to standard error only while it waits for an answer. */
static void answer_until_gdb_leaves(gdb_relay *relay, const char *ending)
{
    while (!relay->has_ended) {
        struct pollfd input = {relay_descriptor(relay), POLLIN, 0};

        if (relay->has_packet) {
            send_text(relay, '$', *relay->reader.packet == '?' ? ending : "");
            relay->has_packet = false;
            take_input(relay);
        } else if (poll(&input, 1, PATIENCE_MILLISECONDS) > 0) {
            relay_attend(relay, true);
        } else {
            return;
        }
    }
}

void relay_close(gdb_relay *relay, int status)
{
    char packet[sizeof "Wff"];

    if (!relay)
        return;
    nftw(relay->folder, remove_entry, 2, FTW_DEPTH | FTW_PHYS);
    snprintf(packet, sizeof packet, "W%02x", (unsigned)status & UINT8_MAX);
    if (!relay->was_claimed && !relay->has_ended) {
        cli_error(stderr, "the program ended without launching a kernel, so gdb has none to stop");
        answer_until_gdb_leaves(relay, packet);
    } else if (!relay->has_ended && !relay->is_detached) {
        send_text(relay, '$', packet);
    }
    fclose(relay->out);
    close(relay->in);
    free(relay->folder);
    free(relay);
}
