/* An override is a tuned kernel that takes the same operands and parameters as a portable one. */
#ifndef SNUG_BUILDER_OVERRIDES_H
#define SNUG_BUILDER_OVERRIDES_H

#include "builder/step.h"

/* `twin` on the back end that has it, and otherwise `kernel`. Helium cores have the DSP instructions too. */
#define SNUG_ARM_DSP_TWIN(node, twin, kernel) \
    (SNUG_FOR(node, ARM_DSP) || SNUG_FOR(node, HELIUM) ? SNUG_ARM_DSP_KERNEL(twin) : (kernel))
#define SNUG_HELIUM_TWIN(node, twin, kernel) (SNUG_FOR(node, HELIUM) ? SNUG_HELIUM_KERNEL(twin) : (kernel))
#define SNUG_X86_AVX2_TWIN(node, twin, kernel) (SNUG_FOR(node, X86_AVX2) ? SNUG_X86_AVX2_KERNEL(twin) : (kernel))

#endif
