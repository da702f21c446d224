#include "weights/shared_table.h"

#include "builder/lists.h"
#include "weights/filters.h"
#include <string.h>

enum { WEIGHTS_OVERRUN = 16 };

/* The operators on each side of a layer among which its sharers are counted. */
enum { COUNTING_REACH = 4096 };

bool snug_affords_own_table(const snug_node *node, const snug_layer *layer, uint32_t channel_bytes) {
    if (node->for_speed || !channel_bytes) return true;
    snug_builder *builder = node->builder;
    const snug_subgraph *subgraph = &builder->frames[builder->depth].subgraph;
    uint32_t most = snug_filter_of(node, layer, 0).count / channel_bytes, sharers = 0;
    for (uint32_t at = node->index > COUNTING_REACH ? node->index - COUNTING_REACH : 0;
         at < subgraph->operators.count && at <= node->index + COUNTING_REACH && sharers <= most; at++) {
        snug_model_operator other;
        snug_model_tensor filter;
        snug_read_operator(&builder->model, subgraph, at, &other);
        if (other.code != node->source.code || other.inputs.count < 2 || snug_int_at(other.inputs, 1) < 0) continue;
        snug_read_tensor(&builder->model, subgraph, (uint32_t)snug_int_at(other.inputs, 1), &filter);
        sharers += filter.data == layer->filter.tensor.data;
    }
    return sharers <= most;
}

/* Unlike snug_share_table it looks at every earlier table, since a long unrolled network makes many in between. */
static snug_ref find_equal_table(const snug_builder *builder, const void *contents, uint32_t bytes) {
    for (uint32_t i = 0; i < snug_list_count(builder, SNUG_LIST_SHARED); i++) {
        const snug_shared_bytes *shared = snug_list_item(builder, SNUG_LIST_SHARED, i);
        if (shared->source == SNUG_ABSENT && shared->bytes == bytes &&
            !memcmp(builder->arena->tail_end + snug_ref_offset(shared->table), contents, bytes))
            return shared->table;
    }
    return SNUG_ABSENT;
}

static snug_ref copy_to_new_table(snug_node *node, const void *contents, uint32_t bytes) {
    snug_ref ref = SNUG_ABSENT;
    void *table = bytes ? snug_new_table(node, bytes, &ref) : NULL;
    if (table) memcpy(table, contents, bytes);
    return ref;
}

static void drop_latest_table(snug_arena *arena, uint32_t bytes) {
    arena->tail_bytes -= bytes;
    if (!arena->usage) return;
    snug_tally *tally = &arena->usage->categories[SNUG_CATEGORY_TABLES];
    tally->requested_bytes -= bytes;
    tally->used_bytes -= bytes;
    tally->count--;
}

static void part_packed_blocks(const uint8_t *from, snug_packed_blocks blocks, uint8_t *weights, uint8_t *own) {
    for (uint32_t block = 0; block < blocks.count; block++) {
        memcpy(own, from, blocks.head_bytes);
        own += blocks.head_bytes, from += blocks.head_bytes;
        memcpy(weights, from, blocks.weight_bytes);
        weights += blocks.weight_bytes, from += blocks.weight_bytes;
        memcpy(own, from, blocks.tail_bytes);
        own += blocks.tail_bytes, from += blocks.tail_bytes;
    }
}

snug_ref snug_share_packed_weights(snug_node *node, snug_ref *table, snug_packed_blocks blocks) {
    snug_builder *builder = node->builder;
    snug_arena *arena = builder->arena;
    if (builder->status != SNUG_OK) return SNUG_ABSENT;
    SNUG_ASSERT(snug_ref_offset(*table) == -(int32_t)arena->tail_bytes);
    uint32_t own_bytes = blocks.count * (blocks.head_bytes + blocks.tail_bytes);
    uint32_t overrun = own_bytes ? WEIGHTS_OVERRUN : 0, weight_bytes = blocks.count * blocks.weight_bytes + overrun;
    size_t mark = snug_arena_mark(arena);
    uint8_t *weights = snug_arena_push(arena, weight_bytes + own_bytes);
    if (!weights) {
        snug_out_of_arena(builder);
        return SNUG_ABSENT;
    }
    part_packed_blocks(arena->tail_end - arena->tail_bytes, blocks, weights, weights + weight_bytes);
    memset(weights + weight_bytes - overrun, 0, overrun);
    drop_latest_table(arena, weight_bytes - overrun + own_bytes);

    snug_ref earlier = find_equal_table(builder, weights, weight_bytes);
    *table = earlier != SNUG_ABSENT ? earlier : copy_to_new_table(node, weights, weight_bytes);
    snug_ref own = copy_to_new_table(node, weights + weight_bytes, own_bytes);
    snug_arena_pop(arena, mark); /* before a list grows */
    snug_shared_bytes *shared = earlier == SNUG_ABSENT ? snug_list_append(builder, SNUG_LIST_SHARED, 1) : NULL;
    if (shared) *shared = (snug_shared_bytes){SNUG_ABSENT, *table, weight_bytes};
    return own;
}
