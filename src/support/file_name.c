#include "support/file_name.h"

#include "support/buffer.h"

enum {
    OCTAL_DIGITS = 3
};

static bool is_separator(char byte)
{
    return byte == '/' || byte == '\\';
}

/* As in `C:\`. */
static bool starts_with_drive(const char *name)
{
    const char letter = (char)(name[0] | ('a' - 'A'));

    return letter >= 'a' && letter <= 'z' && name[1] == ':' && is_separator(name[2]);
}

static bool is_absolute(const char *name)
{
    return is_separator(name[0]) || starts_with_drive(name);
}

static bool needs_escape(unsigned byte)
{
    return byte < ' ' || byte > '~' || byte == '"';
}

/* Reads what follows a backslash. Returns 0 if no compiler would have written that. `\t` and its
 * like count only in a path from the root of Unix: `src\test.cu` has no tab. */
static unsigned read_escape(const char **text, bool is_from_root)
{
    static const char letters[] = "bfnrt", controls[] = "\b\f\n\r\t";
    const char *letter = is_from_root && **text ? strchr(letters, **text) : NULL;
    unsigned byte = 0;

    if (letter || **text == '\\') {
        ++*text;
        return (unsigned char)(letter ? controls[letter - letters] : '\\');
    }
    for (unsigned count = 0; count < OCTAL_DIGITS; count++, ++*text) {
        if (**text < '0' || **text > '7')
            return 0;
        byte = 8 * byte + (unsigned)(**text - '0');
    }
    return byte <= UINT8_MAX && needs_escape(byte) ? byte : 0;
}

const char *file_name_decode(arena *memory, const char *text)
{
    if (!strchr(text, '\\') || (starts_with_drive(text) && text[2] == '\\' && text[3] != '\\'))
        return text;

    char *name = arena_string(memory, text, strlen(text)), *end = name;
    for (const char *at = text; *at; end++) {
        *end = *at++;
        if (*end == '\\')
            *end = (char)read_escape(&at, text[0] == '/');
        if (*end == '\0')
            return text;
    }
    *end = '\0';
    return name;
}

const char *file_name_encode(arena *memory, const char *name)
{
    buffer text = {.memory = memory};
    bool is_plain = file_name_decode(memory, name) == name;

    for (const unsigned char *byte = (const unsigned char *)name; *byte; byte++) {
        if (needs_escape(*byte)) {
            buffer_format(&text, "\\%03o", *byte);
            is_plain = false;
        } else {
            buffer_repeat(&text, (char)*byte, *byte == '\\' ? 2 : 1);
        }
    }
    return is_plain ? name : buffer_text(&text);
}

const char *file_name_join(arena *memory, const char *directory, const char *name)
{
    return !*directory || is_absolute(name) ? name : arena_format(memory, "%s/%s", directory, name);
}

/* Whether the text ends with the escapes of a UTF-8 character that lacks its last byte. */
static bool ends_within_character(const char *text)
{
    const char *escape = text + strlen(text);

    for (unsigned present = 1; present < 4 && escape - text > OCTAL_DIGITS; present++) {
        escape -= 1 + OCTAL_DIGITS;
        const char *digits = escape + 1;
        const unsigned byte = *escape == '\\' ? read_escape(&digits, false) : 0;
        if ((byte & 0xc0) != 0x80)
            return byte >= 0xc0 && present == 1U + (byte >= 0xe0) + (byte >= 0xf0);
    }
    return false;
}

const char *file_name_from_table(arena *memory, const char *directory, const char *base)
{
    const bool splits_escape = ends_within_character(directory) ||
                               (*directory && directory[strlen(directory) - 1] == '\\');

    return file_name_decode(memory, splits_escape ? arena_format(memory, "%s\\%s", directory, base)
                                                  : file_name_join(memory, directory, base));
}

/* Each component after a slash. A `..` at the start is dropped, as nothing says where it leads. */
static buffer components_of(arena *memory, const char *name)
{
    buffer path = {.memory = memory};

    for (size_t length; *name; name += length + (name[length] != '\0')) {
        length = strcspn(name, "/\\");
        if (length > 2 || strncmp(name, "..", length) != 0) {
            buffer_char(&path, '/');
            buffer_append(&path, name, length);
        } else if (length == 2) {
            while (path.length > 0 && path.bytes[--path.length] != '/')
                continue;
        }
    }
    return path;
}

bool file_names_agree(arena *memory, const char *first, const char *second)
{
    const buffer a = components_of(memory, first), b = components_of(memory, second);
    const size_t common = a.length < b.length ? a.length : b.length;
    const bool agree =
        common > 0 &&
        (a.length == b.length || !is_absolute(a.length < b.length ? first : second)) &&
        memcmp(a.bytes + a.length - common, b.bytes + b.length - common, common) == 0;

    arena_release(a.bytes);
    arena_release(b.bytes);
    return agree;
}
