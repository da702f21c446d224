/* Helium overrides of the kernels of portable/convert.h that requantize bytes, with the same parameters. */
#ifndef SNUG_BACKENDS_HELIUM_KERNELS_REQUANTIZE_H
#define SNUG_BACKENDS_HELIUM_KERNELS_REQUANTIZE_H

#include "kernels/call.h"

snug_kernel snug_helium_requantize_s8_to_s8, snug_helium_requantize_u8_to_s8, snug_helium_requantize_s8_to_u8;

#endif
