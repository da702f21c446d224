/* UNIDIRECTIONAL_SEQUENCE_LSTM. Integers take only the plain form: four gates and tanh, and no peepholes, projection
 * or normalization. */
#include "ops/recurrent/lstm.h"

#include "builder/backend.h"
#include "kernels/portable/lstm_extended.h"
#include "ops/recurrent/recurrent.h"
#include "weights/quantization.h"

#include <math.h>
#include <snug/operators.h>
#include <stddef.h>

enum {
    LSTM_ACTIVATION_SLOT,
    LSTM_CELL_CLIP_SLOT,
    LSTM_PROJECTION_CLIP_SLOT,
    LSTM_TIME_MAJOR_SLOT,
    LSTM_ASYMMETRIC_SLOT
};

static bool lstm_has_any(const snug_node *node, uint32_t first, uint32_t end) {
    for (uint32_t position = first; position < end && position < snug_input_total(node); position++)
        if (snug_int_at(node->source.inputs, position) >= 0) return true;
    return false;
}

static bool lstm_has(const snug_node *node, uint32_t position) { return lstm_has_any(node, position, position + 1); }

static uint8_t lstm_activation(const snug_node *node) {
    return snug_field_u8(&node->source.options, LSTM_ACTIVATION_SLOT, SNUG_ACTIVATION_NONE);
}

/* Names a way in which the node departs from the plain form, or returns NULL. */
static const char *lstm_extension(const snug_node *node) {
    if (lstm_activation(node) != SNUG_ACTIVATION_TANH) return "an activation other than tanh";
    if (!lstm_has(node, SNUG_LSTM_WEIGHTS_AT)) return "no input gate";
    if (lstm_has_any(node, SNUG_LSTM_PEEPHOLES_AT, SNUG_LSTM_BIASES_AT)) return "peepholes";
    if (lstm_has_any(node, SNUG_LSTM_PROJECTION_AT, SNUG_LSTM_HIDDEN_AT)) return "a projection";
    return lstm_has_any(node, SNUG_LSTM_NORMS_AT, LSTM_INPUTS) ? "layer normalization" : NULL;
}

static float read_lstm_clip(const snug_node *node, uint32_t slot) {
    float clip = snug_field_f32(&node->source.options, slot, 0);
    return clip > 0 ? clip : INFINITY;
}

static SNUG_OWN_FRAME snug_status resolve_lstm_shape(snug_node *node, snug_lstm_layer *lstm) {
    snug_arg weights;
    snug_fetch_input(node, SNUG_LSTM_WEIGHTS_AT + SNUG_FORGET_GATE, &weights);
    SNUG_TRY(snug_require_rank(node, &lstm->input, 3));
    SNUG_TRY(snug_require_rank(node, &weights, 2));
    snug_shape shape = lstm->input.tensor.shape;
    bool time_major = snug_field_u8(&node->source.options, LSTM_TIME_MAJOR_SLOT, 0);
    uint32_t vectors = snug_shape_span(&shape, 0, 2);
    lstm->rows = vectors % lstm->input.rows ? 1 : lstm->input.rows;
    lstm->shape = (snug_lstm_shape){.row_vectors = vectors / lstm->rows,
                                    .sequence_run = time_major ? 1 : (uint32_t)shape.dims[1],
                                    .sequences = (uint32_t)shape.dims[time_major],
                                    .depth = (uint32_t)shape.dims[2],
                                    .units = (uint32_t)weights.tensor.shape.dims[0]};
    bool real = lstm->input.tensor.type == SNUG_FLOAT32;
    lstm->weight_type = real && weights.tensor.type != SNUG_INT8 ? SNUG_FLOAT32 : SNUG_INT8;
    if (lstm_has(node, SNUG_LSTM_PROJECTION_AT)) {
        snug_fetch_input(node, SNUG_LSTM_PROJECTION_AT, &weights);
        SNUG_TRY(snug_require_rank(node, &weights, 2));
    }
    shape.dims[2] = weights.tensor.shape.dims[0];
    lstm->width = (uint32_t)shape.dims[2];
    return snug_resolve_shape(node, &lstm->output, &shape);
}

/* Only the integer kernels take weights with a zero point. */
static snug_status check_lstm_weights(snug_node *node, const snug_lstm_layer *lstm, uint32_t position, uint32_t outer,
                                      uint32_t inner) {
    bool real = lstm->input.tensor.type == SNUG_FLOAT32;
    return (real ? snug_require_weights : snug_require_matrix)(node, position, lstm->weight_type, outer, inner);
}

