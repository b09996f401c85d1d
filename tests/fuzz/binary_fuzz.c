/* Any bytes give their modules, or are refused with a message, in memory and in a file alike.
 * After a thin archive, `//--` starts the file beside it that is called `member`. */
#include <ar.h>
#include <fcntl.h>
#include <ptx/binary.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "support/fuzz.h"

#define FOLDER "/tmp/libptx-fuzz-XXXXXX"

/* Returns whether the module could be unpacked. */
static bool read_module(ptx_binary *binary, size_t index, ptx_diagnostics *list)
{
    const ptx_binary_module *module = ptx_binary_module_at(binary, index);
    const char *text;
    size_t length;
    const ptx_status status = ptx_binary_module_text(binary, index, list, &text, &length);

    REQUIRE(strncmp(module->architecture, "sm_", strlen("sm_")) == 0);
    REQUIRE(status == (text ? PTX_OK : PTX_ERROR_INPUT));
    REQUIRE(!text || text[length] == '\0');
    return text != NULL;
}

enum {
    REFUSED = -1
};

/* Reads the file at `path`, or else the bytes. Returns the number of modules, or REFUSED. */
static long read_binary(const char *path, const uint8_t *data, size_t size)
{
    ptx_diagnostics *list;
    ptx_binary *binary;

    REQUIRE(ptx_diagnostics_new(NULL, &list) == PTX_OK);
    const ptx_status status = path ? ptx_binary_open(path, NULL, list, &binary)
                                   : ptx_binary_open_memory(data, size, NULL, list, &binary);
    const long count = binary ? (long)ptx_binary_module_count(binary) : REFUSED;
    size_t failures = status != PTX_OK;
    REQUIRE(binary ? status == PTX_OK : status == PTX_ERROR_INPUT || status == PTX_ERROR_LIMIT);
    for (long index = 0; index < count; index++)
        failures += !read_module(binary, (size_t)index, list);
    REQUIRE(ptx_diagnostics_error_count(list) == failures);
    fuzz_render(list);
    ptx_binary_free(binary);
    ptx_diagnostics_free(list);
    return count;
}

static char folder[] = FOLDER, input[sizeof FOLDER "/input"], member[sizeof FOLDER "/member"];

static void remove_folder(void)
{
    unlink(input);
    unlink(member);
    rmdir(folder);
}

/* One for all runs: making a folder takes longer than a run does. */
static void make_folder(void)
{
    REQUIRE(mkdtemp(folder) && atexit(remove_folder) == 0);
    snprintf(input, sizeof input, "%s/input", folder);
    snprintf(member, sizeof member, "%s/member", folder);
}

/* Emptying a file first would have some file systems flush it. */
static void save(const char *path, const uint8_t *data, size_t size)
{
    const int file = open(path, O_WRONLY | O_CREAT, 0600);

    REQUIRE(write(file, data, size) == (ssize_t)size && ftruncate(file, (off_t)size) == 0);
    close(file);
}

/* Whether a thin archive names only files beside it: in whatever could be a table of names, each
 * slash ends a name. */
static bool stays_in_its_folder(const uint8_t *data, size_t size)
{
    struct ar_hdr header;

    for (size_t at = 0; at + sizeof header <= size; at++) {
        if (memcmp(data + at, "//", 2) != 0)
            continue;
        memcpy(&header, data + at, sizeof header);
        header.ar_fmag[0] = '\0';
        size_t left = strtoul(header.ar_size, NULL, 10);
        for (size_t in = at + sizeof header; left > 0 && in + 1 < size; in++, left--) {
            if (data[in] == '/' && data[in + 1] != '\n')
                return false;
        }
    }
    return true;
}

static void read_thin_archive(const uint8_t *data, size_t size)
{
    const size_t length = fuzz_first_part_length(data, size);
    const size_t member_start = length < size ? length + strlen("//--") : size;

    if (!stays_in_its_folder(data, length))
        return;
    save(input, data, length);
    save(member, data + member_start, size - member_start);
    const long count = read_binary(input, NULL, 0);
    REQUIRE(count <= 0 || count == read_binary(NULL, data + member_start, size - member_start));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const long count = read_binary(NULL, data, size);

    if (!input[0])
        make_folder();
    if (size >= SARMAG && memcmp(data, "!<thin>\n", SARMAG) == 0) {
        read_thin_archive(data, size);
    } else if (size > 0) {
        save(input, data, size);
        REQUIRE(read_binary(input, NULL, 0) == count);
    }
    return 0;
}
