/* Helium overrides of snug_copy_strided and snug_concatenate. */
#ifndef SNUG_BACKENDS_HELIUM_KERNELS_MOVE_H
#define SNUG_BACKENDS_HELIUM_KERNELS_MOVE_H

#include "kernels/call.h"

snug_kernel snug_helium_rearrange, snug_helium_concatenate;

#endif
