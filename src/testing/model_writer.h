/* Writes a .tflite file from a description, for tests on the host and on boards. Indices and shapes are written as
 * they are given, so it can also make models that contradict themselves.
 *
 *     snug_draft_subgraph graph = {
 *         .tensors = SNUG_TENSORS(snug_test_float(SNUG_SHAPE(4), NULL), snug_test_float(SNUG_SHAPE(4), NULL)),
 *         .inputs = SNUG_INDICES(0),
 *         .outputs = SNUG_INDICES(1),
 *         .operators = SNUG_DRAFT_OPERATORS(
 *             {.op = &snug_op_relu, .inputs = SNUG_INDICES(0), .outputs = SNUG_INDICES(1)}),
 *     };
 *     snug_write_model(&(snug_draft_model){.subgraphs = &graph, .subgraph_count = 1}, memory, bytes, &size); */
#ifndef SNUG_TESTING_MODEL_WRITER_H
#define SNUG_TESTING_MODEL_WRITER_H

#include <snug/testing.h>

typedef struct snug_draft_indices {
    const int32_t *at;
    size_t count;
} snug_draft_indices;

typedef struct snug_draft_operator {
    /* Supplies the next three fields. Without it, a `custom_name` implies the code. */
    const snug_operator *op;
    const char *custom_name;
    uint32_t code;        /* a SNUG_CODE_ */
    uint8_t options_type; /* a SNUG_OPTIONS_ */
    snug_draft_indices inputs, outputs, intermediates;
    snug_test_fields options;
    const void *custom_options;
    size_t custom_options_bytes;
} snug_draft_operator;

typedef struct snug_draft_operators {
    const snug_draft_operator *at;
    size_t count;
} snug_draft_operators;

typedef struct snug_draft_subgraph {
    snug_test_tensors tensors; /* only constants' and variables' values are written */
    snug_draft_indices inputs, outputs;
    snug_draft_operators operators;
} snug_draft_subgraph;

typedef struct snug_draft_metadata {
    const char *name;
    const void *data;
    size_t bytes;
} snug_draft_metadata;

typedef struct snug_draft_signature {
    const char *name;
    uint32_t subgraph;
    snug_draft_indices inputs, outputs;
    const char *const *input_names, *const *output_names; /* one for each index */
} snug_draft_signature;

typedef struct snug_draft_model {
    const snug_draft_subgraph *subgraphs;
    size_t subgraph_count;
    const snug_draft_metadata *metadata;
    size_t metadata_count;
    const snug_draft_signature *signatures;
    size_t signature_count;
} snug_draft_model;

#define SNUG_INDICES(...) ((snug_draft_indices){(const int32_t[]){__VA_ARGS__}, SNUG_COUNT_OF(int32_t, __VA_ARGS__)})
#define SNUG_DRAFT_OPERATORS(...)                                       \
    ((snug_draft_operators){(const snug_draft_operator[]){__VA_ARGS__}, \
                            SNUG_COUNT_OF(snug_draft_operator, __VA_ARGS__)})

/* The file starts at `memory`, which is 4-aligned. SNUG_ERROR_ARENA if it does not fit, and SNUG_ERROR_ARGUMENT for a
 * tensor whose values cannot be stored. */
snug_status snug_write_model(const snug_draft_model *model, void *memory, size_t bytes, size_t *model_bytes);

#endif
