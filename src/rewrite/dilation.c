/* A converter that does not know the batch size writes a dilated convolution as
 *
 *     BATCH_TO_SPACE_ND(CONV_2D(SPACE_TO_BATCH_ND(x)))
 *
 * perhaps after a causal PAD, and with reshapes around the convolution. That becomes the dilated convolution again. */
#include "builder/bindings.h"
#include "builder/sliding.h"
#include "ops/movement/borders.h"
#include "ops/options.h"
#include "rewrite/reshapes.h"
#include "weights/quantization.h"

enum { DEALT_TENSOR, DEALT_BLOCKS, DEALT_BORDERS };

/* The note on the convolution's input. */
typedef struct dilation_note {
    snug_folded_window window;
    int32_t result_extents[2]; /* the convolution's height and width */
    int32_t result;            /* the tensor that BATCH_TO_SPACE_ND makes */
} dilation_note;

typedef struct dilated_layer {
    dilation_note note;
    snug_node dealer;
    snug_arg image, result; /* the convolution's input, and the pattern's output */
} dilated_layer;

/* The constant arguments of either end, for axes 1 and 2. */
typedef struct dealing {
    int32_t axes, blocks[2];
    snug_border borders[2];
} dealing;

static bool is_foldable_width(int32_t width) { return width >= 0 && width <= SNUG_MAX_FOLDED_BORDER; }

static bool peek_dealing(const snug_node *node, int32_t rank, dealing *how) {
    int32_t widths[4] = {0};
    *how = (dealing){.blocks = {1, 1}};
    how->axes = snug_peek_ints(node, DEALT_BLOCKS, 1, how->blocks) ? 1 : 2;
    if (how->axes == 2 && !snug_peek_ints(node, DEALT_BLOCKS, 2, how->blocks)) return false;
    if (rank <= how->axes || !snug_peek_ints(node, DEALT_BORDERS, 2 * (uint32_t)how->axes, widths)) return false;
    for (size_t i = 0; i < 2; i++) {
        how->borders[i] = (snug_border){widths[2 * i], widths[2 * i + 1]};
        if (!how->blocks[i] || !is_foldable_width(how->blocks[i]) || !is_foldable_width(widths[2 * i]) ||
            !is_foldable_width(widths[2 * i + 1]))
            return false;
    }
    return how->blocks[0] * how->blocks[1] > 1;
}

/* Restates a dealing of `dealt` for the height and width of `image`, which is a reshape of it. */
static bool deal_image_axes(const dealing *how, const snug_shape *dealt, const snug_shape *image, dealing *spatial) {
    *spatial = (dealing){2, {1, 1}, {{0, 0}, {0, 0}}};
    if (image->rank != 4 || image->dims[0] != dealt->dims[0]) return false;
    for (int32_t i = 0; i < how->axes; i++) {
        if (how->blocks[i] == 1 && !how->borders[i].before && !how->borders[i].after) continue;
        int32_t axis = snug_matching_axis(dealt, 1 + i, image) - 1;
        if (axis < 0 || axis > 1) return false;
        spatial->blocks[axis] = how->blocks[i];
        spatial->borders[axis] = how->borders[i];
    }
    return true;
}

static bool peek_shaped_output(const snug_node *node, snug_type type, const snug_shape *shape, snug_arg *output) {
    if (!snug_peek_output(node, 0, shape, output) || output->tensor.type != type) return false;
    output->tensor.shape = *shape;
    return snug_measure(type, shape, &output->tensor.count, &output->tensor.bytes) && output->tensor.count;
}

/* Moves on to the only reader of `tensor`, which must take it as its first input. */
static SNUG_OWN_FRAME bool pass_to_reader(snug_node *node, const snug_arg *tensor) {
    snug_node writer = *node;
    return snug_find_only_reader(&writer, node) && snug_int_at(node->source.inputs, 0) == tensor->index;
}

