#include "tools/ptx-run/session/session.h"

#include <inttypes.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

#include "tools/common/array.h"
#include "tools/common/demangle.h"
#include "tools/common/text_stream.h"
#include "tools/ptx-run/session/channel.h"
#include "tools/ptx-run/session/costs.h"
#include "tools/ptx-run/session/debugging.h"
#include "tools/ptx-run/session/remarks.h"

enum {
    QUIET_REPORTS = 10 /* of progress, at the start of a launch: about a second */
};

static struct {
    bool is_connected;
    int socket;
    run_settings settings;
    ptx_run_device *device;
    hash_table module_keys; /* by address, for the modules that ptx-run has been sent */
    bool has_launched;
    pid_t refused; /* the process that has a lapse until it launches; a fork must not inherit it */

    /* Of the launch that is running. */
    ptx_run_finding *fatal;
    size_t progress_reports;
    bool has_printed, has_waited;
} session;

static bool connect_once(void)
{
    const char *name = getenv(CHANNEL_VARIABLE);
    message first;

    if (session.is_connected || !name || (session.socket = channel_connect(name)) < 0)
        return session.is_connected;
    if (channel_receive(session.socket, &first)) {
        session.is_connected = first.length == sizeof session.settings &&
                               message_take(&first, &session.settings, first.length);
        free(first.bytes);
    }
    if (!session.is_connected)
        close(session.socket);
    return session.is_connected;
}

static bool ask(message_kind kind, const void *bytes, size_t length, message *answer)
{
    /* One thread of a launch may write a core dump while another makes a finding. */
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

    pthread_mutex_lock(&lock);

    const bool is_answered = connect_once() && channel_send(session.socket, kind, bytes, length) &&
                             channel_receive(session.socket, answer);

    pthread_mutex_unlock(&lock);
    return is_answered;
}

static bool tell(message_kind kind, const void *bytes, size_t length)
{
    message answer;

    if (!ask(kind, bytes, length, &answer))
        return false;
    if (kind == MESSAGE_FINDING)
        debugging_note_finding(*answer.bytes != 0);
    free(answer.bytes);
    return true;
}

/* Closes the stream. */
static bool tell_stream(message_kind kind, text_stream *parts)
{
    const char *bytes = text_stream_close(parts);
    const bool is_told = tell(kind, bytes, parts->length);

    free(parts->bytes);
    return is_told;
}

static void say(const char *text)
{
    if (!tell(MESSAGE_NOTICE, text, strlen(text)))
        cli_error(stderr, "%s", text);
}

static void add_lapses(int count)
{
    tell(MESSAGE_LAPSE, &count, sizeof count);
}

void session_omit(const char *text)
{
    say(text);
    add_lapses(1);
}

void session_refuse(const char *text)
{
    say(text);
    if (session.has_launched || session.refused == getpid())
        return;
    session.refused = getpid();
    add_lapses(1);
}

static hash share_module(const ptx_run_module *module, const char *path)
{
    size_t *key = hash_table_slot(&session.module_keys, (uintptr_t)module), length;
    const char *text = ptx_module_text(ptx_run_module_tree(module), &length);
    text_stream parts;

    if (*key != 0)
        return *key;
    *key = hash_bytes(hash_text(0, path), text, length) | 1;
    fwrite(key, sizeof *key, 1, text_stream_open(&parts));
    fwrite(path, strlen(path) + 1, 1, parts.file);
    fwrite(text, length, 1, parts.file);
    tell_stream(MESSAGE_MODULE, &parts);
    return *key;
}

static void flush_output(void)
{
    if (session.has_printed)
        fflush(stdout);
    session.has_printed = false;
}

static void send_finding(void *context, const ptx_run_finding *found)
{
    const finding_head head = {found->stack ? share_module(found->module, found->path) : 0,
                               found->kind, found->is_fatal};
    text_stream parts;

    (void)context;
    if (found->is_fatal && session.fatal)
        *session.fatal =
            (ptx_run_finding){.kind = found->kind, .is_assertion = found->is_assertion};
    flush_output();
    fwrite(&head, sizeof head, 1, text_stream_open(&parts));
    write_remarks(parts.file, found);
    /* A process may outlive ptx-run. */
    if (!tell_stream(MESSAGE_FINDING, &parts))
        cli_error(stderr, "error: %s [%s]", found->message, ptx_run_kind_name(found->kind));
}

