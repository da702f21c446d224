/* An override of snug_look_up_bytes that takes two bytes at a time. */
#ifndef SNUG_BACKENDS_TINY_KERNELS_LOOK_UP_H
#define SNUG_BACKENDS_TINY_KERNELS_LOOK_UP_H

#include "kernels/map.h"

static inline bool snug_tiny_has_even_rows(const snug_map *params) { return params->row_elements % 2 == 0; }

snug_kernel snug_tiny_look_up_pairs;

#endif