/* Traces from the first node to the end of SPACE_TO_BATCH_ND. `pad` comes to describe all the borders. */
static SNUG_OWN_FRAME bool trace_dealer(snug_node *node, snug_pad_node *pad, dealing *how) {
    bool has_pad = node->source.code != SNUG_CODE_SPACE_TO_BATCH_ND;
    if (!has_pad) {
        *pad = (snug_pad_node){.by_default = true};
        snug_fetch_input(node, DEALT_TENSOR, &pad->input);
        pad->output = pad->input;
    } else if (snug_open_pad(node, pad) != SNUG_OK || !pass_to_reader(node, &pad->output) ||
               node->source.code != SNUG_CODE_SPACE_TO_BATCH_ND) {
        return false;
    }
    snug_shape shape = pad->input.tensor.shape;
    if (!pad->input.tensor.count || pad->input.tensor.is_variable || !peek_dealing(node, shape.rank, how)) return false;
    for (int32_t axis = 0; axis < shape.rank; axis++) {
        snug_border border = pad->borders[axis];
        if (axis < 1 || axis > how->axes) {
            if (border.before || border.after) return false;
            continue;
        }
        int32_t block = how->blocks[axis - 1];
        snug_border *total = &how->borders[axis - 1];
        *total = (snug_border){total->before + border.before, total->after + border.after};
        int32_t padded = shape.dims[axis] + total->before + total->after;
        if (padded % block || shape.dims[0] > INT32_MAX / block) return false;
        shape.dims[axis] = padded / block;
        shape.dims[0] *= block;
    }
    snug_arg dealt;
    if (!peek_shaped_output(node, pad->input.tensor.type, &shape, &dealt)) return false;
    if (snug_quantizations_differ(&pad->input.tensor, &pad->output.tensor) ||
        snug_quantizations_differ(&pad->output.tensor, &dealt.tensor))
        return false;
    if (has_pad && !snug_pads_with_real_zeros(pad, &dealt.tensor)) return false;
    pad->output = dealt;
    return true;
}

/* Describes the output of a convolution that takes every window which fits in the image, and no other. */
static SNUG_OWN_FRAME bool peek_plain_convolution(snug_node *conv, const snug_model_tensor *image, snug_arg *output) {
    uint32_t depthwise = conv->source.code == SNUG_CODE_DEPTHWISE_CONV_2D;
    const snug_table *options = &conv->source.options;
    if (!depthwise && conv->source.code != SNUG_CODE_CONV_2D) return false;
    if (snug_field_u8(options, CONV_PADDING, SNUG_PADDING_SAME) != SNUG_PADDING_VALID) return false;
    for (uint32_t i = 0; i < 2; i++)
        if (snug_field_i32(options, CONV_STRIDE_X + i, 0) != 1 ||
            snug_field_i32(options, CONV_DILATION_X + depthwise + i, 1) != 1)
            return false;
    snug_arg weights;
    snug_describe_arg(conv, conv->builder->depth, snug_int_at(conv->source.inputs, 1), &weights);
    const snug_model_tensor *filter = &weights.tensor;
    /* With integer weights, a float layer rounds each image by its own range. */
    if (filter->shape.rank != 4 || snug_shape_is_open(filter) || !filter->count ||
        (image->type == SNUG_FLOAT32 && filter->type != SNUG_FLOAT32))
        return false;
    const int32_t *in = image->shape.dims, *taps = filter->shape.dims;
    snug_shape shape = {4, {in[0], in[1] - taps[1] + 1, in[2] - taps[2] + 1, taps[depthwise ? 3 : 0]}};
    return peek_shaped_output(conv, image->type, &shape, output);
}

/* Each crop takes back as much padding. */
static bool fold_dealt_axes(const dealing *dealt, const dealing *gathered, const snug_shape *in, const snug_shape *out,
                            dilation_note *note) {
    for (int32_t i = 0; i < 2; i++) {
        int32_t block = dealt->blocks[i];
        snug_border pad = dealt->borders[i], crop = gathered->borders[i];
        int32_t before = pad.before - crop.before, after = pad.after - crop.after;
        if (gathered->blocks[i] != block || !is_foldable_width(before) || !is_foldable_width(after) ||
            (int64_t)(in->dims[1 + i] - out->dims[1 + i]) * block >= UINT16_MAX)
            return false;
        note->window.axes[i] =
            (snug_folded_axis){in->dims[1 + i] * block - pad.before - pad.after, (uint16_t)before, (uint16_t)after};
        note->window.dilations[i] = (uint16_t)block;
        note->result_extents[i] = out->dims[1 + i] * block - crop.before - crop.after;
    }
    return true;
}

