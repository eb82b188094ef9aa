/* A kernel that was translated from PTX. It announces every access itself, as one with hooks does,
 * but it is optimised, and brings its own names for places and variables. */
#ifndef DW_ENGINE_TRANSLATED_H
#define DW_ENGINE_TRANSLATED_H

#include <drywarp/detail/forms.h>

/* Values of a kernel's `has_hooks`. */
enum { DW_HOOKED = 1, DW_TRANSLATED = 2 };

/* The rank in a shared address that was made from a pointer to other memory. */
enum { DW_FOREIGN_RANK = 0x80 };

enum { DW_NEEDS_DEVICE_HEAP = 1, DW_NEEDS_RESERVED_SHARED = 2 };

/* A place in the program's source. */
typedef struct dw_location {
    const char *file; /* NULL if no .file names it */
    uint32_t line;
    const char *function; /* mangled; only where it was inlined */
    const struct dw_location *inlined_at;
} dw_location;

typedef struct dw_translated_site {
    dw_site site;                /* the line of the PTX */
    const dw_location *location; /* NULL without line information */
} dw_translated_site;

typedef struct dw_shared_variable {
    const char *name; /* mangled */
    uint32_t offset;  /* from the first static variable */
    uint32_t bytes;
} dw_shared_variable;

typedef struct dw_translated_kernel {
    dw_kernel kernel; /* its name is the short one of the source */
    const char *mangled_name;
    const char *dynamic_shared_name; /* as in the source; NULL if it names none */
    const dw_translated_site *sites;
    size_t site_count;
    const dw_shared_variable *shared_variables;
    size_t shared_variable_count;
    const uint64_t *variables; /* the addresses of those in global and constant memory */
    /* The most stack that all its functions together take: for local memory, and for registers. */
    size_t frame_bytes;
    size_t spill_bytes;
    uint32_t needs; /* DW_NEEDS_ flags */
} dw_translated_kernel;

/* NULL for any other kernel, or for none. */
static inline const dw_translated_kernel *dw_translation_of(const dw_kernel *kernel)
{
    return kernel != NULL && kernel->has_hooks == DW_TRANSLATED
               ? (const dw_translated_kernel *)kernel
               : NULL;
}

static inline bool dw_kernel_needs(const dw_kernel *kernel, uint32_t need)
{
    return dw_translation_of(kernel) != NULL && (dw_translation_of(kernel)->needs & need) != 0;
}

/* The name that tells a kernel from all others of its program. */
static inline const char *dw_kernel_symbol(const dw_kernel *kernel)
{
    return dw_translation_of(kernel) != NULL ? dw_translation_of(kernel)->mangled_name
                                             : kernel->name;
}

/* Whether its stack holds all of a thread's state, and its calls are those of the source. */
static inline bool dw_is_unoptimised(const dw_kernel *kernel)
{
    return kernel->has_hooks == DW_HOOKED;
}

#endif
