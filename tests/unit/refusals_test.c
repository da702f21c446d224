/* Breaks one rule of the format at a time in a sound model, and requires a message that names it. */
#include "model/fields.h"
#include "model/model.h"
#include "support/kit.h"
#include "testing/flat_writer.h"
#include "testing/model_writer.h"

#include <math.h>
#include <string.h>

enum { INPUT, WEIGHTS, BIAS, HIDDEN, OUTPUT };

static _Alignas(16) uint8_t bytes[1 << 17], arena[1 << 14];
static snug_model model;
static snug_flat_writer editor;

static void write_and_open(const snug_draft_model *draft) {
    size_t size;
    assert_int_equal(snug_write_model(draft, bytes, sizeof bytes, &size), SNUG_OK);
    assert_int_equal(snug_open_model(&model, bytes, size, NULL), SNUG_OK);
    editor = (snug_flat_writer){.bytes = bytes, .size = (uint32_t)size, .capacity = sizeof bytes};
}

/* FULLY_CONNECTED, then RELU. */
static void start_afresh(void) {
    static const int8_t weights[6] = {1, 2, 3, 4, 5, 6};
    snug_test_tensor result = snug_test_quantized(SNUG_INT8, SNUG_SHAPE(1, 2), NULL, 1, 0);
    snug_test_tensor filter = snug_test_constant(snug_test_stored(SNUG_INT8, SNUG_SHAPE(2, 3), weights));
    filter.channel_scales = SNUG_REALS(0.5f, 0.25f);
    snug_draft_subgraph graph = {
        .tensors = SNUG_TENSORS(snug_test_quantized(SNUG_INT8, SNUG_SHAPE(1, 3), NULL, 1, 0), filter,
                                snug_test_constant(SNUG_TENSOR(int32_t, SNUG_SHAPE(2), 1, 2)), result, result),
        .inputs = SNUG_INDICES(INPUT),
        .outputs = SNUG_INDICES(OUTPUT),
        .operators = SNUG_DRAFT_OPERATORS(
            {.op = &snug_op_fully_connected,
             .inputs = SNUG_INDICES(INPUT, WEIGHTS, BIAS),
             .outputs = SNUG_INDICES(HIDDEN)},
            {.op = &snug_op_relu, .inputs = SNUG_INDICES(HIDDEN), .outputs = SNUG_INDICES(OUTPUT)})};
    snug_draft_signature signature = {.name = "main", .inputs = SNUG_INDICES(INPUT)};
    snug_draft_metadata metadata = {"note", "text", 4};
    write_and_open(&(snug_draft_model){&graph, 1, &metadata, 1, &signature, 1});
}

static void expect(snug_status status, const char *text) {
    snug_error error = {0};
    snug_net *net;
    assert_false(editor.full);
    snug_load(bytes, editor.size, &(snug_options){.error = &error}, arena, sizeof arena, &net);
    assert_contains(error.message, text);
    assert_int_equal(error.status, status);
    start_afresh();
}

static snug_table item(snug_vector tables, uint32_t index) { return snug_table_at(&model.file, tables, index); }
static snug_table tensor(uint32_t index) { return item(snug_read_subgraph(&model, 0).tensors, index); }
static snug_table operator_at(uint32_t index) { return item(snug_read_subgraph(&model, 0).operators, index); }
static snug_table quantization(uint32_t index) {
    snug_table table = tensor(index);
    return snug_field_table(&table, TENSOR_QUANTIZATION);
}

static void set(snug_table table, uint32_t slot, int32_t value) {
    snug_flat_set(&editor, table.at, slot, (uint32_t)value);
}

static void set_list(snug_table table, uint32_t slot, const void *elements, size_t count, uint32_t width) {
    snug_flat_vector(&editor, snug_flat_link(&editor, table.at, slot), elements, count, width);
}
#define SET_LIST(table, slot, type, ...) \
    set_list(table, slot, (const type[]){__VA_ARGS__}, SNUG_COUNT_OF(type, __VA_ARGS__), sizeof(type))

/* Puts a table with nothing set, and room for any field, in the place of one of a list. */
static snug_table replace_item(snug_vector tables, uint32_t index) {
    uint32_t link = snug_flat_element((uint32_t)((const uint8_t *)tables.data - bytes), index);
    return (snug_table){.at = snug_flat_table(&editor, link, 32)};
}

