/* The Helium override of snug_resize_bilinear_s8. */
#ifndef SNUG_BACKENDS_HELIUM_KERNELS_RESIZE_H
#define SNUG_BACKENDS_HELIUM_KERNELS_RESIZE_H

#include "kernels/call.h"

snug_kernel snug_helium_resize_bilinear_s8;

#endif
