/* A detector in YOLOv8's style turns each scale's map channels-first, joins them all into [1, channels, anchors], and
 * only then cuts out the class scores and the boxes. A box's side is a SOFTMAX over a few bins, which a CONV_2D weighs
 * into one value. So the bins of every anchor, which are most of the head, have to be whole at once.
 *
 * Each anchor is decoded by itself, though. So this rule decodes each map's pixels as they are made, and turns and
 * joins only the results. The steps that turned the maps are left without readers, and are dropped. */
#include "builder/bindings.h"
#include "ops/options.h"
#include "rewrite/reshapes.h"
#include "rewrite/slices.h"
#include "rewrite/unread_steps.h"

enum { MOST_SCALES = 6, MOST_HEAD_BRANCHES = 4, MOST_BRANCH_MOVES = 6 };

/* The operators before the concatenation that are searched for its maps, and those after it for its readers. */
enum { MAP_REACH = 512, BRANCH_REACH = 64 };

/* A reader of the joined maps, which takes `channels` of each anchor from `first` on. */
typedef struct head_branch {
    snug_match operators; /* those of boxes end with the SOFTMAX and the CONV_2D */
    int32_t first, channels;
    int32_t bins;       /* to a side; 0 if the channels are not decoded */
    bool anchors_first; /* its result is [anchors, values] rather than [values, anchors] */
    snug_shape shape;   /* of its result */
} head_branch;

typedef struct detection_head {
    int32_t channels, anchors;
    int32_t maps[MOST_SCALES]; /* tensors of [pixels, channels] */
    head_branch branches[MOST_HEAD_BRANCHES];
    uint32_t branch_count;
} detection_head;

static int32_t main_input_of(const snug_node *node) { return snug_int_at(node->source.inputs, 0); }
static int32_t main_output_of(const snug_node *node) { return snug_int_at(node->source.outputs, 0); }

static int32_t last_extent(const snug_shape *shape) { return shape->rank ? shape->dims[shape->rank - 1] : 1; }

static snug_shape resolved_shape(snug_node *node, int32_t tensor) {
    return snug_frame_tensor(node, node->builder->depth, tensor).tensor.shape;
}

static bool is_inner_activation(const snug_node *node, int32_t tensor) {
    const snug_binding *binding = tensor < 0 ? NULL : snug_own_binding(node, tensor);
    const snug_value *value =
        binding && binding->kind == SNUG_BOUND ? snug_value_of(node->builder, binding->ref) : NULL;
    return value && value->bytes && !(value->flags & SNUG_VALUE_DECLARED) && !(binding->demands & SNUG_AT_BOUNDARY);
}

/* Moves `node` back to the operator that made a tensor, if that has one output and leaves values as they are stored. */
static bool find_moving_producer(snug_node *node, int32_t tensor) {
    for (uint32_t left = MAP_REACH; left && node->index; left--) {
        snug_move_node(node, node->index - 1);
        if (snug_output_total(node) == 1 && main_output_of(node) == tensor)
            return snug_may_take_over(node) && snug_keeps_quantization(node);
    }
    return false;
}

static bool walks_alike(snug_walk a, snug_walk b) {
    snug_simplify_walk(&a);
    snug_simplify_walk(&b);
    for (int32_t axis = 0; axis < a.rank && a.rank == b.rank; axis++)
        if (a.axes[axis].extent != b.axes[axis].extent || a.axes[axis].stride != b.axes[axis].stride) return false;
    return a.rank == b.rank && a.start == b.start;
}

static bool walk_transposition(const snug_node *transpose, const snug_shape *from, snug_walk *walk, snug_shape *shape) {
    int32_t order[SNUG_MAX_RANK];
    if (!snug_peek_permutation(transpose, from->rank, order)) return false;
    snug_walk plain = *walk = snug_plain_walk(from);
    *shape = *from;
    for (int32_t axis = 0; axis < from->rank; axis++) {
        walk->axes[axis] = plain.axes[order[axis]];
        shape->dims[axis] = from->dims[order[axis]];
    }
    return true;
}

