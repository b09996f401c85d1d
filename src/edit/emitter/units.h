/* Giving each unit its own types. cuda-gdb shows a struct of another unit without its members. */
#ifndef PTX_EDIT_EMITTER_UNITS_H
#define PTX_EDIT_EMITTER_UNITS_H

#include "dwarf/model/model.h"

/* Copies each type into the units that use it. No type may hold more than one level of DIEs. */
void copy_types_into_units(dwarf_model *model, arena *scratch);

#endif
