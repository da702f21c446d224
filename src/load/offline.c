/* A model's own plan: OfflineMemoryAllocation metadata, which gives each tensor an offset or -1. */
#include "builder/bindings.h"
#include "load/stages.h"

enum { OFFLINE_COUNT_WORD = 2, OFFLINE_HEADER_WORDS = 3, PLACED_ONLINE = -1 };

/* Pairs of placed tensors are compared, so their number is bounded. */
enum { MAX_FIXED_VALUES = 8192 };

static snug_status fix_value(snug_builder *builder, int32_t tensor, uint32_t offset) {
    const snug_binding *binding = snug_binding_of(builder, 0, tensor);
    snug_value *value = binding->kind == SNUG_BOUND ? snug_value_of(builder, binding->ref) : NULL;
    if (!value) return SNUG_OK;
    if (offset % SNUG_ALIGNMENT || offset > SNUG_MAX_BYTES - value->bytes)
        return snug_builder_fail(
            builder, SNUG_ERROR_MALFORMED,
            "OfflineMemoryAllocation puts tensor %d at %u; expected a multiple of 16 within %u bytes", (int)tensor,
            (unsigned)offset, SNUG_MAX_BYTES);
    value->head_offset = offset;
    value->flags |= SNUG_VALUE_FIXED | SNUG_VALUE_PINNED;
    return SNUG_OK;
}

snug_status snug_read_offline_plan(snug_node *main) {
    snug_builder *builder = main->builder;
    snug_model *model = &builder->model;
    snug_vector words = snug_find_metadata(model, "OfflineMemoryAllocation");
    SNUG_TRY(snug_check_damage(model, builder->options->error));
    if (!words.data && builder->options->offline_plan)
        return snug_builder_fail(builder, SNUG_ERROR_ARGUMENT,
                                 "the model has no OfflineMemoryAllocation metadata to follow");
    if (!words.data) return SNUG_OK;

    uint32_t total = 0, before_main = 0, word_count = words.count / sizeof(int32_t);
    for (uint32_t i = 0; i < model->subgraphs.count; i++) {
        if (i == builder->frames[0].index) before_main = total;
        total += snug_read_subgraph(model, i).tensors.count;
    }
    if (word_count < OFFLINE_HEADER_WORDS + total || (uint32_t)snug_int_at(words, OFFLINE_COUNT_WORD) != total)
        return snug_builder_fail(builder, SNUG_ERROR_MALFORMED,
                                 "OfflineMemoryAllocation has %u bytes and counts %d tensors; the model has %u tensors",
                                 (unsigned)words.count,
                                 word_count > OFFLINE_COUNT_WORD ? (int)snug_int_at(words, OFFLINE_COUNT_WORD) : 0,
                                 (unsigned)total);
    for (uint32_t i = 0; i < total; i++) {
        int32_t offset = snug_int_at(words, OFFLINE_HEADER_WORDS + i);
        if (offset < PLACED_ONLINE)
            return snug_builder_fail(builder, SNUG_ERROR_MALFORMED,
                                     "OfflineMemoryAllocation has the negative offset %d", (int)offset);
        bool in_main = i - before_main < builder->frames[0].subgraph.tensors.count;
        if (builder->options->offline_plan && in_main && offset != PLACED_ONLINE)
            SNUG_TRY(fix_value(builder, (int32_t)(i - before_main), (uint32_t)offset));
    }
    return SNUG_OK;
}

/* True if `later` is made in place over `earlier` by the last step to read it. */
static bool replaces_in_place(const snug_graph *graph, const snug_value *earlier, const snug_value *later) {
    if (earlier->last != later->first || earlier->head_offset != later->head_offset || earlier->bytes != later->bytes ||
        later->producer == SNUG_NONE || !(graph->steps[later->producer].flags & SNUG_STEP_IN_PLACE))
        return false;
    SNUG_EACH_BUFFER_USE (use, graph, earlier)
        if (use->step == later->producer && !snug_is_row_for_row(use)) return false;
    return true;
}

static bool is_fixed(const snug_value *value) { return (value->flags & SNUG_VALUE_FIXED) && snug_buffer_bytes(value); }

static bool collide(const snug_graph *graph, const snug_value *a, const snug_value *b) {
    return a->first <= b->last && b->first <= a->last && a->head_offset < b->head_offset + b->bytes &&
           b->head_offset < a->head_offset + a->bytes && !replaces_in_place(graph, a, b) &&
           !replaces_in_place(graph, b, a);
}

snug_status snug_check_offline_plan(snug_builder *builder, const snug_graph *graph) {
    if (graph->value_count > MAX_FIXED_VALUES)
        return snug_builder_fail(builder, SNUG_ERROR_LIMIT, "an offline plan can be followed for at most %d tensors",
                                 MAX_FIXED_VALUES);
    for (const snug_value *a = graph->values; a < graph->values + graph->value_count; a++)
        for (const snug_value *b = graph->values; is_fixed(a) && b < a; b++)
            if (is_fixed(b) && collide(graph, a, b))
                return snug_builder_fail(
                    builder, SNUG_ERROR_MALFORMED,
                    "OfflineMemoryAllocation overlaps two tensors that are live together, at offsets %u and %u",
                    (unsigned)b->head_offset, (unsigned)a->head_offset);
    return SNUG_OK;
}