static snug_walk channels_first_walk(int32_t pixels, int32_t channels) {
    return (snug_walk){.rank = 2, .axes = {{(uint32_t)channels, 1}, {(uint32_t)pixels, channels}}};
}

/* The tensor of [pixels, channels] of which `piece` is the channels-first copy, or -1. */
static int32_t find_scale_map(const snug_node *join, int32_t piece, int32_t pixels, int32_t channels) {
    snug_node producer = *join;
    for (uint32_t moves = 0; moves < MOST_BRANCH_MOVES; moves++) {
        if (snug_own_binding(join, piece)->reads != 1 || !find_moving_producer(&producer, piece)) return -1;
        piece = main_input_of(&producer);
        if (producer.source.code == SNUG_CODE_RESHAPE) continue;
        if (producer.source.code != SNUG_CODE_TRANSPOSE || !is_inner_activation(join, piece)) return -1;
        snug_shape from = resolved_shape(&producer, piece), shape;
        snug_walk walk;
        bool turns = walk_transposition(&producer, &from, &walk, &shape) &&
                     walks_alike(walk, channels_first_walk(pixels, channels));
        return turns ? piece : -1;
    }
    return -1;
}

/* True if the node's output may take this shape, which `output` then describes. */
static bool peek_branch_output(const snug_node *node, snug_type type, const snug_shape *shape, snug_arg *output) {
    if (!snug_peek_output(node, 0, shape, output) || output->tensor.type != type) return false;
    output->tensor.shape = *shape;
    return snug_measure(type, shape, &output->tensor.count, &output->tensor.bytes) && output->tensor.count;
}

/* If `mover` only moves the elements of `tensor`, makes that its output, and adds the move to `walk`. */
static bool follow_move(snug_node *mover, snug_arg *tensor, snug_walk *walk) {
    if (!snug_may_take_over(mover) || main_input_of(mover) != tensor->index) return false;
    const snug_model_tensor from = tensor->tensor;
    snug_arg output;
    if (!snug_peek_reshape(mover, &from, &output)) {
        snug_walk move;
        snug_shape shape;
        uint32_t code = mover->source.code;
        bool moves = code == SNUG_CODE_TRANSPOSE
                         ? walk_transposition(mover, &from.shape, &move, &shape)
                         : snug_is_slice_code(code) && snug_walk_constant_slice(mover, &from.shape, &move, &shape);
        if (!moves || !snug_keeps_quantization(mover) || !peek_branch_output(mover, from.type, &shape, &output) ||
            !snug_compose_walks(walk, &move))
            return false;
        *walk = move;
    }
    *tensor = output;
    return true;
}

/* True for a CONV_2D that makes one value of each pixel's `bins`. */
static bool weighs_bins(const snug_node *conv, int32_t bins) {
    snug_model_tensor filter, bias;
    int32_t bias_index = snug_input_total(conv) > 2 ? snug_int_at(conv->source.inputs, 2) : -1;
    return conv->source.code == SNUG_CODE_CONV_2D &&
           snug_peek_constant(conv, snug_int_at(conv->source.inputs, 1), &filter) &&
           snug_same_shape(&filter.shape, &(snug_shape){.rank = 4, .dims = {1, 1, 1, bins}}) &&
           (bias_index < 0 || snug_peek_constant(conv, bias_index, &bias)) &&
           snug_field_i32(&conv->source.options, CONV_STRIDE_X, 0) == 1 &&
           snug_field_i32(&conv->source.options, CONV_STRIDE_Y, 0) == 1;
}

