#include "tools/ptx-run/reporter.h"

#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "tools/common/array.h"
#include "tools/common/replace.h"
#include "tools/common/source_path.h"
#include "tools/common/text_stream.h"

static const sarif_rule kinds[] = {
    {"out-of-bounds", "An access leaves its allocation or variable",
     "The address is outside what was allocated or declared, or in freed memory.", NULL},
    {"misaligned", "An address is not aligned",
     "The address is not a multiple of what the instruction needs.", NULL},
    {"uninitialized", "A value that nothing wrote is used",
     "It decides a branch or an address, or reaches global memory.", NULL},
    {"race", "Two accesses conflict", "Nothing orders them, and at least one writes.", NULL},
    {"sync", "The wrong threads reach a barrier or a collective",
     "Threads or masks do not agree with each other.", NULL},
    {"deadlock", "No thread can make progress", "The notes say who waits for what.", NULL},
    {"trap", "A kernel gives up", "It ran a trap, failed an assertion or had an illegal operand.",
     NULL},
    {"unsupported", "An instruction is not implemented", "ptx-run cannot run this kernel.", NULL},
    {"work-limit", "A launch ran past its limit", "It did more work than --work-limit allows.",
     NULL},
};

/* A module that has findings, parsed again here. */
typedef struct known_module {
    hash key;
    input file;
    checked_module checked;
    source_set sources;
    finding_maker maker;
    ptx_suppressions *comments;
    finding **findings;
    ptx_diagnostics **diagnostics; /* a list for each finding, which stands on it */
    size_t finding_count, list_count;
} known_module;

struct reporter {
    const report_format *format;
    const char *output;
    report_writer writer;
    bool writes_at_once, is_showing_progress;
    known_module **modules; /* the first stands for none */
    size_t module_count, core_requests;
    int64_t lapses;
    hash_table seen; /* from findings to 1 + their index in their module, and from notices to 1 */
};

static void must(ptx_status status)
{
    if (status != PTX_OK)
        exit((int)worse(cli_status(stderr, "a finding", status), EXIT_TROUBLE));
}

static void add_module(reporter *self, hash key, const char *path, const char *text)
{
    known_module *module = cli_allocated(calloc(1, sizeof *module));

    module->key = key;
    module->checked = (checked_module){.name = cli_format("%s", path),
                                       .path = project_path(path),
                                       .is_embedded = key == 0 || access(path, F_OK) != 0};
    module->file = (input){module->checked.name, cli_format("%s", text), .length = strlen(text)};
    module->sources.holder = module->checked.name;
    module->maker = (finding_maker){
        .file = &module->file, .module = &module->checked, .sources = &module->sources};
    must(ptx_parse(text, module->file.length, NULL, &module->file.module));
    must(ptx_suppressions_read(text, module->file.length, NULL, &module->comments));
    ARRAY_PUSH(self->modules, self->module_count, module);
}

static void free_module(known_module *module)
{
    for (size_t i = 0; i < module->finding_count; i++) {
        finding_free(module->findings[i]);
        free(module->findings[i]);
    }
    for (size_t i = 0; i < module->list_count; i++)
        ptx_diagnostics_free(module->diagnostics[i]);
    checked_module_close(&module->checked);
    free(module->findings);
    free(module->diagnostics);
    finding_maker_free(&module->maker);
    source_set_free(&module->sources);
    ptx_suppressions_free(module->comments);
    input_close(&module->file);
    free(module);
}

static known_module *module_with(const reporter *self, hash key)
{
    for (size_t i = self->module_count; i-- > 0;) {
        if (self->modules[i]->key == key)
            return self->modules[i];
    }
    return NULL;
}

