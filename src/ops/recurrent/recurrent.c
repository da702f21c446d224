#include "ops/recurrent/recurrent.h"

#include "builder/step.h"
#include "weights/quantization.h"

snug_status snug_require_matrix(snug_node *node, uint32_t position, snug_type type, uint32_t outer, uint32_t inner) {
    snug_arg arg;
    snug_fetch_input(node, position, &arg);
    SNUG_SUPPORT(node, arg.present, "input %u is omitted", (unsigned)position);
    SNUG_REQUIRE(node, arg.tensor.count == (uint64_t)outer * inner, "input %u has %u elements, expected %u by %u",
                 (unsigned)position, (unsigned)arg.tensor.count, (unsigned)outer, (unsigned)inner);
    SNUG_SUPPORT(node, arg.tensor.scales.count <= 1, "input %u has %u scales, expected one", (unsigned)position,
                 (unsigned)arg.tensor.scales.count);
    return snug_require_type(node, &arg, type);
}

static SNUG_OWN_FRAME int32_t zero_point_of_input(snug_node *node, uint32_t position) {
    snug_arg input;
    snug_fetch_input(node, position, &input);
    return input.tensor.zero_point;
}

snug_status snug_require_weights(snug_node *node, uint32_t position, snug_type type, uint32_t outer, uint32_t inner) {
    int32_t zero_point = zero_point_of_input(node, position);
    SNUG_SUPPORT(node, !zero_point || type == SNUG_FLOAT32, "input %u has zero point %d, expected 0",
                 (unsigned)position, (int)zero_point);
    return snug_require_matrix(node, position, type, outer, inner);
}

snug_status snug_resolve_squash(snug_node *node, uint32_t activation, snug_squash *squash) {
    uint32_t kind = activation == SNUG_ACTIVATION_TANH       ? SNUG_SQUASH_TANH
                    : activation == SNUG_ACTIVATION_SIGN_BIT ? SNUG_SQUASH_SIGN_BIT
                                                             : SNUG_SQUASH_CLAMP;
    snug_real_range clamp = {0, 0};
    if (kind == SNUG_SQUASH_CLAMP) snug_real_activation(node, activation, &clamp);
    *squash = (snug_squash){clamp.min, clamp.max, kind};
    return snug_node_status(node);
}

void snug_read_inputs(snug_node *node, uint32_t first, uint32_t count) {
    for (uint32_t position = first; position < first + count; position++) {
        snug_arg arg;
        snug_fetch_input(node, position, &arg);
        snug_read(node, &arg);
    }
}
