/* TFLM_DECODE and COMPRESSION_METADATA: the formats, what they cost in RAM, and what is refused. */
#include "support/files.h"
#include "support/kit.h"
#include "support/random.h"
#include "support/trial.h"
#include "testing/flat_writer.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>

enum { PALETTE, HUFFMAN, PRUNED, HEADER_BYTES = 16 };

static snug_test_tensor constant_bytes(const void *data, size_t count) {
    return snug_test_constant(snug_test_stored(SNUG_UINT8, SNUG_SHAPE((int32_t)count), data));
}

#define BYTES(...) constant_bytes((const uint8_t[]){__VA_ARGS__}, SNUG_COUNT_OF(uint8_t, __VA_ARGS__))
#define HEADER(kind, widths, table_length) kind, 1, 0, 0, 1, widths, table_length, 0, 0, 0, 0, 0, 0, 0, 0, 0
#define DECODING(stream, ancillary, output) \
    (&(snug_test){                          \
        .op = &snug_op_tflm_decode, .inputs = SNUG_TENSORS(stream, ancillary), .outputs = SNUG_TENSORS(output)})

/* Entries of a 16-bit Huffman table. */
#define SYMBOL(value, bits) (uint8_t)(value), 0x80 | (bits) << 3
#define LINK(distance, bits) distance, ((bits)-1) << 3

static snug_test_tensor any_bytes(int32_t count) { return snug_test_stored(SNUG_INT8, SNUG_SHAPE(count), NULL); }

static void put_bits(uint8_t *bytes, size_t at, uint32_t value, uint32_t bits) {
    for (; bits--; at++) bytes[at / 8] |= (uint8_t)((value >> bits & 1) << (7 - at % 8));
}

static void looks_up_every_type_width_and_axis(void **state) {
    (void)state;
    static const snug_type types[] = {SNUG_BOOL, SNUG_INT8, SNUG_INT16, SNUG_INT32, SNUG_INT64, SNUG_FLOAT32};
    enum { ROWS = 5, COLUMNS = 19, COUNT = ROWS * COLUMNS, LONGEST = 128 };
    static const float scales[COLUMNS] = {1};
    uint64_t seed = 1;
    for (uint32_t trial = 0; trial < 6 * 7 * 3; trial++) {
        uint32_t bits = 1 + trial / 6 % 7, axis = trial / 42, length = (1u << bits) - random_bits(&seed) % 2;
        _Alignas(8) uint8_t values[COUNT * 8],
            ancillary[HEADER_BYTES + COLUMNS * LONGEST * 8] = {HEADER(PALETTE, (uint8_t)bits, (uint8_t)length)};
        uint8_t indices[COUNT] = {0}, *tables = ancillary + HEADER_BYTES;
        snug_test_tensor output = snug_test_stored(types[trial % 6], SNUG_SHAPE(ROWS, COLUMNS), values);
        if (axis < 2) output.channel_scales = scales, output.channel_axis = (int32_t)axis;
        size_t bytes = snug_test_bytes(&output) / COUNT;
        size_t table_bytes = (axis == 0 ? ROWS : axis == 1 ? COLUMNS : 1) * bytes * length;
        for (size_t i = 0; i < table_bytes; i++) tables[i] = (uint8_t)(random_bits(&seed) % (trial % 6 ? 100 : 2));
        for (size_t i = 0; i < COUNT; i++) {
            uint32_t index = random_bits(&seed) % length;
            size_t table = axis == 0 ? i / COLUMNS : axis == 1 ? i % COLUMNS : 0;
            put_bits(indices, i * bits, index, bits);
            memcpy(values + i * bytes, tables + (table * length + index) * bytes, bytes);
        }
        assert_passes(DECODING(constant_bytes(indices, (COUNT * bits + 7) / 8),
                               constant_bytes(ancillary, HEADER_BYTES + table_bytes), output));
    }
}

