#include "weights/compressed_tensor.h"

#include "builder/bindings.h"

/* The header that starts the second tensor of each of TFLM_DECODE's pairs. Tables or kept values follow it. */
enum { PAIR_KIND, PAIR_VERSION, PAIR_KIND_VERSION = 4, PAIR_WIDTHS, PAIR_TABLE_LENGTH, PAIR_HEADER_BYTES = 16 };

enum { MAX_INDEX_BITS = 7 };

/* Nodes can share one stream, so checking is bounded: by this much work, and this much more for each byte of model. */
enum { CHECKS_ALLOWED = 1 << 24, CHECKS_PER_MODEL_BYTE = 256 };

static snug_status require_packable(snug_node *node, const snug_arg *arg) {
    snug_type type = arg->tensor.type;
    SNUG_SUPPORT(node,
                 type == SNUG_BOOL || type == SNUG_INT8 || type == SNUG_INT16 || type == SNUG_INT32 ||
                     type == SNUG_INT64 || type == SNUG_FLOAT32,
                 "compressed tensor %d has type %s; expected bool, float32 or a signed integer", (int)arg->index,
                 snug_type_name(type));
    SNUG_SUPPORT(node, !arg->tensor.is_variable && !arg->tensor.is_sparse,
                 "compressed tensor %d is also a variable or sparse", (int)arg->index);
    return snug_node_status(node);
}

/* Cuts the stream to the length of its fields. */
static snug_status require_compressed_fields(snug_node *node, uint32_t bits, snug_compressed_tensor *compressed) {
    uint32_t bytes = (compressed->tensor.tensor.count * bits + 7) / 8;
    SNUG_REQUIRE(node, compressed->stream.count >= bytes, "compressed tensor %d needs %u bytes of indices but has %u",
                 (int)compressed->tensor.index, (unsigned)bytes, (unsigned)compressed->stream.count);
    compressed->stream.count = bytes;
    return SNUG_OK;
}

/* A table for each index of an axis, or one in all if the tensor has no such axis. */
static snug_palette palette_along(const snug_model_tensor *tensor, int32_t axis) {
    snug_palette palette = {
        .value_bytes = (uint16_t)snug_type_bytes(tensor->type), .table_span = tensor->count, .table_count = 1};
    if (tensor->count && axis < tensor->shape.rank) {
        palette.table_span = snug_shape_span(&tensor->shape, axis + 1, tensor->shape.rank);
        palette.table_count = (uint32_t)tensor->shape.dims[axis];
    }
    return palette;
}

static snug_palette palette_by_scales(const snug_model_tensor *tensor) {
    return palette_along(tensor, tensor->scales.count > 1 ? tensor->channel_axis : SNUG_MAX_RANK);
}

static uint64_t palette_bytes(const snug_palette *palette, uint32_t table_length) {
    return (uint64_t)palette->table_count * table_length * palette->value_bytes;
}

static snug_status resolve_palette(snug_node *node, uint32_t index_bits, uint32_t table_length,
                                   snug_compressed_tensor *compressed) {
    snug_palette *palette = &compressed->palette;
    SNUG_REQUIRE(node, index_bits && index_bits <= MAX_INDEX_BITS,
                 "compressed tensor %d has indices of %u bits; expected 1 to %d", (int)compressed->tensor.index,
                 (unsigned)index_bits, MAX_INDEX_BITS);
    SNUG_REQUIRE(node, palette_bytes(palette, table_length) <= compressed->values.count,
                 "compressed tensor %d needs %u tables of %u values, more than its %u bytes hold",
                 (int)compressed->tensor.index, (unsigned)palette->table_count, (unsigned)table_length,
                 (unsigned)compressed->values.count);
    palette->index_bits = (uint16_t)index_bits;
    palette->table_length = table_length;
    compressed->values.count = (uint32_t)palette_bytes(palette, table_length);
    return require_compressed_fields(node, index_bits, compressed);
}

