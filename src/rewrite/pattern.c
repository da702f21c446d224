#include "rewrite/pattern.h"

#include "builder/bindings.h"
#include "builder/frames.h"
#include "weights/quantization.h"
#include <string.h>

bool snug_is_narrowed(const snug_node *node) {
    const snug_binding *binding = snug_own_binding(node, snug_int_at(node->source.outputs, 0));
    return binding->kind == SNUG_UNBOUND && binding->planned.axis;
}

bool snug_may_take_over(const snug_node *node) {
    const snug_operator *op = node->op;
    uint32_t inputs = snug_input_total(node);
    if (!op || node->source.code == SNUG_CODE_CUSTOM || !snug_node_is_needed(node)) return false;
    if (inputs < op->min_inputs || (op->max_inputs != SNUG_ANY_NUMBER && inputs > op->max_inputs)) return false;
    for (uint32_t i = 0; i < op->min_inputs; i++)
        if (snug_int_at(node->source.inputs, i) < 0) return false;
    if (snug_output_total(node) == 1 && snug_is_narrowed(node)) return false;
    return op->outputs == SNUG_ANY_NUMBER || snug_output_total(node) == op->outputs;
}

void snug_peek_declared(const snug_node *node, int32_t tensor, snug_model_tensor *declared) {
    snug_builder *builder = node->builder;
    snug_read_tensor(&builder->model, &builder->frames[builder->depth].subgraph, (uint32_t)tensor, declared);
}

bool snug_look_ahead(const snug_node *node, snug_node *later) {
    uint32_t at = later->index + 1;
    if (at == node->builder->frames[node->builder->depth].subgraph.operators.count ||
        at > node->index + SNUG_READER_WINDOW)
        return false;
    *later = *node;
    snug_move_node(later, at);
    if (snug_input_total(later) + snug_output_total(later) > SNUG_READER_WINDOW) return false;
    for (uint32_t i = 0; i < snug_output_total(later); i++) {
        snug_model_tensor output;
        snug_peek_declared(node, snug_int_at(later->source.outputs, i), &output);
        if (output.data) return false;
    }
    return true;
}

static SNUG_OWN_FRAME bool peek_folded(const snug_node *node, int32_t tensor, snug_model_tensor *constant) {
    snug_arg folded;
    snug_fetch_arg((snug_node *)node, node->builder->depth, tensor, &folded);
    *constant = folded.tensor;
    return constant->data != NULL;
}

bool snug_peek_constant(const snug_node *node, int32_t tensor, snug_model_tensor *constant) {
    if (tensor < 0) return false;
    const snug_binding *binding = snug_own_binding(node, tensor);
    snug_peek_declared(node, tensor, constant);
    if (binding->kind == SNUG_UNBOUND)
        return constant->data && constant->data_bytes >= constant->bytes && !constant->is_variable &&
               !constant->is_sparse && snug_type_bytes(constant->type);
    if (binding->kind != SNUG_BOUND || !snug_type_bytes(constant->type)) return false;
    return peek_folded(node, tensor, constant);
}

bool snug_peek_ints(const snug_node *node, uint32_t position, uint32_t count, int32_t *values) {
    snug_model_tensor list;
    if (!snug_peek_constant(node, snug_int_at(node->source.inputs, position), &list) || list.type != SNUG_INT32 ||
        list.count != count)
        return false;
    memcpy(values, list.data, list.bytes);
    return true;
}

bool snug_peek_permutation(const snug_node *transpose, int32_t rank, int32_t *order) {
    if (!snug_peek_ints(transpose, 1, (uint32_t)rank, order)) return false;
    uint32_t seen = 0;
    for (int32_t axis = 0; axis < rank; axis++) seen |= order[axis] >= 0 && order[axis] < rank ? 1u << order[axis] : 0;
    return seen == (1u << rank) - 1;
}

bool snug_peek_output(const snug_node *node, uint32_t position, const snug_shape *shape, snug_arg *output) {
    *output = (snug_arg){.present = true, .index = snug_int_at(node->source.outputs, position), .ref = SNUG_ABSENT};
    const snug_model_tensor *declared = &output->tensor;
    const snug_binding *binding = snug_own_binding(node, output->index);
    snug_peek_declared(node, output->index, &output->tensor);
    output->absorbed = ~binding->demands & SNUG_ABSORBS_ALL;
    return binding->kind == SNUG_UNBOUND && !binding->shape && !declared->data && !declared->is_variable &&
           declared->scales.count <= 1 && snug_type_bytes(declared->type) &&
           (!shape || snug_same_shape(&declared->shape, shape) || snug_shape_is_open(declared));
}