/* `walk` leads from the joined maps to `input`, which the SOFTMAX reads. */
static bool trace_boxes(const detection_head *head, const snug_node *softmax, const snug_arg *input, snug_walk walk,
                        head_branch *branch) {
    int32_t anchors = head->anchors, bins = last_extent(&input->tensor.shape);
    snug_shape shape = input->tensor.shape;
    snug_node conv;
    snug_arg output;
    if (shape.rank != 4 || !peek_branch_output(softmax, input->tensor.type, &shape, &output) ||
        !snug_find_only_reader(softmax, &conv) || main_input_of(&conv) != output.index || !weighs_bins(&conv, bins))
        return false;
    shape.dims[3] = 1;
    if (!peek_branch_output(&conv, input->tensor.type, &shape, &output) ||
        snug_own_binding(&conv, output.index)->reads == SNUG_MANY_READS || output.tensor.count % (uint32_t)anchors)
        return false;
    uint32_t sides = output.tensor.count / (uint32_t)anchors;
    snug_strided_axis side = {sides, bins * anchors}, anchor = {(uint32_t)anchors, 1}, bin = {(uint32_t)bins, anchors};
    branch->first = walk.start / anchors;
    branch->channels = (int32_t)sides * bins;
    branch->bins = bins;
    branch->anchors_first = walks_alike(walk, (snug_walk){branch->first * anchors, 3, {anchor, side, bin}});
    branch->shape = shape;
    snug_add_match(&branch->operators, softmax);
    snug_add_match(&branch->operators, &conv);
    return branch->anchors_first || walks_alike(walk, (snug_walk){branch->first * anchors, 3, {side, anchor, bin}});
}

/* Boxes are moved any number of times before their SOFTMAX. Failing that, the first move must cut out some channels. */
static bool trace_branch(const detection_head *head, snug_node mover, snug_arg tensor, head_branch *branch) {
    snug_walk walk = snug_plain_walk(&tensor.tensor.shape);
    if (!follow_move(&mover, &tensor, &walk)) return false;
    *branch = (head_branch){.first = walk.start / head->anchors,
                            .channels = (int32_t)tensor.tensor.count / head->anchors,
                            .shape = tensor.tensor.shape};
    snug_add_match(&branch->operators, &mover);
    bool cuts = walks_alike(
        walk, (snug_walk){branch->first * head->anchors, 1, {{(uint32_t)(branch->channels * head->anchors), 1}}});
    head_branch boxes = *branch;
    for (snug_node next; boxes.operators.count <= MOST_BRANCH_MOVES && snug_find_only_reader(&mover, &next);) {
        if (next.source.code == SNUG_CODE_SOFTMAX && trace_boxes(head, &next, &tensor, walk, &boxes)) {
            *branch = boxes;
            return true;
        }
        if (!follow_move(&next, &tensor, &walk)) break;
        snug_add_match(&boxes.operators, &next);
        mover = next;
    }
    return cuts && branch->channels;
}

static bool reads_tensor(const snug_node *node, int32_t tensor) {
    for (uint32_t i = 0; i < snug_input_total(node); i++)
        if (snug_int_at(node->source.inputs, i) == tensor) return true;
    return false;
}

/* Every reader must be a branch, and one at least must decode boxes. */
static bool trace_branches(const snug_node *join, const snug_arg *joined, detection_head *head) {
    uint32_t reads = snug_own_binding(join, joined->index)->reads;
    bool decodes = false;
    head->branch_count = 0;
    if (reads > MOST_HEAD_BRANCHES) return false;
    for (snug_node reader = *join; head->branch_count < reads;) {
        snug_node before = reader;
        if (reader.index == join->index + BRANCH_REACH || !snug_look_ahead(&before, &reader)) return false;
        if (!reads_tensor(&reader, joined->index)) continue;
        head_branch *branch = &head->branches[head->branch_count++];
        if (!trace_branch(head, reader, *joined, branch)) return false;
        decodes |= branch->bins > 1;
    }
    return decodes;
}

static bool joins_last_axis(const snug_node *node, int32_t rank) {
    if (node->source.code != SNUG_CODE_CONCATENATION) return false;
    int32_t axis = snug_field_i32(&node->source.options, SNUG_CONCATENATION_AXIS_SLOT, 0);
    return axis == -1 || axis == rank - 1;
}