static snug_table replace_tensor(uint32_t index) { return replace_item(snug_read_subgraph(&model, 0).tensors, index); }

static void the_file_must_be_a_model(void **state) {
    (void)state;
    start_afresh();
    expect(SNUG_OK, "");
    bytes[7] = '2';
    expect(SNUG_ERROR_NOT_A_MODEL, "expected \"TFL3\"");
    /* No runtime takes a FlatBuffer with its size in front. */
    memcpy((uint8_t *)memmove(bytes + 4, bytes, editor.size) - 4, &editor.size, 4);
    editor.size += 4;
    expect(SNUG_ERROR_NOT_A_MODEL, "expected \"TFL3\"");
    set(snug_root_table(&model.file), MODEL_VERSION, 2);
    expect(SNUG_ERROR_UNSUPPORTED, "schema version 2; expected 3");
    set_list(snug_root_table(&model.file), MODEL_SUBGRAPHS, NULL, 0, 4);
    expect(SNUG_ERROR_MALFORMED, "no subgraph");
    set(tensor(INPUT), TENSOR_NAME, 1 << 20);
    expect(SNUG_ERROR_MALFORMED, "damaged or cut short");
    set(item(model.signatures, 0), SIGNATURE_SUBGRAPH, 1);
    expect(SNUG_ERROR_MALFORMED, "signature 0 names subgraph 1 of 1");
}

static void tensors_must_be_sound(void **state) {
    (void)state;
    start_afresh();
    SET_LIST(tensor(INPUT), TENSOR_SHAPE, int32_t, 1, 1, 1, 1, 1, 1, 1, 3);
    expect(SNUG_OK, "");
    SET_LIST(tensor(INPUT), TENSOR_SHAPE, int32_t, 1, 1, 1, 1, 1, 1, 1, 1, 3);
    expect(SNUG_ERROR_LIMIT, "rank 9; the limit is 8");
    SET_LIST(tensor(INPUT), TENSOR_SHAPE, int32_t, -1, 3);
    expect(SNUG_ERROR_DYNAMIC_SHAPE, "extent -1 on axis 0");
    SET_LIST(tensor(INPUT), TENSOR_SHAPE, int32_t, 65536, 65536, 3);
    expect(SNUG_ERROR_LIMIT, "larger than the limit");
    SET_LIST(tensor(INPUT), TENSOR_SHAPE, int32_t, 65536, 65536, 0);
    expect(SNUG_ERROR_LIMIT, "larger than the limit");
    set(tensor(INPUT), TENSOR_TYPE, 5);
    expect(SNUG_ERROR_UNSUPPORTED, "type string of tensor 0");
    set(tensor(WEIGHTS), TENSOR_TYPE, 20);
    expect(SNUG_ERROR_UNSUPPORTED, "type uint4 of tensor 1");
    set(tensor(WEIGHTS), TENSOR_TYPE, 22);
    expect(SNUG_ERROR_UNSUPPORTED, "type float8_e5m2 of tensor 1");
    set(tensor(WEIGHTS), TENSOR_TYPE, 0xff);
    expect(SNUG_ERROR_UNSUPPORTED, "type unknown of tensor 1");
    set(tensor(BIAS), TENSOR_BUFFER, 99);
    expect(SNUG_ERROR_MALFORMED, "names buffer 99 of 4");
    SET_LIST(tensor(BIAS), TENSOR_SHAPE, int32_t, 3);
    expect(SNUG_ERROR_MALFORMED, "needs 12 bytes of data but has 8");
    SET_LIST(tensor(BIAS), TENSOR_SHAPE, int32_t, 3);
    snug_flat_string(&editor, snug_flat_link(&editor, item(model.metadata, 0).at, METADATA_NAME),
                     "COMPRESSION_METADATA");
    expect(SNUG_ERROR_MALFORMED, "COMPRESSION_METADATA is damaged");
    set(replace_tensor(BIAS), TENSOR_EXTERNAL_BUFFER, 1);
    expect(SNUG_ERROR_UNSUPPORTED, "another file");
}

