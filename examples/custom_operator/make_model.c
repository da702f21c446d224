/* Writes the example's model, QUANTIZE -> RunningMedian -> DEQUANTIZE, in place of a training script. */
#include "testing/model_writer.h"

#include <stdio.h>

int main(int argc, char **argv) {
    snug_test_tensor real = snug_test_float(SNUG_SHAPE(1, 2), NULL);
    snug_test_tensor quantized = snug_test_quantized(SNUG_INT8, SNUG_SHAPE(1, 2), NULL, 0.5f, -20);
    snug_draft_subgraph graph = {
        .tensors = SNUG_TENSORS(real, quantized, quantized, real),
        .inputs = SNUG_INDICES(0),
        .outputs = SNUG_INDICES(3),
        .operators =
            SNUG_DRAFT_OPERATORS({.op = &snug_op_quantize, .inputs = SNUG_INDICES(0), .outputs = SNUG_INDICES(1)},
                                 {.custom_name = "RunningMedian",
                                  .custom_options = "\3",
                                  .custom_options_bytes = 1,
                                  .inputs = SNUG_INDICES(1),
                                  .outputs = SNUG_INDICES(2)},
                                 {.op = &snug_op_dequantize, .inputs = SNUG_INDICES(2), .outputs = SNUG_INDICES(3)}),
    };
    static _Alignas(16) uint8_t model[2048];
    size_t bytes;
    snug_draft_model draft = {.subgraphs = &graph, .subgraph_count = 1};
    if (argc != 2 || snug_write_model(&draft, model, sizeof model, &bytes) != SNUG_OK) return 1;
    FILE *file = fopen(argv[1], "wb");
    if (!file) return 1;
    size_t written = fwrite(model, 1, bytes, file);
    return fclose(file) != 0 || written != bytes;
}
