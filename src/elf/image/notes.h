/* What tells NVIDIA's tools which device an image is for, and what made it. */
#ifndef PTX_ELF_IMAGE_NOTES_H
#define PTX_ELF_IMAGE_NOTES_H

#include "elf/image/builder.h"

void add_notes(builder *build);

#endif
