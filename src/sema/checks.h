/* The checks of all but instructions. Each takes one statement, or a part of one. */
#ifndef PTX_SEMA_CHECKS_H
#define PTX_SEMA_CHECKS_H

#include "sema/checker.h"

#endif
