/* A TRANSPOSE whose readers only move its elements again is not made. It stays a view: a walk over its own input, which
 * later transposes, reshapes, slices and splits compose with theirs. The last of them makes one strided copy, or none
 * if they cancel. A BATCH_MATMUL gets its second input with the last two axes exchanged, which often needs no copy. */
#include "builder/bindings.h"
#include "ops/options.h"
#include "rewrite/reshapes.h"
#include "rewrite/walks.h"

enum { MOST_VIEW_AXES = 6 };

/* Below this, aligning each reader's part costs more memory than the view saves. */
enum { LEAST_SHARED_VIEW_BYTES = 256 };

/* The note of a deferred tensor. */
typedef struct view_note {
    int32_t source, start, rank;
    snug_strided_axis axes[MOST_VIEW_AXES];
} view_note;

typedef struct tensor_view {
    int32_t source;
    snug_walk walk;
} tensor_view;

typedef enum view_use { NO_VIEW_USE, RESHAPES_VIEW, REORDERS_VIEW, CUTS_VIEW } view_use;

static view_use use_of_view(uint32_t code) {
    switch (code) {
    case SNUG_CODE_RESHAPE:
    case SNUG_CODE_EXPAND_DIMS:
    case SNUG_CODE_SQUEEZE: return RESHAPES_VIEW;
    case SNUG_CODE_TRANSPOSE:
    case SNUG_CODE_DEPTH_TO_SPACE:
    case SNUG_CODE_SPACE_TO_DEPTH: return REORDERS_VIEW;
    case SNUG_CODE_SLICE:
    case SNUG_CODE_STRIDED_SLICE:
    case SNUG_CODE_SPLIT:
    case SNUG_CODE_SPLIT_V:
    case SNUG_CODE_UNPACK:
    case SNUG_CODE_GATHER: return CUTS_VIEW;
    default: return NO_VIEW_USE;
    }
}

static uint32_t viewed_position(const snug_node *node) { return node->source.code == SNUG_CODE_SPLIT; }

static SNUG_OWN_FRAME void read_view(snug_node *node, const snug_arg *tensor, tensor_view *view) {
    if (!tensor->deferred) {
        view->source = tensor->index;
        view->walk = snug_plain_walk(&tensor->tensor.shape);
        return;
    }
    view_note note;
    snug_read_note(node, tensor, &note, sizeof note);
    *view = (tensor_view){note.source, {.start = note.start, .rank = note.rank}};
    for (int32_t axis = 0; axis < note.rank; axis++) view->walk.axes[axis] = note.axes[axis];
}

static SNUG_OWN_FRAME bool gathers_one_index(const snug_node *gather, const snug_shape *from) {
    snug_walk walk;
    snug_shape shape;
    return snug_walk_one_index(gather, from, &walk, &shape);
}

static SNUG_OWN_FRAME bool only_reshapes(const snug_node *reader, const snug_arg *tensor) {
    snug_arg output;
    return snug_peek_reshape(reader, &tensor->tensor, &output);
}

static SNUG_OWN_FRAME bool has_constant_arguments(const snug_node *reader) {
    snug_model_tensor constant;
    for (uint32_t i = 0; i < snug_input_total(reader); i++)
        if (i != viewed_position(reader) &&
            !snug_peek_constant(reader, snug_int_at(reader->source.inputs, i), &constant))
            return false;
    return true;
}

static bool can_take_view(const snug_node *reader, const snug_arg *tensor) {
    view_use use = use_of_view(reader->source.code);
    if (!use || !snug_may_take_over(reader) ||
        snug_int_at(reader->source.inputs, viewed_position(reader)) != tensor->index)
        return false;
    if (use == RESHAPES_VIEW) return only_reshapes(reader, tensor);
    return has_constant_arguments(reader) && snug_keeps_quantization(reader) &&
           (reader->source.code != SNUG_CODE_GATHER || gathers_one_index(reader, &tensor->tensor.shape));
}

/* Several readers must each take a part, or the elements would be copied more than once. A view of a part keeps all of
 * its source alive, so it must be read at once. */
static SNUG_OWN_FRAME bool stays_a_view(const snug_node *node, const snug_arg *output, uint32_t source_count,
                                        const snug_walk *walk) {
    uint32_t reads = snug_own_binding(node, output->index)->reads, taken = 0;
    if (!reads || walk->rank > MOST_VIEW_AXES || output->tensor.is_variable || !snug_has_room_for_note(node))
        return false;
    for (snug_node reader = *node; taken < reads && snug_look_ahead(node, &reader);) {
        if (can_take_view(&reader, output)) {
            if (reads > 1 &&
                (use_of_view(reader.source.code) != CUTS_VIEW || output->tensor.bytes < LEAST_SHARED_VIEW_BYTES))
                return false;
            taken++;
        } else if (output->tensor.count < source_count) {
            return false;
        }
    }
    return taken == reads;
}

