#include "running_median.h"

#include <string.h>

typedef struct median_node {
    int8_t *history; /* `window` frames, in a ring */
    uint8_t window, oldest;
    int sorted; /* a scratch index */
} median_node;

static snug_status init(snug_context *context) {
    size_t bytes;
    const uint8_t *options = snug_context_options(context, &bytes);
    if (bytes != 1 || options[0] % 2 == 0) return snug_context_fail(context, "the options must be one odd byte");
    median_node *node = snug_context_persistent(context, sizeof *node);
    if (!node) return SNUG_ERROR_ARENA;
    node->window = options[0];
    snug_context_set_data(context, node);
    return SNUG_OK;
}

/* The model is untrusted: check all that invoke relies on. */
static snug_status prepare(snug_context *context) {
    median_node *node = snug_context_data(context);
    snug_tensor input = snug_context_input(context, 0), output = snug_context_output(context, 0);
    if (input.type != SNUG_INT8 || output.type != SNUG_INT8)
        return snug_context_fail(context, "takes int8 to int8, not %s to %s", snug_type_name(input.type),
                                 snug_type_name(output.type));
    if (output.bytes != input.bytes || output.scale != input.scale || output.zero_point != input.zero_point)
        return snug_context_fail(context, "the output must have the input's size and quantization");
    if (input.bytes > SIZE_MAX / node->window) return snug_context_fail(context, "the input is too large");
    /* If either fails, the context fails the load. */
    node->history = snug_context_persistent(context, node->window * input.bytes);
    node->sorted = snug_context_request_scratch(context, node->window);
    return SNUG_OK;
}

static snug_status reset(snug_context *context) {
    median_node *node = snug_context_data(context);
    snug_tensor input = snug_context_input(context, 0);
    memset(node->history, (int)input.zero_point, node->window * input.bytes);
    node->oldest = 0;
    return SNUG_OK;
}

static void insert(int8_t *sorted, size_t count, int8_t value) {
    for (; count && sorted[count - 1] > value; count--) sorted[count] = sorted[count - 1];
    sorted[count] = value;
}

static snug_status invoke(snug_context *context) {
    median_node *node = snug_context_data(context);
    snug_tensor input = snug_context_input(context, 0);
    int8_t *output = snug_context_output(context, 0).data;
    int8_t *sorted = snug_context_scratch(context, node->sorted);

    memcpy(node->history + node->oldest * input.bytes, input.data, input.bytes);
    node->oldest = (uint8_t)((node->oldest + 1) % node->window);
    for (size_t i = 0; i < input.bytes; i++) {
        for (size_t frame = 0; frame < node->window; frame++)
            insert(sorted, frame, node->history[frame * input.bytes + i]);
        output[i] = sorted[node->window / 2];
    }
    return SNUG_OK;
}

const snug_custom_operator running_median = {
    .name = "RunningMedian", .init = init, .prepare = prepare, .invoke = invoke, .reset = reset};