reporter *reporter_open(const report_format *format, const char *output, const char *subject)
{
    reporter *self = cli_allocated(calloc(1, sizeof *self));

    self->format = format;
    self->output = output;
    self->writer = (report_writer){.out = stderr,
                                   .prefer_source = true,
                                   .is_terse = true,
                                   .rules = kinds,
                                   .rule_count = sizeof kinds / sizeof *kinds};
    /* A document must not be mixed with what the program writes meanwhile. */
    self->writes_at_once = !output && !format->begin;
    add_module(self, 0, subject, "");
    return self;
}

static void write_findings(reporter *self, const known_module *module, size_t first)
{
    const finding **findings = NULL;
    size_t count = 0;

    for (size_t i = first; i < module->finding_count; i++)
        ARRAY_PUSH(findings, count, module->findings[i]);
    if (count > 0)
        self->format->write(&self->writer, &(file_report){.path = module->checked.name,
                                                          .findings = findings,
                                                          .finding_count = count});
    free(findings);
}

static bool is_suppressed(known_module *module, const remark_head *said, const char *source,
                          const char *kind)
{
    const ptx_module *tree = module->file.module;
    const uint32_t line =
        said->instruction.id
            ? ptx_module_position(tree, ptx_node_span(tree, said->instruction).start).line
            : 0;

    for (const char *const *word = (const char *[]){kind, "all", NULL}; *word; word++) {
        if ((line && ptx_suppressions_cover(module->comments, *word, line)) ||
            (*source && source_file_suppresses(source_named(&module->sources, source), *word,
                                               said->source_line)))
            return true;
    }
    return false;
}

/* A fault is the same in every launch that meets it at the same instruction, and a race at the same
 * two in either order. One with no instruction is told apart by its words. */
static hash identity_of(const finding_head *head, message remarks)
{
    remark_head said;
    hash places = 0;

    for (size_t i = 0; message_take(&remarks, &said, sizeof said); i++) {
        const char *text = message_take_text(&remarks);

        message_take_text(&remarks);
        if (i == 0 || (!said.is_own && head->kind == PTX_RUN_RACE))
            places += head->module ? hash_number(1, said.instruction.id) : hash_text(0, text);
    }
    return hash_number(hash_number(head->module, head->kind << 1 | head->is_fatal), places);
}

/* NULL if a comment at any of its places suppresses it, which none can if it stopped the launch. */
static finding *make_finding(known_module *module, const finding_head *head, message *remarks)
{
    const char *kind = ptx_run_kind_name(head->kind);
    bool is_wanted = true;
    ptx_diagnostics *list;
    remark_head said;
    size_t own_remarks = 0;

    must(ptx_diagnostics_new(NULL, &list));
    ARRAY_PUSH(module->diagnostics, module->list_count, list);
    for (ptx_severity severity = PTX_ERROR; message_take(remarks, &said, sizeof said);
         severity = PTX_NOTE) {
        const char *text = message_take_text(remarks), *source = message_take_text(remarks);

        must(ptx_diagnostics_add(list, severity, said.instruction.id ? module->file.module : NULL,
                                 said.instruction, text));
        own_remarks += said.is_own;
        is_wanted &= head->is_fatal || !kind || !is_suppressed(module, &said, source, kind);
    }
    if (!is_wanted || ptx_diagnostics_count(list) == 0)
        return NULL;

    finding *made = cli_allocated(malloc(sizeof *made));

    *made = finding_make(&module->maker, ptx_diagnostics_at(list, 0), kind);
    finding_blame_callers(&module->maker, made, own_remarks - 1);
    return made;
}

/* Whether it is a new one. */
static bool take_finding(reporter *self, message *sent)
{
    finding_head head;
    known_module *module =
        message_take(sent, &head, sizeof head) ? module_with(self, head.module) : NULL;

    if (!module)
        return false;

    size_t *number = hash_table_slot(&self->seen, identity_of(&head, *sent));

    if (*number != 0) {
        if (*number <= module->finding_count)
            module->findings[*number - 1]->repeats++;
        return false;
    }

    finding *made = make_finding(module, &head, sent);

    /* One that is suppressed leaves no trace, since another caller may have no such comment. */
    if (!made) {
        ptx_diagnostics_free(module->diagnostics[--module->list_count]);
        return false;
    }
    ARRAY_PUSH(module->findings, module->finding_count, made);
    *number = module->finding_count;
    if (self->writes_at_once)
        write_findings(self, module, module->finding_count - 1);
    return true;
}

