/* Many operators only move, choose or average stored values, which is right only if they keep their quantization. The
 * converter does not always see to that. Where it differs, a step converts the values as a QUANTIZE would. */
#include "builder/bindings.h"
#include "builder/step.h"
#include "kernels/portable/convert.h"
#include "weights/quantization.h"

enum { MOST_CONVERTED_INPUTS = 16, LSTM_HIDDEN_STATE_INPUT = 18 };

/* With this shift any value but the zero point saturates, and with a larger one it would overflow. */
enum { SATURATING_SHIFT = 15 };

/* Only describes it, so that a variable is not given its state before the operator asks. */
static void describe_input(snug_node *node, uint32_t position, snug_arg *arg) {
    int32_t tensor = position < snug_input_total(node) ? snug_int_at(node->source.inputs, position) : -1;
    if (tensor < 0)
        *arg = (snug_arg){0};
    else
        snug_describe_arg(node, node->builder->depth, tensor, arg);
}

/* Makes tensor `index`, whose values are quantized as `from`, stand for a copy that is quantized as `to`. */
static snug_status rebind_requantized(snug_node *node, int32_t index, const snug_arg *from, const snug_arg *to) {
    snug_arg values;
    snug_fetch_arg(node, node->builder->depth, index, &values);
    if (values.deferred || values.tensor.is_sparse || from->tensor.scales.count > 1 || to->tensor.scales.count > 1)
        return snug_require_same_quantization(node, from, to);
    if (!values.tensor.count) return snug_node_status(node);
    snug_requantize_params params = {.map = {values.tensor.count / values.rows},
                                     .multiplier = snug_ratio_multiplier(from->tensor.scale, 1, to->tensor.scale),
                                     .input_zero_point = from->tensor.zero_point,
                                     .output_zero_point = to->tensor.zero_point};
    if (params.multiplier.shift > SATURATING_SHIFT) params.multiplier = (snug_multiplier){INT32_MAX, SATURATING_SHIFT};
    snug_type type = values.tensor.type;
    snug_arg copy = snug_new_temporary(node, type, &values.tensor.shape);
    snug_begin_step(node,
                    type == SNUG_INT8    ? SNUG_KERNEL(snug_requantize_s8_to_s8)
                    : type == SNUG_UINT8 ? SNUG_KERNEL(snug_requantize_u8_to_u8)
                                         : SNUG_KERNEL(snug_requantize_s16_to_s16),
                    values.rows);
    snug_write_rows(node, &copy);
    snug_read_rows(node, &values);
    SNUG_TRY(snug_end_step(node, &params, sizeof params, SNUG_IN_PLACE));
    snug_binding *binding = snug_own_binding(node, index);
    binding->kind = SNUG_BOUND;
    binding->ref = copy.ref;
    return SNUG_OK;
}

/* The bindings that hold again once the node is prepared. */
typedef struct set_aside_inputs {
    uint32_t count;
    int32_t tensors[MOST_CONVERTED_INPUTS];
    snug_binding bindings[MOST_CONVERTED_INPUTS];
} set_aside_inputs;

static SNUG_OWN_FRAME snug_status requantize_inputs(snug_node *node, set_aside_inputs *originals) {
    snug_arg output = snug_node_output(node, 0);
    /* An 8-bit CONCATENATION converts as it copies, rounding as LiteRT's does. */
    bool converts_itself = node->source.code == SNUG_CODE_CONCATENATION && output.tensor.type != SNUG_INT16;
    for (uint32_t i = 0; i < snug_input_total(node); i++) {
        snug_arg input;
        describe_input(node, i, &input);
        if (!snug_quantizations_differ(&input.tensor, &output.tensor)) continue;
        if (converts_itself && input.tensor.scales.count == 1 && output.tensor.scales.count == 1) continue;
        uint32_t slot = 0;
        while (slot < originals->count && originals->tensors[slot] != input.index) slot++;
        if (slot < originals->count) continue;
        if (slot == MOST_CONVERTED_INPUTS) return snug_require_same_quantization(node, &input, &output);
        snug_fetch_input(node, i, &input); /* gives a variable its state */
        originals->tensors[slot] = input.index;
        originals->bindings[originals->count++] = *snug_own_binding(node, input.index);
        SNUG_TRY(rebind_requantized(node, input.index, &input, &output));
    }
    return SNUG_OK;
}

static SNUG_OWN_FRAME snug_status requantize_outputs(snug_node *node) {
    uint32_t code = node->source.code;
    bool is_second = code == SNUG_CODE_SPLIT || code == SNUG_CODE_EMBEDDING_LOOKUP || code == SNUG_CODE_SCATTER_ND;
    snug_arg source;
    describe_input(node, code == SNUG_CODE_UNIDIRECTIONAL_SEQUENCE_LSTM ? LSTM_HIDDEN_STATE_INPUT : is_second, &source);
    for (uint32_t i = 0; i < snug_output_total(node); i++) {
        snug_arg output = snug_node_output(node, i);
        if (snug_quantizations_differ(&source.tensor, &output.tensor) &&
            snug_own_binding(node, output.index)->demands & SNUG_NEEDED)
            SNUG_TRY(rebind_requantized(node, output.index, &source, &output));
    }
    return SNUG_OK;
}

static SNUG_OWN_FRAME snug_status prepare_on_requantized_inputs(snug_node *node, const struct snug_rule_set *rules,
                                                                snug_preparer *prepare) {
    set_aside_inputs originals;
    originals.count = 0;
    SNUG_TRY(requantize_inputs(node, &originals));
    SNUG_TRY(prepare(node, rules));
    for (uint32_t i = 0; i < originals.count; i++)
        *snug_own_binding(node, originals.tensors[i]) = originals.bindings[i];
    return SNUG_OK;
}

static SNUG_OWN_FRAME bool has_input_to_convert(snug_node *node) {
    snug_arg input, output;
    snug_fetch_output(node, 0, &output);
    for (uint32_t i = 0; i < snug_input_total(node); i++) {
        describe_input(node, i, &input);
        if (snug_quantizations_differ(&input.tensor, &output.tensor)) return true;
    }
    return false;
}

/* The helpers of these two are not inlined, so that an operator is prepared on no more stack than it needs. */
snug_status snug_convert_inputs(snug_node *node, const struct snug_rule_set *rules, snug_preparer *prepare) {
    return has_input_to_convert(node) ? prepare_on_requantized_inputs(node, rules, prepare) : prepare(node, rules);
}

snug_status snug_convert_outputs(snug_node *node, const struct snug_rule_set *rules, snug_preparer *prepare) {
    SNUG_TRY(prepare(node, rules));
    node->builder->folding = false;
    return requantize_outputs(node);
}
