/* Whether the compiler's target can run these kernels. A real back end tests the compiler's macros here. */
#ifndef SNUG_BACKENDS_TINY_KERNELS_TARGET_H
#define SNUG_BACKENDS_TINY_KERNELS_TARGET_H

#define SNUG_HAVE_TINY 1

#endif
