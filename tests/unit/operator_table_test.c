/* Makes the table in docs/operators.md by loading a small node of each operator in each type, and fails if the page
 * has another. `ninja operator_table` runs it with the word "write", which brings the page up to date. */
#include "builder/lists.h"
#include "load/load.h"
#include "support/files.h"
#include "support/kit.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PAGE SNUG_SOURCE_DIR "/docs/operators.md"
#define TABLE_HEADING "| Operator | Symbol | Types | Memory |\n|---|---|---|---|\n"

/* Operators that no single node can show, with what the table says instead. */
static const char *described_elsewhere(const snug_operator *op) {
    switch (op->code) {
    case SNUG_CODE_IF:
    case SNUG_CODE_WHILE:
    case SNUG_CODE_CALL_ONCE:
    case SNUG_CODE_STABLEHLO_COMPOSITE:
    case SNUG_CODE_VAR_HANDLE:
    case SNUG_CODE_READ_VARIABLE:
    case SNUG_CODE_ASSIGN_VARIABLE: return "[Control flow](#control-flow-and-variables)";
    case SNUG_CODE_DENSIFY: return "[Weights](#weights)";
    default:
        if (op == &snug_op_transpose_conv_bias) return "[Limits](#limits)";
        if (op == &snug_op_tflm_decode) return "[Compression](#compression)";
        if (op == &snug_op_runtime_window) return "[Windows](#windows-at-a-run-time-position)";
        if (op->custom_name && !strncmp(op->custom_name, "Flex", 4)) return "[Tensor lists](#tensor-lists)";
        return op->custom_name ? "[Custom](#tflms-custom-operators)" : NULL;
    }
}

/* Quantized types get a scale of 1 / `steps`. Tensors without values hold zeros. */
static snug_test_tensor tensor_of(snug_type type, snug_test_shape shape, int32_t steps, int32_t zero_point) {
    bool quantized = type == SNUG_INT8 || type == SNUG_UINT8 || type == SNUG_INT16;
    snug_test_tensor tensor = {.type = type, .shape = shape};
    return quantized ? snug_test_scaled(tensor, 1 / (float)steps, zero_point + (type == SNUG_UINT8 ? 128 : 0)) : tensor;
}

/* An output whose shape the operator resolves, with the quantization that it needs in 8 bits. */
static snug_test_tensor result_of(snug_type type, int32_t steps, int32_t zero_point) {
    return type == SNUG_INT16 ? tensor_of(type, SNUG_SCALAR, 32768, 0)
                              : tensor_of(type, SNUG_SCALAR, steps, zero_point);
}

typedef struct findings {
    bool loads, by_rows, accumulates, in_place, joins, slices, has_steps;
} findings;

static void note_traits(void *user, const snug_builder *builder) {
    findings *found = user;
    snug_graph graph = snug_declared_graph(builder);
    for (const snug_graph_step *step = graph.steps; step < graph.steps + graph.step_count; step++) {
        found->has_steps = true;
        found->in_place |= (step->flags & SNUG_STEP_IN_PLACE) != 0;
        found->joins |= (step->flags & SNUG_STEP_JOINS) != 0;
        found->slices |= (step->flags & SNUG_STEP_SLICES) != 0;
        SNUG_EACH_USE (use, &graph, step) {
            if (step->rows < 2 || !use->writes || !graph.values[use->value].bytes) continue;
            found->by_rows |= use->span != SNUG_SPAN_WHOLE;
            found->accumulates |= use->span == SNUG_SPAN_WHOLE;
        }
    }
}

