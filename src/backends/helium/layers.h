/* The layers that this back end has tuned kernels for. */
#ifndef SNUG_BACKENDS_HELIUM_LAYERS_H
#define SNUG_BACKENDS_HELIUM_LAYERS_H

#include "weights/layer.h"

snug_layer_emitter snug_helium_conv, snug_helium_depthwise, snug_helium_dense;

#endif