static void explain_wait(const ptx_run_progress *progress)
{
    char *name = demangled_briefly(progress->kernel);
    char *text = cli_format("'%s' waits for the host: %s", name, progress->host_wait);

    flush_output();
    say(text);
    session.has_waited = true;
    free(text);
    free(name);
}

static bool send_progress(void *context, const ptx_run_progress *progress)
{
    (void)context;
    if (progress->host_wait && !session.has_waited)
        explain_wait(progress);
    if (!session.settings.shows_progress || ++session.progress_reports <= QUIET_REPORTS)
        return true;

    char *name = demangled_without_parameters(progress->kernel);
    char *text =
        cli_format("%" PRIu64 " of %" PRIu64 " blocks, %" PRIu64 "M instructions: %s",
                   progress->finished_blocks, progress->blocks, progress->work / 1000000, name);

    tell(MESSAGE_PROGRESS, text, strlen(text));
    free(text);
    free(name);
    return true;
}

/* As on a GPU, output that cannot be written does not stop the kernel. */
static bool print(void *context, const char *bytes, size_t length)
{
    (void)context;
    session.has_printed = true;
    fwrite(bytes, 1, length, stdout);
    return true;
}

ptx_run_device *session_open(void)
{
    if (!connect_once()) {
        say("this stand-in for CUDA works only under the ptx-run that it came with");
        return NULL;
    }

    const run_settings *settings = &session.settings;
    const ptx_run_device_options options = {.size = sizeof options,
                                            .arch = *settings->arch ? settings->arch : NULL,
                                            .jobs = settings->jobs,
                                            .unchecked = settings->unchecked,
                                            .seed = settings->seed,
                                            .work_limit = settings->work_limit,
                                            .print = print,
                                            .on_finding = send_finding,
                                            .progress = send_progress};
    ptx_status status = ptx_run_device_new(&options, &session.device);

    if (status == PTX_OK)
        status = debugging_start(session.device, settings, ask);
    if (status != PTX_OK)
        session_omit(ptx_status_message(status));
    return session.device;
}

ptx_status session_load(const char *text, size_t length, const char *path, ptx_run_module **out,
                        ptx_diagnostics **errors)
{
    const ptx_run_module_options options = {.size = sizeof options, .path = path};

    return ptx_run_module_load(session.device, text, length, &options, out, errors);
}

void session_unload(ptx_run_module *module)
{
    *hash_table_slot(&session.module_keys, (uintptr_t)module) = 0;
    ptx_run_module_unload(module);
}

static ptx_status launch(ptx_run_kernel *kernel, const ptx_run_launch_options *options,
                         ptx_run_pause **pause, ptx_run_resumption how)
{
    if (!pause)
        return ptx_run_launch(kernel, options);
    return *pause ? ptx_run_launch_resume(pause, how)
                  : ptx_run_launch_start(kernel, options, pause);
}

/* A grid is counted as it ends, so each stretch between pauses can have a profile of its own. */
static ptx_status launch_and_count(ptx_run_kernel *kernel, const ptx_run_launch_options *options,
                                   ptx_run_pause **pause, ptx_run_resumption how)
{
    counting counts;
    text_stream parts;

    counting_begin(&counts, session.device, session.settings.counts_lines);

    const ptx_status status = launch(kernel, options, pause, how);

    if (counting_end(&counts, kernel,
                     &(launch_head){options->grid, options->block, status != PTX_OK},
                     text_stream_open(&parts))) {
        tell_stream(MESSAGE_PROFILE, &parts);
    } else {
        text_stream_close(&parts);
        free(parts.bytes);
    }
    return status;
}

ptx_status session_launch(ptx_run_kernel *kernel, const ptx_run_launch_options *options,
                          ptx_run_pause **pause, ptx_run_resumption how, ptx_run_finding *fatal)
{
    session.fatal = fatal;
    session.progress_reports = 0;
    session.has_waited = false;
    if (!session.has_launched && session.refused == getpid())
        add_lapses(-1);
    session.has_launched = true;

    const bool was_paused = pause && *pause;
    const ptx_status status =
        (session.settings.counts_launches ? launch_and_count : launch)(kernel, options, pause, how);

    /* The process may end in a way that leaves it paused. */
    if (pause && was_paused != (*pause != NULL))
        add_lapses(was_paused ? -1 : 1);
    session.fatal = NULL;
    if (session.progress_reports > QUIET_REPORTS)
        tell(MESSAGE_PROGRESS, "", 0);
    flush_output();
    ptx_run_findings_clear(session.device);
    return status;
}