static snug_status check_lstm_tensors(snug_node *node, const snug_lstm_layer *lstm) {
    const snug_lstm_shape *shape = &lstm->shape;
    snug_type type = lstm->input.tensor.type;
    if (type != SNUG_FLOAT32 && type != SNUG_INT8 && type != SNUG_INT16) return snug_refuse_type(node, &lstm->input);
    snug_type bias_type = type == SNUG_INT8 ? SNUG_INT32 : type == SNUG_INT16 ? SNUG_INT64 : type;
    for (uint32_t gate = lstm_has(node, SNUG_LSTM_WEIGHTS_AT) ? SNUG_INPUT_GATE : SNUG_FORGET_GATE; gate < SNUG_GATES;
         gate++) {
        SNUG_TRY(check_lstm_weights(node, lstm, SNUG_LSTM_WEIGHTS_AT + gate, shape->units, shape->depth));
        SNUG_TRY(check_lstm_weights(node, lstm, SNUG_LSTM_WEIGHTS_AT + SNUG_GATES + gate, shape->units, lstm->width));
        SNUG_TRY(snug_require_matrix(node, SNUG_LSTM_BIASES_AT + gate, bias_type, 1, shape->units));
    }
    SNUG_TRY(snug_require_matrix(node, SNUG_LSTM_HIDDEN_AT, type, shape->sequences, lstm->width));
    SNUG_TRY(snug_require_matrix(node, SNUG_LSTM_CELL_AT, type == SNUG_FLOAT32 ? type : SNUG_INT16, shape->sequences,
                                 shape->units));
    return snug_require_type(node, &lstm->output, type);
}

static SNUG_OWN_FRAME void begin_lstm_step(snug_node *node, const snug_lstm_layer *lstm, snug_kernel_id kernel) {
    snug_begin_lstm(node, lstm, kernel);
    for (uint32_t set = 0; set < 2 * SNUG_GATES; set++) {
        snug_arg weights;
        snug_fetch_input(node, SNUG_LSTM_WEIGHTS_AT + set, &weights);
        if (weights.deferred) {
            snug_node dequantize = snug_producer(node, &weights);
            snug_fetch_input(&dequantize, 0, &weights);
        }
        snug_read(node, &weights);
    }
    snug_read_inputs(node, SNUG_LSTM_BIASES_AT, SNUG_GATES);
}

static snug_status emit_lstm(snug_node *node, const snug_lstm_layer *lstm, snug_kernel_id kernel, const void *params,
                             size_t params_bytes) {
    begin_lstm_step(node, lstm, kernel);
    return snug_end_step(node, params, (uint32_t)params_bytes, 0);
}

static float lstm_weight_scale(snug_node *node, uint32_t set) {
    return snug_node_input(node, SNUG_LSTM_WEIGHTS_AT + set).tensor.scale;
}

/* As snug_extended_lstm_params has it. */
static SNUG_OWN_FRAME uint16_t lstm_half_weights(snug_node *node) {
    uint32_t operands = 0;
    for (uint32_t set = 0; set < 2 * SNUG_GATES; set++)
        operands |= (uint32_t)snug_node_input(node, SNUG_LSTM_WEIGHTS_AT + set).deferred
                    << (SNUG_LSTM_INPUT_WEIGHTS + set);
    return (uint16_t)operands;
}

static SNUG_OWN_FRAME snug_status check_lstm_extensions(snug_node *node, const snug_lstm_layer *lstm) {
    uint32_t units = lstm->shape.units;
    for (uint32_t position = SNUG_LSTM_PEEPHOLES_AT; position < SNUG_LSTM_BIASES_AT; position++)
        if (lstm_has(node, position)) SNUG_TRY(check_lstm_weights(node, lstm, position, 1, units));
    for (uint32_t position = SNUG_LSTM_NORMS_AT; position < LSTM_INPUTS; position++)
        if (lstm_has(node, position)) SNUG_TRY(snug_require_matrix(node, position, SNUG_FLOAT32, 1, units));
    if (lstm_has(node, SNUG_LSTM_PROJECTION_BIAS_AT))
        SNUG_TRY(snug_require_matrix(node, SNUG_LSTM_PROJECTION_BIAS_AT, SNUG_FLOAT32, 1, lstm->width));
    if (!lstm_has_any(node, SNUG_LSTM_PROJECTION_AT, SNUG_LSTM_HIDDEN_AT)) return SNUG_OK;
    return check_lstm_weights(node, lstm, SNUG_LSTM_PROJECTION_AT, lstm->width, units);
}

