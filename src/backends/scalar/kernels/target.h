/* These kernels are C that any compiler can build, and they make no unaligned access. */
#ifndef SNUG_BACKENDS_SCALAR_KERNELS_TARGET_H
#define SNUG_BACKENDS_SCALAR_KERNELS_TARGET_H

#define SNUG_HAVE_SCALAR 1

/* The Cortex-M0, M0+ and M23 have eight working registers, and no multiplication with a 64-bit result. */
#if defined(__thumb__) && !defined(__thumb2__)
#define SNUG_SCALAR_THUMB1 1
#else
#define SNUG_SCALAR_THUMB1 0
#endif

/* On those, assembly takes the place of some inner loops. It reads the same tables and scratch, and leaves r9 alone. */
#if SNUG_SCALAR_THUMB1 && defined(__ARM_ARCH_PROFILE) && defined(__GNUC__) && defined(__ELF__) && \
    !defined(SNUG_NO_ARM_EXTENSIONS)
#define SNUG_HAVE_ARMV6M 1
#else
#define SNUG_HAVE_ARMV6M 0
#endif

#endif
