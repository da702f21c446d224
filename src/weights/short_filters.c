#include "weights/short_filters.h"

#include "builder/builder.h"
#include "weights/encoded.h"
#include "weights/filters.h"

enum {
    SHORT_FILTER_BYTES = 32, /* of a channel: beside its bias and multiplier, little is saved by encoding them */
    LOADED_EXPANSION_BYTES = 256,
    LOADED_EXPANSION_BYTES_FOR_SPEED = 4096,
    COMPILED_EXPANSION_BYTES = 32768,
    FEWEST_LATE_CHANNELS = 16
};

static snug_type plain_weight_type(const snug_layer *layer) {
    return layer->input.tensor.type == SNUG_FLOAT32 ? SNUG_FLOAT32 : SNUG_INT8;
}

static uint64_t plain_filter_bytes(const snug_layer *layer) {
    return (uint64_t)layer->filter.tensor.count * snug_type_bytes(plain_weight_type(layer));
}

/* Describes a constant as its expansion, which lies at `values`. */
static void describe_expansion(snug_arg *arg, snug_type type, void *values, snug_ref ref) {
    arg->deferred = arg->compressed = false;
    arg->index = -1;
    arg->ref = ref;
    arg->tensor.type = type;
    arg->tensor.data = values;
    arg->tensor.bytes = arg->tensor.count * snug_type_bytes(type);
    arg->tensor.is_sparse = false;
}

static SNUG_OWN_FRAME void exchange_args(snug_arg *a, snug_arg *b) {
    snug_arg first = *a;
    *a = *b;
    *b = first;
}

/* A copy of a layer would take too much stack, so `emit` is lent the operator's own, with a plain filter in it. */
static bool emit_with_filter(snug_node *node, const snug_layer *layer, snug_arg *filter, snug_layer_emitter *emit) {
    if (snug_node_status(node) != SNUG_OK) return true;
    snug_layer *lent = (snug_layer *)layer;
    exchange_args(&lent->filter, filter);
    lent->plain = true;
    bool taken = emit(node, lent);
    lent->plain = false;
    exchange_args(&lent->filter, filter);
    return taken;
}

static SNUG_OWN_FRAME bool emit_with_widened_bias(snug_node *node, const snug_layer *layer, snug_arg *filter,
                                                  snug_layer_emitter *emit) {
    snug_arg *lent = (snug_arg *)&layer->bias, halves = *lent;
    snug_ref ref = SNUG_ABSENT;
    void *room = snug_new_table(node, (uint64_t)halves.tensor.count * sizeof(float), &ref);
    if (room) {
        snug_decode_now(node, lent, SNUG_FLOAT32, 0, halves.tensor.count, room);
        describe_expansion(lent, SNUG_FLOAT32, room, ref);
    }
    bool taken = emit_with_filter(node, layer, filter, emit);
    *lent = halves;
    return taken;
}

/* A compiled filter is mostly packed, and a table of it would lie unused in flash. */
SNUG_SPECIALIZED bool expands_on_stack(const snug_node *node, const snug_layer *layer) {
    return SNUG_PACKS(node) && plain_filter_bytes(layer) <= COMPILED_EXPANSION_BYTES;
}

/* Returns where the filter went: to `room`, or to a table if that is NULL. */
static SNUG_OWN_FRAME uint8_t *expand_filter(snug_node *node, const snug_layer *layer, void *room) {
    snug_ref table;
    if (!room) room = snug_new_table(node, plain_filter_bytes(layer), &table);
    if (room) snug_decode_now(node, &layer->filter, plain_weight_type(layer), 0, layer->filter.tensor.count, room);
    return room;
}

