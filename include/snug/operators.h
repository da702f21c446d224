/* The built-in operators, for snug_load_with. `snug inspect` names those that a model needs:
 *
 *     static const snug_operator *const operators[] = {&snug_op_conv_2d, &snug_op_reshape, &snug_op_softmax}; */
#ifndef SNUG_OPERATORS_H
#define SNUG_OPERATORS_H

#include <snug/snug.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The operator table: row X(name) stands for `snug_op_name`. */
/* clang-format off */
#define SNUG_OPERATORS(X) \
    X(abs) \
    X(add) \
    X(add_n) \
    X(arg_max) \
    X(arg_min) \
    X(assign_variable) \
    X(average_pool_2d) \
    X(batch_matmul) \
    X(batch_to_space_nd) \
    X(broadcast_args) \
    X(broadcast_to) \
    X(call_once) \
    X(cast) \
    X(ceil) \
    X(circular_buffer) \
    X(complex_abs) \
    X(concatenation) \
    X(conv_2d) \
    X(conv_3d) \
    X(cos) \
    X(cumsum) \
    X(densify) \
    X(depth_to_space) \
    X(depthwise_conv_2d) \
    X(dequantize) \
    X(detection_postprocess) \
    X(div) \
    X(dynamic_update_slice) \
    X(elu) \
    X(embedding_lookup) \
    X(equal) \
    X(exp) \
    X(expand_dims) \
    X(fill) \
    X(floor) \
    X(floor_div) \
    X(floor_mod) \
    X(fully_connected) \
    X(gather) \
    X(gather_nd) \
    X(gelu) \
    X(greater) \
    X(greater_equal) \
    X(hard_swish) \
    X(if) \
    X(imag) \
    X(l2_normalization) \
    X(l2_pool_2d) \
    X(leaky_relu) \
    X(less) \
    X(less_equal) \
    X(log) \
    X(log_softmax) \
    X(logical_and) \
    X(logical_not) \
    X(logical_or) \
    X(logistic) \
    X(max_pool_2d) \
    X(maximum) \
    X(mean) \
    X(minimum) \
    X(mirror_pad) \
    X(mul) \
    X(neg) \
    X(non_max_suppression_v4) \
    X(non_max_suppression_v5) \
    X(not_equal) \
    X(one_hot) \
    X(pack) \
    X(pad) \
    X(padv2) \
    X(pow) \
    X(prelu) \
    X(quantize) \
    X(range) \
    X(read_variable) \
    X(real) \
    X(reduce_all) \
    X(reduce_any) \
    X(reduce_max) \
    X(reduce_min) \
    X(reduce_prod) \
    X(relu) \
    X(relu6) \
    X(relu_0_to_1) \
    X(relu_n1_to_1) \
    X(reshape) \
    X(resize_bilinear) \
    X(resize_nearest_neighbor) \
    X(reverse_v2) \
    X(rfft2d) \
    X(round) \
    X(rsqrt) \
    X(runtime_window) \
    X(scatter_nd) \
    X(select) \
    X(select_v2) \
    X(shape) \
    X(sign) \
    X(signal_delay) \
    X(signal_energy) \
    X(signal_fft_auto_scale) \
    X(signal_filter_bank) \
    X(signal_filter_bank_log) \
    X(signal_filter_bank_spectral_subtraction) \
    X(signal_filter_bank_square_root) \
    X(signal_framer) \
    X(signal_irfft) \
    X(signal_overlap_add) \
    X(signal_pcan) \
    X(signal_rfft) \
    X(signal_stacker) \
    X(signal_window) \
    X(sin) \
    X(slice) \
    X(softmax) \
    X(space_to_batch_nd) \
    X(space_to_depth) \
    X(split) \
    X(split_v) \
    X(sqrt) \
    X(square) \
    X(squared_difference) \
    X(squeeze) \
    X(stablehlo_composite) \
    X(stablehlo_pad) \
    X(strided_slice) \
    X(sub) \
    X(sum) \
    X(svdf) \
    X(tanh) \
    X(tensor_list_from_tensor) \
    X(tensor_list_get_item) \
    X(tensor_list_reserve) \
    X(tensor_list_set_item) \
    X(tensor_list_stack) \
    X(tflm_decode) \
    X(tile) \
    X(topk_v2) \
    X(transpose) \
    X(transpose_conv) \
    X(transpose_conv_bias) \
    X(unidirectional_sequence_lstm) \
    X(unpack) \
    X(var_handle) \
    X(while) \
    X(zeros_like)

/* Narrower forms, which link much less code. On what they take they give exactly what the full operators do, in the
 * same arena, and they refuse the rest. List one form of an operator. Each operator's are here from the narrowest on.
 *
 * _int8    takes int8 tensors, and weights that are stored as plain int8.
 * _common  takes only the usual shapes and scales, so it needs few kernels. `snug inspect` tells if it will do.
 * _mono    is _common, and also takes an input of one channel. */
#define SNUG_NARROW_OPERATORS(X) \
    X(add_int8) \
    X(average_pool_2d_common) \
    X(average_pool_2d_int8) \
    X(conv_2d_common) \
    X(conv_2d_int8) \
    X(depthwise_conv_2d_common) \
    X(depthwise_conv_2d_mono) \
    X(depthwise_conv_2d_int8) \
    X(fully_connected_common) \
    X(fully_connected_int8) \
    X(max_pool_2d_int8) \
    X(mean_int8) \
    X(mul_int8) \
    X(reshape_common) \
    X(softmax_common) \
    X(softmax_int8)
/* clang-format on */

#define SNUG_DECLARE_OPERATOR(name) extern const snug_operator snug_op_##name;
SNUG_OPERATORS(SNUG_DECLARE_OPERATOR)
SNUG_NARROW_OPERATORS(SNUG_DECLARE_OPERATOR)
#undef SNUG_DECLARE_OPERATOR

#ifdef __cplusplus
}
#endif
#endif