static void the_header_may_name_the_axis_of_the_tables(void **state) {
    (void)state;
    snug_test_tensor by_row = SNUG_TENSOR(int8_t, SNUG_SHAPE(2, 2), 1, 2, 4, 3);
    snug_test_tensor by_column = SNUG_TENSOR(int8_t, SNUG_SHAPE(2, 2), 1, 4, 2, 3);
    snug_test_tensor by_neither = SNUG_TENSOR(int8_t, SNUG_SHAPE(2, 2), 1, 2, 2, 1);
    assert_passes(DECODING(BYTES(0x60), BYTES(HEADER(PALETTE, 0x01, 2), 1, 2, 3, 4), by_row));
    assert_passes(DECODING(BYTES(0x60), BYTES(HEADER(PALETTE, 0x11, 2), 1, 2, 3, 4), by_column));
    by_neither.channel_scales = by_column.channel_scales = SNUG_REALS(1, 2);
    by_column.channel_axis = 1;
    assert_passes(DECODING(BYTES(0x60), BYTES(HEADER(PALETTE, 0xf1, 2), 1, 2), by_neither));
    assert_passes(DECODING(BYTES(0x60), BYTES(HEADER(PALETTE, 0x01, 2), 1, 2, 3, 4), by_column));
}

static void one_node_decodes_pairs_of_every_kind(void **state) {
    (void)state;
    assert_passes(&(snug_test){
        .op = &snug_op_tflm_decode,
        .inputs = SNUG_TENSORS(
            BYTES(0x92), BYTES(HEADER(PALETTE, 2, 3), 7, 8, 9), BYTES(0xa0), BYTES(HEADER(PRUNED, 0, 0), 5, 6),
            /* The codes are 0, 10, 110 and 111, and the last look-up passes the end of the stream. */
            BYTES(0xda, 0xf7),
            BYTES(HEADER(HUFFMAN, 0x10, 0), SYMBOL(1, 1), SYMBOL(1, 1), SYMBOL(-2, 2), LINK(1, 2), SYMBOL(3, 1),
                  SYMBOL(3, 1), SYMBOL(4, 1), SYMBOL(4, 1)),
            BYTES(0x40), BYTES(HEADER(HUFFMAN, 0x01, 0), 0x34, 0x12, 0, 0x88, 0xfe, 0xff, 0, 0x88), BYTES(0),
            BYTES(HEADER(PALETTE, 1, 0))),
        .outputs = SNUG_TENSORS(SNUG_TENSOR(int8_t, SNUG_SHAPE(4), 9, 8, 7, 9),
                                snug_test_scaled(SNUG_TENSOR(int8_t, SNUG_SHAPE(4), 5, -3, 6, -3), 1, -3),
                                SNUG_TENSOR(int8_t, SNUG_SHAPE(6), 3, 3, -2, 4, -2, 4),
                                SNUG_TENSOR(int16_t, SNUG_SHAPE(3), 0x1234, -2, 0x1234), any_bytes(0))});
}

static void refuses_unsound_pairs(void **state) {
    (void)state;
    snug_test_tensor four = any_bytes(4), sound = BYTES(HEADER(PALETTE, 1, 2), 1, 2);
    snug_test_tensor varying = snug_test_stored(SNUG_UINT8, SNUG_SHAPE(1), NULL);
    snug_test_tensor s16 = snug_test_scaled(snug_test_stored(SNUG_INT16, SNUG_SHAPE(4), NULL), 1, 5);
    const snug_status malformed = SNUG_ERROR_MALFORMED, unsupported = SNUG_ERROR_UNSUPPORTED;
    snug_test odd = {
        .op = &snug_op_tflm_decode, .inputs = SNUG_TENSORS(BYTES(0), sound, BYTES(0)), .outputs = SNUG_TENSORS(four)};
    assert_refused(&odd, malformed, "3 inputs for 1 outputs");
    assert_refused(DECODING(varying, sound, four), malformed, "input 0 must be a constant");
    assert_refused(DECODING(BYTES(0), sound, varying), unsupported, "has type uint8");
    assert_refused(DECODING(BYTES(0), BYTES(0, 1, 0, 0, 1), four), malformed, "has 5 bytes");
    assert_refused(DECODING(BYTES(0), BYTES(HEADER(128, 1, 2)), four), unsupported, "compression type 128");
    assert_refused(DECODING(BYTES(0), BYTES(0, 2, HEADER(0, 0, 0)), four), unsupported, "versions 2 and 0");

    assert_refused(DECODING(BYTES(0), BYTES(HEADER(PALETTE, 0, 2), 1, 2), four), malformed, "indices of 0 bits");
    assert_refused(DECODING(BYTES(0), BYTES(HEADER(PALETTE, 3, 2), 1, 2), four), malformed, "needs 2 bytes");
    assert_refused(DECODING(BYTES(0), BYTES(HEADER(PALETTE, 2, 3), 1, 2), four), malformed, "1 tables of 3 values");
    assert_refused(DECODING(BYTES(2), BYTES(HEADER(PALETTE, 2, 2), 1, 2), four), malformed, "index 2 in a table of 2");
    assert_refused(DECODING(BYTES(0), BYTES(HEADER(PALETTE, 2, 0)), four), malformed, "index 0 in a table of 0");

    assert_refused(DECODING(BYTES(0xd0), BYTES(HEADER(PRUNED, 0, 0), 1, 2), four), malformed, "keeps 3 values");
    assert_refused(DECODING(BYTES(0), BYTES(HEADER(PRUNED, 0, 0)), any_bytes(9)), malformed, "needs 2 bytes");
    assert_refused(DECODING(BYTES(0), BYTES(HEADER(PRUNED, 0, 0)), s16), unsupported, "zero point 5");

    snug_test_tensor one_code = BYTES(HEADER(HUFFMAN, 0, 0), SYMBOL(1, 1));
    assert_refused(DECODING(BYTES(0), one_code, s16), unsupported, "int16 with a 32-bit table");
    assert_refused(DECODING(BYTES(0), one_code, any_bytes(9)), malformed, "end before its 9 values");
    assert_refused(DECODING(BYTES(0x10), one_code, four), malformed, "past its Huffman table's 1 entries");
    assert_refused(DECODING(BYTES(0), BYTES(HEADER(HUFFMAN, 0, 0), LINK(1, 1)), four), malformed, "past its Huffman");
    assert_refused(DECODING(BYTES(0), BYTES(HEADER(HUFFMAN, 0, 0), LINK(0, 1)), four), malformed, "leads to itself");
}

