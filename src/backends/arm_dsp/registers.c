#include "backends/arm_dsp/registers.h"

#include "backends/arm_dsp/kernels/target.h"

#if SNUG_HAVE_ARM_DSP
/* It is not inlined, so that nothing else competes for the registers. */
__attribute__((noinline)) bool snug_dsp_has_every_register(void) {
    int has_all = 1;
    SNUG_DSP_IF_REGISTER_RESERVED("mov %0, #0", has_all);
    return has_all;
}
#endif
