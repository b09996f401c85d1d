#include "tools/ptx-lsp/server.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

#include "tools/ptx-lsp/methods.h"
#include "tools/ptx-lsp/workspace.h"

enum {
    READ_SIZE = 64 * 1024,
    MAX_WAITING = 4096,     /* messages, past which the rest stay unread for now */
    PAUSE_MILLISECONDS = 2, /* a shorter silence is taken to be within a burst */
    FOREVER = -1
};

typedef enum phase {
    STARTING,
    RUNNING,
    SHUT_DOWN
} phase;

typedef struct server {
    int descriptor;
    bool is_at_end; /* of its input */
    frame_reader frames;
    json_t *waiting; /* messages, oldest first */
    phase phase;
    bool has_exited;
    workspace open;
} server;

static bool calls(const json_t *message, const char *name)
{
    return strcmp(string_member(message, "method"), name) == 0;
}

/* If it is not waiting, it has had its answer. */
static void cancel(server *self, const json_t *id)
{
    for (size_t index = 0; index < json_array_size(self->waiting); index++) {
        json_t *waiting_id = member(json_array_get(self->waiting, index), "id");

        if (json_equal(waiting_id, id)) {
            send_error(self->open.out, waiting_id, REQUEST_CANCELLED, "cancelled");
            json_array_remove(self->waiting, index);
            return;
        }
    }
}

static void receive(server *self, const frame *next)
{
    json_t *message = message_read(next, self->open.out);

    if (message && calls(message, "$/cancelRequest") && !member(message, "id")) {
        cancel(self, member(message, "params.id"));
        json_decref(message);
    } else if (message) {
        json_push(self->waiting, message);
    }
}

/* Reads all that is there, after waiting that long for the first of it. */
static void listen_for(server *self, int milliseconds)
{
    struct pollfd source = {.fd = self->descriptor, .events = POLLIN};
    char bytes[READ_SIZE];

    while (!self->is_at_end && json_array_size(self->waiting) < MAX_WAITING &&
           poll(&source, 1, milliseconds) > 0) {
        const ssize_t length = read(self->descriptor, bytes, sizeof bytes);

        self->is_at_end = length == 0 || (length < 0 && errno != EINTR && errno != EAGAIN);
        frame_reader_add(&self->frames, bytes, length > 0 ? (size_t)length : 0);
        for (frame next; frame_reader_next(&self->frames, &next);)
            receive(self, &next);
        milliseconds = 0;
    }
}

static void answer_about_document(server *self, const method *called, const json_t *message)
{
    const workspace *open = &self->open;
    const char *uri = string_member(message, "params.textDocument.uri");
    document *doc = uri ? workspace_find(open, uri) : NULL;
    document *saved = uri && !doc ? document_from_disk(uri, open->editor.encoding) : NULL;

    if (doc || saved)
        method_answer(called, message, doc ? doc : saved, &open->editor, open->out);
    else
        send_error(open->out, member(message, "id"), INVALID_PARAMS,
                   "expected the URI of an open document, or of a PTX file of up to 512 MiB");
    document_free(saved);
}

static void answer(server *self, const json_t *message, json_t *id)
{
    workspace *open = &self->open;
    const method *called = method_named(string_member(message, "method"));

    if (self->phase == STARTING && calls(message, "initialize")) {
        self->phase = RUNNING;
        open->editor = client_with(member(message, "params.capabilities"));
        send_result(open->out, id, describe_server(&open->editor));
    } else if (self->phase == STARTING) {
        send_error(open->out, id, SERVER_NOT_INITIALIZED, "expected initialize first");
    } else if (self->phase == SHUT_DOWN) {
        send_error(open->out, id, INVALID_REQUEST, "the server is shut down");
    } else if (calls(message, "initialize")) {
        send_error(open->out, id, INVALID_REQUEST, "the server is initialized already");
    } else if (calls(message, "shutdown")) {
        /* A script sends all at once, and is still owed its findings. */
        for (document *doc; (doc = workspace_next_unpublished(open));)
            workspace_publish(open, doc);
        self->phase = SHUT_DOWN;
        send_result(open->out, id, NULL);
    } else if (called) {
        answer_about_document(self, called, message);
    } else {
        send_error(open->out, id, METHOD_NOT_FOUND, "there is no such method");
    }
}

static void take_message(server *self)
{
    json_t *message = json_incref(json_array_get(self->waiting, 0)), *id = member(message, "id");

    json_array_remove(self->waiting, 0);
    if (id)
        answer(self, message, id);
    else if (calls(message, "exit"))
        self->has_exited = true;
    else if (self->phase == RUNNING)
        workspace_notify(&self->open, string_member(message, "method"), member(message, "params"));
    json_decref(message);
}

static bool stays_idle(server *self, int milliseconds)
{
    listen_for(self, milliseconds);
    return json_array_size(self->waiting) == 0;
}

/* It gives way between its steps. What is done is kept, unless the text changes. */
static void publish_if_idle(server *self, document *doc)
{
    if (!stays_idle(self, PAUSE_MILLISECONDS))
        return;
    document_module(doc);
    if (!stays_idle(self, 0))
        return;
    document_verdict(doc);
    if (stays_idle(self, 0))
        workspace_publish(&self->open, doc);
}

exit_status serve(int descriptor, FILE *out)
{
    server self = {.descriptor = descriptor, .waiting = PACK("[]"), .open.out = out};

    while (!self.has_exited && !ferror(out)) {
        document *unpublished = workspace_next_unpublished(&self.open);

        if (!stays_idle(&self, 0))
            take_message(&self);
        else if (unpublished)
            publish_if_idle(&self, unpublished);
        else if (self.is_at_end)
            break;
        else
            listen_for(&self, FOREVER);
    }
    workspace_free(&self.open);
    json_decref(self.waiting);
    frame_reader_free(&self.frames);
    return self.phase == SHUT_DOWN ? EXIT_CLEAN : EXIT_FAULT;
}
