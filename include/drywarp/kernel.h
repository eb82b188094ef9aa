/* Defining kernels. Write them in the subset common to C11 and C++17.
 *
 *     typedef struct { float *out; } fill_args;
 *     DW_KERNEL(fill, fill_args, args) { args->out[dw_tid().x] = 1.0F; }
 */
#ifndef DRYWARP_KERNEL_H
#define DRYWARP_KERNEL_H

#include <drywarp/detail/backend.h>

/* Defines the kernel `name`, a `const dw_kernel` to pass to dw_launch by address. In its body,
 * `args` points to a read-only copy of the launch's `args_type`. */
#define DW_KERNEL(name, args_type, args)                                                           \
    DW_DECLARE_KERNEL(name);                                                                       \
    DW_BACKEND_KERNEL(name, args_type, char, 0, 0, )                                               \
    (const args_type *args DW_MAYBE_UNUSED, char *dw_no_shared DW_MAYBE_UNUSED)

/* NOLINTBEGIN(bugprone-macro-parentheses): a type cannot stand in parentheses */
/* The same, with `shared` pointing to the CTA's own `shared_type` in static shared memory. */
#define DW_KERNEL_WITH_SHARED(name, args_type, args, shared_type, shared)                          \
    DW_DECLARE_KERNEL(name);                                                                       \
    DW_BACKEND_KERNEL(name, args_type, shared_type, sizeof(shared_type), 0, )                      \
    (const args_type *args DW_MAYBE_UNUSED, shared_type *shared DW_MAYBE_UNUSED)

/* The same two for a kernel whose threads each start with `registers`, a constant from 24 to 255:
 * PTX's .maxnreg. setmaxnreg needs this, and so may a large CTA, which has 65,536 registers to
 * share in eights: 168 each for 384 threads. */
#define DW_KERNEL_MAXNREG(name, args_type, args, registers)                                        \
    DW_DECLARE_MAXNREG_KERNEL(name, registers);                                                    \
    DW_BACKEND_KERNEL(name, args_type, char, 0, registers, DW_BACKEND_MAXNREG(registers))          \
    (const args_type *args DW_MAYBE_UNUSED, char *dw_no_shared DW_MAYBE_UNUSED)
#define DW_KERNEL_WITH_SHARED_MAXNREG(name, args_type, args, shared_type, shared, registers)       \
    DW_DECLARE_MAXNREG_KERNEL(name, registers);                                                    \
    DW_BACKEND_KERNEL(name, args_type, shared_type, sizeof(shared_type), registers,                \
                      DW_BACKEND_MAXNREG(registers))                                               \
    (const args_type *args DW_MAYBE_UNUSED, shared_type *shared DW_MAYBE_UNUSED)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Declares a kernel that another file defines. */
#define DW_DECLARE_KERNEL(name) DW_EXTERN const dw_kernel name

/* Begins a file-local function that kernels call. */
#define DW_DEVICE DW_BACKEND_DEVICE

/* Begins a member function of a C++ class that kernels call. */
#define DW_DEVICE_MEMBER DW_BACKEND_DEVICE_MEMBER

/* Begins a file-local function for both kernels and host code. It cannot use the device API. */
#define DW_HOST_DEVICE DW_BACKEND_HOST_DEVICE

/* Begins a file-local table that kernels read. */
#define DW_CONSTANT DW_BACKEND_CONSTANT

#endif
