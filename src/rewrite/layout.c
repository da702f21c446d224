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

static SNUG_OWN_FRAME bool can_take_view(const snug_node *reader, const snug_arg *tensor) {
    view_use use = use_of_view(reader->source.code);
    if (!use || !snug_may_take_over(reader) ||
        snug_int_at(reader->source.inputs, viewed_position(reader)) != tensor->index)
        return false;
    snug_arg output;
    if (use == RESHAPES_VIEW) return snug_peek_reshape(reader, &tensor->tensor, &output);
    for (uint32_t i = 0; i < snug_input_total(reader); i++)
        if (i != viewed_position(reader) &&
            !snug_peek_constant(reader, snug_int_at(reader->source.inputs, i), &output.tensor))
            return false;
    return snug_keeps_quantization(reader) &&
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

static SNUG_OWN_FRAME snug_status copy_view(snug_node *node, const tensor_view *view, uint32_t position,
                                            const snug_shape *shape) {
    snug_arg source;
    snug_fetch_arg(node, node->builder->depth, view->source, &source);
    snug_walk_taker *taker = node->take_walk;
    node->take_walk = NULL;
    snug_status status = snug_emit_walk(node, &source, &view->walk, position, shape);
    node->take_walk = taker;
    return status;
}

/* Makes a deferred tensor after all. */
static SNUG_OWN_FRAME snug_status make_viewed_tensor(snug_node *node, const snug_arg *tensor, const tensor_view *view) {
    snug_node producer = snug_producer(node, tensor);
    uint32_t position = 0;
    while (snug_int_at(producer.source.outputs, position) != tensor->index) position++;
    snug_own_binding(node, tensor->index)->kind = SNUG_UNBOUND;
    return copy_view(&producer, view, position, &tensor->tensor.shape);
}

/* Finds the BATCH_MATMUL that alone reads the node's output, as its second input and not transposed. */
static bool find_product_of(const snug_node *node, snug_node *product) {
    snug_arg result;
    return snug_find_only_reader(node, product) && product->source.code == SNUG_CODE_BATCH_MATMUL &&
           snug_int_at(product->source.inputs, 1) == snug_int_at(node->source.outputs, 0) &&
           !snug_field_u8(&product->source.options, MATMUL_TRANSPOSES_RIGHT, 0) &&
           snug_peek_output(product, 0, NULL, &result);
}

/* A matrix product wants its second input's lines to run along the depth, and otherwise turns them in every call. If
 * one reads this output, exchanges the last two axes of `view` and `shape`, and tells it so. */
static SNUG_OWN_FRAME void swap_for_product(snug_node *node, const snug_arg *output, tensor_view *view,
                                            snug_shape *shape) {
    snug_node product;
    snug_walk swap = snug_plain_walk(shape), swapped;
    if (shape->rank < 2 || !find_product_of(node, &product)) return;
    snug_strided_axis *last = &swap.axes[swap.rank - 1], columns = *last;
    last[0] = last[-1];
    last[-1] = columns;
    if (!snug_compose_walks(&view->walk, &swap, &swapped)) return;
    view->walk = swapped;
    for (int32_t axis = 0; axis < shape->rank; axis++) shape->dims[axis] = (int32_t)swap.axes[axis].extent;
    snug_impose_shape(node, output->index, shape);
    snug_own_binding(node, snug_int_at(product.source.outputs, 0))->planned.right_is_swapped = true;
}

static SNUG_OWN_FRAME snug_status defer_view(snug_node *node, const snug_arg *output, const tensor_view *view) {
    view_note note = {view->source, view->walk.start, view->walk.rank, {{0, 0}}};
    for (int32_t axis = 0; axis < note.rank; axis++) note.axes[axis] = view->walk.axes[axis];
    return snug_defer_with_note(node, output, &note, sizeof note);
}

/* False if `walk` does not compose with the input's own. The input is then made, and `view` is a view of it. */
static SNUG_OWN_FRAME bool compose_view(snug_node *node, const snug_arg *input, const snug_walk *walk,
                                        tensor_view *view) {
    tensor_view inner;
    read_view(node, input, &inner);
    view->source = inner.source;
    if (snug_compose_walks(&inner.walk, walk, &view->walk)) return true;
    if (input->deferred) make_viewed_tensor(node, input, &inner);
    view->source = input->index;
    view->walk = *walk;
    return false;
}

/* True if the output must be copied from `view`, in `shape`. Otherwise it is empty or deferred, or the load has failed.
 */
static SNUG_OWN_FRAME bool needs_copy(snug_node *node, int32_t tensor, const snug_walk *walk, uint32_t position,
                                      snug_shape *shape, tensor_view *view) {
    snug_arg input, output;
    snug_fetch_arg(node, node->builder->depth, tensor, &input);
    if (snug_moved_output(node, position, &input, shape, &output) != SNUG_OK) return false;
    if (!output.tensor.count) {
        snug_empty_output(node, &output);
        return false;
    }
    if (!compose_view(node, &input, walk, view)) return snug_node_status(node) == SNUG_OK;
    uint32_t source_count =
        snug_value_of(node->builder, snug_own_binding(node, view->source)->ref)->bytes / snug_element_bytes(&input);
    bool moves_nothing = view->walk.rank <= 1 && output.tensor.count == source_count;
    if (!moves_nothing && stays_a_view(node, &output, source_count, &view->walk)) {
        defer_view(node, &output, view);
        return false;
    }
    if (view->walk.rank > 1) swap_for_product(node, &output, view, shape);
    return true;
}

static snug_status take_view_walk(snug_node *node, const snug_arg *given, const snug_walk *walk, uint32_t position,
                                  const snug_shape *shape) {
    snug_shape declared = snug_shape_as_declared(node, position, shape);
    tensor_view view;
    return needs_copy(node, given->index, walk, position, &declared, &view)
               ? copy_view(node, &view, position, &declared)
               : snug_node_status(node);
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
    snug_node reader;
    if (find_product_of(node, &reader)) return true;
    for (reader = *node; snug_look_ahead(node, &reader);)
        if (use_of_view(reader.source.code) && snug_may_take_over(&reader) &&
            snug_int_at(reader.source.inputs, viewed_position(&reader)) == snug_int_at(node->source.outputs, 0))
            return true;
    return false;
}

/* A reshape and a GATHER have no walk of their own to take. */
static SNUG_OWN_FRAME snug_status take_implied_walk(snug_node *node) {
    snug_arg input = snug_node_input(node, 0), output;
    snug_walk walk = snug_plain_walk(&input.tensor.shape);
    bool is_walk = node->source.code == SNUG_CODE_GATHER
                       ? snug_walk_one_index(node, &input.tensor.shape, &walk, &output.tensor.shape)
                       : snug_peek_reshape(node, &input.tensor, &output);
    SNUG_REQUIRE(node, is_walk, "its output has two writers");
    return take_view_walk(node, &input, &walk, 0, &output.tensor.shape);
}

static snug_status emit_layout(snug_node *node, const snug_match *match) {
    (void)match;
    if (use_of_view(node->source.code) == RESHAPES_VIEW || node->source.code == SNUG_CODE_GATHER)
        return take_implied_walk(node);
    node->take_walk = take_view_walk;
    return node->op->prepare(node);
}

const snug_rule snug_rule_layout = {.id = SNUG_RULE_ID(layout), .match = match_layout, .emit = emit_layout};
