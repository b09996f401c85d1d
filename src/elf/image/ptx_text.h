/* The contents of .nv_debug_ptx_txt. */
#ifndef PTX_ELF_IMAGE_PTX_TEXT_H
#define PTX_ELF_IMAGE_PTX_TEXT_H

#include "elf/image/listing.h"
#include "elf/object/object.h"

void write_ptx_text(const listing *text, section *out);

#endif