/* `tensors` ends with the node's output, or with all if it has a fixed number. */
static findings load_node(const snug_operator *op, snug_test_tensors tensors, snug_test_fields options) {
    enum { MOST_TENSORS = 24, ARENA_BYTES = 1 << 16 };
    int32_t operands[MOST_TENSORS], inputs[MOST_TENSORS],
        output = (int32_t)tensors.count - (op->outputs == SNUG_ANY_NUMBER ? 1 : op->outputs);
    snug_draft_indices outputs = {(int32_t[]){output, output + 1, output + 2}, tensors.count - (size_t)output};
    size_t input_count = 0;
    for (int32_t i = 0; i < output; i++) {
        operands[i] = tensors.at[i].kind == SNUG_TEST_OMITTED ? -1 : i;
        if (tensors.at[i].kind == SNUG_TEST_ACTIVATION) inputs[input_count++] = i;
    }
    snug_draft_operator node = {.op = op, .inputs = {operands, (size_t)output}, .outputs = outputs, .options = options};
    block model = write_graph(&(snug_draft_subgraph){tensors, {inputs, input_count}, outputs, {&node, 1}});
    block arena = junk_block(ARENA_BYTES);
    findings found = {0};
    snug_build_request request = {.model = model.data,
                                  .model_bytes = model.bytes,
                                  .operators = &op,
                                  .operator_count = 1,
                                  .target = {SNUG_PORTABLE, sizeof(void *)},
                                  .compile = true, /* a loaded slice this small would get no step */
                                  .observe_steps = note_traits,
                                  .user = &found};
    found.loads = snug_build(&request, arena.data, arena.bytes, &(snug_built){0}) == SNUG_OK;
    free(model.data);
    free(arena.data);
    return found;
}

#define DATA(type, ...) tensor_of(type, SNUG_SHAPE(__VA_ARGS__), 128, 0)
#define WEIGHTS(type, ...) snug_test_constant(DATA(type, __VA_ARGS__))
#define INTS(...) snug_test_constant(SNUG_TENSOR(int32_t, SNUG_SHAPE(SNUG_COUNT_OF(int32_t, __VA_ARGS__)), __VA_ARGS__))
#define PAIRS(count, ...) snug_test_constant(SNUG_TENSOR(int32_t, SNUG_SHAPE(count, 2), __VA_ARGS__))
#define NODE(...) load_node(op, SNUG_TENSORS(__VA_ARGS__), options)

/* The options that may not be 0. */
static size_t needed_options(uint32_t code, snug_test_field *fields) {
    static const int64_t borders[] = {0, 1, 1, 0};
    size_t count = 0;
    switch (code) {
    case SNUG_CODE_STABLEHLO_PAD:
        for (uint32_t slot = 0; slot <= 2; slot++) fields[count++] = (snug_test_field){slot, 0, borders, 4, 8};
        break;
    case SNUG_CODE_AVERAGE_POOL_2D:
    case SNUG_CODE_MAX_POOL_2D:
    case SNUG_CODE_L2_POOL_2D:
        for (uint32_t slot = 1; slot <= 4; slot++) fields[count++] = snug_test_option(slot, 2);
        break;
    case SNUG_CODE_CONV_2D:
    case SNUG_CODE_DEPTHWISE_CONV_2D:
    case SNUG_CODE_TRANSPOSE_CONV:
        for (uint32_t slot = 1; slot <= 2; slot++) fields[count++] = snug_test_option(slot, 1);
        break;
    case SNUG_CODE_CONV_3D:
        for (uint32_t slot = 1; slot <= 3; slot++) fields[count++] = snug_test_option(slot, 1);
        break;
    case SNUG_CODE_DEPTH_TO_SPACE:
    case SNUG_CODE_SPACE_TO_DEPTH:
    case SNUG_CODE_PACK: fields[count++] = snug_test_option(0, 2); break;
    case SNUG_CODE_SPLIT:
    case SNUG_CODE_SPLIT_V:
    case SNUG_CODE_UNPACK:
    case SNUG_CODE_SVDF:
    case SNUG_CODE_CONCATENATION:
    case SNUG_CODE_GATHER: fields[count++] = snug_test_option(0, 1); break;
    case SNUG_CODE_ONE_HOT: fields[count++] = snug_test_option(0, -1); break;
    case SNUG_CODE_UNIDIRECTIONAL_SEQUENCE_LSTM: fields[count++] = snug_test_option(0, SNUG_ACTIVATION_TANH); break;
    default: break;
    }
    return count;
}