/* Sets a 64-bit position at `slot` and a 64-bit size after it. They take the room of four fields. */
static void set_span(snug_table table, uint32_t slot, uint64_t at, uint64_t size) {
    uint32_t field_at = snug_flat_link(&editor, table.at, slot);
    uint16_t *vtable = (void *)(bytes + table.at - *(uint32_t *)(void *)(bytes + table.at));
    vtable[2 + slot + 1] = (uint16_t)(field_at + 8 - table.at);
    memcpy(bytes + field_at, (const uint64_t[]){at, size}, 16);
}

static void expect_trailing_bias(uint64_t skipped, uint64_t size, snug_status status, const char *text) {
    snug_table buffer = replace_item(model.buffers, 2);
    set_span(buffer, BUFFER_OFFSET, editor.size + skipped, size);
    editor.size += 12;
    expect(status, text);
}

static void data_may_follow_the_flatbuffer(void **state) {
    (void)state;
    const uint64_t high_half = 1ull << 32;
    start_afresh();
    expect_trailing_bias(4, 8, SNUG_OK, "");
    expect_trailing_bias(4, 9, SNUG_ERROR_MALFORMED, "cut short");
    expect_trailing_bias(high_half, 8, SNUG_ERROR_MALFORMED, "cut short");
    expect_trailing_bias(0, high_half + 8, SNUG_ERROR_MALFORMED, "cut short");
    expect_trailing_bias(2, 8, SNUG_ERROR_MALFORMED, "unaligned");

    /* Converters write a position of 1 for a buffer without data. */
    set_span(replace_item(model.buffers, 0), BUFFER_OFFSET, 1, 1);
    expect(SNUG_OK, "");
}

static void quantization_must_be_sound(void **state) {
    (void)state;
    start_afresh();
    const float wrong[] = {NAN, INFINITY, -1};
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++) {
        SET_LIST(quantization(WEIGHTS), QUANTIZATION_SCALE, float, 1, wrong[i]);
        expect(SNUG_ERROR_MALFORMED, "negative or not finite");
    }
    SET_LIST(quantization(HIDDEN), QUANTIZATION_SCALE, float, 0);
    expect(SNUG_ERROR_MALFORMED, "needs a scale above zero");
    SET_LIST(quantization(INPUT), QUANTIZATION_ZERO_POINT, int64_t, 128);
    expect(SNUG_ERROR_MALFORMED, "outside the range of int8");
    SET_LIST(quantization(INPUT), QUANTIZATION_ZERO_POINT, int64_t, 1ll << 32);
    expect(SNUG_ERROR_MALFORMED, "outside the range of int8");
    SET_LIST(quantization(WEIGHTS), QUANTIZATION_ZERO_POINT, int64_t, 0, 0, 0);
    expect(SNUG_ERROR_MALFORMED, "2 scales but 3 zero points");
    for (int32_t axis = -1; axis <= 2; axis++) {
        set(quantization(WEIGHTS), QUANTIZATION_DIMENSION, axis);
        expect(axis ? SNUG_ERROR_MALFORMED : SNUG_OK, axis ? "not the extent of its axis" : "");
    }
    set(quantization(WEIGHTS), QUANTIZATION_DETAILS_TYPE, 2);
    expect(SNUG_ERROR_UNSUPPORTED, "blockwise");
    set(quantization(WEIGHTS), QUANTIZATION_DETAILS_TYPE, 3);
    expect(SNUG_ERROR_UNSUPPORTED, "multi-axis");
}

/* Otherwise the caller could be handed a ring, or a constant, to fill. */
static void a_variable_input_has_no_other_writer(void **state) {
    (void)state;
    snug_test_tensor plain = snug_test_float(SNUG_SHAPE(2), NULL), variable = snug_test_variable(plain);
    snug_draft_subgraph graph = {
        .tensors = SNUG_TENSORS(snug_test_constant(SNUG_TENSOR(float, SNUG_SHAPE(2), 1, 2)), variable, plain),
        .inputs = SNUG_INDICES(1),
        .outputs = SNUG_INDICES(2),
        .operators = SNUG_DRAFT_OPERATORS({.op = &snug_op_neg, .inputs = SNUG_INDICES(0), .outputs = SNUG_INDICES(1)},
                                          {.op = &snug_op_neg, .inputs = SNUG_INDICES(1), .outputs = SNUG_INDICES(2)})};
    write_and_open(&(snug_draft_model){.subgraphs = &graph, .subgraph_count = 1});
    expect(SNUG_ERROR_MALFORMED, "tensor 1 has two writers");
}

