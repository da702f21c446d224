/* Writes two models whose weights are worked out rather than trained, so that their answers are known. */
#include "testing/model_writer.h"

#include <math.h>
#include <stdio.h>

enum { KNOTS = 32, BINS = 33, LOW_BINS = 12, RELU = 1 };

static bool write_model(const char *path, const snug_draft_subgraph *graph) {
    static _Alignas(16) uint8_t model[4096];
    size_t bytes;
    snug_draft_model draft = {.subgraphs = graph, .subgraph_count = 1};
    if (snug_write_model(&draft, model, sizeof model, &bytes) != SNUG_OK) return false;
    FILE *file = fopen(path, "wb");
    if (!file) return false;
    size_t written = fwrite(model, 1, bytes, file);
    return fclose(file) == 0 && written == bytes;
}

/* Straight lines between points on one period of a sine: each hidden unit changes the slope at its knot. */
static bool write_sine(void) {
    float ones[KNOTS], knots[KNOTS], bends[KNOTS], slope = 0;
    const float step = 6.2831853F / KNOTS;
    for (int i = 0; i < KNOTS; i++) {
        float x = (float)i * step;
        ones[i] = 1;
        knots[i] = -x;
        bends[i] = (sinf(x + step) - sinf(x)) / step - slope;
        slope += bends[i];
    }
    snug_test_tensor scalar = snug_test_float(SNUG_SHAPE(1, 1), NULL);
    snug_draft_subgraph graph = {
        .tensors = SNUG_TENSORS(scalar, snug_test_constant(snug_test_float(SNUG_SHAPE(KNOTS, 1), ones)),
                                snug_test_constant(snug_test_float(SNUG_SHAPE(KNOTS), knots)),
                                snug_test_float(SNUG_SHAPE(1, KNOTS), NULL),
                                snug_test_constant(snug_test_float(SNUG_SHAPE(1, KNOTS), bends)), scalar),
        .inputs = SNUG_INDICES(0),
        .outputs = SNUG_INDICES(5),
        .operators = SNUG_DRAFT_OPERATORS(
            {.op = &snug_op_fully_connected,
             .inputs = SNUG_INDICES(0, 1, 2),
             .outputs = SNUG_INDICES(3),
             .options = SNUG_OPTIONS(snug_test_option(0, RELU))},
            {.op = &snug_op_fully_connected, .inputs = SNUG_INDICES(3, 4), .outputs = SNUG_INDICES(5)}),
    };
    return write_model("sine.tflite", &graph);
}

/* Takes a spectrum, and says whether more of it is low or high. */
static bool write_spotter(void) {
    float weights[2 * BINS];
    for (int bin = 0; bin < BINS; bin++) {
        weights[bin] = bin < LOW_BINS ? 1 : 0;
        weights[BINS + bin] = 1 - weights[bin];
    }
    snug_draft_subgraph graph = {
        .tensors = SNUG_TENSORS(snug_test_quantized(SNUG_INT8, SNUG_SHAPE(1, BINS), NULL, 0.02F, -128),
                                snug_test_constant(snug_test_symmetric(SNUG_INT8, SNUG_SHAPE(2, BINS), weights)),
                                snug_test_quantized(SNUG_INT8, SNUG_SHAPE(1, 2), NULL, 0.1F, -128),
                                snug_test_quantized(SNUG_INT8, SNUG_SHAPE(1, 2), NULL, 1.0F / 256, -128)),
        .inputs = SNUG_INDICES(0),
        .outputs = SNUG_INDICES(3),
        .operators = SNUG_DRAFT_OPERATORS(
            {.op = &snug_op_fully_connected, .inputs = SNUG_INDICES(0, 1), .outputs = SNUG_INDICES(2)},
            {.op = &snug_op_softmax,
             .inputs = SNUG_INDICES(2),
             .outputs = SNUG_INDICES(3),
             .options = SNUG_OPTIONS(snug_test_float_option(0, 1))}),
    };
    return write_model("spotter.tflite", &graph);
}

int main(void) { return !write_sine() || !write_spotter(); }
