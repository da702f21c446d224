/* Whether the compiler's target can run these kernels. On other targets their sources compile to nothing. */
#ifndef SNUG_BACKENDS_HELIUM_KERNELS_TARGET_H
#define SNUG_BACKENDS_HELIUM_KERNELS_TARGET_H

#include "backends/arm_dsp/kernels/target.h"

#if defined(__ARM_FEATURE_MVE) && SNUG_HAVE_ARM_DSP
#define SNUG_HAVE_HELIUM 1
#else
#define SNUG_HAVE_HELIUM 0
#endif

/* Floating-point vectors are an option of their own. Without it, float layers run as scalar code. Assembly
 * tests the feature itself, since the single file does not let it see this header. */
#if SNUG_HAVE_HELIUM && (__ARM_FEATURE_MVE & 2)
#define SNUG_HELIUM_FLOATS
#endif

#define SNUG_REQUIRE_HELIUM(function, target) SNUG_DSP_REQUIRE(SNUG_HAVE_HELIUM, function, target)

#endif
