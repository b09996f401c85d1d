/* One header that suits all the inputs. */
#ifndef PTX_LINK_HEADER_H
#define PTX_LINK_HEADER_H

#include "link/linker.h"

/* Sets the linker's header, address size and target options, but for TARGET_DEBUG. */
void link_reconcile_headers(linker *link);

/* The three directives, as text. */
const char *link_header_text(const linker *link);

#endif