static SNUG_OWN_FRAME snug_status emit_extended_lstm(snug_node *node, const snug_lstm_layer *lstm) {
    enum { PEEPHOLES = SNUG_LSTM_BIASES_AT - SNUG_LSTM_PEEPHOLES_AT };
    SNUG_TRY(check_lstm_extensions(node, lstm));
    snug_extended_lstm_params params = {.shape = lstm->shape,
                                        .width = lstm->width,
                                        .cell_clip = lstm->cell_clip,
                                        .projection_clip = read_lstm_clip(node, LSTM_PROJECTION_CLIP_SLOT),
                                        .half_weights = lstm_half_weights(node),
                                        .int8_weights = lstm->weight_type == SNUG_INT8,
                                        .asymmetric =
                                            snug_field_u8(&node->source.options, LSTM_ASYMMETRIC_SLOT, 0) != 0};
    SNUG_TRY(snug_resolve_squash(node, lstm_activation(node), &params.activation));
    for (uint32_t set = 0; set < 2 * SNUG_GATES; set++)
        params.weight_scales[SNUG_LSTM_INPUT_WEIGHTS + set] = lstm_weight_scale(node, set);
    for (uint32_t i = 0; i < PEEPHOLES; i++)
        params.weight_scales[SNUG_LSTM_PEEPHOLES + i] = snug_node_input(node, SNUG_LSTM_PEEPHOLES_AT + i).tensor.scale;
    params.weight_scales[SNUG_LSTM_PROJECTION] = snug_node_input(node, SNUG_LSTM_PROJECTION_AT).tensor.scale;

    begin_lstm_step(node, lstm, SNUG_KERNEL(snug_lstm_extended));
    snug_read_inputs(node, SNUG_LSTM_PEEPHOLES_AT, PEEPHOLES);
    snug_read_inputs(node, SNUG_LSTM_PROJECTION_AT, SNUG_LSTM_HIDDEN_AT - SNUG_LSTM_PROJECTION_AT);
    snug_read_inputs(node, SNUG_LSTM_NORMS_AT, SNUG_GATES);
    uint64_t gate_values = 2 * (uint64_t)snug_max((int32_t)lstm->shape.units, 1);
    snug_use_scratch(node, sizeof(float) * (gate_values + (params.int8_weights ? lstm->shape.depth : 0)));
    return snug_end_step(node, &params,
                         params.int8_weights ? sizeof params : offsetof(snug_extended_lstm_params, weight_scales), 0);
}

static void set_lstm_multiplier(snug_integer_lstm_params *params, uint32_t which, double real) {
    snug_multiplier multiplier = snug_make_multiplier(real);
    params->mantissas[which] = multiplier.mantissa;
    params->shifts[which] = (int8_t)multiplier.shift;
}

/* Fills in `lstm->integer`. */
static SNUG_OWN_FRAME snug_status resolve_integer_lstm(snug_node *node, snug_lstm_layer *lstm) {
    enum { GATE_INPUT_BITS = 12, HALF_OCTAVE_MANTISSA = 1518500250 /* 2^30.5 */ };
    enum { LOW_MANTISSA = 0x41000000, HIGH_MANTISSA = 0x7e000000 }; /* a 64th from each end of the octave */
    const double q12 = 1.0 / (1 << GATE_INPUT_BITS), q15 = 1.0 / (1 << 15);
    const snug_model_tensor *input = &lstm->input.tensor, *hidden = &lstm->hidden.tensor, *cell = &lstm->cell.tensor;
    SNUG_TRY(snug_require_scale(node, &lstm->hidden));
    SNUG_TRY(snug_require_scale(node, &lstm->cell));
    snug_multiplier cell_scale = snug_make_multiplier(cell->scale);
    int32_t cell_exponent = cell_scale.shift - (cell_scale.mantissa < HALF_OCTAVE_MANTISSA);
    SNUG_SUPPORT(node, cell_scale.mantissa && cell_exponent <= 0, "the cell state's scale is outside 2^-32 to 1");
    SNUG_SUPPORT(node, !cell->zero_point && (cell_scale.mantissa < LOW_MANTISSA || cell_scale.mantissa > HIGH_MANTISSA),
                 "the cell state needs a scale that is a power of two, and a zero point of 0");

    snug_integer_lstm_params params = {.shape = lstm->shape,
                                       .cell_shift = (int8_t)(cell_exponent + GATE_INPUT_BITS),
                                       .cell_min = INT16_MIN,
                                       .cell_max = INT16_MAX,
                                       .input_zero_point = (int16_t)input->zero_point,
                                       .hidden_zero_point = (int16_t)hidden->zero_point};
    if (!isinf(lstm->cell_clip)) {
        double clip = (double)lstm->cell_clip / cell->scale;
        if (clip < INT16_MAX) params.cell_max = (int16_t)clip;
        params.cell_min = (int16_t)-params.cell_max;
    }
    for (uint32_t set = 0; set < 2 * SNUG_GATES; set++) {
        snug_arg weights;
        snug_fetch_input(node, SNUG_LSTM_WEIGHTS_AT + set, &weights);
        params.weight_zero_points[set] = (int8_t)weights.tensor.zero_point;
        float sum_scale = (set < SNUG_GATES ? input : hidden)->scale * weights.tensor.scale; /* in float, as in TFLM */
        set_lstm_multiplier(&params, set, sum_scale / q12);
    }
    set_lstm_multiplier(&params, SNUG_LSTM_KEPT, q15);
    set_lstm_multiplier(&params, SNUG_LSTM_ADDED, q15 * q15 / cell->scale);
    set_lstm_multiplier(&params, SNUG_LSTM_SHOWN, q15 * q15 / hidden->scale);
    lstm->integer = params;
    return SNUG_OK;
}

