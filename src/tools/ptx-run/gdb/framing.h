/* The packets of gdb's remote protocol, as bytes. See "Remote Protocol" in gdb's manual. */
#ifndef PTX_RUN_GDB_FRAMING_H
#define PTX_RUN_GDB_FRAMING_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum {
    GDB_PACKET_SIZE = 0x8000 /* the longest that we take */
};

typedef enum frame_result {
    FRAME_NOTHING,
    FRAME_PACKET,
    FRAME_DAMAGED, /* its checksum is wrong, or it is too long */
    FRAME_INTERRUPT
} frame_result;

/* Start with a zeroed one. */
typedef struct frame_reader {
    enum {
        BETWEEN_PACKETS,
        IN_PACKET,
        AT_CHECKSUM,
        IN_CHECKSUM
    } place;
    uint8_t sum;
    char checksum[3];
    size_t length;
    char packet[GDB_PACKET_SIZE + 1]; /* ends with a NUL once it is whole */
} frame_reader;

frame_result frame_take(frame_reader *reader, char byte);

/* `start` is '$' for a packet and '%' for a notification. */
void frame_write(FILE *out, char start, const char *bytes, size_t length);

/* Parts of a packet. Those that read move `*text` past what they took. */

void put_hex(FILE *out, const void *bytes, size_t size);
void put_binary(FILE *out, const void *bytes, size_t size);

bool take_prefix(const char **text, const char *prefix);

/* In hexadecimal. False, and 0, if there is no digit. */
bool take_number(const char **text, uint64_t *number);

/* Up to `room` bytes of two digits each; returns how many. */
size_t take_hex(const char **text, void *bytes, size_t room);

#endif
