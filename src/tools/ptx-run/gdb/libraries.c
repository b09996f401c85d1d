#include "tools/ptx-run/gdb/libraries.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "tools/common/array.h"
#include "tools/common/replace.h"
#include "tools/ptx-run/gdb/framing.h"

enum {
    /* "File-I/O Remote Protocol Extension" in gdb's manual has these numbers. */
    NO_SUCH_FILE = 2,
    BAD_DESCRIPTOR = 9,
    STAT_SIZE = 64,
    STAT_MODE_AT = 8,
    STAT_LENGTH_AT = 28,
    READABLE_FILE = 0100444
};

void add_launcher(gdb_stub *stub)
{
    library launcher = {.serial = stub->next_serial++};

    ptx_gdb_image_new_launcher(LAUNCHER_ADDRESS, &launcher.image);
    cli_allocated(launcher.image);
    ARRAY_PUSH(stub->libraries, stub->library_count, launcher);
}

static bool has_source_lines(const ptx_run_module *module)
{
    const ptx_module *tree = ptx_run_module_tree(module);
    const ptx_node root = ptx_module_root(tree);

    for (ptx_node node = root; node.id; node = ptx_walk_next(tree, root, node)) {
        if (ptx_node_kind_of(tree, node) == PTX_NODE_LOC)
            return true;
    }
    return false;
}

/* A file in which gdb finds the PTX, to free(). It is written if the module came from none. */
static char *file_for_text(const gdb_stub *stub, const ptx_run_event *event)
{
    const char *slash = strrchr(event->path, '/'), *name = slash ? slash + 1 : event->path;
    const char *extension = strrchr(name, '.');
    const bool is_ptx = extension && strcasecmp(extension, ".ptx") == 0;
    char *path = is_ptx ? cli_real_path(event->path) : NULL;

    if (path)
        return path;

    char *folder = cli_format("%s/XXXXXX", stub->link.folder);
    new_file copy = {0};

    copy.bytes = ptx_module_text(ptx_run_module_tree(event->module), &copy.length);
    if (mkdtemp(folder)) {
        /* gdb takes a colon for the end of a file's name. */
        path = cli_format("%s/%.*s%s", folder, (int)strcspn(name, ":"), name, is_ptx ? "" : ".ptx");
        copy.path = path;
        replace_files(&copy, 1, stderr);
    }
    free(folder);
    return path;
}

void add_library(gdb_stub *stub)
{
    const ptx_run_event *event = stub->event;
    library added = {event->module, NULL, stub->next_serial++};
    char *text_file = has_source_lines(event->module) ? NULL : file_for_text(stub, event);
    const ptx_status status = event->images
                                  ? ptx_gdb_image_new(ptx_run_module_tree(event->module),
                                                      event->images, text_file, &added.image)
                                  : event->status;

    free(text_file);
    if (status == PTX_OK) {
        ARRAY_PUSH(stub->libraries, stub->library_count, added);
        stub->libraries_changed = true;
        return;
    }

    char *text = cli_format("gdb cannot be shown %s: %s; 'ptx-elf build' on its PTX tells more",
                            event->path, ptx_status_message(status));

    stub->link.say(text);
    free(text);
}

const library *library_of(const gdb_stub *stub, const ptx_run_module *module)
{
    for (size_t i = 0; i < stub->library_count; i++) {
        if (stub->libraries[i].module == module)
            return &stub->libraries[i];
    }
    return NULL;
}

void remove_library(gdb_stub *stub)
{
    const library *found = library_of(stub, stub->event->module);

    if (!found)
        return;
    ptx_gdb_image_free(found->image);
    stub->libraries[found - stub->libraries] = stub->libraries[--stub->library_count];
    stub->libraries_changed = true;
}

/* gdb keeps a library whose name it knows, and one process can follow another. */
void write_library_name(const library *file, FILE *out)
{
    if (file->module)
        fprintf(out, "/ptx-run/%d/module-%" PRIu64, (int)getpid(), file->serial);
    else
        fputs("/ptx-run/launcher", out);
}

void write_library_list(gdb_stub *stub, FILE *out)
{
    fputs("<library-list>", out);
    for (size_t i = 1; i < stub->library_count; i++) {
        fputs("<library name=\"", out);
        write_library_name(&stub->libraries[i], out);
        /* This is added to the section's own address. */
        fputs("\"><section address=\"0\"/></library>", out);
    }
    fputs("</library-list>", out);
    stub->libraries_changed = false;
}

/* A file's descriptor is its serial number. */
static const library *open_library(const gdb_stub *stub, uint64_t serial)
{
    for (size_t i = 0; i < stub->library_count; i++) {
        if (stub->libraries[i].serial == serial)
            return &stub->libraries[i];
    }
    return NULL;
}

static void open_file(const gdb_stub *stub, const char *request, FILE *reply)
{
    char wanted[64] = "", name[sizeof wanted];

    take_hex(&request, wanted, sizeof wanted - 1);
    for (size_t i = 0; i < stub->library_count; i++) {
        FILE *out = cli_allocated(fmemopen(name, sizeof name, "w"));

        write_library_name(&stub->libraries[i], out);
        fclose(out);
        if (strcmp(name, wanted) == 0) {
            fprintf(reply, "F%" PRIx64, stub->libraries[i].serial);
            return;
        }
    }
    fprintf(reply, "F-1,%x", NO_SUCH_FILE);
}

static void put_data(FILE *reply, const void *bytes, size_t size)
{
    fprintf(reply, "F%zx;", size);
    put_binary(reply, bytes, size);
}

static void store_big_endian(uint8_t *bytes, size_t width, uint64_t value)
{
    for (; width-- > 0; value >>= 8)
        bytes[width] = (uint8_t)value;
}

static void read_file(const gdb_stub *stub, const char *request, bool is_stat, FILE *reply)
{
    uint64_t serial, count = 0, offset = 0;
    const library *file = take_number(&request, &serial) ? open_library(stub, serial) : NULL;
    uint8_t about[STAT_SIZE] = {0};
    size_t size;

    if (!file) {
        fprintf(reply, "F-1,%x", BAD_DESCRIPTOR);
        return;
    }

    const char *bytes = ptx_gdb_image_file(file->image, &size);

    if (is_stat) {
        store_big_endian(about + STAT_MODE_AT, sizeof(uint32_t), READABLE_FILE);
        store_big_endian(about + STAT_LENGTH_AT, sizeof(uint64_t), size);
        put_data(reply, about, sizeof about);
        return;
    }
    if (take_prefix(&request, ",") && take_number(&request, &count) && take_prefix(&request, ","))
        take_number(&request, &offset);
    offset = offset < size ? offset : size;
    count = count < GDB_PACKET_SIZE ? count : GDB_PACKET_SIZE;
    put_data(reply, bytes + offset, (size_t)(count < size - offset ? count : size - offset));
}

void answer_file_request(gdb_stub *stub, const char *request, FILE *reply)
{
    if (take_prefix(&request, "open:"))
        open_file(stub, request, reply);
    else if (take_prefix(&request, "pread:"))
        read_file(stub, request, false, reply);
    else if (take_prefix(&request, "fstat:"))
        read_file(stub, request, true, reply);
    else if (take_prefix(&request, "close:") || take_prefix(&request, "setfs:"))
        fputs("F0", reply);
}
