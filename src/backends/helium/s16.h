/* Emitters for int16 layers. */
#ifndef SNUG_BACKENDS_HELIUM_S16_H
#define SNUG_BACKENDS_HELIUM_S16_H

#include "weights/layer.h"

snug_layer_emitter snug_helium_s16_product, snug_helium_s16_depthwise;

#endif