static void the_graph_must_be_sound(void **state) {
    (void)state;
    start_afresh();
    set(operator_at(1), OPERATOR_OPCODE, 2);
    expect(SNUG_ERROR_MALFORMED, "operator code 2 of 2");
    SET_LIST(operator_at(1), OPERATOR_INPUTS, int32_t, 5);
    expect(SNUG_ERROR_MALFORMED, "operator inputs is tensor 5");
    SET_LIST(operator_at(1), OPERATOR_OUTPUTS, int32_t, -1);
    expect(SNUG_ERROR_MALFORMED, "operator outputs is tensor -1");
    SET_LIST(operator_at(1), OPERATOR_INPUTS, int32_t, -1);
    expect(SNUG_ERROR_MALFORMED, "omitted but required");
    SET_LIST(operator_at(1), OPERATOR_INPUTS, int32_t, HIDDEN, HIDDEN);
    expect(SNUG_ERROR_MALFORMED, "2 inputs; expected at most 1");
    SET_LIST(operator_at(0), OPERATOR_INPUTS, int32_t, INPUT);
    expect(SNUG_ERROR_MALFORMED, "1 inputs; expected at least 2");
    SET_LIST(operator_at(1), OPERATOR_OUTPUTS, int32_t, OUTPUT, OUTPUT);
    expect(SNUG_ERROR_MALFORMED, "2 outputs; expected 1");
    SET_LIST(operator_at(1), OPERATOR_INPUTS, int32_t, OUTPUT);
    expect(SNUG_ERROR_MALFORMED, "tensor 4 is read before anything writes it");
    SET_LIST(item(model.subgraphs, 0), SUBGRAPH_INPUTS, int32_t, INPUT, HIDDEN);
    expect(SNUG_ERROR_MALFORMED, "tensor 3 has two writers");
    SET_LIST(tensor(OUTPUT), TENSOR_SHAPE, int32_t, 2, 1);
    expect(SNUG_ERROR_MALFORMED, "declared as [2,1] but works out as [1,2]");
    SET_LIST(operator_at(1), OPERATOR_INPUTS, int32_t, OUTPUT);
    set(tensor(OUTPUT), TENSOR_BUFFER, 1);
    expect(SNUG_ERROR_MALFORMED, "tensor 4 is read as a constant, and then written");

    snug_table bias = replace_tensor(BIAS);
    set(bias, TENSOR_TYPE, SNUG_INT32);
    SET_LIST(bias, TENSOR_SHAPE, int32_t, 2);
    snug_flat_table(&editor, snug_flat_link(&editor, bias.at, TENSOR_SPARSITY), 0);
    expect(SNUG_ERROR_UNSUPPORTED, "its bias, tensor 2, is sparse");
}

static void name_operator(uint32_t index, const char *name) {
    set(item(model.codes, index), OPCODE_BUILTIN, SNUG_CODE_CUSTOM);
    snug_flat_string(&editor, snug_flat_link(&editor, item(model.codes, index).at, OPCODE_CUSTOM), name);
}

static void missing_operators_are_named(void **state) {
    (void)state;
    start_afresh();
    set(item(model.codes, 0), OPCODE_BUILTIN, SNUG_CODE_SKIP_GRAM);
    set(item(model.codes, 1), OPCODE_BUILTIN, 1000);
    expect(SNUG_ERROR_MISSING_OPERATOR, "SKIP_GRAM, unknown (code 1000)");
    name_operator(0, "FlexErf");
    name_operator(1, "FlexErf");
    expect(SNUG_ERROR_MISSING_OPERATOR, "operators: FlexErf; Flex operators need TensorFlow");
    name_operator(0, "ethos-u");
    name_operator(1, "a\nb");
    expect(SNUG_ERROR_MISSING_OPERATOR, "ethos-u, a?b; it needs an NPU");
    name_operator(0, "edgetpu-custom-op");
    expect(SNUG_ERROR_MISSING_OPERATOR, "use the file from before Vela or the Edge TPU compiler");
    set(item(model.codes, 0), OPCODE_BUILTIN, SNUG_CODE_WHERE);
    expect(SNUG_ERROR_MISSING_OPERATOR, "WHERE; a shape depends on the data, so use tf.where(mask, a, b)");

    /* Both fields are signed, and the greater counts. */
    set(item(model.codes, 0), OPCODE_DEPRECATED_BUILTIN, 0x80);
    set(item(model.codes, 1), OPCODE_BUILTIN, -1);
    expect(SNUG_OK, "");
}

