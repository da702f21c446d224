#include "builder/storage.h"

#include "builder/lists.h"
#include <string.h>

/* Sharing looks at only the latest tables, so that loading time stays linear. */
enum { SHARING_WINDOW = 256 };

static bool within_byte_limit(snug_builder *builder, uint64_t taken, uint64_t bytes, const char *what) {
    if (bytes > SNUG_MAX_BYTES || taken + bytes + SNUG_ALIGNMENT > SNUG_MAX_BYTES)
        snug_builder_fail(builder, SNUG_ERROR_LIMIT, "the program's %s would pass the limit of %u bytes", what,
                          SNUG_MAX_BYTES);
    return builder->status == SNUG_OK;
}

void *snug_tail_block(snug_builder *builder, uint64_t bytes, uint32_t alignment, snug_category category,
                      snug_ref *ref) {
    if (ref) *ref = SNUG_ABSENT;
    if (!within_byte_limit(builder, builder->arena->tail_bytes, bytes, "tables")) return NULL;
    void *block = snug_arena_persistent(builder->arena, (size_t)bytes, alignment, category);
    if (!block) {
        snug_out_of_arena(builder);
        return NULL;
    }
    if (ref) *ref = snug_make_ref(SNUG_REGION_TABLES, -(int32_t)builder->arena->tail_bytes);
    return memset(block, 0, (size_t)bytes);
}

void *snug_new_table(snug_node *node, uint64_t bytes, snug_ref *ref) {
    return snug_tail_block(node->builder, bytes, bytes % SNUG_ALIGNMENT ? 4 : SNUG_ALIGNMENT, SNUG_CATEGORY_TABLES,
                           ref);
}

/* A table with these contents, which is an earlier one if it came from the same `source`. */
static snug_ref share_bytes(snug_node *node, snug_ref source, const void *contents, uint32_t bytes) {
    snug_builder *builder = node->builder;
    uint32_t count = snug_list_count(builder, SNUG_LIST_SHARED);
    for (uint32_t i = count > SHARING_WINDOW ? count - SHARING_WINDOW : 0; i < count; i++) {
        const snug_shared_bytes *shared = snug_list_item(builder, SNUG_LIST_SHARED, i);
        if (shared->source != source || shared->bytes != bytes) continue;
        if (source != SNUG_ABSENT ||
            !memcmp(builder->arena->tail_end + snug_ref_offset(shared->table), contents, bytes))
            return shared->table;
    }
    snug_ref ref;
    void *table = snug_new_table(node, bytes, &ref);
    if (!table) return SNUG_ABSENT;
    memcpy(table, contents, bytes);
    snug_shared_bytes *shared = snug_list_append(builder, SNUG_LIST_SHARED, 1);
    if (shared) *shared = (snug_shared_bytes){source, ref, bytes};
    return ref;
}

snug_ref snug_share_table(snug_node *node, const void *contents, uint32_t bytes) {
    return share_bytes(node, SNUG_ABSENT, contents, bytes);
}

snug_ref snug_model_bytes(snug_node *node, const void *data, uint32_t bytes) {
    const snug_builder *builder = node->builder;
    if (!data) return SNUG_ABSENT;
    /* A folded constant stands in for one of the model's, but is already in the tables. The model's length
     * cannot tell the two apart: that of a trusted model may take in the arena. */
    uintptr_t below_tables = (uintptr_t)builder->arena->tail_end - (uintptr_t)data;
    if (below_tables <= builder->arena->tail_bytes) return snug_make_ref(SNUG_REGION_TABLES, -(int32_t)below_tables);
    snug_ref ref = snug_make_ref(SNUG_REGION_MODEL, (int32_t)((const uint8_t *)data - builder->model.file.bytes));
    return builder->compiled && !builder->folding ? share_bytes(node, ref, data, bytes) : ref;
}

snug_ref snug_new_lasting_state(snug_node *node, uint64_t bytes) {
    snug_builder *builder = node->builder;
    if (!within_byte_limit(builder, builder->state_bytes, bytes, "state")) return SNUG_ABSENT;
    snug_ref ref = snug_make_ref(SNUG_REGION_STATE, (int32_t)builder->state_bytes);
    builder->state_bytes += snug_align((uint32_t)bytes);
    return ref;
}

static snug_ref add_state_block(snug_node *node, uint64_t bytes, uint32_t fill, int32_t tensor_index) {
    snug_ref ref = snug_new_lasting_state(node, bytes);
    snug_state_block *block = snug_list_append(node->builder, SNUG_LIST_STATES, 1);
    if (!block) return SNUG_ABSENT;
    *block = (snug_state_block){{(uint32_t)snug_ref_offset(ref), (uint32_t)bytes, fill, tensor_index}, SNUG_NONE};
    return ref;
}

snug_ref snug_new_state(snug_node *node, uint64_t bytes, uint32_t fill) {
    return add_state_block(node, bytes, fill, -1);
}

snug_ref snug_new_variable(snug_node *node, const snug_model_tensor *tensor, int32_t tensor_index) {
    uint32_t zero = (uint32_t)tensor->zero_point, width = snug_type_bytes(tensor->type);
    uint32_t fill = width == 1 ? (zero & 0xff) * 0x01010101 : width == 2 ? (zero & 0xffff) * 0x00010001 : 0;
    return add_state_block(node, tensor->bytes, fill, tensor_index);
}

static snug_ref record_dims(snug_node *node, const snug_model_tensor *tensor) {
    uint32_t bytes = (uint32_t)tensor->shape.rank * sizeof(int32_t);
    snug_vector declared = snug_tensor_dims(tensor);
    if (!bytes) return SNUG_ABSENT;
    if (declared.count == (uint32_t)tensor->shape.rank && !memcmp(declared.data, tensor->shape.dims, bytes))
        return snug_model_bytes(node, declared.data, bytes);
    return snug_share_table(node, tensor->shape.dims, bytes);
}

snug_status snug_record_tensor(snug_node *node, const snug_arg *arg, snug_tensor_record *record) {
    const snug_model_tensor *tensor = &arg->tensor;
    const char *name = snug_tensor_name(tensor);
    *record = (snug_tensor_record){.data = SNUG_ABSENT,
                                   .name = SNUG_ABSENT,
                                   .channel_scales = SNUG_ABSENT,
                                   .bytes = tensor->bytes,
                                   .scale = tensor->scale,
                                   .zero_point = tensor->zero_point,
                                   .index = (uint16_t)arg->index,
                                   .type = (uint8_t)tensor->type,
                                   .rank_and_axis = (uint8_t)(tensor->shape.rank | tensor->channel_axis << 4)};
    record->dims = record_dims(node, tensor);
    if (*name) record->name = snug_model_bytes(node, name, snug_tensor_name_bytes(tensor) + 1);
    if (tensor->scales.count > 1)
        record->channel_scales =
            snug_model_bytes(node, tensor->scales.data, tensor->scales.count * (uint32_t)sizeof(float));
    return node->builder->status;
}
