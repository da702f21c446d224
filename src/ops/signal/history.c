/* The operators that remember a stream: CIRCULAR_BUFFER, and Signal's framer, delay, stacker and overlap-add. */
#include "kernels/portable/history.h"
#include "builder/bindings.h"
#include "builder/flex_options.h"
#include "builder/move.h"
#include "builder/storage.h"
#include "weights/quantization.h"

#include <snug/operators.h>

/* Keeps sizes in bytes, and the sum of any two, within 32 bits. */
enum { MAX_STREAM_SAMPLES = SNUG_MAX_BYTES / 4, STREAM_SAMPLE_BYTES = sizeof(int16_t) };

static uint32_t samples_option(snug_node *node, const char *name, int32_t min) {
    return (uint32_t)snug_flex_option_int(node, name, min, MAX_STREAM_SAMPLES);
}

/* Fetches int16 streams that lie along the last axis, and their length. */
static snug_status read_streams(snug_node *node, snug_arg *input, uint32_t *samples) {
    snug_fetch_input(node, 0, input);
    const snug_shape *shape = &input->tensor.shape;
    *samples = shape->rank ? (uint32_t)shape->dims[shape->rank - 1] : 0;
    SNUG_REQUIRE(node, *samples, "its input has no samples along its last axis");
    return snug_require_type(node, input, SNUG_INT16);
}

static uint32_t stream_count(const snug_arg *streams) {
    return snug_shape_span(&streams->tensor.shape, 0, streams->tensor.shape.rank - 1);
}

static snug_ref new_history(snug_node *node, const snug_history_params *params) {
    return snug_new_state(node, (uint64_t)params->lanes * params->history, 0);
}

/* Without an output, the first operand is `instead`. */
static snug_status emit_history_step(snug_node *node, snug_kernel_id kernel, const snug_arg *output, snug_ref instead,
                                     snug_ref history, const snug_history_params *params) {
    snug_arg input = snug_node_input(node, 0);
    snug_begin_step(node, kernel, 1);
    if (output)
        snug_write(node, output);
    else
        snug_use(node, instead);
    snug_read(node, &input);
    snug_use(node, history);
    return snug_end_step(node, params, sizeof *params, 0);
}

static snug_status emit_frames(snug_node *node, const snug_arg *output, snug_ref history,
                               const snug_history_params *params) {
    return emit_history_step(node, SNUG_KERNEL(snug_cut_frames), output, SNUG_ABSENT, history, params);
}

/* Reports in the node's second output whether the first is ready. Without one, the invoke stops here if it is not, so
 * no step may be moved across this one. */
static snug_status emit_cadence(snug_node *node, snug_cadence_params params) {
    snug_arg ready = snug_node_output(node, 1);
    if (ready.present) SNUG_TRY(snug_require_scalar(node, &ready, SNUG_BOOL));
    snug_ref invokes = snug_new_state(node, sizeof(uint32_t), 0);
    snug_begin_step(node, SNUG_KERNEL(snug_keep_cadence), 1);
    if (ready.present)
        snug_write(node, &ready);
    else
        snug_use(node, SNUG_ABSENT);
    snug_use(node, invokes);
    return snug_end_step(node, &params, sizeof params, ready.present ? 0 : SNUG_STEP_BARRIER);
}

/* The output is the history itself, so it is state whether or not the model calls it a variable. */
static snug_ref circular_history(snug_node *node, const snug_arg *output) {
    uint32_t depth = node->builder->depth;
    if (!output->tensor.is_variable) snug_bind(node, depth, output, snug_new_variable(node, &output->tensor, -1));
    snug_arg history = snug_frame_input(node, depth, output->index);
    if (!history.tensor.is_variable)
        snug_refuse(node, SNUG_ERROR_MALFORMED, "tensor %d has two writers", (int)output->index);
    return history.ref;
}

static snug_status prepare_circular_buffer(snug_node *node) {
    SNUG_REQUIRE(node, snug_output_total(node) == 1 || snug_output_total(node) == 2,
                 "it has %u outputs; expected 1 or 2", (unsigned)snug_output_total(node));
    snug_arg input = snug_node_input(node, 0), output = snug_node_output(node, 0);
    SNUG_TRY(snug_require_rank(node, &input, 4));
    SNUG_TRY(snug_require_rank(node, &output, 4));
    snug_shape shape = input.tensor.shape;
    SNUG_REQUIRE(node, shape.dims[1] == 1, "its input has %d slots; expected 1", (int)shape.dims[1]);
    int32_t slots = shape.dims[1] = output.tensor.shape.dims[1];
    SNUG_TRY(snug_moved_output(node, 0, &input, &shape, &output));
    SNUG_TRY(snug_require_same_quantization(node, &input, &output));

    snug_history_params params = {.lanes = (uint32_t)shape.dims[0], .frames = 1};
    params.step = snug_shape_span(&shape, 2, 4) * snug_element_bytes(&input);
    params.history = params.step * (uint32_t)slots;
    int32_t period = snug_flex_option_int_or(node, "cycles_max", INT32_MIN, INT32_MAX, 0);
    if (period <= 0) period = slots == 5 || slots == 13 || slots == 25 ? 1 : 2; /* TFLM's default */
    SNUG_TRY(emit_frames(node, NULL, circular_history(node, &output), &params));
    if (period == 1 && snug_output_total(node) == 1) return SNUG_OK;
    return emit_cadence(node, (snug_cadence_params){(uint32_t)period - 1, (uint32_t)period});
}

