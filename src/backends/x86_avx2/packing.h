/* Lays out the tables of the packed AVX2 kernels. */
#ifndef SNUG_BACKENDS_X86_AVX2_PACKING_H
#define SNUG_BACKENDS_X86_AVX2_PACKING_H

#include "backends/x86_avx2/kernels/coding.h"
#include "weights/layer.h"

/* A snug_layer_emitter for a window of one group, or with `depthwise` one for each input channel. It leaves a layer
 * whose band or tables would be unreasonably large. */
bool snug_avx2_emit_packed(snug_node *node, const snug_layer *layer, snug_avx2_coding coding, bool depthwise);

/* The bias for a kernel that takes `zero_point` from its inputs in place of their own. */
int32_t snug_avx2_folded_bias(const snug_node *node, const snug_layer *layer, uint32_t channel, int32_t zero_point);

#endif