static bool trace_head(snug_node *join, detection_head *head) {
    snug_arg joined;
    uint32_t scales = snug_input_total(join);
    if (!joins_last_axis(join, 3) || join->builder->options->offline_plan || scales > MOST_SCALES ||
        !snug_may_take_over(join) || !snug_keeps_quantization(join) || !snug_peek_output(join, 0, NULL, &joined))
        return false;
    const snug_shape *shape = &joined.tensor.shape;
    if (shape->rank != 3 || shape->dims[0] != 1 || !joined.tensor.count) return false;
    head->channels = shape->dims[1];
    head->anchors = shape->dims[2];
    if (!trace_branches(join, &joined, head)) return false;
    int32_t left = head->anchors;
    for (uint32_t scale = 0; scale < scales; scale++) {
        int32_t piece = snug_int_at(join->source.inputs, scale);
        if (!is_inner_activation(join, piece)) return false;
        snug_shape has = resolved_shape(join, piece);
        int32_t pixels = last_extent(&has);
        if (pixels > left || !snug_same_shape(&has, &(snug_shape){.rank = 3, .dims = {1, head->channels, pixels}}))
            return false;
        head->maps[scale] = find_scale_map(join, piece, pixels, head->channels);
        if (head->maps[scale] < 0) return false;
        left -= pixels;
    }
    return !left && snug_may_drop_steps(join->builder);
}

static bool match_detection_head(snug_node *node, snug_match *match) {
    (void)match;
    detection_head head;
    return trace_head(node, &head);
}

/* The operators are prepared once for each scale, so their tensors, which nothing else reads, are bound again and
 * again. With no `contents`, the tensor is left for its operator to make. */
static void rebind_head_tensor(snug_node *node, int32_t tensor, const snug_arg *contents, snug_shape shape) {
    snug_binding *binding = snug_own_binding(node, tensor);
    binding->kind = contents ? SNUG_BOUND : SNUG_UNBOUND;
    binding->ref = contents ? contents->ref : 0;
    snug_impose_shape(node, tensor, &shape);
}

static snug_arg made_output(snug_node *node) {
    snug_arg made = snug_frame_input(node, node->builder->depth, main_output_of(node));
    made.index = -1;
    return made;
}

static snug_status copy_by_join(snug_node *join, snug_arg *tensor, snug_walk walk, snug_shape shape) {
    rebind_head_tensor(join, main_output_of(join), NULL, shape);
    SNUG_TRY(snug_emit_walk(join, tensor, &walk, 0, &shape));
    *tensor = made_output(join);
    return snug_node_status(join);
}

static snug_status prepare_for_scale(snug_node node, snug_arg *tensor, snug_shape from, snug_shape to) {
    rebind_head_tensor(&node, main_input_of(&node), tensor, from);
    rebind_head_tensor(&node, main_output_of(&node), NULL, to);
    SNUG_TRY(snug_node_status(&node));
    SNUG_TRY(node.op->prepare(&node));
    *tensor = made_output(&node);
    return snug_node_status(&node);
}

/* A map is usually a concatenation of the very channels that the branches cut out again. Returns that input, or -1. */
static int32_t find_joined_part(const snug_node *join, int32_t map, int32_t channels, const head_branch *branch) {
    snug_node producer = *join;
    snug_shape shape = resolved_shape(&producer, map);
    if (last_extent(&shape) != channels || !find_moving_producer(&producer, map) ||
        !joins_last_axis(&producer, shape.rank))
        return -1;
    int32_t first = 0;
    for (uint32_t i = 0; i < snug_input_total(&producer); i++) {
        int32_t part = snug_int_at(producer.source.inputs, i);
        shape = resolved_shape(&producer, part);
        if (first == branch->first && last_extent(&shape) == branch->channels)
            return is_inner_activation(join, part) ? part : -1;
        first += last_extent(&shape);
    }
    return -1;
}

static snug_shape map_shape(int32_t rows, int32_t columns, int32_t channels) {
    return (snug_shape){.rank = 4, .dims = {1, rows, columns, channels}};
}