bool snug_keeps_quantization(const snug_node *node) {
    for (uint32_t i = 0; i < snug_input_total(node); i++) {
        snug_model_tensor input, output;
        if (snug_int_at(node->source.inputs, i) < 0) continue;
        snug_peek_declared(node, snug_int_at(node->source.inputs, i), &input);
        for (uint32_t k = 0; k < snug_output_total(node); k++) {
            snug_peek_declared(node, snug_int_at(node->source.outputs, k), &output);
            if (snug_quantizations_differ(&input, &output)) return false;
        }
    }
    return true;
}

bool snug_works_on_each_element(uint32_t code) {
    static const uint8_t codes[] = {SNUG_CODE_ABS,           SNUG_CODE_ADD,        SNUG_CODE_CAST,
                                    SNUG_CODE_CEIL,          SNUG_CODE_COS,        SNUG_CODE_DEQUANTIZE,
                                    SNUG_CODE_DIV,           SNUG_CODE_ELU,        SNUG_CODE_EQUAL,
                                    SNUG_CODE_EXP,           SNUG_CODE_FLOOR,      SNUG_CODE_FLOOR_DIV,
                                    SNUG_CODE_FLOOR_MOD,     SNUG_CODE_GELU,       SNUG_CODE_GREATER,
                                    SNUG_CODE_GREATER_EQUAL, SNUG_CODE_HARD_SWISH, SNUG_CODE_LEAKY_RELU,
                                    SNUG_CODE_LESS,          SNUG_CODE_LESS_EQUAL, SNUG_CODE_LOG,
                                    SNUG_CODE_LOGISTIC,      SNUG_CODE_MAXIMUM,    SNUG_CODE_MINIMUM,
                                    SNUG_CODE_MUL,           SNUG_CODE_NEG,        SNUG_CODE_NOT_EQUAL,
                                    SNUG_CODE_POW,           SNUG_CODE_PRELU,      SNUG_CODE_QUANTIZE,
                                    SNUG_CODE_RELU,          SNUG_CODE_RELU6,      SNUG_CODE_RELU_0_TO_1,
                                    SNUG_CODE_RELU_N1_TO_1,  SNUG_CODE_ROUND,      SNUG_CODE_RSQRT,
                                    SNUG_CODE_SELECT_V2,     SNUG_CODE_SIGN,       SNUG_CODE_SIN,
                                    SNUG_CODE_SQRT,          SNUG_CODE_SQUARE,     SNUG_CODE_SQUARED_DIFFERENCE,
                                    SNUG_CODE_SUB,           SNUG_CODE_TANH};
    for (size_t i = 0; i < sizeof codes; i++)
        if (code == codes[i]) return true;
    return false;
}

bool snug_needs_no_conversion(const snug_node *elementwise) {
    uint32_t code = elementwise->source.code;
    return (code != SNUG_CODE_MAXIMUM && code != SNUG_CODE_MINIMUM && code != SNUG_CODE_SELECT_V2) ||
           snug_keeps_quantization(elementwise);
}

bool snug_find_only_reader(const snug_node *node, snug_node *reader) {
    if (snug_output_total(node) != 1) return false;
    int32_t tensor = snug_int_at(node->source.outputs, 0);
    if (snug_own_binding(node, tensor)->reads != 1) return false;
    for (*reader = *node; snug_look_ahead(node, reader);)
        for (uint32_t i = 0; i < snug_input_total(reader); i++)
            if (snug_int_at(reader->source.inputs, i) == tensor) return snug_may_take_over(reader);
    return false;
}

void snug_skip_matched(const snug_node *node, const snug_match *match) {
    for (uint32_t i = 0; i < match->count; i++) {
        snug_vector outputs = snug_node_at(node, match->positions[i]).source.outputs;
        for (uint32_t k = 0; k < outputs.count; k++)
            snug_own_binding(node, snug_int_at(outputs, k))->demands &= (uint8_t)~SNUG_NEEDED;
    }
}

snug_status snug_impose_shape(snug_node *node, int32_t tensor, const snug_shape *shape) {
    snug_builder *builder = node->builder;
    snug_arg current;
    snug_describe_arg(node, builder->depth, tensor, &current);
    if (snug_same_shape(&current.tensor.shape, shape)) return builder->status;
    snug_shape *stored = snug_list_append(builder, SNUG_LIST_SHAPES, 1);
    if (!stored) return builder->status;
    *stored = *shape;
    snug_own_binding(node, tensor)->shape = (uint16_t)snug_list_count(builder, SNUG_LIST_SHAPES);
    return SNUG_OK;
}

snug_status snug_defer_peeked(snug_node *node, const snug_arg *output, const void *note, uint32_t bytes) {
    SNUG_TRY(snug_impose_shape(node, output->index, &output->tensor.shape));
    return snug_defer_with_note(node, output, note, bytes);
}

snug_status snug_leave_to_readers(snug_node *node, const snug_match *match) {
    (void)match;
    snug_arg output = snug_node_output(node, 0);
    return snug_defer(node, &output);
}