snug_status snug_describe_listed(snug_node *node, const snug_compression_entry *entry,
                                 snug_compressed_tensor *compressed) {
    *compressed =
        (snug_compressed_tensor){.tensor = snug_frame_tensor(node, node->builder->depth, (int32_t)entry->tensor),
                                 .kind = SNUG_COMPRESSION_PALETTE,
                                 .values = entry->values};
    const snug_model_tensor *tensor = &compressed->tensor.tensor;
    SNUG_TRY(require_packable(node, &compressed->tensor));
    compressed->stream = (snug_vector){tensor->data, tensor->data_bytes};
    compressed->palette = palette_by_scales(tensor);
    return resolve_palette(node, entry->index_bits,
                           entry->values.count / (uint32_t)palette_bytes(&compressed->palette, 1), compressed);
}

/* The tables' axis is that of the scales. Newer compressors can choose another, or none, and name it in bits that
 * older ones left zero; it is believed if the tables' size bears it out. */
static snug_status describe_palette_pair(snug_node *node, const uint8_t *header, snug_compressed_tensor *compressed) {
    uint32_t length = header[PAIR_TABLE_LENGTH], bytes = compressed->values.count;
    int32_t named_axis = header[PAIR_WIDTHS] >> 4;
    snug_palette named = palette_along(&compressed->tensor.tensor, named_axis);
    compressed->palette = palette_by_scales(&compressed->tensor.tensor);
    if (palette_bytes(&named, length) == bytes && (named_axis || palette_bytes(&compressed->palette, length) != bytes))
        compressed->palette = named;
    return resolve_palette(node, header[PAIR_WIDTHS] & MAX_INDEX_BITS, length, compressed);
}

static snug_status describe_huffman_pair(snug_node *node, const uint8_t *header, snug_compressed_tensor *compressed) {
    const snug_model_tensor *tensor = &compressed->tensor.tensor;
    uint8_t entry_bytes = header[PAIR_WIDTHS] & 1 ? sizeof(uint32_t) : sizeof(uint16_t);
    SNUG_SUPPORT(node, tensor->type == SNUG_INT8 || (tensor->type == SNUG_INT16 && entry_bytes == sizeof(uint32_t)),
                 "Huffman-coded tensor %d has type %s; expected int8, or int16 with a 32-bit table",
                 (int)compressed->tensor.index, snug_type_name(tensor->type));
    compressed->huffman = (snug_huffman_params){.count = tensor->count,
                                                .stream_bytes = compressed->stream.count,
                                                .entry_count = compressed->values.count / entry_bytes,
                                                .first_bits = (uint8_t)((header[PAIR_WIDTHS] >> 4) + 1),
                                                .entry_bytes = entry_bytes,
                                                .value_bytes = (uint16_t)snug_type_bytes(tensor->type)};
    return SNUG_OK;
}

static snug_status describe_pruned_pair(snug_node *node, snug_compressed_tensor *compressed) {
    const snug_model_tensor *tensor = &compressed->tensor.tensor;
    SNUG_SUPPORT(node, tensor->type == SNUG_INT8 || !tensor->zero_point,
                 "pruned %s tensor %d has the zero point %d; expected 0", snug_type_name(tensor->type),
                 (int)compressed->tensor.index, (int)tensor->zero_point);
    compressed->pruned =
        (snug_pruned_params){.count = tensor->count,
                             .value_bytes = snug_type_bytes(tensor->type),
                             .zero_span = palette_by_scales(tensor).table_span,
                             .zero_count = tensor->type == SNUG_INT8 ? snug_tensor_zero_points(tensor).count : 0};
    return require_compressed_fields(node, 1, compressed);
}

static snug_status read_pair_bytes(snug_node *decode, uint32_t position, snug_vector *bytes) {
    snug_arg input = snug_node_input(decode, position);
    *bytes = (snug_vector){input.tensor.data, input.tensor.bytes};
    SNUG_REQUIRE(decode, bytes->data, "its input %u must be a constant", (unsigned)position);
    return snug_node_status(decode);
}

