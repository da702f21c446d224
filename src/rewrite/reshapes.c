#include "rewrite/reshapes.h"

#include "builder/bindings.h"
#include "weights/quantization.h"

/* A model converted without a batch size declares 1 in its place. */
static void infer_open_batch(snug_model_tensor *tensor, uint32_t count) {
    snug_vector signature = snug_shape_signature(tensor);
    if (signature.count != (uint32_t)tensor->shape.rank || tensor->shape.dims[0] != 1 || count % tensor->count) return;
    for (uint32_t axis = 0; axis < signature.count; axis++)
        if ((snug_int_at(signature, axis) < 0) != (axis == 0)) return;
    tensor->shape.dims[0] = (int32_t)(count / tensor->count);
    tensor->bytes *= count / tensor->count;
    tensor->count = count;
}

bool snug_peek_reshape(const snug_node *node, const snug_model_tensor *input, snug_arg *output) {
    uint32_t code = node->source.code;
    if (code != SNUG_CODE_RESHAPE && code != SNUG_CODE_EXPAND_DIMS && code != SNUG_CODE_SQUEEZE) return false;
    if (!snug_may_take_over(node) || !snug_peek_output(node, 0, NULL, output)) return false;
    snug_model_tensor *tensor = &output->tensor;
    if (tensor->type != input->type || !tensor->shape.rank || !tensor->count) return false;
    if (snug_quantizations_differ(input, tensor)) return false;
    infer_open_batch(tensor, input->count);
    return tensor->count == input->count;
}

void snug_pass_reshapes(snug_node *node, snug_arg *tensor, snug_match *match) {
    enum { MOST_RESHAPES = 3 };
    snug_node reader;
    snug_arg output;
    for (uint32_t i = 0; i < MOST_RESHAPES; i++) {
        if (!snug_find_only_reader(node, &reader) || snug_int_at(reader.source.inputs, 0) != tensor->index ||
            !snug_peek_reshape(&reader, &tensor->tensor, &output))
            return;
        snug_add_match(match, &reader);
        *node = reader;
        *tensor = output;
    }
}

int32_t snug_matching_axis(const snug_shape *from, int32_t axis, const snug_shape *to) {
    for (int32_t other = 0; other < to->rank && from->dims[axis] > 1; other++)
        if (to->dims[other] == from->dims[axis] && snug_shape_span(to, 0, other) == snug_shape_span(from, 0, axis))
            return other;
    return -1;
}