static findings probe_layer(const snug_operator *op, snug_type type, snug_test_fields options) {
    bool real = type == SNUG_FLOAT32;
    snug_type narrow = type == SNUG_INT16 ? SNUG_INT8 : type, wide = real ? type : SNUG_INT16;
    snug_test_tensor x = DATA(type, 1, 4, 4, 4), y = tensor_of(type, SNUG_SCALAR, 128, 0), none = snug_test_omitted();
    snug_test_tensor w = WEIGHTS(narrow, 4, 4), b = WEIGHTS(real ? type : type == narrow ? SNUG_INT32 : SNUG_INT64, 4);
    switch (op->code) {
    case SNUG_CODE_CONV_2D: return NODE(x, WEIGHTS(narrow, 4, 3, 3, 4), b, y);
    case SNUG_CODE_DEPTHWISE_CONV_2D: return NODE(x, WEIGHTS(narrow, 1, 3, 3, 4), b, y);
    case SNUG_CODE_TRANSPOSE_CONV: return NODE(INTS(1, 4, 4, 4), WEIGHTS(narrow, 4, 3, 3, 4), x, b, y);
    case SNUG_CODE_FULLY_CONNECTED: return NODE(x, WEIGHTS(narrow, 4, 64), b, y);
    case SNUG_CODE_PRELU: return NODE(x, w, y);
    case SNUG_CODE_SVDF:
        return NODE(DATA(type, 1, 4), w, WEIGHTS(wide, 4, 2), b, snug_test_variable(DATA(wide, 1, 8)), y);
    default:
        return NODE(DATA(type, 1, 4, 4), w, w, w, w, w, w, w, w, none, none, none, b, b, b, b, none, none,
                    snug_test_variable(DATA(type, 1, 4)), snug_test_variable(DATA(wide, 1, 4)), y);
    }
}

