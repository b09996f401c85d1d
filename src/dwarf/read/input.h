/* What the readers share: the bytes of the sections, the faults in them, and a bound on work. */
#ifndef PTX_DWARF_READ_INPUT_H
#define PTX_DWARF_READ_INPUT_H

#include "dwarf/bytes.h"
#include "support/map.h"
#include "support/vector.h"

typedef enum dwarf_section {
    DEBUG_NONE,
    /* Those that the model of debug information stands for: */
    DEBUG_ABBREV,
    DEBUG_INFO,
    DEBUG_LOC,
    DEBUG_LOCLISTS,
    DEBUG_RANGES,
    DEBUG_RNGLISTS,
    DEBUG_PUBNAMES,
    DEBUG_PUBTYPES,
    DEBUG_ARANGES,
    DEBUG_ADDR,
    DEBUG_STR_OFFSETS,
    /* Those that also serve lines: */
    DEBUG_STR,
    DEBUG_LINE_STR,
    DEBUG_LINE,
    DEBUG_SECTION_COUNT
} dwarf_section;

const char *dwarf_section_name(dwarf_section section);

/* DEBUG_NONE for any other name. */
dwarf_section dwarf_section_named(const char *name);

typedef struct byte_place {
    dwarf_section section;
    uint32_t offset;
} byte_place;

/* A number with the place of its bytes, by which a module can tell the label that it stands for. */
typedef struct placed_number {
    uint64_t value;
    byte_place place;
} placed_number;

typedef enum fault_kind {
    FAULT_VALUE,
    FAULT_STRUCTURE, /* nothing after it can be read */
    FAULT_LENGTH,    /* of a unit */
    FAULT_UNDEFINED_NAME,
    FAULT_ADDRESS_CLASS,
    FAULT_BEYOND_PTXAS, /* sound DWARF that ptxas refuses or gets wrong */
    FAULT_LIMIT         /* it has no place */
} fault_kind;

typedef struct dwarf_fault {
    fault_kind kind;
    byte_place place;
    const char *message;
} dwarf_fault;

typedef struct dwarf_input {
    arena *memory;
    cursor sections[DEBUG_SECTION_COUNT]; /* relocated; one that is absent is empty */
    uint64_t size;                        /* of what holds them, which bounds the work */
    VECTOR(dwarf_fault) faults;
    map faulty_places;
    uint64_t work;
    bool is_exhausted;
} dwarf_input;

static inline byte_place place_in(dwarf_section holder, size_t offset)
{
    return (byte_place){holder, (uint32_t)offset};
}

/* Records a fault, unless that byte has one. Returns false, so that a caller can return it. */
bool input_fault(dwarf_input *input, fault_kind kind, byte_place where, const char *format, ...)
    PRINTF_LIKE(4, 5);

enum {
    FREE_WORK = 1 << 22,
    WORK_PER_BYTE = 32
};

/* The rare half of input_spend(). */
bool input_exhaust(dwarf_input *input);

/* Many DIEs can share one abbreviation, string or list, so a small file can stand for a vast one.
 * Counts what is read. Once that is out of all proportion, it records a FAULT_LIMIT, and is false.
 */
static inline bool input_spend(dwarf_input *input, uint64_t bytes)
{
    input->work += bytes;
    return input->work <= FREE_WORK + WORK_PER_BYTE * input->size || input_exhaust(input);
}

/* The message, and the byte that it is about. */
const char *fault_description(arena *memory, const dwarf_fault *fault);

#endif
