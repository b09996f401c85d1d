/* Gates: the versions and targets that have a feature. */
#ifndef PTX_ISA_GATE_H
#define PTX_ISA_GATE_H

#include "isa/target.h"

enum {
    ISA_RANGE_TARGETS = 6,
    ISA_GATE_RANGES = 2
};

/* The headers from version `since` on whose target includes one of `targets`. The list ends at
 * the first number 0, and an empty one stands for every target. */
typedef struct {
    isa_version since;
    isa_target targets[ISA_RANGE_TARGETS];
} isa_range;

/* Open to a header that is in one of `ranges` and not in `removed`. Ranges after the first, and
 * `removed`, count only when they have a version. A zeroed gate is open to all. */
typedef struct {
    isa_range ranges[ISA_GATE_RANGES];
    isa_range removed;
} isa_gate;

/* Initialisers: ISA_GATE(78, 90) is PTX 7.8 and sm_90 or higher, and
 * ISA_GATE_REMOVED(20, 0) is a feature that PTX 2.0 withdrew. 0 means any. */
/* clang-format off */
#define ISA_GATE(version, sm) {.ranges = {{version, {{sm, ISA_BASELINE}}}}}
#define ISA_GATE_REMOVED(version, sm) {.removed = {version, {{sm, ISA_BASELINE}}}}
/* clang-format on */

typedef struct {
    char text[256];
} isa_gate_words;

bool isa_gate_allows(const isa_gate *gate, isa_header header);

/* Why `gate` is closed to `header`, as the rest of a sentence whose subject is the feature:
 * "requires PTX ISA 7.8 or later, but the module has .version 7.0". */
isa_gate_words isa_gate_explain(const isa_gate *gate, isa_header header);

/* The whole gate: "PTX ISA 7.8 or later and sm_90 or higher". */
isa_gate_words isa_gate_describe(const isa_gate *gate);

#endif
