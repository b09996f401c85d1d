#include "dwarf/read/session.h"

#include <dwarf.h>
#include <pthread.h>

enum {
    SECTION_COUNT = 1 + SESSION_SECTIONS, /* libdwarf passes over section 0, so that one is empty */
    /* libdwarf 20210528 looks at the byte after a unit. */
    PADDING = 16
};

#ifdef DW_LIBDWARF_VERSION_MAJOR
typedef Dwarf_Obj_Access_Interface_a access_interface;
typedef Dwarf_Obj_Access_Section_a section_description;
typedef Dwarf_Unsigned section_number;
#else
typedef Dwarf_Obj_Access_Interface access_interface;
typedef Dwarf_Obj_Access_Section section_description;
typedef Dwarf_Half section_number;
#endif

typedef struct session {
    access_interface access;
    Dwarf_Debug debug;
    const char *names[SECTION_COUNT];
    Dwarf_Small *bytes[SECTION_COUNT];
    size_t sizes[SECTION_COUNT], file_size;
} session;

/* libdwarf's manual promises nothing of calls from several threads, even on separate files. */
static pthread_mutex_t libdwarf_lock = PTHREAD_MUTEX_INITIALIZER;

static Dwarf_Small length_size(void *object)
{
    (void)object;
    return sizeof(uint32_t);
}

static Dwarf_Small pointer_size(void *object)
{
    (void)object;
    return sizeof(uint64_t);
}

static Dwarf_Unsigned section_count(void *object)
{
    (void)object;
    return SECTION_COUNT;
}

/* NOLINTBEGIN(readability-non-const-parameter): libdwarf sets the types of its callbacks. */
static int load_section(void *object, section_number index, Dwarf_Small **bytes, int *error)
{
    (void)error;
    *bytes = ((const session *)object)->bytes[index];
    return DW_DLV_OK;
}

static int describe_section(void *object, section_number index, section_description *out,
                            int *error)
{
    const char *name = ((const session *)object)->names[index];
    const size_t size = ((const session *)object)->sizes[index];

    (void)error;
#ifdef DW_LIBDWARF_VERSION_MAJOR
    *out = (section_description){.as_name = name, .as_size = size};
#else
    *out = (section_description){.name = name, .size = size};
#endif
    return DW_DLV_OK;
}
/* NOLINTEND(readability-non-const-parameter) */

#ifdef DW_LIBDWARF_VERSION_MAJOR

static Dwarf_Small byte_order(void *object)
{
    (void)object;
    return DW_END_little;
}

static Dwarf_Unsigned size_of_file(void *object)
{
    return ((const session *)object)->file_size;
}

static const Dwarf_Obj_Access_Methods_a methods = {.om_get_section_info = describe_section,
                                                   .om_get_byte_order = byte_order,
                                                   .om_get_length_size = length_size,
                                                   .om_get_pointer_size = pointer_size,
                                                   .om_get_filesize = size_of_file,
                                                   .om_get_section_count = section_count,
                                                   .om_load_section = load_section};

static void finish(Dwarf_Debug debug)
{
    dwarf_object_finish(debug);
}

void session_free_ranges(Dwarf_Debug debug, Dwarf_Ranges *ranges, Dwarf_Signed count)
{
    dwarf_dealloc_ranges(debug, ranges, count);
}

#else

static Dwarf_Endianness byte_order(void *object)
{
    (void)object;
    return DW_OBJECT_LSB;
}

static const Dwarf_Obj_Access_Methods methods = {.get_section_info = describe_section,
                                                 .get_byte_order = byte_order,
                                                 .get_length_size = length_size,
                                                 .get_pointer_size = pointer_size,
                                                 .get_section_count = section_count,
                                                 .load_section = load_section};

static void finish(Dwarf_Debug debug)
{
    Dwarf_Error ignored;

    dwarf_object_finish(debug, &ignored);
}

void session_free_ranges(Dwarf_Debug debug, Dwarf_Ranges *ranges, Dwarf_Signed count)
{
    dwarf_ranges_dealloc(debug, ranges, count);
}

#endif

static void close_session(void *resource)
{
    const session *opened = resource;

    if (opened->debug)
        finish(opened->debug);
    pthread_mutex_unlock(&libdwarf_lock);
}

Dwarf_Debug session_open(arena *memory, const session_section sections[SESSION_SECTIONS],
                         size_t file_size, uint8_t **first)
{
    session *opened = ARENA_NEW(memory, session);
    Dwarf_Error error = NULL;

    opened->names[0] = "";
    for (size_t index = 1; index < SECTION_COUNT; index++) {
        const cursor contents = sections[index - 1].contents;
        opened->names[index] = sections[index - 1].name;
        opened->sizes[index] = contents.end;
        opened->bytes[index] = ARENA_ARRAY(memory, Dwarf_Small, contents.end + PADDING);
        if (contents.end > 0)
            memcpy(opened->bytes[index], contents.bytes, contents.end);
    }
    opened->file_size = file_size;
    opened->access = (access_interface){opened, &methods};
    pthread_mutex_lock(&libdwarf_lock);
    arena_defer(memory, close_session, opened);
    if (dwarf_object_init_b(&opened->access, NULL, NULL, DW_GROUPNUMBER_ANY, &opened->debug,
                            &error) == DW_DLV_ERROR)
        dwarf_dealloc_error(NULL, error);
    /* With the sections that it is given, it has no other reason to fail. */
    if (!opened->debug)
        arena_fail(memory, PTX_ERROR_MEMORY);
    *first = opened->bytes[1];
    return opened->debug;
}
