/* The Helium override of snug_look_up_bytes. */
#ifndef SNUG_BACKENDS_HELIUM_KERNELS_LOOK_UP_H
#define SNUG_BACKENDS_HELIUM_KERNELS_LOOK_UP_H

#include "kernels/call.h"

snug_kernel snug_helium_look_up_bytes;

#endif
