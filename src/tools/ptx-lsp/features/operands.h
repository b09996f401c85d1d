/* Completion of names: those in scope that fit the operand or the guard at the cursor. */
#ifndef PTX_LSP_OPERANDS_H
#define PTX_LSP_OPERANDS_H

#include "tools/ptx-lsp/features/cursor.h"
#include "tools/ptx-lsp/features/offers.h"

void offer_operands(offers *list, const name_index *names, const cursor *at);

#endif