static _Alignas(16) uint8_t arena[1 << 16];
static snug_error error;

static snug_status load_and_free(block model, snug_options options) {
    options.error = &error;
    snug_net *net;
    snug_status status = snug_load(model.data, model.bytes, &options, arena, sizeof arena, &net);
    free(model.data);
    return status;
}

static void codes_of_no_bits_cannot_make_endless_work(void **state) {
    (void)state;
    snug_draft_subgraph graph = {
        .tensors = SNUG_TENSORS(BYTES(0), BYTES(HEADER(HUFFMAN, 0, 0), SYMBOL(1, 0)), any_bytes(1 << 27)),
        .outputs = SNUG_INDICES(2),
        .operators = SNUG_DRAFT_OPERATORS(
            {.op = &snug_op_tflm_decode, .inputs = SNUG_INDICES(0, 1), .outputs = SNUG_INDICES(2)})};
    assert_int_equal(load_and_free(write_graph(&graph), (snug_options){0}), SNUG_ERROR_LIMIT);
    assert_contains(error.message, "too many values");
}

typedef struct listing {
    uint32_t version, subgraph, tensor, value_buffer, index_bits, entries;
} listing;

/* A model whose metadata has `entries` alike. Constants have buffers in their order, from 1. */
static block listed_model(const snug_draft_subgraph *graphs, size_t graph_count, listing listed) {
    _Alignas(16) uint8_t bytes[256];
    snug_flat_writer flat = snug_flat_begin(bytes, sizeof bytes, "none");
    uint32_t root = snug_flat_table(&flat, SNUG_FLAT_ROOT, 2);
    snug_flat_set(&flat, root, 0, listed.version);
    uint32_t subgraphs = snug_flat_vector(&flat, snug_flat_link(&flat, root, 1), NULL, listed.subgraph + 1, 4),
             last = 0;
    for (uint32_t i = 0; i <= listed.subgraph; i++) last = snug_flat_table(&flat, snug_flat_element(subgraphs, i), 1);
    uint32_t entries = snug_flat_vector(&flat, snug_flat_link(&flat, last, 0), NULL, listed.entries, 4);
    for (uint32_t i = 0; i < listed.entries; i++) {
        uint32_t entry = snug_flat_table(&flat, snug_flat_element(entries, i), 3);
        snug_flat_set(&flat, entry, 0, listed.tensor);
        snug_flat_set(&flat, entry, 1, listed.value_buffer);
        snug_flat_set(&flat, entry, 2, listed.index_bits);
    }
    assert_false(flat.full);
    snug_draft_metadata metadata = {"COMPRESSION_METADATA", bytes, flat.size};
    return write_model(&(snug_draft_model){graphs, graph_count, &metadata, 1, NULL, 0});
}

static void expect_output_and_free(block model, const void *expected, size_t bytes) {
    snug_net *net;
    assert_int_equal(snug_load(model.data, model.bytes, NULL, arena, sizeof arena, &net), SNUG_OK);
    assert_int_equal(snug_invoke(net), SNUG_OK);
    assert_int_equal(snug_output(net, 0).bytes, bytes);
    assert_memory_equal(snug_output(net, 0).data, expected, bytes);
    free(model.data);
}

