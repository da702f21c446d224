#include "support/tenants.h"

#include "support/kit.h"
#include <snug/operators.h>

block pair_model(void) {
    snug_test_tensor tensor = snug_test_stored(SNUG_INT32, SNUG_SHAPE(2, 3), NULL);
    return write_graph(&(snug_draft_subgraph){
        .tensors = SNUG_TENSORS(tensor, tensor, tensor, tensor),
        .inputs = SNUG_INDICES(0, 1),
        .outputs = SNUG_INDICES(2, 3),
        .operators =
            SNUG_DRAFT_OPERATORS({.op = &snug_op_add, .inputs = SNUG_INDICES(0, 1), .outputs = SNUG_INDICES(2)},
                                 {.op = &snug_op_div, .inputs = SNUG_INDICES(0, 1), .outputs = SNUG_INDICES(3)})});
}

block identity_model(snug_test_tensor tensor) {
    return write_graph(
        &(snug_draft_subgraph){.tensors = SNUG_TENSORS(tensor), .inputs = SNUG_INDICES(0), .outputs = SNUG_INDICES(0)});
}

snug_net *load_all_external(snug_shared *shared, block model, uint32_t inputs, uint32_t outputs) {
    snug_net *net;
    snug_error error;
    snug_externals externals = {(1u << inputs) - 1, (1u << outputs) - 1};
    if (snug_shared_load(shared, model.data, model.bytes, &(snug_options){.error = &error}, &externals, &net))
        fail_msg("%s", error.message);
    return net;
}