static snug_status prepare_framer(snug_node *node) {
    snug_arg input, output;
    uint32_t samples, size = samples_option(node, "frame_size", 1), step = samples_option(node, "frame_step", 1);
    bool prefilled = snug_flex_option_int(node, "prefill", 0, 1);
    SNUG_TRY(read_streams(node, &input, &samples));
    uint32_t frames = samples / step, filling_steps = prefilled ? 0 : (size - 1) / step;
    SNUG_REQUIRE(node, frames && samples % step == 0, "%u samples do not divide into steps of %u", (unsigned)samples,
                 (unsigned)step);
    SNUG_REQUIRE(node, !prefilled || size >= step, "frames of %u cannot be prefilled for a step of %u", (unsigned)size,
                 (unsigned)step);
    snug_shape shape = input.tensor.shape;
    shape.dims[shape.rank - 1] = (int32_t)frames;
    SNUG_TRY(snug_insert_axis(node, &shape, shape.rank, (int32_t)size));
    SNUG_TRY(snug_moved_output(node, 0, &input, &shape, &output));

    snug_history_params params = {stream_count(&input), frames, step * STREAM_SAMPLE_BYTES, size * STREAM_SAMPLE_BYTES,
                                  (prefilled ? size - step : filling_steps * step) * STREAM_SAMPLE_BYTES};
    SNUG_TRY(emit_frames(node, &output, new_history(node, &params), &params));
    return emit_cadence(node, (snug_cadence_params){(filling_steps + frames - 1) / frames, 1});
}

static snug_status prepare_delay(snug_node *node) {
    snug_arg input, output;
    uint32_t samples, delay = samples_option(node, "delay_length", 0);
    SNUG_TRY(read_streams(node, &input, &samples));
    SNUG_TRY(snug_moved_output(node, 0, &input, &input.tensor.shape, &output));
    snug_history_params params = {stream_count(&input), 1, samples * STREAM_SAMPLE_BYTES, samples * STREAM_SAMPLE_BYTES,
                                  delay * STREAM_SAMPLE_BYTES};
    return emit_frames(node, &output, new_history(node, &params), &params);
}

static snug_status prepare_stacker(snug_node *node) {
    snug_arg input, output;
    uint32_t channels;
    SNUG_TRY(read_streams(node, &input, &channels));
    SNUG_TRY(snug_require_rank(node, &input, 1));
    channels = (uint32_t)snug_flex_option_int(node, "num_channels", 1, (int32_t)channels);
    uint32_t before = samples_option(node, "stacker_left_context", 0);
    uint32_t after = samples_option(node, "stacker_right_context", 0), period = samples_option(node, "stacker_step", 1);
    snug_shape shape = {1, {snug_extent((int64_t)channels * (before + 1 + after))}};
    SNUG_TRY(snug_moved_output(node, 0, &input, &shape, &output));

    uint32_t step = channels * STREAM_SAMPLE_BYTES;
    snug_history_params params = {1, 1, step, output.tensor.bytes, output.tensor.bytes - step};
    snug_ref history = new_history(node, &params), primed = snug_new_state(node, sizeof(uint32_t), 0);
    SNUG_TRY(emit_history_step(node, SNUG_KERNEL(snug_prime_history), NULL, primed, history, &params));
    SNUG_TRY(emit_frames(node, &output, history, &params));
    return emit_cadence(node, (snug_cadence_params){after, period});
}

static snug_status prepare_overlap_add(snug_node *node) {
    snug_arg input = snug_node_input(node, 0), output;
    snug_type type = input.tensor.type;
    if (type != SNUG_FLOAT32 && type != SNUG_INT16) return snug_refuse_type(node, &input);
    snug_shape shape = input.tensor.shape;
    SNUG_REQUIRE(node, shape.rank >= 2, "its input has rank %d; expected at least 2", (int)shape.rank);
    int32_t size = shape.dims[--shape.rank], frames = shape.dims[shape.rank - 1];
    int32_t step = snug_flex_option_int(node, "frame_step", 1, size);
    SNUG_TRY(snug_node_status(node));
    shape.dims[shape.rank - 1] = frames * step;
    SNUG_TRY(snug_moved_output(node, 0, &input, &shape, &output));

    uint32_t width = snug_element_bytes(&input);
    snug_history_params params = {stream_count(&output), (uint32_t)frames, (uint32_t)step * width,
                                  (uint32_t)size * width, (uint32_t)(size - step) * width};
    snug_kernel_id kernel =
        type == SNUG_INT16 ? SNUG_KERNEL(snug_overlap_frames_s16) : SNUG_KERNEL(snug_overlap_frames_f32);
    return emit_history_step(node, kernel, &output, SNUG_ABSENT, new_history(node, &params), &params);
}

const snug_operator snug_op_circular_buffer = {
    SNUG_BY_NAME("CIRCULAR_BUFFER", prepare_circular_buffer, 1, SNUG_ANY_NUMBER), .stateful = true};
const snug_operator snug_op_signal_framer = {SNUG_BY_NAME("SignalFramer", prepare_framer, 1, 2), .stateful = true};
const snug_operator snug_op_signal_delay = {SNUG_BY_NAME("SignalDelay", prepare_delay, 1, 1), .stateful = true};
const snug_operator snug_op_signal_stacker = {SNUG_BY_NAME("SignalStacker", prepare_stacker, 1, 2), .stateful = true};
const snug_operator snug_op_signal_overlap_add = {SNUG_BY_NAME("SignalOverlapAdd", prepare_overlap_add, 1, 1),
                                                  .stateful = true};