static snug_status emit_integer_lstm(snug_node *node, snug_lstm_layer *lstm) {
    const snug_model_tensor *input = &lstm->input.tensor, *hidden = &lstm->hidden.tensor;
    const snug_integer_lstm_params *params = &lstm->integer;
    SNUG_TRY(resolve_integer_lstm(node, lstm));
    bool asymmetric = false;
    for (uint32_t set = 0; set < 2 * SNUG_GATES; set++) asymmetric |= params->weight_zero_points[set] != 0;
    if (asymmetric)
        return emit_lstm(node, lstm,
                         input->type == SNUG_INT16 ? SNUG_KERNEL(snug_lstm_asymmetric_s16)
                                                   : SNUG_KERNEL(snug_lstm_asymmetric_s8),
                         params, sizeof *params);
    snug_kernel_id kernel = input->type == SNUG_INT16 ? SNUG_KERNEL(snug_lstm_s16) : SNUG_KERNEL(snug_lstm_s8);
    bool is_offered = lstm->shape.units && lstm->shape.depth &&
                      (input->type == SNUG_INT8 || !(input->zero_point || hidden->zero_point));
    if (is_offered && snug_offer_lstm(node, lstm)) return snug_node_status(node);
    return emit_lstm(node, lstm, kernel, params, offsetof(snug_integer_lstm_params, weight_zero_points));
}

static snug_status prepare_lstm(snug_node *node) {
    snug_lstm_layer lstm = {.cell_clip = read_lstm_clip(node, LSTM_CELL_CLIP_SLOT)};
    snug_fetch_input(node, 0, &lstm.input);
    snug_fetch_input(node, SNUG_LSTM_HIDDEN_AT, &lstm.hidden);
    snug_fetch_input(node, SNUG_LSTM_CELL_AT, &lstm.cell);
    snug_fetch_output(node, 0, &lstm.output);
    bool real = lstm.input.tensor.type == SNUG_FLOAT32;
    const char *extension = lstm_extension(node);
    SNUG_SUPPORT(node, real || !extension, "an LSTM with %s needs float32 activations", extension);
    SNUG_TRY(resolve_lstm_shape(node, &lstm));
    SNUG_TRY(check_lstm_tensors(node, &lstm));
    if (!real) return emit_integer_lstm(node, &lstm);
    if (extension || lstm.weight_type == SNUG_INT8 || lstm_half_weights(node)) return emit_extended_lstm(node, &lstm);
    snug_real_lstm_params params = {lstm.shape, lstm.cell_clip};
    return emit_lstm(node, &lstm, SNUG_KERNEL(snug_lstm_f32), &params, sizeof params);
}

const snug_operator snug_op_unidirectional_sequence_lstm = {.prepare = prepare_lstm,
                                                            .code = SNUG_CODE_UNIDIRECTIONAL_SEQUENCE_LSTM,
                                                            .options = SNUG_OPTIONS_UNIDIRECTIONAL_SEQUENCE_LSTM,
                                                            .min_inputs = 1,
                                                            .max_inputs = LSTM_INPUTS,
                                                            .outputs = 1,
                                                            .absorbs = SNUG_ABSORBS_HALVES,
                                                            .stateful = true,
                                                            .convert = snug_convert_outputs};
