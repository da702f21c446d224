/* How an operator or a back end names the kernel of a step. */
#ifndef SNUG_BUILDER_KERNEL_ID_H
#define SNUG_BUILDER_KERNEL_ID_H

#include "kernels/call.h"
#include <stddef.h>

/* A kernel and, on a host that compiles for other targets, its name. `snug compile` looks the name up in the
 * manifest.txt of each folder of kernels, to find the sources to ship. */
typedef struct snug_kernel_id {
    snug_kernel *run; /* NULL for another target's kernel */
#ifdef SNUG_ALL_TARGETS
    const char *name;
#endif
} snug_kernel_id;

/* Initializes the id of a kernel that this build holds only if the constant `built` is true. */
#ifdef SNUG_ALL_TARGETS
#define SNUG_KERNEL_INIT_IF(built, function) \
    { (built) ? (function) : NULL, #function }
#else
#define SNUG_KERNEL_INIT_IF(built, function) \
    { (built) ? (function) : NULL }
#endif

/* For a kernel that every build holds. SNUG_KERNEL_INIT is for tables; SNUG_KERNEL is an expression. */
#define SNUG_KERNEL_INIT(function) SNUG_KERNEL_INIT_IF(true, function)
#define SNUG_KERNEL(function) ((snug_kernel_id)SNUG_KERNEL_INIT(function))

#endif
