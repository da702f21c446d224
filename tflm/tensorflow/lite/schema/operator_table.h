/* The operators, under TFLM's names and Snug's. This header is not one of TFLM's. */
#ifndef SNUG_TFLM_SCHEMA_OPERATOR_TABLE_H
#define SNUG_TFLM_SCHEMA_OPERATOR_TABLE_H

/* clang-format off */
/* X(what follows `Add`, what follows `Register_`, what follows `snug_op_`, the schema's code) */
#define SNUG_TFLM_BUILTINS(X) \
    X(Abs, ABS, abs, 101) \
    X(Add, ADD, add, 0) \
    X(AddN, ADD_N, add_n, 106) \
    X(ArgMax, ARG_MAX, arg_max, 56) \
    X(ArgMin, ARG_MIN, arg_min, 79) \
    X(AssignVariable, ASSIGN_VARIABLE, assign_variable, 144) \
    X(AveragePool2D, AVERAGE_POOL_2D, average_pool_2d, 1) \
    X(BatchMatMul, BATCH_MATMUL, batch_matmul, 126) \
    X(BatchToSpaceNd, BATCH_TO_SPACE_ND, batch_to_space_nd, 37) \
    X(BroadcastArgs, BROADCAST_ARGS, broadcast_args, 145) \
    X(BroadcastTo, BROADCAST_TO, broadcast_to, 130) \
    X(CallOnce, CALL_ONCE, call_once, 129) \
    X(Cast, CAST, cast, 53) \
    X(Ceil, CEIL, ceil, 104) \
    X(ComplexAbs, COMPLEX_ABS, complex_abs, 135) \
    X(Concatenation, CONCATENATION, concatenation, 2) \
    X(Conv2D, CONV_2D, conv_2d, 3) \
    X(Conv3D, CONV_3D, conv_3d, 132) \
    X(Cos, COS, cos, 108) \
    X(CumSum, CUMSUM, cumsum, 128) \
    X(Densify, DENSIFY, densify, 124) \
    X(DepthToSpace, DEPTH_TO_SPACE, depth_to_space, 5) \
    X(DepthwiseConv2D, DEPTHWISE_CONV_2D, depthwise_conv_2d, 4) \
    X(Dequantize, DEQUANTIZE, dequantize, 6) \
    X(Div, DIV, div, 42) \
    X(DynamicUpdateSlice, DYNAMIC_UPDATE_SLICE, dynamic_update_slice, 151) \
    X(Elu, ELU, elu, 111) \
    X(EmbeddingLookup, EMBEDDING_LOOKUP, embedding_lookup, 7) \
    X(Equal, EQUAL, equal, 71) \
    X(Exp, EXP, exp, 47) \
    X(ExpandDims, EXPAND_DIMS, expand_dims, 70) \
    X(Fill, FILL, fill, 94) \
    X(Floor, FLOOR, floor, 8) \
    X(FloorDiv, FLOOR_DIV, floor_div, 90) \
    X(FloorMod, FLOOR_MOD, floor_mod, 95) \
    X(FullyConnected, FULLY_CONNECTED, fully_connected, 9) \
    X(Gather, GATHER, gather, 36) \
    X(GatherNd, GATHER_ND, gather_nd, 107) \
    X(Gelu, GELU, gelu, 150) \
    X(Greater, GREATER, greater, 61) \
    X(GreaterEqual, GREATER_EQUAL, greater_equal, 62) \
    X(HardSwish, HARD_SWISH, hard_swish, 117) \
    X(If, IF, if, 118) \
    X(Imag, IMAG, imag, 133) \
    X(L2Normalization, L2_NORMALIZATION, l2_normalization, 11) \
    X(L2Pool2D, L2_POOL_2D, l2_pool_2d, 12) \
    X(LeakyRelu, LEAKY_RELU, leaky_relu, 98) \
    X(Less, LESS, less, 58) \
    X(LessEqual, LESS_EQUAL, less_equal, 63) \
    X(Log, LOG, log, 73) \
    X(LogSoftmax, LOG_SOFTMAX, log_softmax, 50) \
    X(LogicalAnd, LOGICAL_AND, logical_and, 86) \
    X(LogicalNot, LOGICAL_NOT, logical_not, 87) \
    X(LogicalOr, LOGICAL_OR, logical_or, 84) \
    X(Logistic, LOGISTIC, logistic, 14) \
    X(MaxPool2D, MAX_POOL_2D, max_pool_2d, 17) \
    X(Maximum, MAXIMUM, maximum, 55) \
    X(Mean, MEAN, mean, 40) \
    X(Minimum, MINIMUM, minimum, 57) \
    X(MirrorPad, MIRROR_PAD, mirror_pad, 100) \
    X(Mul, MUL, mul, 18) \
    X(Neg, NEG, neg, 59) \
    X(NonMaxSuppressionV4, NON_MAX_SUPPRESSION_V4, non_max_suppression_v4, 120) \
    X(NonMaxSuppressionV5, NON_MAX_SUPPRESSION_V5, non_max_suppression_v5, 121) \
    X(NotEqual, NOT_EQUAL, not_equal, 72) \
    X(OneHot, ONE_HOT, one_hot, 85) \
    X(Pack, PACK, pack, 83) \
    X(Pad, PAD, pad, 34) \
    X(PadV2, PADV2, padv2, 60) \
    X(Pow, POW, pow, 78) \
    X(Prelu, PRELU, prelu, 54) \
    X(Quantize, QUANTIZE, quantize, 114) \
    X(Range, RANGE, range, 96) \
    X(ReadVariable, READ_VARIABLE, read_variable, 143) \
    X(Real, REAL, real, 134) \
    X(ReduceAll, REDUCE_ALL, reduce_all, 140) \
    X(ReduceAny, REDUCE_ANY, reduce_any, 91) \
    X(ReduceMax, REDUCE_MAX, reduce_max, 82) \
    X(ReduceMin, REDUCE_MIN, reduce_min, 89) \
    X(ReduceProd, REDUCE_PROD, reduce_prod, 81) \
    X(Relu, RELU, relu, 19) \
    X(Relu6, RELU6, relu6, 21) \
    X(Relu0To1, RELU_0_TO_1, relu_0_to_1, 152) \
    X(ReluN1To1, RELU_N1_TO_1, relu_n1_to_1, 20) \
    X(Reshape, RESHAPE, reshape, 22) \
    X(ResizeBilinear, RESIZE_BILINEAR, resize_bilinear, 23) \
    X(ResizeNearestNeighbor, RESIZE_NEAREST_NEIGHBOR, resize_nearest_neighbor, 97) \
    X(ReverseV2, REVERSE_V2, reverse_v2, 105) \
    X(Rfft2D, RFFT2D, rfft2d, 131) \
    X(Round, ROUND, round, 116) \
    X(Rsqrt, RSQRT, rsqrt, 76) \
    X(ScatterNd, SCATTER_ND, scatter_nd, 122) \
    X(Select, SELECT, select, 64) \
    X(SelectV2, SELECT_V2, select_v2, 123) \
    X(Shape, SHAPE, shape, 77) \
    X(Sign, SIGN, sign, 158) \
    X(Sin, SIN, sin, 66) \
    X(Slice, SLICE, slice, 65) \
    X(Softmax, SOFTMAX, softmax, 25) \
    X(SpaceToBatchNd, SPACE_TO_BATCH_ND, space_to_batch_nd, 38) \
    X(SpaceToDepth, SPACE_TO_DEPTH, space_to_depth, 26) \
    X(Split, SPLIT, split, 49) \
    X(SplitV, SPLIT_V, split_v, 102) \
    X(Sqrt, SQRT, sqrt, 75) \
    X(Square, SQUARE, square, 92) \
    X(SquaredDifference, SQUARED_DIFFERENCE, squared_difference, 99) \
    X(Squeeze, SQUEEZE, squeeze, 43) \
    X(StablehloComposite, STABLEHLO_COMPOSITE, stablehlo_composite, 206) \
    X(StablehloPad, STABLEHLO_PAD, stablehlo_pad, 195) \
    X(StridedSlice, STRIDED_SLICE, strided_slice, 45) \
    X(Sub, SUB, sub, 41) \
    X(Sum, SUM, sum, 74) \
    X(Svdf, SVDF, svdf, 27) \
    X(Tanh, TANH, tanh, 28) \
    X(Tile, TILE, tile, 69) \
    X(TopKV2, TOPK_V2, topk_v2, 48) \
    X(Transpose, TRANSPOSE, transpose, 39) \
    X(TransposeConv, TRANSPOSE_CONV, transpose_conv, 67) \
    X(UnidirectionalSequenceLSTM, UNIDIRECTIONAL_SEQUENCE_LSTM, unidirectional_sequence_lstm, 44) \
    X(Unpack, UNPACK, unpack, 88) \
    X(VarHandle, VAR_HANDLE, var_handle, 142) \
    X(While, WHILE, while, 119) \
    X(ZerosLike, ZEROS_LIKE, zeros_like, 93)