/* To save stack, the caller's description of `input` is borrowed for the source, and then restored. */
static snug_status copy_view(snug_node *node, const snug_arg *input, int32_t source, snug_walk *walk, uint32_t position,
                             const snug_shape *shape) {
    int32_t own = input->index;
    snug_arg *borrowed = (snug_arg *)input;
    snug_walk_taker *taker = node->take_walk;
    node->take_walk = NULL;
    snug_fetch_arg(node, node->builder->depth, source, borrowed);
    snug_emit_walk(node, borrowed, walk, position, shape);
    snug_fetch_arg(node, node->builder->depth, own, borrowed);
    node->take_walk = taker;
    return snug_node_status(node);
}

/* Makes the node's deferred input after all. */
static SNUG_OWN_FRAME snug_status make_viewed_tensor(snug_node *node) {
    snug_arg tensor;
    tensor_view view;
    snug_fetch_input(node, viewed_position(node), &tensor);
    read_view(node, &tensor, &view);
    snug_node producer = snug_producer(node, &tensor);
    uint32_t position = 0;
    while (snug_int_at(producer.source.outputs, position) != tensor.index) position++;
    snug_own_binding(node, tensor.index)->kind = SNUG_UNBOUND;
    snug_shape shape = tensor.tensor.shape;
    return copy_view(&producer, &tensor, view.source, &view.walk, position, &shape);
}

static SNUG_OWN_FRAME bool has_fresh_output(const snug_node *node) {
    snug_arg output;
    return snug_peek_output(node, 0, NULL, &output);
}

/* The output of the BATCH_MATMUL that alone reads the node's, as its second input and not transposed; or else -1. */
static SNUG_OWN_FRAME int32_t find_product_of(const snug_node *node) {
    snug_node product;
    bool found = snug_find_only_reader(node, &product) && product.source.code == SNUG_CODE_BATCH_MATMUL &&
                 snug_int_at(product.source.inputs, 1) == snug_int_at(node->source.outputs, 0) &&
                 !snug_field_u8(&product.source.options, MATMUL_TRANSPOSES_RIGHT, 0) && has_fresh_output(&product);
    return found ? snug_int_at(product.source.outputs, 0) : -1;
}

/* Exchanges the last two axes of both, unless no walk does that. */
static SNUG_OWN_FRAME bool swap_last_axes(snug_walk *walk, snug_shape *shape) {
    snug_walk swap = snug_plain_walk(shape);
    snug_strided_axis *last = &swap.axes[swap.rank - 1], lines = last[-1], columns = *last;
    last[0] = lines;
    last[-1] = columns;
    if (!snug_compose_walks(walk, &swap)) return false;
    *walk = swap;
    shape->dims[shape->rank - 1] = (int32_t)lines.extent;
    shape->dims[shape->rank - 2] = (int32_t)columns.extent;
    return true;
}

/* A matrix product wants its second input's lines to run along the depth, and otherwise turns them in every call. If
 * one reads the node's only output, exchanges the last two axes of `walk` and `shape`, and tells it so. */
static void swap_for_product(snug_node *node, uint32_t position, snug_walk *walk, snug_shape *shape) {
    int32_t product = walk->rank > 1 && shape->rank > 1 ? find_product_of(node) : -1;
    if (product < 0 || !swap_last_axes(walk, shape)) return;
    snug_impose_shape(node, snug_int_at(node->source.outputs, position), shape);
    snug_own_binding(node, product)->planned.right_is_swapped = true;
}

static SNUG_OWN_FRAME void write_view_note(snug_node *node, const snug_arg *output, int32_t source,
                                           const snug_walk *walk) {
    view_note note = {source, walk->start, walk->rank, {{0, 0}}};
    for (int32_t axis = 0; axis < note.rank; axis++) note.axes[axis] = walk->axes[axis];
    snug_defer_with_note(node, output, &note, sizeof note);
}

