/* Whether the compiler's target can run these kernels. On other targets their sources compile to nothing. */
#ifndef SNUG_BACKENDS_ARM_DSP_KERNELS_TARGET_H
#define SNUG_BACKENDS_ARM_DSP_KERNELS_TARGET_H

#if defined(__ARM_FEATURE_DSP) && defined(__thumb2__) && defined(__GNUC__)
#define SNUG_HAVE_ARM_DSP 1
#else
#define SNUG_HAVE_ARM_DSP 0
#endif

#endif
