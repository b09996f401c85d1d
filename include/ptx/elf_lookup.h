/* From an address to its source and back, in an image from this library, ptxas or the driver. */
#ifndef PTX_ELF_LOOKUP_H
#define PTX_ELF_LOOKUP_H

#include <ptx/diagnostics.h>

PTX_BEGIN_DECLARATIONS

/* The functions, lines and inlining of one image. It never changes, so threads may share it. */
typedef struct ptx_lookup ptx_lookup;

/* The answer to a question: places in the code, by rising address. */
typedef struct ptx_locations ptx_locations;
typedef struct ptx_location ptx_location;

/* A position in a source function. Inlined code has one for each function that it lies in. */
typedef struct ptx_frame ptx_frame;

/* Reads a copy of an image, relocated or not. `allocator` and `diagnostics` may be NULL. Fails with
 * PTX_ERROR_INPUT, and an error in `diagnostics`, if the image is damaged; or with PTX_ERROR_LIMIT,
 * PTX_ERROR_MEMORY or PTX_ERROR_ARGUMENT. Release it with ptx_lookup_free(). */
PTX_API ptx_status ptx_lookup_new(const void *image, size_t size, const ptx_allocator *allocator,
                                  ptx_diagnostics *diagnostics, ptx_lookup **out);

PTX_API void ptx_lookup_free(ptx_lookup *lookup);

/* Questions. Each fails with PTX_ERROR_NOT_FOUND or PTX_ERROR_MEMORY. Release the answer with
 * ptx_locations_free() before its ptx_lookup. */

/* The code at an address. In a non-relocated image all code sections start at 0, so there can be
 * several answers. */
PTX_API ptx_status ptx_lookup_address(const ptx_lookup *lookup, uint64_t address,
                                      ptx_locations **out);

/* The code at `offset` in the function whose symbol is `name`. */
PTX_API ptx_status ptx_lookup_symbol(const ptx_lookup *lookup, const char *name, uint64_t offset,
                                     ptx_locations **out);

/* The start of each run of code from a line. `file` is a path, or its last components; `.`, `..`,
 * escapes and the kind of slash make no difference. A name that ends in ".ptx" and fits no source
 * file means the PTX text. */
PTX_API ptx_status ptx_lookup_line(const ptx_lookup *lookup, const char *file, uint32_t line,
                                   ptx_locations **out);

/* Whether `path`, which the image has, is the `file` that was asked for. */
typedef bool ptx_same_file_fn(void *context, const char *path, const char *file);

/* The same, and also finds the files that `is_same_file` accepts. The library never looks at the
 * disk, so this is how a caller follows symbolic links. */
PTX_API ptx_status ptx_lookup_line_matching(const ptx_lookup *lookup, const char *file,
                                            uint32_t line, ptx_same_file_fn *is_same_file,
                                            void *context, ptx_locations **out);

/* Answers. What these return lasts as long as the ptx_locations. */

PTX_API void ptx_locations_free(ptx_locations *locations);
PTX_API size_t ptx_locations_count(const ptx_locations *locations);

/* NULL when `index` is past the end. */
PTX_API const ptx_location *ptx_locations_at(const ptx_locations *locations, size_t index);

PTX_API uint64_t ptx_location_address(const ptx_location *location);

/* The symbol of the function that holds the code. `offset` may be NULL. */
PTX_API const char *ptx_location_symbol(const ptx_location *location, uint64_t *offset);

/* The line of PTX, or 0. Unless `text` is NULL it is set to that line's text, or to NULL. */
PTX_API uint32_t ptx_location_ptx_line(const ptx_location *location, const char **text);

/* The innermost frame. Never NULL. */
PTX_API const ptx_frame *ptx_location_frame(const ptx_location *location);

/* The call that an inlined frame stands for; NULL for the outermost frame. */
PTX_API const ptx_frame *ptx_frame_caller(const ptx_frame *frame);

/* The function's name as the image has it, so perhaps mangled; NULL if it has none. */
PTX_API const char *ptx_frame_function(const ptx_frame *frame);

/* NULL if unknown. */
PTX_API const char *ptx_frame_file(const ptx_frame *frame);

/* Either part is 0 if unknown. */
PTX_API ptx_position ptx_frame_position(const ptx_frame *frame);

PTX_END_DECLARATIONS

#endif
