#include "weights/encoded.h"

#include "builder/bindings.h"
#include "builder/lookup.h"
#include "kernels/fixed.h"
#include "kernels/portable/decode.h"
#include "weights/blocks.h"
#include <string.h>

enum { SPARSITY_ORDER, SPARSITY_BLOCK_MAP, SPARSITY_LEVELS };
enum { LEVEL_FORMAT, LEVEL_EXTENT, LEVEL_SEGMENTS = 2, LEVEL_INDICES = 4 };
enum { INDEX_VECTOR_VALUES };
enum { LEVEL_DENSE, LEVEL_COMPRESSED };

/* Reads the union of integer vectors at `slot`, and stores the size of an entry, or 0 for an unknown kind. */
static snug_vector read_sparse_entries(const snug_table *level, uint32_t slot, uint8_t *entry_bytes) {
    static const uint8_t bytes_of_kind[] = {0, sizeof(int32_t), sizeof(uint16_t), sizeof(uint8_t)};
    uint8_t kind = snug_field_u8(level, slot, 0);
    *entry_bytes = kind < sizeof bytes_of_kind ? bytes_of_kind[kind] : 0;
    snug_table holder = snug_field_table(level, slot + 1);
    return *entry_bytes ? snug_field_vector(&holder, INDEX_VECTOR_VALUES, *entry_bytes) : (snug_vector){NULL, 0};
}

/* Checks for the layout that converters write, and stores the block's shape: axes are in order, only the last is
 * compressed, and only the first and last are cut into blocks. */
static snug_status read_sparse_layout(snug_node *node, const snug_arg *arg, snug_encoding *format, snug_table *last) {
    snug_table sparsity = snug_tensor_sparsity(&arg->tensor);
    const snug_shape *shape = &arg->tensor.shape;
    snug_vector order = snug_field_vector(&sparsity, SPARSITY_ORDER, sizeof(int32_t));
    snug_vector blocks = snug_field_vector(&sparsity, SPARSITY_BLOCK_MAP, sizeof(int32_t));
    snug_vector levels = snug_field_vector(&sparsity, SPARSITY_LEVELS, sizeof(uint32_t));
    uint32_t rank = (uint32_t)shape->rank;
    SNUG_REQUIRE(node, rank && levels.count == rank + blocks.count && order.count == levels.count,
                 "sparse tensor %d of rank %u with %u blocked axes describes %u axes and orders %u", (int)arg->index,
                 (unsigned)rank, (unsigned)blocks.count, (unsigned)levels.count, (unsigned)order.count);

    int32_t previous_axis = -1;
    for (uint32_t i = 0; i < levels.count; i++) {
        snug_table level = snug_table_at(arg->tensor.table.file, levels, i);
        uint8_t expected = i == rank - 1 ? LEVEL_COMPRESSED : LEVEL_DENSE;
        SNUG_SUPPORT(node, snug_int_at(order, i) == (int32_t)i && snug_field_u8(&level, LEVEL_FORMAT, 0) == expected,
                     "sparse tensor %d must keep its axes in order and compress only the last", (int)arg->index);
        if (i == rank - 1) *last = level;
        if (i < rank) continue;

        int32_t axis = snug_int_at(blocks, i - rank), extent = snug_field_i32(&level, LEVEL_EXTENT, 0);
        SNUG_REQUIRE(node, axis > previous_axis && axis < shape->rank && extent > 0 && shape->dims[axis] % extent == 0,
                     "blocks of %d do not divide axis %d of sparse tensor %d", (int)extent, (int)axis, (int)arg->index);
        SNUG_SUPPORT(node, axis == 0 || axis == shape->rank - 1 || extent == 1,
                     "sparse tensor %d has blocks along axis %d, not the first or last", (int)arg->index, (int)axis);
        if (axis == shape->rank - 1)
            format->block_columns = (uint32_t)extent;
        else if (axis == 0)
            format->block_rows = (uint32_t)extent;
        previous_axis = axis;
    }
    return SNUG_OK;
}

/* True if the segments rise through the indices, and each one's indices rise within a line. */
static bool sparse_entries_are_ordered(const snug_encoding *format, snug_vector segments, snug_vector indices) {
    uint32_t block = snug_sparse_entry(segments.data, format->segment_bytes, 0);
    for (uint32_t segment = 1; segment < segments.count; segment++) {
        uint32_t end = snug_sparse_entry(segments.data, format->segment_bytes, segment);
        if (end < block || end > indices.count) return false;
        for (uint32_t least = 0; block < end; block++) {
            uint32_t index = snug_sparse_entry(indices.data, format->index_bytes, block);
            if (index < least || index >= format->columns / format->block_columns) return false;
            least = index + 1;
        }
    }
    return true;
}

