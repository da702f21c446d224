#include "support/large.h"

#include "support/kit.h"
#include "support/random.h"
#include <stdlib.h>
#include <string.h>

enum { CHANNELS = 32, WEIGHTS = CHANNELS * 3 * 3 * CHANNELS, NAME_BYTES = 16 };

typedef struct large_draft {
    snug_test_tensor *tensors;
    snug_draft_operator *operators;
    int32_t *operands, *outputs;
    int32_t tensor_count, operator_count, operand_count, output_count;
} large_draft;

const char *large_name(large_kind kind) {
    return (const char *[]){"chain", "readers", "skips", "join", "split", "names", "variables", "network"}[kind];
}

static int32_t add_tensor(large_draft *draft, snug_test_tensor tensor) {
    draft->tensors[draft->tensor_count] = tensor;
    return draft->tensor_count++;
}

static snug_draft_indices add_operands(large_draft *draft, int32_t first, int32_t step, int32_t count) {
    snug_draft_indices indices = {draft->operands + draft->operand_count, (size_t)count};
    for (int32_t i = 0; i < count; i++) draft->operands[draft->operand_count++] = first + i * step;
    return indices;
}

/* Returns its result, which is like the model's input. `second` is -1 for a unary operator. */
static int32_t add_operator(large_draft *draft, const snug_operator *op, int32_t first, int32_t second) {
    int32_t result = add_tensor(draft, draft->tensors[0]);
    draft->operators[draft->operator_count++] =
        (snug_draft_operator){.op = op,
                              .inputs = add_operands(draft, first, second - first, second < 0 ? 1 : 2),
                              .outputs = add_operands(draft, result, 0, 1)};
    return result;
}

static int32_t add_convolution(large_draft *draft, int32_t input) {
    static int8_t weights[WEIGHTS];
    static snug_test_field strides[] = {{.slot = 1, .bits = 1}, {.slot = 2, .bits = 1}};
    if (draft->operator_count == 0) random_bytes(&(uint64_t){1}, weights, sizeof weights);
    snug_test_tensor filter = snug_test_stored(SNUG_INT8, SNUG_SHAPE(CHANNELS, 3, 3, CHANNELS), weights);
    int32_t index = add_tensor(draft, snug_test_constant(snug_test_scaled(filter, 0x1p-10f, 0)));
    int32_t result = add_operator(draft, &snug_op_conv_2d, input, index);
    draft->operators[draft->operator_count - 1].options = (snug_test_fields){strides, 2};
    return result;
}

static void add_operators(large_draft *draft, large_kind kind, int32_t count) {
    int32_t last = 0, skipped = 0;
    for (int32_t i = 0; i < count; i++) {
        if (kind == LARGE_READERS)
            last = draft->outputs[draft->output_count++] = add_operator(draft, &snug_op_neg, 0, -1);
        else if (kind == LARGE_SKIPS && i >= count / 2)
            last = add_operator(draft, &snug_op_add, last, count - 1 - i);
        else if (kind == LARGE_VARIABLES)
            last = add_operator(draft, &snug_op_add, last, add_tensor(draft, snug_test_variable(draft->tensors[0])));
        else if (kind == LARGE_NETWORK && i % 8 == 7)
            last = skipped = add_operator(draft, &snug_op_add, last, skipped);
        else
            last = kind == LARGE_NETWORK ? add_convolution(draft, last) : add_operator(draft, &snug_op_neg, last, -1);
    }
    if (kind != LARGE_READERS) draft->outputs[draft->output_count++] = last;
}

static void add_hourglass(large_draft *draft, int32_t count) {
    int32_t last = 0;
    /* A convolution adds two tensors, of which its result is the second. */
    for (int32_t i = 0; i < count / 2; i++) last = add_convolution(draft, last);
    for (int32_t i = count / 2; i--;) last = add_operator(draft, &snug_op_add, last, 2 * i);
    draft->outputs[draft->output_count++] = last;
}

static void add_wide_operator(large_draft *draft, large_kind kind, int32_t count) {
    bool joins = kind == LARGE_JOIN;
    if (!joins) draft->tensors[0].shape = SNUG_SHAPE(count, 3);
    for (int32_t i = 0; i < (joins ? 1 : count); i++)
        draft->outputs[draft->output_count++] = add_tensor(draft, snug_test_float(SNUG_SCALAR, NULL));
    draft->operators[draft->operator_count++] =
        (snug_draft_operator){.op = joins ? &snug_op_concatenation : &snug_op_unpack,
                              .inputs = add_operands(draft, 0, 0, joins ? count : 1),
                              .outputs = add_operands(draft, 1, 1, draft->output_count)};
}

/* With `image`, the input is that, and a LARGE_SKIPS is made of convolutions. */
static block write_large(large_kind kind, int32_t count, const snug_test_shape *image) {
    size_t room = 3 * (size_t)count + 3;
    large_draft draft = {.tensors = test_calloc(room, sizeof *draft.tensors),
                         .operators = test_calloc(room, sizeof *draft.operators),
                         .operands = test_calloc(room, sizeof *draft.operands),
                         .outputs = test_calloc(room, sizeof *draft.outputs)};
    char *name = test_calloc(room, NAME_BYTES);
    add_tensor(&draft, image ? snug_test_quantized(SNUG_INT8, *image, NULL, 0.1f, 0)
                             : snug_test_float(SNUG_SHAPE(2, 16), NULL));
    if (kind == LARGE_NAMES) {
        draft.tensors[0].name = memset(name, 'n', (size_t)count * NAME_BYTES);
        draft.output_count = count;
    } else if (kind == LARGE_SKIPS && image) {
        add_hourglass(&draft, count);
    } else {
        (kind == LARGE_JOIN || kind == LARGE_SPLIT ? add_wide_operator : add_operators)(&draft, kind, count);
    }

    snug_draft_subgraph graph = {.tensors = {draft.tensors, (size_t)draft.tensor_count},
                                 .inputs = SNUG_INDICES(0),
                                 .outputs = {draft.outputs, (size_t)draft.output_count},
                                 .operators = {draft.operators, (size_t)draft.operator_count}};
    block file = junk_block(room * (image ? WEIGHTS / 2 : 256) + 1024);
    snug_draft_model model = {.subgraphs = &graph, .subgraph_count = 1};
    assert_int_equal(snug_write_model(&model, file.data, file.bytes, &file.bytes), SNUG_OK);
    test_free(draft.tensors);
    test_free(draft.operators);
    test_free(draft.operands);
    test_free(draft.outputs);
    test_free(name);
    return file;
}

block write_large_model(large_kind kind, int32_t count) {
    return write_large(kind, count, kind == LARGE_NETWORK ? &SNUG_SHAPE(1, 16, 16, CHANNELS) : NULL);
}

block write_large_network(large_kind kind, int32_t count, int32_t height, int32_t width) {
    return write_large(kind, count, &SNUG_SHAPE(1, height, width, CHANNELS));
}
