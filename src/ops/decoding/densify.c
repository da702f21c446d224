#include "ops/decoding/densify.h"

#include "builder/rules.h"
#include "weights/encoded.h"
#include <snug/operators.h>

static snug_status prepare_densify(snug_node *node) {
    snug_arg input, output;
    SNUG_TRY(snug_open_densify(node, &input, &output));
    return snug_emit_expansion(node, &input, &output);
}

const snug_operator snug_op_densify = {.prepare = prepare_densify,
                                       .rules = SNUG_BRINGS(&snug_rule_sparse_weights),
                                       .code = SNUG_CODE_DENSIFY,
                                       .min_inputs = 1,
                                       .max_inputs = 1,
                                       .outputs = 1,
                                       .convert = snug_convert_outputs};