static SNUG_OWN_FRAME snug_status open_sparse(snug_node *node, snug_encoding *format, snug_encoded *encoded) {
    const snug_arg *arg = &encoded->stored;
    const snug_model_tensor *tensor = &arg->tensor;
    snug_table level = {0};
    SNUG_SUPPORT(node, !format->zero_point_words, "sparse tensor %d has several zero points", (int)arg->index);
    format->block_rows = format->block_columns = 1;
    format->columns = snug_shape_span(&tensor->shape, snug_max(tensor->shape.rank - 1, 0), tensor->shape.rank);
    format->middle = snug_shape_span(&tensor->shape, 1, tensor->shape.rank - 1);
    SNUG_TRY(read_sparse_layout(node, arg, format, &level));
    snug_vector segments = read_sparse_entries(&level, LEVEL_SEGMENTS, &format->segment_bytes);
    snug_vector indices = read_sparse_entries(&level, LEVEL_INDICES, &format->index_bytes);
    uint32_t lines = tensor->count / format->columns / format->block_rows;
    SNUG_REQUIRE(node, !tensor->table.file->damaged && format->index_bytes && segments.count == lines + 1,
                 "sparse tensor %d needs indices and %u segment bounds, and has %u", (int)arg->index,
                 (unsigned)lines + 1, (unsigned)segments.count);
    SNUG_REQUIRE(node, sparse_entries_are_ordered(format, segments, indices),
                 "the indices of sparse tensor %d are out of order or out of range", (int)arg->index);

    uint64_t values = (uint64_t)indices.count * format->block_rows * format->block_columns;
    uint64_t bytes = snug_is_packed_type(tensor->type) ? snug_packed_bytes(tensor->type, (uint32_t)values)
                                                       : values * snug_type_bytes(tensor->type);
    SNUG_REQUIRE(node, values <= tensor->count && bytes <= tensor->data_bytes,
                 "sparse tensor %d lists %u blocks, more than its shape or its %u bytes hold", (int)arg->index,
                 (unsigned)indices.count, (unsigned)tensor->data_bytes);
    encoded->segments = snug_model_bytes(node, segments.data, segments.count * format->segment_bytes);
    if (!values) return SNUG_OK;
    encoded->indices = snug_model_bytes(node, indices.data, indices.count * format->index_bytes);
    encoded->indexed_values = snug_model_bytes(node, tensor->data, (uint32_t)bytes);
    return SNUG_OK;
}

static snug_status open_dequantization(snug_node *node, snug_encoding *format, snug_encoded *encoded) {
    const snug_model_tensor *tensor = &encoded->stored.tensor;
    if (!tensor->scales.count)
        return snug_open_block_scales(node, &encoded->stored, format, &encoded->scales, &encoded->segments);
    snug_vector zero_points = snug_tensor_zero_points(tensor);
    for (uint32_t i = 1; i < zero_points.count; i++)
        if (snug_int_at(zero_points, 2 * i) != tensor->zero_point) format->zero_point_words = 2;
    if (format->zero_point_words)
        encoded->segments = snug_model_bytes(node, zero_points.data, zero_points.count * (uint32_t)sizeof(int64_t));
    format->zero_point = (int16_t)tensor->zero_point;
    format->scale_count = tensor->scales.count;
    format->scale_span = tensor->scales.count == 1
                             ? tensor->count
                             : snug_shape_span(&tensor->shape, tensor->channel_axis + 1, tensor->shape.rank);
    encoded->scales = snug_model_bytes(node, tensor->scales.data, tensor->scales.count * (uint32_t)sizeof(float));
    return SNUG_OK;
}

static bool choose_conversion(snug_type stored, snug_type expanded, uint8_t *conversion) {
    *conversion = SNUG_DECODE_COPY;
    if (stored == expanded) return snug_type_bytes(stored) != 0;
    bool to_real = expanded == SNUG_FLOAT32;
    switch (stored) {
    case SNUG_INT4: *conversion = to_real ? SNUG_DECODE_INT4 : SNUG_DECODE_INT4_TO_INT8; break;
    case SNUG_INT2: *conversion = to_real ? SNUG_DECODE_INT2 : SNUG_DECODE_INT2_TO_INT8; break;
    case SNUG_FLOAT16: *conversion = SNUG_DECODE_HALF; break;
    case SNUG_INT8: *conversion = SNUG_DECODE_INT8; break;
    case SNUG_UINT8: *conversion = SNUG_DECODE_UINT8; break;
    case SNUG_INT16: *conversion = SNUG_DECODE_INT16; break;
    default: return false;
    }
    return to_real || (expanded == SNUG_INT8 && snug_is_packed_type(stored));
}

