/* These kernels are built with a target attribute, and chosen only where the processor has AVX2 and FMA. */
#ifndef SNUG_BACKENDS_X86_AVX2_KERNELS_TARGET_H
#define SNUG_BACKENDS_X86_AVX2_KERNELS_TARGET_H

#if defined(__x86_64__) && defined(__GNUC__)
#define SNUG_HAVE_X86_AVX2 1
#else
#define SNUG_HAVE_X86_AVX2 0
#endif

#endif