/* Tries an operator on data of one type. One without a case here takes its fewest inputs, all alike. */
static findings probe(const snug_operator *op, snug_type type) {
    snug_test_field fields[4];
    snug_test_fields options = {fields, needed_options(op->code, fields)};
    snug_test_tensor x = DATA(type, 1, 4, 4, 4), y = tensor_of(type, SNUG_SCALAR, 128, 0);
    snug_test_tensor truth = {.type = SNUG_BOOL}, index = {.type = SNUG_INT32};
    /* clang-format off */
    switch (op->code) {
    case SNUG_CODE_CONV_2D: case SNUG_CODE_DEPTHWISE_CONV_2D: case SNUG_CODE_TRANSPOSE_CONV: case SNUG_CODE_PRELU:
    case SNUG_CODE_FULLY_CONNECTED: case SNUG_CODE_SVDF: case SNUG_CODE_UNIDIRECTIONAL_SEQUENCE_LSTM:
        return probe_layer(op, type, options);
    case SNUG_CODE_EQUAL: case SNUG_CODE_NOT_EQUAL: case SNUG_CODE_LESS: case SNUG_CODE_LESS_EQUAL:
    case SNUG_CODE_GREATER: case SNUG_CODE_GREATER_EQUAL:
        return NODE(x, x, truth);
    case SNUG_CODE_MEAN: case SNUG_CODE_SUM: case SNUG_CODE_REDUCE_MAX: case SNUG_CODE_REDUCE_MIN:
    case SNUG_CODE_REDUCE_PROD: case SNUG_CODE_REDUCE_ALL: case SNUG_CODE_REDUCE_ANY: case SNUG_CODE_GATHER:
        return NODE(x, INTS(1, 2), y);
    case SNUG_CODE_CUMSUM: case SNUG_CODE_REVERSE_V2: case SNUG_CODE_EXPAND_DIMS: return NODE(x, INTS(3), y);
    case SNUG_CODE_ARG_MAX: case SNUG_CODE_ARG_MIN: return NODE(x, INTS(3), index);
    case SNUG_CODE_ADD_N: case SNUG_CODE_CONCATENATION: case SNUG_CODE_PACK: return NODE(x, x, y);
    case SNUG_CODE_SELECT: case SNUG_CODE_SELECT_V2: return NODE(DATA(SNUG_BOOL, 1, 4, 4, 4), x, x, y);
    case SNUG_CODE_PAD: case SNUG_CODE_MIRROR_PAD: return NODE(x, PAIRS(4, 0, 0, 1, 1, 1, 1, 0, 0), y);
    case SNUG_CODE_STABLEHLO_PAD: return NODE(x, WEIGHTS(type, 1), y);
    case SNUG_CODE_PADV2: return NODE(x, PAIRS(4, 0, 0, 1, 1, 1, 1, 0, 0), WEIGHTS(type, 1), y);
    case SNUG_CODE_RESIZE_BILINEAR: case SNUG_CODE_RESIZE_NEAREST_NEIGHBOR: case SNUG_CODE_RESHAPE:
        return NODE(x, INTS(8, 8), y);
    case SNUG_CODE_SOFTMAX: case SNUG_CODE_LOGISTIC: return NODE(x, result_of(type, 256, INT8_MIN));
    case SNUG_CODE_LOG_SOFTMAX: return NODE(x, result_of(type, 16, INT8_MAX));
    case SNUG_CODE_TANH: return NODE(x, result_of(type, 128, 0));
    case SNUG_CODE_QUANTIZE: return NODE(x, tensor_of(SNUG_INT8, SNUG_SCALAR, 64, 0));
    case SNUG_CODE_DEQUANTIZE: return NODE(x, {.type = SNUG_FLOAT32});
    case SNUG_CODE_CAST: return NODE(x, {.type = type == SNUG_INT32 ? SNUG_FLOAT32 : SNUG_INT32});
    case SNUG_CODE_SHAPE: return NODE(x, index);
    case SNUG_CODE_BROADCAST_ARGS: return NODE(DATA(type, 2), DATA(type, 2), y);
    case SNUG_CODE_BROADCAST_TO: return NODE(DATA(type, 1, 4, 4, 1), INTS(1, 4, 4, 4), y);
    case SNUG_CODE_TILE: return NODE(x, INTS(1, 1, 2, 2), y);
    case SNUG_CODE_TRANSPOSE: return NODE(x, INTS(0, 1, 3, 2), y);
    case SNUG_CODE_FILL: return NODE(INTS(1, 4, 4, 4), y, y);
    case SNUG_CODE_ONE_HOT: return NODE(DATA(SNUG_INT32, 1, 4, 4), INTS(4), y, y, y);
    case SNUG_CODE_EMBEDDING_LOOKUP: return NODE(DATA(SNUG_INT32, 4), WEIGHTS(type, 4, 4), y);
    case SNUG_CODE_GATHER_ND: return NODE(x, PAIRS(2, 0, 1, 0, 3), y);
    case SNUG_CODE_DYNAMIC_UPDATE_SLICE: return NODE(x, DATA(type, 1, 1, 4, 4), INTS(0, 1, 0, 0), y);
    case SNUG_CODE_SLICE: return NODE(x, INTS(0, 1, 0, 0), INTS(1, 2, 4, 4), y);
    case SNUG_CODE_STRIDED_SLICE: return NODE(x, INTS(0, 1, 0, 0), INTS(1, 3, 4, 4), INTS(1, 1, 1, 1), y);
    case SNUG_CODE_RANGE:
        return NODE(WEIGHTS(type, 1), WEIGHTS(type, 1), snug_test_constant(snug_test_stored(type, SNUG_SHAPE(1), "nonzero")), y);
    case SNUG_CODE_SCATTER_ND: return NODE(DATA(SNUG_INT32, 1, 1), snug_test_scaled(x, 1, 0), INTS(2, 4, 4, 4), y);
    case SNUG_CODE_TOPK_V2: return NODE(x, INTS(2), y, index);
    case SNUG_CODE_CONV_3D: return NODE(DATA(type, 1, 4, 2, 2, 1), WEIGHTS(type, 2, 2, 2, 1, 1), y);
    case SNUG_CODE_RFFT2D: return NODE(x, INTS(1, 4), {.type = SNUG_COMPLEX64});
    case SNUG_CODE_COMPLEX_ABS: case SNUG_CODE_REAL: case SNUG_CODE_IMAG: return NODE(x, {.type = SNUG_FLOAT32});
    case SNUG_CODE_NON_MAX_SUPPRESSION_V4: return NODE(DATA(type, 4, 4), DATA(type, 4), INTS(2), y, y, index, index);
    case SNUG_CODE_NON_MAX_SUPPRESSION_V5: return NODE(DATA(type, 4, 4), DATA(type, 4), INTS(2), y, y, y, index, y, index);
    case SNUG_CODE_SPLIT: return NODE(INTS(1), x, y);
    case SNUG_CODE_SPLIT_V: return NODE(x, INTS(4), INTS(1), y);
    case SNUG_CODE_SPACE_TO_BATCH_ND: case SNUG_CODE_BATCH_TO_SPACE_ND:
        return NODE(DATA(type, 4, 4, 4, 4), INTS(2, 2), PAIRS(2, 0, 0, 0, 0), y);
    default: return op->min_inputs == 2 ? NODE(x, x, y) : NODE(x, y);
    }
    /* clang-format on */
}

