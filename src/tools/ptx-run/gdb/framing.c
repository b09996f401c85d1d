#include "tools/ptx-run/gdb/framing.h"

#include <string.h>

enum {
    CONTROL_C = 3,
    ESCAPE = '}',
    ESCAPE_FLIP = 0x20
};

static frame_result end_packet(frame_reader *reader)
{
    const char *digits = reader->checksum;
    uint8_t stated;

    reader->place = BETWEEN_PACKETS;
    if (reader->length > GDB_PACKET_SIZE || take_hex(&digits, &stated, 1) != 1 ||
        stated != reader->sum)
        return FRAME_DAMAGED;
    reader->packet[reader->length] = '\0';
    return FRAME_PACKET;
}

frame_result frame_take(frame_reader *reader, char byte)
{
    if (byte == '$') {
        reader->place = IN_PACKET;
        reader->length = reader->sum = 0;
    } else if (reader->place == BETWEEN_PACKETS) {
        return byte == CONTROL_C ? FRAME_INTERRUPT : FRAME_NOTHING;
    } else if (reader->place == AT_CHECKSUM) {
        reader->checksum[0] = byte;
        reader->place = IN_CHECKSUM;
    } else if (reader->place == IN_CHECKSUM) {
        reader->checksum[1] = byte;
        return end_packet(reader);
    } else if (byte == '#') {
        reader->place = AT_CHECKSUM;
    } else {
        reader->sum = (uint8_t)(reader->sum + (uint8_t)byte);
        if (reader->length <= GDB_PACKET_SIZE)
            reader->packet[reader->length++] = byte;
    }
    return FRAME_NOTHING;
}

void frame_write(FILE *out, char start, const char *bytes, size_t length)
{
    unsigned sum = 0;

    for (size_t i = 0; i < length; i++)
        sum += (uint8_t)bytes[i];
    fputc(start, out);
    fwrite(bytes, 1, length, out);
    fprintf(out, "#%02x", sum & UINT8_MAX);
    fflush(out);
}

void put_hex(FILE *out, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        fprintf(out, "%02x", ((const uint8_t *)bytes)[i]);
}

void put_binary(FILE *out, const void *bytes, size_t size)
{
    for (const char *at = bytes; size-- > 0; at++) {
        const bool is_special = *at == '#' || *at == '$' || *at == '*' || *at == ESCAPE;

        if (is_special)
            fputc(ESCAPE, out);
        fputc(is_special ? *at ^ ESCAPE_FLIP : *at, out);
    }
}

bool take_prefix(const char **text, const char *prefix)
{
    const bool has_it = strncmp(*text, prefix, strlen(prefix)) == 0;

    *text += has_it ? strlen(prefix) : 0;
    return has_it;
}

/* -1 for any other character. */
static int digit_value(char digit)
{
    if (digit >= '0' && digit <= '9')
        return digit - '0';
    return (digit | ' ') >= 'a' && (digit | ' ') <= 'f' ? (digit | ' ') - 'a' + 10 : -1;
}

bool take_number(const char **text, uint64_t *number)
{
    const char *start = *text;

    for (*number = 0; digit_value(**text) >= 0; ++*text)
        *number = *number << 4 | (uint64_t)digit_value(**text);
    return *text > start;
}

size_t take_hex(const char **text, void *bytes, size_t room)
{
    size_t count = 0;

    for (; count < room && digit_value(**text) >= 0 && digit_value((*text)[1]) >= 0; *text += 2)
        ((uint8_t *)bytes)[count++] = (uint8_t)(digit_value(**text) * 16 + digit_value((*text)[1]));
    return count;
}
