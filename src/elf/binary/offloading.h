/* What clang's new offloading driver leaves for its linker under -fgpu-rdc: cubins or IR. */
#ifndef PTX_ELF_BINARY_OFFLOADING_H
#define PTX_ELF_BINARY_OFFLOADING_H

#include "elf/binary/sections.h"

/* Whether offloads_kernels() needs the section. */
bool is_offloading_section(const char *name);

/* Whether the object registers kernels or variables, and has an image for an NVIDIA device. */
bool offloads_kernels(reporter *faults, const section_list *list);

#endif
