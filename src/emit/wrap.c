#include "emit/wrap.h"

static bool starts_comment(const char *text)
{
    return text[0] == '#' || (text[0] == '/' && (text[1] == '/' || text[1] == '*'));
}

/* The end of the string or comment at `text`, or of other text up to and with its first comma. */
static const char *end_of_unit(const char *text)
{
    if (text[0] == '"')
        return strchr(text + 1, '"') + 1;
    if (!starts_comment(text)) {
        text += *text == '/';
        text += strcspn(text, ",\"#/");
        return text + (*text == ',');
    }
    return text[0] == '/' && text[1] == '*' ? strstr(text + 2, "*/") + 2
                                            : text + strcspn(text, "\n");
}

/* Whether the list item at `text`, with the brackets and the comma that end it, fits in `room`. */
static bool item_fits(const char *text, size_t room)
{
    int depth = 0;

    for (size_t length = 0; length <= room; length++) {
        length += strcspn(text + length, "\n ,()[]{}");
        if (length > room)
            break;
        const char byte = text[length];
        if (byte == '\0' || byte == '\n' || (byte == ' ' && starts_comment(text + length + 1)))
            return true;
        if (byte == ',' && depth <= 0)
            return length < room;
        depth += (byte == '(' || byte == '[' || byte == '{') -
                 (byte == ')' || byte == ']' || byte == '}');
    }
    return false;
}

void wrap_at_commas(printer *to, size_t start, size_t column, size_t indent)
{
    const char *text = take_draft(to, start);
    const bool has_newlines = strchr(text, '\n') != NULL;

    while (*text != '\0') {
        const char *const end = end_of_unit(text);
        const bool after_comma = end[-1] == ',';
        buffer_append(&to->out, text, (size_t)(end - text));
        for (const char *newline;
             has_newlines && (newline = memchr(text, '\n', (size_t)(end - text)));) {
            text = newline + 1;
            column = 0;
        }
        column += (size_t)(end - text);
        text = end;
        /* Only a single space after a comma may become a line break. Before a comment, a break
         * would turn it into one on a line of its own, which a second run lays out differently. */
        if (!after_comma || text[0] != ' ' || text[1] == ' ' || starts_comment(text + 1))
            continue;
        if (column >= LINE_WIDTH || !item_fits(text + 1, LINE_WIDTH - column - 1)) {
            put_line_break(to, indent);
            column = indent;
            text++;
        }
    }
}
