/* Maps elements through a table, which is the third operand. The parameters are a snug_map. */
#ifndef SNUG_KERNELS_PORTABLE_LOOK_UP_H
#define SNUG_KERNELS_PORTABLE_LOOK_UP_H

#include "kernels/map.h"

enum { SNUG_BYTE_VALUES = 256 };

snug_kernel snug_look_up_bytes; /* one byte for each, indexed as unsigned */
snug_kernel snug_look_up_lut16; /* int16, between the entries of kernels/lut16.h */

#endif
