/* Emitters for int16 layers. */
#ifndef SNUG_OPS_HELIUM_HALFWORDS_H
#define SNUG_OPS_HELIUM_HALFWORDS_H

#include "ops/layer.h"

snug_layer_emitter snug_helium_halfword_product, snug_helium_halfword_depthwise;

#endif
