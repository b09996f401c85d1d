/* The output's files, sections and debug information. */
#ifndef PTX_LINK_DEBUG_H
#define PTX_LINK_DEBUG_H

#include "dwarf/model/model.h"
#include "link/linker.h"

/* Numbers the files from 1, each path once. */
void link_number_files(linker *link);

/* The units of all inputs, less what describes the functions that have lost. */
const dwarf_model *link_merge_dies(linker *link);

/* Adds the files, and the sections that the DIEs do not stand for. Those of one name are joined. */
void link_add_files_and_sections(linker *link);

#endif
