/* PTX ISA versions and target architectures. */
#ifndef PTX_ISA_TARGET_H
#define PTX_ISA_TARGET_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Ten times the major number plus the minor: 7.8 is 78. */
typedef uint16_t isa_version;

#define ISA_VERSION(major, minor) ((isa_version)((major)*10 + (minor)))
#define ISA_VERSION_MAJOR(version) ((unsigned)(version) / 10)
#define ISA_VERSION_MINOR(version) ((unsigned)(version) % 10)

/* The known versions, oldest first. */
size_t isa_version_count(void);
isa_version isa_version_at(size_t index);
isa_version isa_version_newest(void);
bool isa_version_is_known(isa_version version);

typedef enum {
    ISA_BASELINE,     /* sm_100: every later target has its features */
    ISA_FAMILY,       /* sm_100f: adds features that stay within sm_10x */
    ISA_ARCHITECTURE, /* sm_100a: adds features of this target alone */
} isa_target_kind;

/* Any well-formed target, known or not. Number 0 means none. */
typedef struct {
    uint16_t number;
    uint8_t kind; /* isa_target_kind */
} isa_target;

typedef struct {
    char text[12];
} isa_target_name;

/* What `.version` and `.target` say. */
typedef struct {
    isa_version version;
    isa_target target;
} isa_header;

/* Reads "sm_90a" or "compute_90a". The result need not be a known target. */
bool isa_target_parse(const char *text, size_t length, isa_target *out);
isa_target_name isa_target_spell(isa_target target);
bool isa_target_equal(isa_target a, isa_target b);

/* The first version that may name `target`, or 0 for an unknown target. */
isa_version isa_target_since(isa_target target);

/* Whether `target` has every feature of `other`. */
bool isa_target_includes(isa_target target, isa_target other);

/* The known targets by number, and within a number from the fewest features to the most. */
size_t isa_target_count(void);
isa_target isa_target_at(size_t index);

/* False for targets that ptxas accepts but the manual does not list; never recommend those. */
bool isa_target_is_documented(isa_target target);

#endif