/* Indices of 7 bits for so few values take as many bytes as the values would. */
static void a_called_subgraph_may_return_a_listed_tensor(void **state) {
    (void)state;
    snug_draft_subgraph graphs[] = {
        {.tensors = SNUG_TENSORS(snug_test_constant(SNUG_TENSOR(bool, SNUG_SCALAR, true)), any_bytes(2)),
         .outputs = SNUG_INDICES(1),
         .operators = SNUG_DRAFT_OPERATORS({.op = &snug_op_if,
                                            .inputs = SNUG_INDICES(0),
                                            .outputs = SNUG_INDICES(1),
                                            .options = SNUG_OPTIONS(snug_test_option(0, 1), snug_test_option(1, 1))})},
        {.tensors = SNUG_TENSORS(snug_test_constant(SNUG_TENSOR(int8_t, SNUG_SHAPE(2), 0x04, 0x04)), BYTES(7, 8, 9)),
         .outputs = SNUG_INDICES(0)}};
    expect_output_and_free(listed_model(graphs, 2, (listing){1, 1, 0, 3, 7, 1}), (int8_t[]){9, 8}, 2);
}

static void long_paddings_are_known_at_load(void **state) {
    (void)state;
    snug_draft_subgraph graph = {
        .tensors =
            SNUG_TENSORS(snug_test_constant(snug_test_stored(SNUG_INT64, SNUG_SHAPE(5, 2), (uint8_t[80]){0x00, 0x80})),
                         snug_test_constant(SNUG_TENSOR(int64_t, SNUG_SHAPE(2), 0, 2)),
                         snug_test_constant(SNUG_TENSOR(int32_t, SNUG_SHAPE(1, 1, 1, 1, 1), 6)), {.type = SNUG_INT32}),
        .outputs = SNUG_INDICES(3),
        .operators =
            SNUG_DRAFT_OPERATORS({.op = &snug_op_pad, .inputs = SNUG_INDICES(2, 0), .outputs = SNUG_INDICES(3)})};
    expect_output_and_free(listed_model(&graph, 1, (listing){1, 0, 0, 2, 1, 1}), (int32_t[]){0, 0, 6}, 12);
}

static void refuses_unsound_metadata(void **state) {
    (void)state;
    snug_draft_subgraph graph = {
        .tensors =
            SNUG_TENSORS(snug_test_constant(SNUG_TENSOR(int8_t, SNUG_SHAPE(2), 0x30, 0)), BYTES(7, 8, 9), any_bytes(2)),
        .inputs = SNUG_INDICES(2),
        .outputs = SNUG_INDICES(0)};
    static const struct {
        listing listed;
        const char *message;
    } faults[] = {
        {{2, 0, 0, 2, 1, 1}, "has version 2"},     {{1, 0, 3, 2, 1, 1}, "lists tensor 3, but subgraph 0 has 3"},
        {{1, 0, 0, 2, 1, 2}, "tensor 0 twice"},    {{1, 0, 2, 2, 1, 1}, "it is an input"},
        {{1, 0, 0, 9, 1, 1}, "buffer 9 of 4"},     {{1, 0, 0, 0, 1, 1}, "in a table of 0"},
        {{1, 0, 0, 2, 0, 1}, "indices of 0 bits"}, {{1, 0, 0, 2, 8, 1}, "indices of 8 bits"},
        {{1, 0, 0, 2, 2, 1}, "3 in a table of 3"}, {{1, 0, 1, 2, 1, 1}, "has type uint8"},
    };
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        assert_int_not_equal(load_and_free(listed_model(&graph, 1, faults[i].listed), (snug_options){0}), SNUG_OK);
        assert_contains(error.message, faults[i].message);
    }
}

static void the_operator_must_be_listed_for_either_form(void **state) {
    (void)state;
    const snug_operator *const operators[] = {&snug_op_conv_2d, &snug_op_depthwise_conv_2d, &snug_op_fully_connected,
                                              &snug_op_tflm_decode};
    for (int listed = 0; listed < 2; listed++) {
        block model =
            read_file("tests/fixtures/cases/compressed_%s_layers_int8/model.tflite", listed ? "listed" : "decode");
        snug_options options = {.error = &error};
        snug_net *net;
        assert_int_equal(snug_load_with(operators, 3, model.data, model.bytes, &options, arena, sizeof arena, &net),
                         SNUG_ERROR_MISSING_OPERATOR);
        assert_contains(error.message, "TFLM_DECODE");
        assert_int_equal(snug_load_with(operators, 4, model.data, model.bytes, &options, arena, sizeof arena, &net),
                         SNUG_OK);
        free(model.data);
    }
}