static void take_notice(reporter *self, const char *text)
{
    if ((*hash_table_slot(&self->seen, hash_text(0, text)))++ > 0)
        return;

    char *readable = with_readable_names(text);

    cli_error(stderr, "%s", readable);
    free(readable);
}

void reporter_clear_progress(reporter *self)
{
    if (self->is_showing_progress)
        fputs("\r\033[K", stderr);
    self->is_showing_progress = false;
}

static void show_progress(reporter *self, const char *text)
{
    struct winsize terminal = {0};
    text_stream line;

    self->is_showing_progress = true;
    cli_error(text_stream_open(&line), "%s", text);
    text_stream_close(&line);
    ioctl(STDERR_FILENO, TIOCGWINSZ, &terminal);

    const size_t width = terminal.ws_col > 0 ? terminal.ws_col : 80;

    fprintf(stderr, "%.*s", (int)(line.length < width ? line.length : width) - 1, line.bytes);
    free(line.bytes);
}

bool reporter_take(reporter *self, message *sent)
{
    hash key;
    int lapses;

    reporter_clear_progress(self);
    if (sent->kind == MESSAGE_PROGRESS && sent->length > 0) {
        show_progress(self, sent->bytes);
    } else if (sent->kind == MESSAGE_FINDING) {
        return take_finding(self, sent);
    } else if (sent->kind == MESSAGE_CORE) {
        return self->core_requests++ == 0;
    } else if (sent->kind == MESSAGE_NOTICE) {
        take_notice(self, sent->bytes);
    } else if (sent->kind == MESSAGE_LAPSE && message_take(sent, &lapses, sizeof lapses)) {
        self->lapses += lapses;
    } else if (sent->kind == MESSAGE_MODULE && message_take(sent, &key, sizeof key) &&
               !module_with(self, key)) {
        const char *path = message_take_text(sent);

        add_module(self, key, path, message_take_text(sent));
    }
    return false;
}

static exit_status write_at_end(reporter *self, exit_status status)
{
    const char *const path = self->output;
    text_stream text;

    if (path)
        self->writer.out = text_stream_open(&text);
    if (self->format->begin)
        self->format->begin(&self->writer);
    for (size_t i = 0; i < self->module_count; i++)
        write_findings(self, self->modules[i], 0);
    if (self->format->end)
        self->format->end(&self->writer, status);
    if (!path)
        return status;

    char *bytes = text_stream_close(&text);

    status = worse(status, replace_files(&(new_file){path, bytes, text.length}, 1, stderr));
    free(bytes);
    return status;
}

exit_status reporter_close(reporter *self, exit_status so_far, bool minds_lapses)
{
    size_t count = 0;

    reporter_clear_progress(self);
    for (size_t i = 0; i < self->module_count; i++)
        count += self->modules[i]->finding_count;

    exit_status status = worse(so_far, count > 0 ? EXIT_FAULT : EXIT_CLEAN);

    if (count == 0 && self->lapses > 0 && minds_lapses) {
        cli_error(stderr, "the program exits with 0, but some of its work was not done; if it is "
                          "right all the same, give --allow-refusals");
        status = EXIT_TROUBLE;
    }
    if (!self->writes_at_once)
        status = write_at_end(self, status);
    if (self->output && count > 0 && status != EXIT_TROUBLE)
        cli_error(stderr, "%s has %zu %s", self->output, count,
                  count == 1 ? "finding" : "findings");
    for (size_t i = 0; i < self->module_count; i++)
        free_module(self->modules[i]);
    hash_table_free(&self->seen);
    free(self->modules);
    free(self);
    return status;
}
