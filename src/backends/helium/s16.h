/* Emitters for int16 layers. */
#ifndef SNUG_BACKENDS_HELIUM_S16_H
#define SNUG_BACKENDS_HELIUM_S16_H

#include "backends/helium/steps.h"

/* True if no sum of the layer can pass 32 bits, and a pixel's bytes can be counted in 16. */
bool snug_helium_s16_fits(const snug_node *node, const snug_layer *layer);

/* Only layers that rescale as snug_rescale_wide does, which is most, have kernels for packed filters. */
static inline bool snug_helium_packs_s16(const snug_node *node, const snug_layer *layer) {
    return SNUG_PACKS(node) && layer->wide && snug_helium_s16_fits(node, layer);
}

/* These read the model's own filters. */
snug_layer_emitter snug_helium_s16_product, snug_helium_s16_depthwise;

#endif