/* A copy of the second operator, with room for any field. */
static snug_table replace_second_operator(void) {
    snug_table table = replace_item(snug_read_subgraph(&model, 0).operators, 1);
    set(table, OPERATOR_OPCODE, 1);
    SET_LIST(table, OPERATOR_INPUTS, int32_t, HIDDEN);
    SET_LIST(table, OPERATOR_OUTPUTS, int32_t, OUTPUT);
    return table;
}

static void custom_options_may_follow_the_flatbuffer(void **state) {
    (void)state;
    start_afresh();
    name_operator(1, "custom");
    snug_table table = replace_second_operator();
    editor.size += -editor.size % 4;
    set_span(table, OPERATOR_LARGE_OPTIONS_OFFSET, editor.size, 5);
    assert_int_equal(snug_open_model(&model, bytes, editor.size + 5, NULL), SNUG_OK);
    snug_subgraph subgraph = snug_read_subgraph(&model, 0);
    snug_model_operator op;
    snug_read_operator(&model, &subgraph, 1, &op);
    assert_ptr_equal(op.custom_options.data, bytes + editor.size);
    assert_int_equal(op.custom_options.count, 5);
    assert_int_equal(snug_open_model(&model, bytes, editor.size + 4, NULL), SNUG_ERROR_MALFORMED);
}

static void fields_of_other_operators_and_later_schemas_are_ignored(void **state) {
    (void)state;
    start_afresh();
    snug_table table = replace_second_operator();
    for (uint32_t slot = OPERATOR_LARGE_OPTIONS_SIZE + 1; slot < 32; slot++) set(table, slot, -1);
    expect(SNUG_OK, "");

    /* Read as FULLY_CONNECTED's, this table would ask for shuffled weights. */
    const uint8_t types[] = {SNUG_OPTIONS_FULLY_CONNECTED, SNUG_OPTIONS_CONV_2D, SNUG_OPTIONS_NONE, 200};
    for (size_t i = 0; i < sizeof types; i++) {
        set(operator_at(0), OPERATOR_OPTIONS_TYPE, types[i]);
        uint32_t options = snug_flat_table(&editor, snug_flat_link(&editor, operator_at(0).at, OPERATOR_OPTIONS), 2);
        snug_flat_set(&editor, options, 1, 1);
        expect(i ? SNUG_OK : SNUG_ERROR_UNSUPPORTED, i ? "" : "shuffled");
    }
}

static void shared_lists_cannot_multiply(void **state) {
    (void)state;
    enum { COPIES = 2000 };
    start_afresh();
    uint32_t list = snug_flat_link(&editor, item(model.subgraphs, 0).at, SUBGRAPH_OPERATORS);
    uint32_t operators = snug_flat_vector(&editor, list, NULL, COPIES, 4);
    snug_table shared = {.at = snug_flat_table(&editor, operators, OPERATOR_OUTPUTS)};
    set_list(shared, OPERATOR_INPUTS, NULL, COPIES, 4);
    for (uint32_t i = 0; i < COPIES; i++)
        ((uint32_t *)(void *)(bytes + operators))[i] = shared.at - snug_flat_element(operators, i);
    expect(SNUG_ERROR_LIMIT, "reuses its lists of operator inputs too often");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_file_must_be_a_model),
                                       cmocka_unit_test(tensors_must_be_sound),
                                       cmocka_unit_test(data_may_follow_the_flatbuffer),
                                       cmocka_unit_test(quantization_must_be_sound),
                                       cmocka_unit_test(the_graph_must_be_sound),
                                       cmocka_unit_test(a_variable_input_has_no_other_writer),
                                       cmocka_unit_test(missing_operators_are_named),
                                       cmocka_unit_test(custom_options_may_follow_the_flatbuffer),
                                       cmocka_unit_test(fields_of_other_operators_and_later_schemas_are_ignored),
                                       cmocka_unit_test(shared_lists_cannot_multiply)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
