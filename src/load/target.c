#include "load/target.h"

#include "backends/x86_avx2/kernels/processor.h"
#include "kernels/backends.h"

snug_target snug_native_target(void) {
    snug_target target = {SNUG_HAVE_HELIUM    ? SNUG_HELIUM
                          : SNUG_HAVE_ARM_DSP ? SNUG_ARM_DSP
                                              : SNUG_PORTABLE,
                          sizeof(void *)};
#if SNUG_HAVE_X86_AVX2
    if (snug_processor_has_avx2()) target.backend = SNUG_X86_AVX2;
#endif
    return target;
}