static void list_if(FILE *page, bool holds, const char **separator, const char *words) {
    if (!holds) return;
    fprintf(page, "%s%s", *separator, words);
    *separator = ", ";
}

static void print_probed_columns(FILE *page, const snug_operator *op, const char *name) {
    static const snug_type types[] = {SNUG_FLOAT32, SNUG_INT8,  SNUG_INT16, SNUG_UINT8,
                                      SNUG_INT32,   SNUG_INT64, SNUG_BOOL};
    findings first = {0};
    const char *separator = "";
    for (size_t i = 0; i < sizeof types / sizeof *types; i++) {
        findings found = probe(op, types[i]);
        list_if(page, found.loads, &separator, snug_type_name(types[i]));
        if (!first.loads) first = found;
    }
    if (!first.loads) {
        first = probe(op, SNUG_COMPLEX64);
        list_if(page, first.loads, &separator, "complex64");
    }
    if (!first.loads) fail_msg("snug_op_%s loads in no type; give it a case in probe()", name);
    fputs(" |", page);
    separator = " ";
    list_if(page, !first.has_steps, &separator, "free");
    list_if(page, first.by_rows, &separator, "rows");
    list_if(page, first.accumulates, &separator, "accumulates");
    list_if(page, first.in_place, &separator, "in place");
    list_if(page, first.slices, &separator, "view");
    list_if(page, first.joins, &separator, "joins");
}

static void print_row(FILE *page, const snug_operator *op, const char *name) {
    fprintf(page, "| %s | `snug_op_%s` | ", op->custom_name ? op->custom_name : snug_builtin_name(op->code), name);
    if (described_elsewhere(op))
        fprintf(page, "%s |", described_elsewhere(op));
    else
        print_probed_columns(page, op, name);
    fputs(" |\n", page);
}

static void page_has_the_current_table(void **state) {
    bool rewrite = *state != NULL;
    block stored = read_file("docs/operators.md");
    char *text = strndup((const char *)stored.data, stored.bytes), *current = NULL;
    const char *table = strstr(text, TABLE_HEADING);
    assert_non_null(table);
    size_t bytes = 0;
    FILE *page = rewrite ? fopen(PAGE, "w") : open_memstream(&current, &bytes);
    assert_non_null(page);
    fprintf(page, "%.*s" TABLE_HEADING, (int)(table - text), text);
#define PRINT_ROW(name) print_row(page, &snug_op_##name, #name);
    SNUG_OPERATORS(PRINT_ROW)
    assert_int_equal(fclose(page), 0);
    if (!rewrite && strcmp(current, text) != 0) fail_msg("%s is out of date: build the target operator_table", PAGE);
    free(current);
    free(text);
    free(stored.data);
}

int main(int argc, char **argv) {
    char *rewrite = argc > 1 && strcmp(argv[1], "write") == 0 ? argv[1] : NULL;
    const struct CMUnitTest tests[] = {cmocka_unit_test_prestate(page_has_the_current_table, rewrite)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
