#include "rewrite/affine.h"

#include "builder/bindings.h"
#include "kernels/portable/gather.h"
#include "ops/options.h"
#include "rewrite/pattern.h"

enum { MOST_TRACED_PIECES = 2 * SNUG_MAX_RANK };

/* In the bound on a load's work, looking at this many operators counts as much as walking one. */
enum { LOOKS_PER_VISIT = 64 };

/* The elements of an integer tensor, or 0 for any other. */
static SNUG_OWN_FRAME uint32_t count_integers(snug_node *node, int32_t tensor) {
    if (tensor < 0) return 0;
    snug_arg arg;
    snug_peek_declared(node, tensor, &arg.tensor);
    if (arg.tensor.type != SNUG_INT32 && arg.tensor.type != SNUG_INT64) return 0;
    snug_describe_arg(node, node->builder->depth, tensor, &arg);
    return arg.tensor.count;
}

static SNUG_OWN_FRAME bool peek_integer(snug_node *node, int32_t tensor, uint32_t element, uint32_t *value) {
    snug_model_tensor constant;
    if (!count_integers(node, tensor) || !snug_peek_constant(node, tensor, &constant) || element >= constant.count)
        return false;
    *value = (uint32_t)snug_index_at(constant.data, snug_type_bytes(constant.type), element);
    return true;
}

/* Each of these restates `term` by an input of the operator that made its tensor, or returns false. */

/* The traced tensor is a vector, or a vector under another shape, so the pieces lie end to end. */
static bool trace_into_piece(snug_node *node, snug_vector pieces, snug_affine *term) {
    uint32_t element = term->element;
    for (uint32_t i = 0; i < pieces.count && i < MOST_TRACED_PIECES; i++) {
        uint32_t count = count_integers(node, snug_int_at(pieces, i));
        if (element < count) {
            term->tensor = snug_int_at(pieces, i);
            term->element = element;
            return true;
        }
        element -= count;
    }
    return false;
}

static bool trace_into_arithmetic(snug_node *node, const snug_model_operator *op, snug_affine *term) {
    if (op->inputs.count != 2 || snug_field_u8(&op->options, SNUG_ARITHMETIC_ACTIVATION_SLOT, SNUG_ACTIVATION_NONE))
        return false;
    uint32_t elements[2], constant, side = 0;
    for (uint32_t i = 0; i < 2; i++)
        elements[i] = count_integers(node, snug_int_at(op->inputs, i)) == 1 ? 0 : term->element;
    while (side < 2 && !peek_integer(node, snug_int_at(op->inputs, side), elements[side], &constant)) side++;
    if (side == 2 || snug_int_at(op->inputs, !side) < 0) return false;
    bool subtracts = op->code == SNUG_CODE_SUB;
    if (op->code == SNUG_CODE_MUL)
        term->scale *= constant;
    else
        term->offset += term->scale * (subtracts && side == 1 ? 0 - constant : constant);
    if (subtracts && side == 0) term->scale = 0 - term->scale;
    term->tensor = snug_int_at(op->inputs, !side);
    term->element = elements[!side];
    return true;
}

static bool trace_into(snug_node *node, const snug_model_operator *op, snug_affine *term) {
    switch (op->code) {
    case SNUG_CODE_ADD:
    case SNUG_CODE_SUB:
    case SNUG_CODE_MUL: return trace_into_arithmetic(node, op, term);
    case SNUG_CODE_PACK:
    case SNUG_CODE_CONCATENATION: return trace_into_piece(node, op->inputs, term);
    case SNUG_CODE_CAST:
    case SNUG_CODE_RESHAPE:
    case SNUG_CODE_SQUEEZE:
    case SNUG_CODE_EXPAND_DIMS:
        return op->inputs.count && trace_into_piece(node, (snug_vector){op->inputs.data, 1}, term);
    default: return false;
    }
}

snug_affine snug_trace_affine(snug_node *node, uint32_t position, uint32_t element) {
    snug_builder *builder = node->builder;
    snug_affine term = {snug_int_at(node->source.inputs, position), element, 1, 0};
    builder->walked += node->index / LOOKS_PER_VISIT;
    if (builder->walked > 4 * SNUG_MAX_COUNT) {
        snug_refuse(node, SNUG_ERROR_LIMIT, "the model has too many windows at run-time positions for its size");
        return term;
    }
    for (uint32_t at = node->index, value;;) {
        if (peek_integer(node, term.tensor, term.element, &value))
            return (snug_affine){.offset = term.scale * value + term.offset};
        snug_model_operator op;
        do {
            if (!at) return term;
            snug_read_operator(&builder->model, &builder->frames[builder->depth].subgraph, --at, &op);
        } while (op.outputs.count != 1 || snug_int_at(op.outputs, 0) != term.tensor);
        if (!trace_into(node, &op, &term)) return term;
    }
}