snug_status snug_describe_pair(snug_node *decode, uint32_t pair, snug_compressed_tensor *compressed) {
    *compressed = (snug_compressed_tensor){.tensor = snug_node_output(decode, pair)};
    snug_vector ancillary;
    SNUG_TRY(require_packable(decode, &compressed->tensor));
    SNUG_TRY(read_pair_bytes(decode, 2 * pair, &compressed->stream));
    SNUG_TRY(read_pair_bytes(decode, 2 * pair + 1, &ancillary));
    SNUG_REQUIRE(decode, ancillary.count >= PAIR_HEADER_BYTES, "its input %u has %u bytes; expected a header of %d",
                 (unsigned)(2 * pair + 1), (unsigned)ancillary.count, PAIR_HEADER_BYTES);
    const uint8_t *header = ancillary.data;
    compressed->kind = header[PAIR_KIND];
    compressed->values = (snug_vector){header + PAIR_HEADER_BYTES, ancillary.count - PAIR_HEADER_BYTES};
    SNUG_SUPPORT(decode, compressed->kind <= SNUG_COMPRESSION_PRUNED,
                 "tensor %d has compression type %u; expected 0 (look-up table), 1 (Huffman) or 2 (pruning)",
                 (int)compressed->tensor.index, (unsigned)compressed->kind);
    SNUG_SUPPORT(decode, header[PAIR_VERSION] == 1 && header[PAIR_KIND_VERSION] == 1,
                 "compressed tensor %d has versions %d and %d; expected 1 and 1", (int)compressed->tensor.index,
                 header[PAIR_VERSION], header[PAIR_KIND_VERSION]);
    if (compressed->kind == SNUG_COMPRESSION_PALETTE) return describe_palette_pair(decode, header, compressed);
    if (compressed->kind == SNUG_COMPRESSION_HUFFMAN) return describe_huffman_pair(decode, header, compressed);
    return describe_pruned_pair(decode, compressed);
}

static snug_status check_palette_indices(snug_node *node, const snug_compressed_tensor *compressed) {
    const snug_palette *palette = &compressed->palette;
    snug_bit_reader reader = snug_bits_from(compressed->stream.data, 0);
    for (uint32_t i = 0; i < compressed->tensor.tensor.count; i++) {
        uint32_t index = snug_take_bits(&reader, palette->index_bits);
        SNUG_REQUIRE(node, index < palette->table_length, "compressed tensor %d has the index %u in a table of %u",
                     (int)compressed->tensor.index, (unsigned)index, (unsigned)palette->table_length);
    }
    return SNUG_OK;
}

static snug_status check_huffman_codes(snug_node *node, const snug_compressed_tensor *compressed) {
    snug_huffman_fault fault =
        snug_read_huffman(&compressed->huffman, compressed->stream.data, compressed->values.data, NULL);
    int index = (int)compressed->tensor.index;
    SNUG_REQUIRE(node, fault != SNUG_HUFFMAN_STREAM_ENDS,
                 "the %u bytes of Huffman-coded tensor %d end before its %u values do",
                 (unsigned)compressed->stream.count, index, (unsigned)compressed->huffman.count);
    SNUG_REQUIRE(node, fault != SNUG_HUFFMAN_TABLE_ENDS,
                 "a code of tensor %d leads past its Huffman table's %u entries", index,
                 (unsigned)compressed->huffman.entry_count);
    SNUG_REQUIRE(node, fault != SNUG_HUFFMAN_TABLE_LOOPS, "an entry of tensor %d's Huffman table leads to itself",
                 index);
    return SNUG_OK;
}

