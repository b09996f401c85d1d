/* The accesses that a line of memory has had. A warp's lanes mostly touch bytes that follow each
 * other, so one record stands for many threads. */
#ifndef PTX_EXEC_CHECKS_RACE_HISTORY_H
#define PTX_EXEC_CHECKS_RACE_HISTORY_H

#include "exec/checks/race/spares.h"
#include "exec/machine/observer.h"

enum {
    RACE_LINE = 128, /* bytes */
    RACE_OP_BITS = 22,
    RACE_CHANNEL_BITS = 6,
    RACE_LIST_SIZES = 16
};

/* The threads with whose strong accesses one is morally strong. */
typedef enum race_reach {
    RACE_WEAK,
    RACE_BLOCK,
    RACE_CLUSTER,
    RACE_EVERYONE /* who can touch that memory */
} race_reach;

/* Lanes of one warp, in one line. The first touches `size` bytes at `start`, and each other one
 * those that lie `step` further for each place that it is higher. */
typedef struct race_record {
    uint32_t warp; /* its number in the grid */
    uint32_t time; /* of its agent */
    exec_lanes lanes;
    uint32_t op : RACE_OP_BITS;           /* its number */
    uint32_t channel : RACE_CHANNEL_BITS; /* a race_channel: 0 unless it is asynchronous */
    uint32_t reach : 2;
    uint32_t direction : 2;
    uint8_t start, end; /* of all the lanes' bytes */
    uint8_t size, step; /* `step` is 0, or at least `size` */
} race_record;

/* Oldest first. */
typedef struct race_list {
    race_record *records;
    uint32_t words; /* a bit for each 4 bytes that one of them may touch */
    uint16_t count;
    uint8_t order;   /* there is room for 1 << order */
    bool has_narrow; /* one may have less reach than RACE_EVERYONE */
} race_list;

typedef struct race_line {
    race_list reads;  /* the weak ones, which no other read need look at */
    race_list others; /* strong reads too, as it matters which writes came before them */
} race_line;

/* A worker's. */
typedef struct race_histories {
    arena *memory;
    uint32_t cluster_warps;
    race_spare *spare_lists[RACE_LIST_SIZES];
} race_histories;

typedef struct race_bytes {
    uint64_t halves[2]; /* a bit for each byte of a line */
} race_bytes;

/* Of the bytes from `start` up to `end`. */
race_bytes race_byte_range(unsigned start, unsigned end);

static inline uint32_t race_words_of(const race_record *record)
{
    return (UINT32_MAX << (record->start / 4)) & (UINT32_MAX >> (31 - (record->end - 1) / 4));
}

static inline unsigned race_start_of(const race_record *record, unsigned lane)
{
    return record->start + (lane - exec_first_lane(record->lanes)) * record->step;
}

/* Those that touch any byte from `start` up to `end`. */
exec_lanes race_lanes_at(const race_record *record, unsigned start, unsigned end);

/* Adds a record to its list. Once that has `crowd` of them, it keeps only a few for each byte. */
void race_remember(race_histories *histories, race_line *line, const race_record *record,
                   uint32_t crowd);

#endif