static SNUG_OWN_FRAME bool emit_with_expansion(snug_node *node, const snug_layer *layer, snug_layer_emitter *emit,
                                               uint8_t *values) {
    if (!values) return true;
    snug_arg filter = layer->filter;
    describe_expansion(&filter, plain_weight_type(layer), values,
                       expands_on_stack(node, layer)
                           ? SNUG_ABSENT
                           : snug_make_ref(SNUG_REGION_TABLES, (int32_t)(values - node->builder->arena->tail_end)));
    return layer->bias.present && layer->bias.tensor.type == SNUG_FLOAT16
               ? emit_with_widened_bias(node, layer, &filter, emit)
               : emit_with_filter(node, layer, &filter, emit);
}

/* This is not inlined, so that loading on a device never has the room on its stack. */
static SNUG_OWN_FRAME bool emit_from_stack(snug_node *node, const snug_layer *layer, snug_layer_emitter *emit) {
    float room[COMPILED_EXPANSION_BYTES / sizeof(float)];
    return emit_with_expansion(node, layer, emit, expand_filter(node, layer, room));
}

bool snug_emit_expanded(snug_node *node, const snug_layer *layer, snug_layer_emitter *emit) {
    if (!layer->expandable) return false;
    if (expands_on_stack(node, layer)) return emit_from_stack(node, layer, emit);
    return emit_with_expansion(node, layer, emit, expand_filter(node, layer, NULL));
}

bool snug_emit_if_short(snug_node *node, const snug_layer *layer, snug_layer_emitter *emit) {
    uint64_t bytes = plain_filter_bytes(layer);
    bool is_short = node->compiled
                        ? node->op->code == SNUG_CODE_DEPTHWISE_CONV_2D ||
                              bytes <= (uint64_t)snug_layer_channels(layer) * SHORT_FILTER_BYTES
                        : bytes <= (node->for_speed ? LOADED_EXPANSION_BYTES_FOR_SPEED : LOADED_EXPANSION_BYTES);
    return is_short && snug_emit_expanded(node, layer, emit);
}

static SNUG_OWN_FRAME bool has_lowest_weight(snug_node *node, const snug_arg *filter) {
    int8_t some[64];
    for (uint32_t at = 0; !snug_is_packed_type(filter->tensor.type) && at < filter->tensor.count; at += sizeof some) {
        uint32_t count = (uint32_t)snug_min((int32_t)(filter->tensor.count - at), sizeof some);
        if (snug_decode_now(node, filter, SNUG_INT8, at, count, some) != SNUG_OK || memchr(some, INT8_MIN, count))
            return true;
    }
    return false;
}

/* Tables of all a loaded model's filters would add up, so a step expands each just before its layer. */
static bool suits_late_expansion(snug_node *node, const snug_layer *layer) {
    const snug_window *window = &layer->window;
    return layer->expandable && layer->input.tensor.type == SNUG_INT8 && window->in_channels >= FEWEST_LATE_CHANNELS &&
           window->in_channels == window->out_channels && snug_layer_shrinks(node, layer) &&
           layer->filter.tensor.count <= layer->input.tensor.count + layer->output.tensor.count &&
           !has_lowest_weight(node, &layer->filter);
}

static SNUG_OWN_FRAME bool emit_late_depthwise(snug_node *node, const snug_layer *layer, snug_layer_emitter *emit) {
    snug_arg filter = snug_new_temporary(node, SNUG_INT8, &layer->filter.tensor.shape);
    filter.rows = 1;
    filter.tensor.scales = layer->filter.tensor.scales;
    return snug_node_status(node) != SNUG_OK || snug_emit_expansion(node, &layer->filter, &filter) != SNUG_OK ||
           emit_with_filter(node, layer, &filter, emit);
}

bool snug_emit_expanded_depthwise(snug_node *node, const snug_layer *layer, snug_layer_emitter *emit) {
    if (node->for_speed) return snug_emit_expanded(node, layer, emit);
    return snug_emit_if_short(node, layer, emit) ||
           (!node->compiled && suits_late_expansion(node, layer) && emit_late_depthwise(node, layer, emit));
}
