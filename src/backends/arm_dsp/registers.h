/* Lets a loader pass over the Arm kernels in a build that has reserved one of their registers. */
#ifndef SNUG_BACKENDS_ARM_DSP_REGISTERS_H
#define SNUG_BACKENDS_ARM_DSP_REGISTERS_H

#include <stdbool.h>

/* It is only in builds with SNUG_HAVE_ARM_DSP. */
bool snug_dsp_has_every_register(void);

#endif
