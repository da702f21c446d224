/* Emitters for float layers. */
#ifndef SNUG_BACKENDS_HELIUM_F32_H
#define SNUG_BACKENDS_HELIUM_F32_H

#include "weights/layer.h"

snug_layer_emitter snug_helium_f32_product, snug_helium_f32_depthwise;

#endif