enum { WIDTH = 128, MATRIX_BYTES = WIDTH * WIDTH };

/* The arena for two dense layers, whose weights one node decodes before both. */
static size_t arena_for_two_layers(snug_test_tensor ancillary, bool keep_tensors) {
    static const uint8_t zero_bits[MATRIX_BYTES / 8];
    snug_test_tensor vector = snug_test_quantized(SNUG_INT8, SNUG_SHAPE(1, WIDTH), NULL, 1, 0);
    snug_test_tensor matrix = snug_test_quantized(SNUG_INT8, SNUG_SHAPE(WIDTH, WIDTH), NULL, 1, 0);
    block model = write_graph(&(snug_draft_subgraph){
        .tensors = SNUG_TENSORS(constant_bytes(zero_bits, sizeof zero_bits), ancillary, matrix, matrix, vector, vector,
                                vector),
        .inputs = SNUG_INDICES(4),
        .outputs = SNUG_INDICES(6),
        .operators = SNUG_DRAFT_OPERATORS(
            {.op = &snug_op_tflm_decode, .inputs = SNUG_INDICES(0, 1, 0, 1), .outputs = SNUG_INDICES(2, 3)},
            {.op = &snug_op_fully_connected, .inputs = SNUG_INDICES(4, 2), .outputs = SNUG_INDICES(5)},
            {.op = &snug_op_fully_connected, .inputs = SNUG_INDICES(5, 3), .outputs = SNUG_INDICES(6)})});
    snug_net *net;
    assert_int_equal(
        snug_load(model.data, model.bytes, &(snug_options){.keep_tensors = keep_tensors}, arena, sizeof arena, &net),
        SNUG_OK);
    size_t bytes = snug_arena_bytes(net);
    free(model.data);
    return bytes;
}

static void weights_are_whole_only_while_they_must_be(void **state) {
    (void)state;
    snug_test_tensor palette = BYTES(HEADER(PALETTE, 1, 1), 3);
    assert_in_range(arena_for_two_layers(palette, false), 0, MATRIX_BYTES / 8);
    assert_in_range(arena_for_two_layers(BYTES(HEADER(PRUNED, 0, 0)), false), MATRIX_BYTES, MATRIX_BYTES * 9 / 8);
    assert_in_range(arena_for_two_layers(palette, true), 2 * MATRIX_BYTES, sizeof arena);
}

static void damage_to_any_byte_is_refused_or_harmless(void **state) {
    (void)state;
    glob_t files;
    assert_int_equal(glob(SNUG_FIXTURES "/cases/compressed_*_int8/model.tflite", 0, NULL, &files), 0);
    uint64_t seed = 1;
    size_t invoked = 0, refused = 0;
    for (size_t i = 0; i < files.gl_pathc; i++) {
        block model = read_file("%s", files.gl_pathv[i]);
        for (size_t at = 0; at < model.bytes; at++) {
            uint8_t flip = (uint8_t)(1 << random_bits(&seed) % 8);
            model.data[at] ^= flip;
            trial_result result = try_model(model.data, model.bytes, random_bits(&seed), sizeof arena);
            invoked += result.invoked;
            refused += strstr(result.error.message, "ompress") || strstr(result.error.message, "Huffman");
            model.data[at] ^= flip;
        }
        free(model.data);
    }
    assert_true(invoked > 0 && refused > 0);
    globfree(&files);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(looks_up_every_type_width_and_axis),
        cmocka_unit_test(the_header_may_name_the_axis_of_the_tables),
        cmocka_unit_test(one_node_decodes_pairs_of_every_kind),
        cmocka_unit_test(refuses_unsound_pairs),
        cmocka_unit_test(codes_of_no_bits_cannot_make_endless_work),
        cmocka_unit_test(a_called_subgraph_may_return_a_listed_tensor),
        cmocka_unit_test(long_paddings_are_known_at_load),
        cmocka_unit_test(refuses_unsound_metadata),
        cmocka_unit_test(the_operator_must_be_listed_for_either_form),
        cmocka_unit_test(weights_are_whole_only_while_they_must_be),
        cmocka_unit_test(damage_to_any_byte_is_refused_or_harmless),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
