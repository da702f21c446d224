/* Which tuned kernels the compiler's target can run. A back end's sources compile to nothing on other targets. */
#ifndef SNUG_KERNELS_BACKENDS_H
#define SNUG_KERNELS_BACKENDS_H

#if defined(__ARM_FEATURE_DSP) && defined(__thumb2__) && defined(__GNUC__)
#define SNUG_HAVE_ARM_DSP 1
#else
#define SNUG_HAVE_ARM_DSP 0
#endif

#if defined(__ARM_FEATURE_MVE) && SNUG_HAVE_ARM_DSP
#define SNUG_HAVE_HELIUM 1
#else
#define SNUG_HAVE_HELIUM 0
#endif

/* These kernels are built with a target attribute, and chosen only where the processor has AVX2 and FMA. */
#if defined(__x86_64__) && defined(__GNUC__)
#define SNUG_HAVE_X86_AVX2 1
#else
#define SNUG_HAVE_X86_AVX2 0
#endif

#endif
