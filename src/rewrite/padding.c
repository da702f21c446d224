/* A PAD of an image's height and width, or of a signal's time, is left to the windows that read it, which treat the
 * borders as their own padding. Reshapes may lie between, as they do around a 1-D convolution. */
#include "builder/sliding.h"
#include "kernels/elements.h"
#include "ops/movement/borders.h"
#include "ops/options.h"
#include "rewrite/reshapes.h"
#include "weights/quantization.h"
#include <math.h>

/* Describes the padded tensor as the image that its reshapes make of it. */
static bool fold_borders(const snug_pad_node *pad, const snug_shape *image, snug_folded_window *folded) {
    const snug_shape *padded = &pad->output.tensor.shape;
    *folded = (snug_folded_window){.axes = {{.extent = image->dims[1]}, {.extent = image->dims[2]}},
                                   .images = image->dims[0],
                                   .inside = pad->input.index};
    for (int32_t axis = 0; axis < padded->rank; axis++) {
        snug_border border = pad->borders[axis];
        if (!border.before && !border.after) continue;
        int32_t spatial = snug_matching_axis(padded, axis, image) - 1;
        if (spatial < 0 || spatial > 1 || border.before > SNUG_MAX_FOLDED_BORDER ||
            border.after > SNUG_MAX_FOLDED_BORDER)
            return false;
        folded->axes[spatial] =
            (snug_folded_axis){pad->input.tensor.shape.dims[axis], (uint16_t)border.before, (uint16_t)border.after};
    }
    return true;
}

/* A convolution pads with real zeros. */
static bool convolutions_can_pad(const snug_pad_node *pad, const snug_arg *image) {
    return image->absorbed & SNUG_ABSORBS_PADDING && snug_pads_with_real_zeros(pad, &image->tensor);
}

static SNUG_OWN_FRAME bool pads_with_least_value(snug_node *node, const snug_pad_node *pad) {
    snug_type type = pad->input.tensor.type;
    const void *value = snug_node_input(node, 2).tensor.data;
    if (type == SNUG_FLOAT32) return value && *(const float *)value == -INFINITY;
    if (type != SNUG_INT8 && type != SNUG_UINT8 && type != SNUG_INT16) return false;
    if (value) return snug_get_stored(type, value, 0) == snug_stored_min(type);
    return pad->by_default && type != SNUG_INT16 && pad->output.tensor.zero_point == snug_stored_min(type);
}

/* A maximum ignores its padding, which comes to the same if that is the least value, as after a ReLU, and if no window
 * lies wholly in it. */
static SNUG_OWN_FRAME bool maximum_can_pad(const snug_node *last, const snug_folded_window *folded) {
    snug_node pool;
    if (!snug_find_only_reader(last, &pool) || pool.source.code != SNUG_CODE_MAX_POOL_2D ||
        snug_field_u8(&pool.source.options, POOL_PADDING, SNUG_PADDING_SAME) != SNUG_PADDING_VALID)
        return false;
    for (uint32_t i = 0; i < 2; i++) {
        int32_t filter = snug_field_i32(&pool.source.options, i ? POOL_FILTER_X : POOL_FILTER_Y, 0);
        if (folded->axes[i].before >= filter || folded->axes[i].after >= filter) return false;
    }
    return true;
}

static bool trace_padding(snug_node *node, snug_match *reshapes, snug_arg *image, snug_folded_window *folded) {
    snug_pad_node pad;
    if (snug_open_pad(node, &pad) != SNUG_OK || !pad.input.tensor.count ||
        pad.output.tensor.count == pad.input.tensor.count ||
        snug_quantizations_differ(&pad.input.tensor, &pad.output.tensor))
        return false;
    uint32_t position = node->index;
    *image = pad.output;
    snug_pass_reshapes(node, image, reshapes); /* moves the node itself, since a copy would take stack */
    bool folds = image->tensor.shape.rank == 4 && fold_borders(&pad, &image->tensor.shape, folded);
    bool convolves = folds && convolutions_can_pad(&pad, image);
    bool pools = folds && !convolves && maximum_can_pad(node, folded);
    snug_move_node(node, position);
    return convolves || (pools && pads_with_least_value(node, &pad));
}

static bool match_padding(snug_node *node, snug_match *match) {
    snug_arg image;
    snug_folded_window folded;
    return (node->source.code == SNUG_CODE_PAD || node->source.code == SNUG_CODE_PADV2) &&
           snug_has_room_for_note(node) && trace_padding(node, match, &image, &folded);
}

static snug_status emit_padding(snug_node *node, const snug_match *match) {
    snug_match reshapes = {.count = 0};
    snug_arg image;
    snug_folded_window folded;
    if (!trace_padding(node, &reshapes, &image, &folded)) return snug_node_status(node);
    snug_skip_matched(node, match);
    return snug_defer_peeked(node, &image, &folded, sizeof folded);
}

const snug_rule snug_rule_padding = {.id = SNUG_RULE_ID(padding), .match = match_padding, .emit = emit_padding};
