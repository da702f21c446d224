/* The layers that this back end has tuned kernels for. */
#ifndef SNUG_BACKENDS_X86_AVX2_LAYERS_H
#define SNUG_BACKENDS_X86_AVX2_LAYERS_H

#include "weights/layer.h"

snug_layer_emitter snug_x86_avx2_conv, snug_x86_avx2_depthwise, snug_x86_avx2_dense;

#endif
