/* Element-wise operators that depend on one tensor of bytes and on scalar constants are a function of one byte. Swish,
 *
 *     y = MUL(x, LOGISTIC(x))
 *
 * and any other such chain become one look-up in a table of 256 results. The look-up overwrites its input. */
#include "builder/bindings.h"
#include "ops/elementwise/elementwise.h"
#include "rewrite/pattern.h"
#include "rewrite/tabulate.h"
#include <string.h>

/* A chain as far as it has been traced. tensors[0] is its input, and tensors[k + 1] the output of its operator k. */
typedef struct traced_chain {
    snug_arg input;
    int32_t tensors[SNUG_MAX_MATCHED + 1];
    uint32_t links;
    uint32_t open_reads; /* of its operators' outputs, by operators that are not in it */
} traced_chain;

static bool is_byte_type(snug_type type) { return type == SNUG_INT8 || type == SNUG_UINT8; }

/* Finds the first input that is an activation. */
static bool find_chain_input(snug_node *node, snug_arg *input) {
    for (uint32_t i = 0; i < snug_input_total(node); i++) {
        snug_fetch_input(node, i, input);
        if (input->present && snug_value_of(node->builder, input->ref))
            return is_byte_type(input->tensor.type) && input->tensor.scales.count <= 1 && input->tensor.count > 1;
    }
    return false;
}

static bool is_scalar_constant(snug_node *link, int32_t tensor, int32_t most_rank) {
    snug_model_tensor scalar;
    return snug_peek_constant(link, tensor, &scalar) && scalar.count == 1 && scalar.shape.rank <= most_rank;
}

static SNUG_OWN_FRAME bool extend_chain(snug_node *link, traced_chain *chain) {
    if (!snug_works_on_each_element(link->source.code) || !snug_may_take_over(link)) return false;
    uint32_t chained = 0, inner_reads = 0;
    for (uint32_t i = 0; i < snug_input_total(link); i++) {
        int32_t tensor = snug_int_at(link->source.inputs, i);
        uint32_t at = 0;
        while (at <= chain->links && chain->tensors[at] != tensor) at++;
        if (at > chain->links && !is_scalar_constant(link, tensor, chain->input.tensor.shape.rank)) return false;
        chained += at <= chain->links;
        inner_reads += at && at <= chain->links;
    }
    snug_arg output;
    if (!chained || !snug_peek_output(link, 0, &chain->input.tensor.shape, &output)) return false;
    if (!snug_needs_no_conversion(link)) return false;
    for (uint32_t at = 1; at <= chain->links; at++)
        if (chain->tensors[at] == output.index) return false;
    chain->tensors[++chain->links] = output.index;
    chain->open_reads += snug_own_binding(link, output.index)->reads - inner_reads;
    return true;
}

/* True if the chain may end at its latest operator: that gives bytes, and nothing else reads what came before. */
static SNUG_OWN_FRAME bool may_end_chain(snug_node *link, const traced_chain *chain) {
    snug_arg output = snug_node_output(link, 0);
    return is_byte_type(output.tensor.type) && chain->open_reads == snug_own_binding(link, output.index)->reads;
}

/* Operators that bring the rule have a table of their own for an input this large, so the chain's costs nothing more.
 */
static SNUG_OWN_FRAME bool table_pays(const snug_node *node, const snug_match *match, const snug_arg *input) {
    enum { LEAST_LOADED_BYTES = 8 * SNUG_BYTE_VALUES }; /* beside which the trial's tables are small */
    bool has_own_table = false;
    for (uint32_t i = 0; i < match->count; i++) {
        const snug_rule *const *rules = snug_node_at(node, match->positions[i]).op->rules;
        has_own_table |= rules && rules[0]->id == SNUG_RULE_ID(lookup_table);
    }
    if (!node->compiled)
        return has_own_table && match->count > 1 && input->tensor.bytes >= LEAST_LOADED_BYTES &&
               snug_wants_table(node, &(snug_unary){.input = *input}, SNUG_BYTE_VALUES);
    /* Alone, an operator of one input makes its own table, and a comparison with a scalar is quicker than one. */
    uint32_t code = node->source.code;
    if (match->count == 1 && (snug_input_total(node) == 1 || code == SNUG_CODE_MAXIMUM || code == SNUG_CODE_MINIMUM))
        return false;
    return has_own_table || input->tensor.bytes >= SNUG_BYTE_VALUES;
}

static bool match_lookup_table(snug_node *node, snug_match *match) {
    traced_chain chain;
    if (!snug_works_on_each_element(node->source.code) || !find_chain_input(node, &chain.input)) return false;
    chain.tensors[0] = chain.input.index;
    chain.links = chain.open_reads = 0;
    snug_node link = *node;
    do {
        if (extend_chain(&link, &chain)) {
            match->positions[chain.links - 1] = (uint16_t)link.index;
            if (may_end_chain(&link, &chain)) match->count = chain.links;
        }
    } while (chain.links && chain.links < SNUG_MAX_MATCHED && snug_look_ahead(node, &link));
    return match->count && table_pays(node, match, &chain.input);
}

static SNUG_OWN_FRAME snug_status emit_chain_table(snug_node *node, const snug_match *match, const uint8_t *results) {
    uint8_t table[SNUG_BYTE_VALUES];
    memcpy(table, results, sizeof table);
    snug_unary unary = {0};
    find_chain_input(node, &unary.input);
    snug_node last = snug_node_at(node, match->positions[match->count - 1]);
    snug_fetch_output(&last, 0, &unary.output);
    SNUG_TRY(snug_resolve_shape(&last, &unary.output, &unary.input.tensor.shape));
    SNUG_TRY(snug_emit_look_up(&last, &unary, table));
    snug_skip_matched(node, match);
    return SNUG_OK;
}

static SNUG_OWN_FRAME int32_t chain_input_index(snug_node *node) {
    snug_arg input;
    input.index = -1;
    find_chain_input(node, &input);
    return input.index;
}

static snug_status emit_lookup_table(snug_node *node, const snug_match *match) {
    const uint8_t *results = snug_tabulate_chain(node, match, chain_input_index(node));
    return results ? emit_chain_table(node, match, results) : node->op->prepare(node);
}

const snug_rule snug_rule_lookup_table = {
    .id = SNUG_RULE_ID(lookup_table), .match = match_lookup_table, .emit = emit_lookup_table};