/* Makes what a branch gives for one map of this many pixels. */
static snug_status emit_scale(snug_node *join, const detection_head *head, const head_branch *branch, int32_t map,
                              int32_t pixels, snug_arg *result) {
    int32_t part = find_joined_part(join, map, head->channels, branch), values = branch->channels;
    *result = snug_frame_input(join, join->builder->depth, part < 0 ? map : part);
    int32_t rows = (int32_t)snug_common_rows(result->rows, (uint32_t)pixels), columns = pixels / rows;
    if (part < 0) {
        snug_walk cut = {branch->first, 2, {{(uint32_t)pixels, head->channels}, {(uint32_t)values, 1}}};
        SNUG_TRY(copy_by_join(join, result, cut, map_shape(rows, columns, values)));
    }
    if (branch->bins) {
        const uint16_t *end = branch->operators.positions + branch->operators.count;
        values /= branch->bins;
        snug_shape bins = map_shape(rows, columns * values, branch->bins);
        SNUG_TRY(prepare_for_scale(snug_node_at(join, end[-2]), result, bins, bins));
        SNUG_TRY(prepare_for_scale(snug_node_at(join, end[-1]), result, bins, map_shape(rows, columns * values, 1)));
    }
    if (branch->anchors_first) return SNUG_OK;
    return copy_by_join(join, result, channels_first_walk(pixels, values),
                        (snug_shape){.rank = 3, .dims = {1, values, pixels}});
}

static snug_shape branch_piece_shape(const head_branch *branch, int32_t anchors) {
    int32_t values = branch->bins ? branch->channels / branch->bins : branch->channels;
    return branch->anchors_first ? (snug_shape){.rank = 3, .dims = {1, 1, anchors * values}}
                                 : (snug_shape){.rank = 3, .dims = {1, values, anchors}};
}

static snug_status emit_branch(snug_node *join, const detection_head *head, const head_branch *branch) {
    snug_arg result;
    for (uint32_t scale = 0; scale < snug_input_total(join); scale++) {
        int32_t map = head->maps[scale];
        int32_t pixels = (int32_t)snug_frame_tensor(join, join->builder->depth, map).tensor.count / head->channels;
        SNUG_TRY(emit_scale(join, head, branch, map, pixels, &result));
        rebind_head_tensor(join, snug_int_at(join->source.inputs, scale), &result, branch_piece_shape(branch, pixels));
    }
    rebind_head_tensor(join, main_output_of(join), NULL, branch_piece_shape(branch, head->anchors));
    SNUG_TRY(snug_node_status(join));
    SNUG_TRY(join->op->prepare(join));
    result = made_output(join);

    snug_node last = snug_node_at(join, branch->operators.positions[branch->operators.count - 1]);
    rebind_head_tensor(join, main_output_of(&last), NULL, branch->shape);
    snug_arg output = snug_node_output(&last, 0);
    SNUG_TRY(snug_forward(&last, &result, &output));
    snug_skip_matched(join, &branch->operators);
    return SNUG_OK;
}

static snug_status emit_detection_head(snug_node *node, const snug_match *match) {
    (void)match;
    detection_head head = {.branch_count = 0};
    trace_head(node, &head);
    uint32_t scales = snug_input_total(node);
    for (uint32_t scale = 0; scale < scales; scale++) {
        snug_ref turned = snug_own_binding(node, snug_int_at(node->source.inputs, scale))->ref;
        if (turned != snug_own_binding(node, head.maps[scale])->ref) snug_drop_unread_step(node->builder, turned);
    }
    for (uint32_t i = 0; i < head.branch_count; i++) SNUG_TRY(emit_branch(node, &head, &head.branches[i]));
    for (uint32_t scale = 0; scale < scales; scale++) { /* a map is unread if the branches read its parts instead */
        const snug_binding *map = snug_own_binding(node, head.maps[scale]);
        if (map->reads == 1) snug_drop_unread_step(node->builder, map->ref);
    }
    return SNUG_OK;
}

const snug_rule snug_rule_detection_head = {
    .id = SNUG_RULE_ID(detection_head), .match = match_detection_head, .emit = emit_detection_head};
