/* TFLM_DECODE, and the tensors that COMPRESSION_METADATA lists. Both are bound as compressed, and stay so until a
 * reader needs them whole. The loader reaches all this only through the operator, so a program that omits it links
 * none. */
#include "kernels/portable/decode.h"
#include "builder/bindings.h"
#include "builder/frames.h"
#include "builder/lookup.h"
#include "kernels/portable/spectrum.h"
#include "weights/compressed_tensor.h"
#include "weights/encoded.h"
#include <snug/operators.h>
#include <string.h>

/* A constant up to this size takes less room expanded at load than would the step that expands it. */
enum { UNPACKED_AT_LOAD_BYTES = 64 };

static snug_status bind_compressed(snug_node *node, const snug_compressed_tensor *compressed, uint32_t place) {
    SNUG_TRY(snug_bind(node, node->builder->depth, &compressed->tensor, SNUG_ABSENT));
    snug_binding *binding = snug_own_binding(node, compressed->tensor.index);
    binding->kind = SNUG_COMPRESSED;
    binding->compressed.decoder = (uint16_t)node->index;
    binding->compressed.entry = (uint16_t)place;
    return binding->demands & SNUG_NEEDED ? snug_check_compressed(node, compressed) : SNUG_OK;
}

static snug_compression_list own_compression_list(const snug_builder *builder) {
    return snug_read_compression_list(&builder->model, builder->frames[builder->depth].index);
}

static snug_status bind_listed_tensors(snug_node *main) {
    snug_builder *builder = main->builder;
    const snug_frame *frame = &builder->frames[builder->depth];
    snug_compression_list list = own_compression_list(builder);
    SNUG_SUPPORT(main, list.version <= SNUG_COMPRESSION_VERSION, "COMPRESSION_METADATA has version %u; expected %d",
                 (unsigned)list.version, SNUG_COMPRESSION_VERSION);
    for (uint32_t i = 0; i < list.entries.count; i++) {
        snug_compression_entry entry = snug_read_compression_entry(&builder->model, &list, i);
        if (list.file.damaged) break;
        SNUG_REQUIRE(main, entry.tensor < frame->subgraph.tensors.count,
                     "COMPRESSION_METADATA lists tensor %d, but subgraph %u has %u", (int)entry.tensor,
                     (unsigned)frame->index, (unsigned)frame->subgraph.tensors.count);
        SNUG_REQUIRE(main, snug_own_binding(main, (int32_t)entry.tensor)->kind == SNUG_UNBOUND,
                     "COMPRESSION_METADATA lists tensor %d twice, or it is an input", (int)entry.tensor);
        SNUG_REQUIRE(main, entry.value_buffer < builder->model.buffers.count,
                     "COMPRESSION_METADATA names buffer %u of %u", (unsigned)entry.value_buffer,
                     (unsigned)builder->model.buffers.count);
        snug_compressed_tensor compressed;
        SNUG_TRY(snug_describe_listed(main, &entry, &compressed));
        SNUG_TRY(bind_compressed(main, &compressed, i));
    }
    SNUG_REQUIRE(main, !list.file.damaged, "COMPRESSION_METADATA is damaged at byte %u of its %u",
                 (unsigned)list.file.damage_at, (unsigned)list.file.size);
    return SNUG_OK;
}

/* Describes a compressed tensor again. `node` becomes its TFLM_DECODE, if it has one. */
static snug_status recall_compressed(snug_node *node, int32_t tensor, snug_compressed_tensor *compressed) {
    const snug_binding *binding = snug_own_binding(node, tensor);
    uint32_t position = binding->compressed.decoder, place = binding->compressed.entry;
    if (position != SNUG_NONE) {
        *node = snug_node_at(node, position);
        return snug_describe_pair(node, place, compressed);
    }
    snug_compression_list list = own_compression_list(node->builder);
    snug_compression_entry entry = snug_read_compression_entry(&node->builder->model, &list, place);
    return snug_describe_listed(node, &entry, compressed);
}

typedef enum compressed_use { USE_WHOLE, USE_AT_LOAD, USE_BY_STRETCHES } compressed_use;

/* Of the inputs whose values an operator must know at load, only these can pass UNPACKED_AT_LOAD_BYTES. */
static bool is_long_parameter(const snug_model_operator *source, uint32_t position) {
    switch (source->code) {
    case SNUG_CODE_PAD:
    case SNUG_CODE_PADV2:
    case SNUG_CODE_MIRROR_PAD: return position == 1;
    default: return position + 1 >= SNUG_BANK_FIRST_BINS && !strcmp(source->custom_name, "SignalFilterBank");
    }
}