void snug_look_through(const snug_node *node, uint32_t code, snug_arg *arg) {
    if (!arg->deferred || arg->compressed) return;
    snug_node producer = *node;
    snug_move_node(&producer, snug_own_binding(node, arg->index)->deferred.producer);
    if (producer.source.code == code) snug_fetch_input(&producer, 0, arg);
}

snug_status snug_open_encoded(snug_node *node, const snug_arg *input, snug_type type, snug_encoded *encoded) {
    encoded->stored = *input;
    encoded->format = encoded->indexed_values = encoded->scales = encoded->segments = encoded->indices = SNUG_ABSENT;
    snug_arg *stored = &encoded->stored;
    snug_encoding format = {.element_bytes = (uint8_t)snug_type_bytes(type)};
    snug_look_through(node, SNUG_CODE_DEQUANTIZE, stored);
    if (!choose_conversion(stored->tensor.type, type, &format.conversion)) return snug_refuse_type(node, stored);
    if (format.conversion >= SNUG_DECODE_INT4) SNUG_TRY(open_dequantization(node, &format, encoded));
    snug_look_through(node, SNUG_CODE_DENSIFY, stored);
    SNUG_REQUIRE(node, stored->deferred == stored->compressed && stored->tensor.count == input->tensor.count,
                 "tensor %d is not the expansion of a constant", (int)input->index);
    if (stored->tensor.is_sparse && stored->tensor.count) SNUG_TRY(open_sparse(node, &format, encoded));
    if (stored->compressed) SNUG_TRY(node->builder->decompressor->open(node, &format, encoded));
    encoded->format = snug_share_table(node, &format, sizeof format);
    return snug_node_status(node);
}

static bool is_indexed(const snug_encoded *encoded) {
    return encoded->stored.tensor.is_sparse || encoded->stored.compressed;
}

void snug_use_encoded(snug_node *node, const snug_encoded *encoded) {
    snug_use(node, encoded->format);
    if (is_indexed(encoded))
        snug_use(node, encoded->indexed_values);
    else
        snug_read(node, &encoded->stored);
    snug_use(node, encoded->scales);
    snug_use(node, encoded->segments);
    snug_use(node, encoded->indices);
}

snug_status snug_decode_now(snug_node *node, const snug_arg *input, snug_type type, uint32_t first, uint32_t count,
                            void *values) {
    snug_builder *builder = node->builder;
    bool was_folding = builder->folding;
    builder->folding = true; /* so that a compiled program gets no copy of the stored bytes */
    snug_encoded encoded;
    snug_status status = snug_open_encoded(node, input, type, &encoded);
    builder->folding = was_folding;
    SNUG_TRY(status);
    const snug_ref operands[] = {encoded.format, is_indexed(&encoded) ? encoded.indexed_values : encoded.stored.ref,
                                 encoded.scales, encoded.segments, encoded.indices};
    uint8_t *bases[SNUG_REGION_COUNT] = {
        [SNUG_REGION_MODEL] = (uint8_t *)builder->model.file.bytes, [SNUG_REGION_TABLES] = builder->arena->tail_end};
    snug_decode(&(snug_call){.operands = operands, .bases = bases}, 0, first, 1, count, values);
    return SNUG_OK;
}

snug_status snug_emit_expansion(snug_node *node, const snug_arg *input, const snug_arg *output) {
    snug_encoded encoded;
    SNUG_TRY(snug_open_encoded(node, input, output->tensor.type, &encoded));
    snug_expand_params params = {output->tensor.count / output->rows, output->tensor.bytes / output->rows};
    snug_begin_step(node, SNUG_KERNEL(snug_expand_constant), output->rows);
    snug_write_rows(node, output);
    snug_use_encoded(node, &encoded);
    return snug_end_step(node, &params, sizeof params, 0);
}

snug_arg snug_expand_deferred(snug_node *node, const snug_arg *deferred) {
    snug_arg expanded = snug_new_temporary(node, deferred->tensor.type, &deferred->tensor.shape);
    if (snug_node_status(node) == SNUG_OK) snug_emit_expansion(node, deferred, &expanded);
    expanded.tensor = deferred->tensor;
    return expanded;
}
