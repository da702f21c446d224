#include "ops/elementwise/dequantize.h"

#include "kernels/portable/convert.h"

snug_status snug_open_dequantize(snug_node *node, snug_unary *unary) {
    static const snug_typed_kernel uniform[] = {
        SNUG_TYPED(INT8, snug_dequantize_s8), SNUG_TYPED(UINT8, snug_dequantize_u8),
        SNUG_TYPED(INT16, snug_dequantize_s16), SNUG_TYPED(FLOAT16, snug_widen_f16), SNUG_NO_MORE_TYPES};
    static const snug_typed_kernel by_channel[] = {SNUG_TYPED(INT8, snug_dequantize_channels_s8),
                                                   SNUG_TYPED(UINT8, snug_dequantize_channels_u8), SNUG_NO_MORE_TYPES};
    SNUG_TRY(snug_open_unary(node, NULL, unary));
    bool has_channels = unary->input.tensor.scales.count > 1;
    if (!snug_is_packed_type(unary->input.tensor.type))
        SNUG_TRY(snug_kernel_for_type(node, &unary->input, has_channels ? by_channel : uniform, &unary->kernel));
    return snug_require_type(node, &unary->output, SNUG_FLOAT32);
}