static compressed_use use_of_input(const snug_node *reader, uint32_t position) {
    if (is_long_parameter(&reader->source, position)) return USE_AT_LOAD;
    bool is_weights = position < 2 && snug_absorbed_at(reader->op, position) & SNUG_ABSORBS_ENCODING;
    return is_weights && !reader->builder->options->keep_tensors ? USE_BY_STRETCHES : USE_WHOLE;
}

/* Expands a tensor that is still compressed, unless this use can do without. Later readers share the result. */
static snug_status supply_tensor(const snug_node *reader, int32_t tensor, compressed_use use) {
    if (tensor < 0 || snug_own_binding(reader, tensor)->kind != SNUG_COMPRESSED) return SNUG_OK;
    snug_node node = *reader;
    snug_builder *builder = node.builder;
    snug_compressed_tensor compressed;
    SNUG_TRY(recall_compressed(&node, tensor, &compressed));
    snug_arg output = compressed.tensor;
    uint32_t bytes = output.tensor.bytes;
    bool at_load = use == USE_AT_LOAD || bytes <= UNPACKED_AT_LOAD_BYTES ||
                   (node.compiled && bytes <= compressed.stream.count + compressed.values.count);
    if (!at_load && use == USE_BY_STRETCHES && compressed.kind == SNUG_COMPRESSION_PALETTE) return SNUG_OK;

    if (at_load)
        snug_new_table(&node, bytes, &output.ref);
    else
        output.ref = snug_new_value(builder, bytes, 0);
    builder->folding = at_load;
    if (bytes) snug_emit_unpacking(&node, &compressed, &output);
    builder->folding = false;
    snug_binding *binding = snug_own_binding(&node, tensor);
    binding->kind = SNUG_BOUND;
    binding->ref = output.ref;
    return builder->status;
}

static snug_status supply_compressed(const snug_node *main) {
    const snug_builder *builder = main->builder;
    const snug_frame *frame = &builder->frames[builder->depth];
    snug_node node = *main;
    if (frame->stage) return SNUG_OK;
    if (!frame->position && builder->model.compression.count) SNUG_TRY(bind_listed_tensors(&node));
    if (frame->position == frame->subgraph.operators.count) {
        for (uint32_t i = 0; i < frame->subgraph.outputs.count; i++)
            SNUG_TRY(supply_tensor(main, snug_int_at(frame->subgraph.outputs, i), USE_WHOLE));
        return SNUG_OK;
    }
    node = snug_node_at(main, frame->position);
    if (!snug_node_is_needed(&node) || (node.op && node.op->shape_only)) return SNUG_OK;
    for (uint32_t i = 0; i < snug_input_total(&node); i++)
        SNUG_TRY(supply_tensor(&node, snug_int_at(node.source.inputs, i), use_of_input(&node, i)));
    return SNUG_OK;
}

static snug_status open_palette(const snug_node *reader, snug_encoding *format, snug_encoded *encoded) {
    snug_node node = *reader;
    snug_compressed_tensor compressed;
    SNUG_TRY(recall_compressed(&node, encoded->stored.index, &compressed));
    format->palette = compressed.palette;
    encoded->indices = snug_model_bytes(&node, compressed.stream.data, compressed.stream.count);
    encoded->indexed_values = snug_model_bytes(&node, compressed.values.data, compressed.values.count);
    return snug_node_status(&node);
}

static snug_status prepare_tflm_decode(snug_node *node) {
    static const snug_decompressor decompressor = {supply_compressed, open_palette};
    node->builder->decompressor = &decompressor;
    SNUG_REQUIRE(node, snug_input_total(node) == 2 * snug_output_total(node),
                 "it has %u inputs for %u outputs; expected two for each", (unsigned)snug_input_total(node),
                 (unsigned)snug_output_total(node));
    for (uint32_t pair = 0; pair < snug_output_total(node); pair++) {
        snug_compressed_tensor compressed;
        SNUG_TRY(snug_describe_pair(node, pair, &compressed));
        SNUG_TRY(bind_compressed(node, &compressed, pair));
    }
    return SNUG_OK;
}

const snug_operator snug_op_tflm_decode = {.prepare = prepare_tflm_decode,
                                           .custom_name = SNUG_DECODE_NAME,
                                           .code = SNUG_CODE_CUSTOM,
                                           .min_inputs = 2,
                                           .max_inputs = SNUG_ANY_NUMBER,
                                           .outputs = SNUG_ANY_NUMBER};