/* False if the output has to be made. */
static SNUG_OWN_FRAME bool defer_view(snug_node *node, int32_t source, const snug_walk *walk, uint32_t position) {
    snug_arg output;
    snug_fetch_output(node, position, &output);
    uint32_t source_count =
        snug_value_of(node->builder, snug_own_binding(node, source)->ref)->bytes / snug_element_bytes(&output);
    bool moves_nothing = walk->rank <= 1 && output.tensor.count == source_count;
    if (moves_nothing || !stays_a_view(node, &output, source_count, walk)) return false;
    write_view_note(node, &output, source, walk);
    return true;
}

/* Turns a walk over the input into one over the input's source, which it returns; or -1 if they do not compose. */
static SNUG_OWN_FRAME int32_t compose_view(snug_node *node, const snug_arg *input, snug_walk *walk) {
    tensor_view inner;
    read_view(node, input, &inner);
    return snug_compose_walks(&inner.walk, walk) ? inner.source : -1;
}

static snug_status leave_walk(snug_node *node, const snug_arg *input, snug_walk *walk, uint32_t position,
                              const snug_shape *shape) {
    (void)input, (void)walk, (void)position, (void)shape;
    return snug_node_status(node);
}

static snug_status take_view_walk(snug_node *node, const snug_arg *input, snug_walk *walk, uint32_t position,
                                  const snug_shape *shape) {
    if (position < node->walked_outputs) return SNUG_OK;
    snug_shape declared = snug_shape_as_declared(node, position, shape);
    if (!snug_open_walked_output(node, input, position, &declared)) return snug_node_status(node);
    int32_t source = compose_view(node, input, walk);
    if (source < 0 && input->deferred) {
        /* Making the input here would take too much stack, so emit_layout does, and then starts from this output. */
        node->walked_outputs = (uint16_t)position;
        node->take_walk = leave_walk;
        return SNUG_OK;
    }
    if (source < 0)
        source = input->index;
    else if (defer_view(node, source, walk, position))
        return snug_node_status(node);
    else
        swap_for_product(node, position, walk, &declared);
    return copy_view(node, input, source, walk, position, &declared);
}

static bool match_layout(snug_node *node, snug_match *match) {
    (void)match;
    if (!use_of_view(node->source.code)) return false;
    int32_t index = snug_int_at(node->source.inputs, viewed_position(node));
    const snug_binding *binding = snug_own_binding(node, index);
    if (binding->kind == SNUG_DEFERRED)
        return use_of_view(snug_node_at(node, binding->deferred.producer).source.code) != NO_VIEW_USE;
    if (node->source.code != SNUG_CODE_TRANSPOSE || binding->kind != SNUG_BOUND ||
        !snug_value_of(node->builder, binding->ref) || !snug_keeps_quantization(node))
        return false;
    if (find_product_of(node) >= 0) return true;
    for (snug_node reader = *node; snug_look_ahead(node, &reader);)
        if (use_of_view(reader.source.code) && snug_may_take_over(&reader) &&
            snug_int_at(reader.source.inputs, viewed_position(&reader)) == snug_int_at(node->source.outputs, 0))
            return true;
    return false;
}

static SNUG_OWN_FRAME bool walk_reshape(const snug_node *node, const snug_arg *input, snug_walk *walk,
                                        snug_shape *shape) {
    snug_arg output;
    if (!snug_peek_reshape(node, &input->tensor, &output)) return false;
    *shape = output.tensor.shape;
    *walk = (snug_walk){.rank = 1, .axes = {{input->tensor.count, 1}}};
    return true;
}

/* A reshape and a GATHER have no walk of their own to take. */
static SNUG_OWN_FRAME snug_status take_implied_walk(snug_node *node) {
    snug_arg input;
    snug_walk walk;
    snug_shape shape;
    snug_fetch_input(node, 0, &input);
    bool is_walk = node->source.code == SNUG_CODE_GATHER ? snug_walk_one_index(node, &input.tensor.shape, &walk, &shape)
                                                         : walk_reshape(node, &input, &walk, &shape);
    SNUG_REQUIRE(node, is_walk, "its output has two writers");
    return take_view_walk(node, &input, &walk, 0, &shape);
}

static snug_status emit_layout(snug_node *node, const snug_match *match) {
    (void)match;
    bool is_implied = use_of_view(node->source.code) == RESHAPES_VIEW || node->source.code == SNUG_CODE_GATHER;
    for (;;) {
        node->take_walk = take_view_walk;
        SNUG_TRY(is_implied ? take_implied_walk(node) : node->op->prepare(node));
        if (node->take_walk != leave_walk) return SNUG_OK;
        SNUG_TRY(make_viewed_tensor(node));
    }
}

const snug_rule snug_rule_layout = {.id = SNUG_RULE_ID(layout), .match = match_layout, .emit = emit_layout};