/* Matches all but the first node and the convolution. */
static bool trace_dilation(const snug_node *first, snug_match *match, dilated_layer *layer) {
    snug_node node = *first;
    snug_pad_node pad;
    dealing how, dealt, gathered;
    if (!trace_dealer(&node, &pad, &how)) return false;
    snug_add_match(match, &node);
    layer->dealer = node;
    layer->image = pad.output;
    snug_pass_reshapes(&node, &layer->image, match);
    const snug_model_tensor *image = &layer->image.tensor;
    snug_arg convolved;
    if (!snug_pads_with_real_zeros(&pad, image) ||
        !deal_image_axes(&how, &pad.output.tensor.shape, &image->shape, &dealt) ||
        !pass_to_reader(&node, &layer->image) || !peek_plain_convolution(&node, image, &convolved))
        return false;

    snug_arg phases = convolved;
    snug_pass_reshapes(&node, &phases, match);
    snug_shape shape = phases.tensor.shape;
    if (!pass_to_reader(&node, &phases) || node.source.code != SNUG_CODE_BATCH_TO_SPACE_ND ||
        !peek_dealing(&node, shape.rank, &how) || !deal_image_axes(&how, &shape, &convolved.tensor.shape, &gathered) ||
        !fold_dealt_axes(&dealt, &gathered, &image->shape, &convolved.tensor.shape, &layer->note))
        return false;
    snug_add_match(match, &node);
    layer->note.window.images = shape.dims[0] = pad.input.tensor.shape.dims[0];
    layer->note.window.inside = pad.input.index;
    layer->note.result = snug_int_at(node.source.outputs, 0);
    for (int32_t i = 0; i < how.axes; i++)
        shape.dims[1 + i] = shape.dims[1 + i] * how.blocks[i] - how.borders[i].before - how.borders[i].after;
    return peek_shaped_output(&node, image->type, &shape, &layer->result) &&
           !snug_quantizations_differ(&phases.tensor, &layer->result.tensor);
}

static bool starts_dilation(const snug_node *node) {
    uint32_t code = node->source.code;
    return code == SNUG_CODE_SPACE_TO_BATCH_ND || code == SNUG_CODE_PAD || code == SNUG_CODE_PADV2;
}

/* Spares an ordinary PAD the stack that tracing takes. */
static SNUG_OWN_FRAME bool leads_to_dealer(const snug_node *node) {
    snug_node reader;
    return node->source.code == SNUG_CODE_SPACE_TO_BATCH_ND ||
           (snug_find_only_reader(node, &reader) && reader.source.code == SNUG_CODE_SPACE_TO_BATCH_ND);
}

static SNUG_OWN_FRAME bool match_dealing(const snug_node *node, snug_match *match) {
    dilated_layer layer;
    return trace_dilation(node, match, &layer);
}

static SNUG_OWN_FRAME bool reads_dealt_image(snug_node *conv) {
    snug_arg input = snug_node_input(conv, 0);
    return input.deferred && snug_producer(conv, &input).source.code == SNUG_CODE_SPACE_TO_BATCH_ND;
}

static bool match_dilation(snug_node *node, snug_match *match) {
    uint32_t code = node->source.code;
    if (starts_dilation(node))
        return snug_has_room_for_note(node) && leads_to_dealer(node) && match_dealing(node, match);
    return (code == SNUG_CODE_CONV_2D || code == SNUG_CODE_DEPTHWISE_CONV_2D) && reads_dealt_image(node);
}

/* Gives the convolution's output its dilated shape, and returns the pattern's result. */
static SNUG_OWN_FRAME int32_t shape_dilated_output(snug_node *conv) {
    dilation_note note;
    snug_arg image = snug_node_input(conv, 0);
    snug_read_note(conv, &image, &note, sizeof note);
    int32_t channels = snug_node_input(conv, 1).tensor.shape.dims[conv->source.code == SNUG_CODE_CONV_2D ? 0 : 3];
    snug_shape shape = {4, {note.window.images, note.result_extents[0], note.result_extents[1], channels}};
    snug_impose_shape(conv, snug_int_at(conv->source.outputs, 0), &shape);
    return note.result;
}

static SNUG_OWN_FRAME snug_status forward_dilated_output(snug_node *conv, int32_t index) {
    snug_arg output = snug_frame_input(conv, conv->builder->depth, snug_int_at(conv->source.outputs, 0));
    snug_arg result = snug_frame_tensor(conv, conv->builder->depth, index);
    return snug_forward(conv, &output, &result);
}

static SNUG_OWN_FRAME snug_status defer_dealing(snug_node *node, const snug_match *match) {
    dilated_layer layer;
    if (!trace_dilation(node, &(snug_match){.count = 0}, &layer)) return snug_node_status(node);
    snug_skip_matched(node, match);
    SNUG_TRY(snug_impose_shape(node, layer.result.index, &layer.result.tensor.shape));
    return snug_defer_peeked(&layer.dealer, &layer.image, &layer.note, sizeof layer.note);
}

static snug_status emit_dilation(snug_node *node, const snug_match *match) {
    if (starts_dilation(node)) return defer_dealing(node, match);
    int32_t result = shape_dilated_output(node);
    SNUG_TRY(snug_node_status(node));
    SNUG_TRY(node->op->prepare(node));
    return forward_dilated_output(node, result);
}

const snug_rule snug_rule_dilation = {.id = SNUG_RULE_ID(dilation), .match = match_dilation, .emit = emit_dilation};
