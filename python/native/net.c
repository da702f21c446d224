/* Loads and runs a model in an arena that Python owns. */
#include "runtime/net.h"
#include "builder/lists.h"
#include "exports.h"
#include <string.h>

static snug_build_request interpreter_request(const snug_model *model, const char *signature, bool keep_tensors,
                                              const snug_hop *hop) {
    return (snug_build_request){.model = model->file.bytes,
                                .model_bytes = model->file.size,
                                .options = {.optimize = SNUG_OPTIMIZE_SPEED,
                                            .keep_inputs = true,
                                            .keep_tensors = keep_tensors,
                                            .signature = signature,
                                            .hop = hop->steps ? hop : NULL},
                                .operators = snug_all_operators,
                                .operator_count = snug_all_operator_count,
                                .target = snug_native_target()};
}

bool snugml_measure(const snug_model *model, const char *signature, bool keep_tensors, uint32_t hop_steps,
                    size_t *arena_bytes) {
    snug_hop hop = snug_make_hop(hop_steps);
    snug_build_request request = interpreter_request(model, signature, keep_tensors, &hop);
    planned_model planned;
    if (!plan_model(&request, &planned)) return false;
    *arena_bytes = planned.arena_bytes;
    return true;
}

static const char *model_text(const snug_model *model, uint32_t at) {
    return at ? (const char *)model->file.bytes + at : "";
}

/* The subgraph that a step enters only once, or -1. Converters put a CALL_ONCE only in a signature's own subgraph. */
static int32_t called_once_by(const snug_builder *builder, const snug_step *step) {
    const snug_subgraph *graph = &builder->frames[0].subgraph;
    if (step->builtin_code != SNUG_CODE_CALL_ONCE || !step->operand_count) return -1;
    if (step->operator_index >= graph->operators.count) return -1;
    snug_model model = builder->model;
    snug_model_operator op;
    snug_read_operator(&model, graph, step->operator_index, &op);
    return op.code == SNUG_CODE_CALL_ONCE ? snug_field_i32(&op.options, 0, 0) : -1;
}

/* Only the builder knows the variables' names: a program keeps none, so that firmware pays nothing for them. */
static void list_shared_state(void *user, const snug_builder *builder) {
    snugml_loaded *loaded = user;
    uint32_t resources = snug_list_count(builder, SNUG_LIST_RESOURCES),
             steps = snug_list_count(builder, SNUG_LIST_STEPS);
    loaded->shared = allocate((size_t)resources + steps, sizeof *loaded->shared);
    for (uint32_t i = 0; i < resources; i++) {
        const snug_resource *resource = snug_list_item(builder, SNUG_LIST_RESOURCES, i);
        if (resource->state == SNUG_ABSENT) continue;
        loaded->shared[loaded->shared_count++] =
            (snugml_shared){.container = model_text(&builder->model, resource->container_at),
                            .name = model_text(&builder->model, resource->name_at),
                            .type = snug_type_name((snug_type)resource->type),
                            .called_subgraph = -1,
                            .offset = (uint32_t)snug_ref_offset(resource->state),
                            .bytes = resource->bytes};
    }
    for (uint32_t i = 0; i < steps; i++) {
        const snug_graph_step *declared = snug_list_item(builder, SNUG_LIST_STEPS, i);
        const snug_step *step = (const void *)(builder->arena->tail_end + declared->record_at);
        int32_t called = called_once_by(builder, step);
        if (called < 0) continue;
        uint32_t offset = (uint32_t)snug_ref_offset(snug_step_operands(step)[0]);
        loaded->shared[loaded->shared_count++] = (snugml_shared){"", "", "", called, offset, sizeof(uint32_t)};
    }
}

bool snugml_load(const snug_model *model, const char *signature, bool keep_tensors, uint32_t hop_steps, void *arena,
                 size_t arena_bytes, snugml_loaded *loaded) {
    snug_error error = {0};
    snug_hop hop = snug_make_hop(hop_steps);
    snug_build_request request = interpreter_request(model, signature, keep_tensors, &hop);
    request.options.error = &error;
    request.observe_steps = list_shared_state;
    request.user = loaded;
    *loaded = (snugml_loaded){0};
    snug_built built;
    if (snug_build(&request, arena, arena_bytes, &built) != SNUG_OK) return REFUSE("%s", error.message);
    loaded->net = built.net;
    loaded->state = snug_net_state(built.net);
    /* The inputs lie where the planner worked. One that is a variable then needs its zero point back. */
    for (size_t i = 0; i < snug_input_count(built.net); i++) {
        snug_tensor input = snug_input(built.net, i);
        if (input.bytes) memset(input.data, 0, input.bytes);
    }
    const char *failure = snugml_reset(built.net);
    return !failure || REFUSE("%s", failure);
}

size_t snugml_view_count(const snug_net *net) { return snug_tensor_count(net); }

snugml_view snugml_view_at(const snug_net *net, size_t position) {
    snug_tensor tensor = snug_tensor_at(net, position);
    return (snugml_view){tensor.data, snug_type_name(tensor.type), {tensor.dims, (uint32_t)tensor.rank}, tensor.index};
}

static const char *complaint(snug_status status) { return status == SNUG_OK ? NULL : snug_status_text(status); }

const char *snugml_invoke(snug_net *net, int32_t *failed_operator) {
    snug_status status = snug_invoke(net);
    *failed_operator = snug_failed_operator(net);
    return complaint(status);
}

const char *snugml_reset(snug_net *net) { return complaint(snug_reset(net)); }