/* Those that models store by name, and so have no code. */
#define SNUG_TFLM_NAMED(X) \
    X(CircularBuffer, CIRCULAR_BUFFER, circular_buffer) \
    X(Convolution2DTransposeBias, CONVOLUTION_2D_TRANSPOSE_BIAS, transpose_conv_bias) \
    X(DetectionPostprocess, DETECTION_POSTPROCESS, detection_postprocess) \
    X(Delay, DELAY, signal_delay) \
    X(Energy, ENERGY, signal_energy) \
    X(FftAutoScale, FFT_AUTO_SCALE, signal_fft_auto_scale) \
    X(FilterBank, FILTER_BANK, signal_filter_bank) \
    X(FilterBankLog, FILTER_BANK_LOG, signal_filter_bank_log) \
    X(FilterBankSpectralSubtraction, FILTER_BANK_SPECTRAL_SUBTRACTION, signal_filter_bank_spectral_subtraction) \
    X(FilterBankSquareRoot, FILTER_BANK_SQUARE_ROOT, signal_filter_bank_square_root) \
    X(Framer, FRAMER, signal_framer) \
    X(Irfft, IRFFT, signal_irfft) \
    X(OverlapAdd, OVERLAP_ADD, signal_overlap_add) \
    X(PCAN, PCAN, signal_pcan) \
    X(Rfft, RFFT, signal_rfft) \
    X(RuntimeWindow, RUNTIME_WINDOW, runtime_window) \
    X(Stacker, STACKER, signal_stacker) \
    X(TensorListFromTensor, TENSOR_LIST_FROM_TENSOR, tensor_list_from_tensor) \
    X(TensorListGetItem, TENSOR_LIST_GET_ITEM, tensor_list_get_item) \
    X(TensorListReserve, TENSOR_LIST_RESERVE, tensor_list_reserve) \
    X(TensorListSetItem, TENSOR_LIST_SET_ITEM, tensor_list_set_item) \
    X(TensorListStack, TENSOR_LIST_STACK, tensor_list_stack) \
    X(Window, WINDOW, signal_window) \
    X(Decode, DECODE, tflm_decode)
/* clang-format on */

#endif
