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

/* The general registers that a loop can count on. */
#if SNUG_SCALAR_THUMB1 || defined(__i386__)
#define SNUG_SCALAR_REGISTERS 8
#elif defined(__arm__) || defined(__XTENSA__) || defined(__riscv_32e)
#define SNUG_SCALAR_REGISTERS 16
#else
#define SNUG_SCALAR_REGISTERS 32
#endif

/* On Thumb-1, assembly takes the place of some inner loops. It reads the same tables and scratch, and leaves r9 alone.
 */
#if SNUG_SCALAR_THUMB1 && defined(__ARM_ARCH_PROFILE) && defined(__GNUC__) && defined(__ELF__) && \
    !defined(SNUG_NO_ARM_EXTENSIONS)
#define SNUG_HAVE_ARMV6M 1
#else
#define SNUG_HAVE_ARMV6M 0
#endif

#endif
