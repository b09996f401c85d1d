/* The sections that describe each function's frame: .debug_frame and .nv.info. */
#ifndef PTX_ELF_IMAGE_FRAMES_H
#define PTX_ELF_IMAGE_FRAMES_H

#include "elf/image/builder.h"

void add_frames(builder *build);

#endif
