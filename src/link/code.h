/* The output's variables and functions, each declared before its first use. */
#ifndef PTX_LINK_CODE_H
#define PTX_LINK_CODE_H

#include "link/linker.h"

/* Adds prototypes, then variables, then the functions that prevail, then aliases. */
void link_add_code(linker *link);

#endif
