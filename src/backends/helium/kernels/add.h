/* Helium overrides of snug_add_s8 and snug_add_s16, for the parameters that snug_dsp_takes_add allows. */
#ifndef SNUG_BACKENDS_HELIUM_KERNELS_ADD_H
#define SNUG_BACKENDS_HELIUM_KERNELS_ADD_H

#include "kernels/call.h"

snug_kernel snug_helium_add_s8, snug_helium_add_s16;

#endif
