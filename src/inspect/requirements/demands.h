/* The gates that a module passes through, and the headers that are open to all of them. */
#ifndef PTX_INSPECT_DEMANDS_H
#define PTX_INSPECT_DEMANDS_H

#include "check/context.h"

typedef struct demand {
    isa_gate gate;
    ptx_node node; /* the first that has this gate */
    const char *feature;
} demand;

typedef struct demands {
    arena *memory;
    const ptx_symbols *symbols;
    ir_program *program;
    isa_version oldest;  /* that may be chosen */
    VECTOR(demand) list; /* in the order of the module */
    map seen;            /* the hashes of their gates */
} demands;

/* Checks the module as if it had the header, and adds the gates that this meets. */
void demands_observe(demands *all, isa_header header, bool optix, ptx_diagnostics *errors);

/* The first demand that is closed to the header, or NULL. */
const demand *demand_against(const demands *all, isa_header header);

/* The lowest version that can name the target and meets every demand; 0 if there is none. */
isa_version lowest_version_for(const demands *all, isa_target target);

/* The lowest version that has such a target, with the lowest of them; zeroes if there is none. */
isa_header lowest_header(const demands *all);

/* The published version before this one; 0 if there is none. */
isa_version version_before(isa_version version);

char *version_text(arena *memory, isa_version version);

#endif