static snug_status check_kept_values(snug_node *node, const snug_compressed_tensor *compressed) {
    snug_bit_reader reader = snug_bits_from(compressed->stream.data, 0);
    uint32_t kept = 0, stored = compressed->values.count / compressed->pruned.value_bytes;
    for (uint32_t i = 0; i < compressed->pruned.count; i++) kept += snug_take_bits(&reader, 1);
    SNUG_REQUIRE(node, kept <= stored, "pruned tensor %d keeps %u values but stores %u", (int)compressed->tensor.index,
                 (unsigned)kept, (unsigned)stored);
    return SNUG_OK;
}

snug_status snug_check_compressed(snug_node *node, const snug_compressed_tensor *compressed) {
    snug_builder *builder = node->builder;
    uint32_t count = compressed->tensor.tensor.count;
    if (!count || (compressed->kind == SNUG_COMPRESSION_PALETTE &&
                   compressed->palette.table_length >> compressed->palette.index_bits))
        return SNUG_OK;
    /* Each look-up in a Huffman table gives a value or uses up a bit. */
    builder->unpacking_checks +=
        count + (compressed->kind == SNUG_COMPRESSION_HUFFMAN ? 8ull * compressed->stream.count : 0);
    if (builder->unpacking_checks > CHECKS_ALLOWED + (uint64_t)CHECKS_PER_MODEL_BYTE * builder->model.file.size)
        return snug_refuse(node, SNUG_ERROR_LIMIT, "the model's compressed tensors hold too many values for its size");
    if (compressed->kind == SNUG_COMPRESSION_PALETTE) return check_palette_indices(node, compressed);
    return compressed->kind == SNUG_COMPRESSION_HUFFMAN ? check_huffman_codes(node, compressed)
                                                        : check_kept_values(node, compressed);
}

static snug_ref packed_bytes(snug_node *node, const void *data, uint32_t bytes) {
    return bytes ? snug_model_bytes(node, data, bytes) : SNUG_ABSENT;
}

/* Absent if they are all zero, as those of weights nearly always are. */
static snug_ref pruned_zero_points(snug_node *node, const snug_compressed_tensor *compressed) {
    snug_vector zero_points = snug_tensor_zero_points(&compressed->tensor.tensor);
    for (uint32_t i = 0; i < compressed->pruned.zero_count; i++)
        if (snug_int_at(zero_points, 2 * i))
            return snug_model_bytes(node, zero_points.data, zero_points.count * (uint32_t)sizeof(int64_t));
    return SNUG_ABSENT;
}

static void begin_unpacking(snug_node *node, snug_kernel_id kernel, uint32_t rows,
                            const snug_compressed_tensor *compressed, const snug_arg *output) {
    snug_ref stream = packed_bytes(node, compressed->stream.data, compressed->stream.count);
    snug_ref values = packed_bytes(node, compressed->values.data, compressed->values.count);
    snug_begin_step(node, kernel, rows);
    if (rows > 1)
        snug_write_rows(node, output);
    else
        snug_write(node, output);
    snug_use(node, stream);
    snug_use(node, values);
}

snug_status snug_emit_unpacking(snug_node *node, const snug_compressed_tensor *compressed, const snug_arg *output) {
    if (compressed->kind == SNUG_COMPRESSION_PALETTE) {
        snug_palette_params params = {compressed->palette, output->tensor.count / output->rows};
        begin_unpacking(node, SNUG_KERNEL(snug_expand_palette), output->rows, compressed, output);
        return snug_end_step(node, &params, sizeof params, 0);
    }
    if (compressed->kind == SNUG_COMPRESSION_HUFFMAN) {
        begin_unpacking(node, SNUG_KERNEL(snug_expand_huffman), 1, compressed, output);
        return snug_end_step(node, &compressed->huffman, sizeof compressed->huffman, 0);
    }
    snug_ref zero_points = pruned_zero_points(node, compressed);
    begin_unpacking(node, SNUG_KERNEL(snug_expand_pruned), 1, compressed, output);
    snug_use(node, zero_points);
    return snug_end_step(node, &compressed->pruned, sizeof compressed->pruned, 0);
}
