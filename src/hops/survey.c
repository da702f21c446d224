/* Finds the steps that treat every moment alike. A step's reach says which rows it reads, but not that it does the same
 * with each, so that is settled here from its operator. A step that is not recognised just runs whole. */
#include "builder/backend.h"
#include "builder/bindings.h"
#include "hops/hops.h"
#include "kernels/portable/move.h"
#include "runtime/flow.h"
#include "runtime/hop.h"
#include <string.h>

snug_time_axis snug_find_time_axis(const snug_model_tensor *input) {
    int32_t axis = 0;
    while (axis < input->shape.rank && input->shape.dims[axis] == 1) axis++;
    uint32_t steps = axis < input->shape.rank ? (uint32_t)input->shape.dims[axis] : 1;
    return (snug_time_axis){axis, steps, steps ? input->bytes / steps : 0};
}

/* A step, and the operator that emitted it. */
typedef struct surveyed_step {
    const snug_hops *hops;
    const snug_graph_step *step;
    const snug_step *record;
    snug_model_operator op;
    snug_arg output, input; /* the operator's first output, and whichever input was last described */
} surveyed_step;

static bool describe_surveyed_input(surveyed_step *surveyed, uint32_t position) {
    int32_t tensor = position < surveyed->op.inputs.count ? snug_int_at(surveyed->op.inputs, position) : -1;
    if (tensor >= 0) snug_describe_arg(surveyed->hops->main, 0, tensor, &surveyed->input);
    return tensor >= 0;
}

static bool surveyed_input_varies(const surveyed_step *surveyed) {
    const snug_builder *builder = surveyed->hops->main->builder;
    const snug_binding *binding = snug_binding_of(builder, 0, surveyed->input.index);
    return binding->kind == SNUG_BOUND && snug_value_of(builder, binding->ref);
}

/* Each of these returns into how many periods the output divides, or 0 if the step is not to be split. */

/* A period is as long as it takes every constant, and every input that is repeated, to start again. */
static uint32_t elementwise_periods(surveyed_step *surveyed) {
    const snug_shape *shape = &surveyed->output.tensor.shape, *own = &surveyed->input.tensor.shape;
    int32_t outer_axes = shape->rank;
    if (surveyed->output.tensor.scales.count > 1) return 0;
    for (uint32_t i = 0; i < surveyed->op.inputs.count; i++) {
        if (!describe_surveyed_input(surveyed, i) || surveyed->input.tensor.scales.count > 1) return 0;
        bool varies = surveyed_input_varies(surveyed);
        for (int32_t axis = 0; axis < outer_axes; axis++) {
            int32_t own_axis = axis + own->rank - shape->rank;
            bool is_repeated = own_axis < 0 || own->dims[own_axis] == 1;
            if (shape->dims[axis] != 1 && is_repeated == varies) outer_axes = axis;
        }
    }
    return snug_shape_span(shape, 0, outer_axes);
}

static uint32_t concatenation_periods(surveyed_step *surveyed) {
    const snug_shape *shape = &surveyed->output.tensor.shape;
    int32_t outer_axes = shape->rank;
    for (uint32_t i = 0; i < surveyed->op.inputs.count; i++) {
        if (!describe_surveyed_input(surveyed, i) || !surveyed_input_varies(surveyed)) return 0;
        for (int32_t axis = 0; axis < outer_axes; axis++)
            if (surveyed->input.tensor.shape.dims[axis] != shape->dims[axis]) outer_axes = axis;
    }
    return snug_shape_span(shape, 0, outer_axes);
}

/* Its rows must be the time axis itself. Then the borders in time are just the rows that reach outside the input. */
static uint32_t padding_periods(surveyed_step *surveyed) {
    const snug_graph *graph = &surveyed->hops->graph;
    if (!describe_surveyed_input(surveyed, 0)) return 0;
    snug_time_axis from = snug_find_time_axis(&surveyed->input.tensor),
                   to = snug_find_time_axis(&surveyed->output.tensor);
    if (from.axis != to.axis || to.steps != surveyed->step->rows) return 0;
    SNUG_EACH_USE (use, graph, surveyed->step) {
        snug_span span = snug_span_of(graph, use);
        if (!use->writes && (span.rows != from.steps || span.stride != 1 || span.divisor != 1 || span.extent != 1))
            return 0;
    }
    return to.steps;
}

/* The images of a batch each have their own padding. */
static uint32_t window_periods(const surveyed_step *surveyed) {
    uint32_t images = (uint32_t)surveyed->output.tensor.shape.dims[0];
    return images == 1 ? surveyed->step->rows : images;
}

static uint32_t matrix_product_periods(surveyed_step *surveyed) {
    const snug_shape *right = &surveyed->input.tensor.shape;
    bool is_one_matrix = describe_surveyed_input(surveyed, 1) && snug_shape_span(right, 0, right->rank - 2) == 1;
    return is_one_matrix ? surveyed->step->rows : 0;
}

static bool is_among_codes(uint32_t code, const uint8_t *codes, size_t count) {
    return code <= UINT8_MAX && memchr(codes, (int)code, count);
}

static uint32_t operator_periods(surveyed_step *surveyed, uint8_t *kind) {
    /* clang-format off */
    static const uint8_t elementwise[] = {
        SNUG_CODE_ABS, SNUG_CODE_ADD, SNUG_CODE_ADD_N, SNUG_CODE_CAST, SNUG_CODE_CEIL, SNUG_CODE_COS,
        SNUG_CODE_DEQUANTIZE, SNUG_CODE_ELU, SNUG_CODE_EQUAL, SNUG_CODE_EXP, SNUG_CODE_FLOOR, SNUG_CODE_GELU,
        SNUG_CODE_GREATER, SNUG_CODE_GREATER_EQUAL, SNUG_CODE_HARD_SWISH, SNUG_CODE_LEAKY_RELU, SNUG_CODE_LESS,
        SNUG_CODE_LESS_EQUAL, SNUG_CODE_LOG, SNUG_CODE_LOGISTIC, SNUG_CODE_MAXIMUM, SNUG_CODE_MINIMUM, SNUG_CODE_MUL,
        SNUG_CODE_NEG, SNUG_CODE_NOT_EQUAL, SNUG_CODE_PRELU, SNUG_CODE_QUANTIZE, SNUG_CODE_RELU, SNUG_CODE_RELU6,
        SNUG_CODE_RELU_0_TO_1, SNUG_CODE_RELU_N1_TO_1, SNUG_CODE_ROUND, SNUG_CODE_SELECT_V2, SNUG_CODE_SIN,
        SNUG_CODE_SQRT, SNUG_CODE_SQUARE, SNUG_CODE_SQUARED_DIFFERENCE, SNUG_CODE_SUB, SNUG_CODE_TANH};
    /* With integers these can fail, which must not happen at a reset, or halfway through the kept rows. */
    static const uint8_t elementwise_if_real[] = {SNUG_CODE_DIV, SNUG_CODE_POW, SNUG_CODE_RSQRT};
    /* These only requantize, if they have a step that is not a strided copy. */
    static const uint8_t reshaping[] = {SNUG_CODE_EXPAND_DIMS, SNUG_CODE_RESHAPE, SNUG_CODE_SQUEEZE};
    static const uint8_t by_vectors[] = {
        SNUG_CODE_L2_NORMALIZATION, SNUG_CODE_LOG_SOFTMAX, SNUG_CODE_MEAN, SNUG_CODE_REDUCE_MAX, SNUG_CODE_REDUCE_MIN,
        SNUG_CODE_SOFTMAX, SNUG_CODE_SUM};
    static const uint8_t by_windows[] = {
        SNUG_CODE_AVERAGE_POOL_2D, SNUG_CODE_CONV_2D, SNUG_CODE_DEPTHWISE_CONV_2D, SNUG_CODE_L2_POOL_2D,
        SNUG_CODE_MAX_POOL_2D, SNUG_CODE_TRANSPOSE_CONV};
    /* clang-format on */
    uint32_t code = surveyed->op.code;
    bool is_real = surveyed->output.tensor.type == SNUG_FLOAT32;
    *kind = SNUG_HOP_ELEMENTS;
    if (is_among_codes(code, elementwise, sizeof elementwise) ||
        (is_real && is_among_codes(code, elementwise_if_real, sizeof elementwise_if_real)))
        return elementwise_periods(surveyed);
    if (is_among_codes(code, reshaping, sizeof reshaping)) return surveyed->output.tensor.count;
    if (code == SNUG_CODE_CONCATENATION) return concatenation_periods(surveyed);
    *kind = SNUG_HOP_ROWS;
    if (is_among_codes(code, by_vectors, sizeof by_vectors)) return surveyed->step->rows;
    if (code == SNUG_CODE_PAD || code == SNUG_CODE_PADV2) return padding_periods(surveyed);
    *kind = SNUG_HOP_LAYER;
    if (is_among_codes(code, by_windows, sizeof by_windows)) return window_periods(surveyed);
    if (code == SNUG_CODE_BATCH_MATMUL) return matrix_product_periods(surveyed);
    return code == SNUG_CODE_FULLY_CONNECTED ? surveyed->step->rows : 0;
}

static bool step_has_kernel(const snug_builder *builder, const snug_step *record, snug_kernel_id kernel) {
#ifdef SNUG_ALL_TARGETS
    return !strcmp(builder->kernel_names[record->kernel], kernel.name);
#else
    return ((const snug_kernel_slot *)snug_list_item(builder, SNUG_LIST_KERNELS, record->kernel))->run == kernel.run;
#endif
}

/* Rewrites join several operators into one strided copy, so its own parameters are read and not its operator's. */
static bool classify_strided_copy(const surveyed_step *surveyed, snug_hop_tensor *tensor) {
    const snug_node *main = surveyed->hops->main;
    snug_kernel_id portable = SNUG_KERNEL(snug_copy_strided), tuned = portable;
    snug_override_copy_strided(main, NULL, &tuned);
    if (!step_has_kernel(main->builder, surveyed->record, portable) &&
        !step_has_kernel(main->builder, surveyed->record, tuned))
        return false;
    const snug_strided_params *params = snug_step_params(surveyed->record);
    int32_t stride = 1;
    tensor->period = 1;
    for (uint32_t axis = 0, bytes = params->block_bytes; bytes < tensor->bytes; bytes *= params->axes[axis++].extent) {
        tensor->period = bytes;
        stride = params->axes[axis].stride;
    }
    tensor->copy_stride = stride > 0 ? (uint32_t)stride : 0;
    tensor->kind = SNUG_HOP_COPY;
    return true;
}

/* The step's write, if it is its only one and the step has no other effect; or NULL. */
static const snug_use_record *only_effect_of(const surveyed_step *surveyed) {
    const snug_graph *graph = &surveyed->hops->graph;
    const snug_graph_step *step = surveyed->step;
    if ((step->flags & SNUG_STEP_BARRIER) || (step->carry_bytes && !(step->flags & SNUG_STEP_SLICES)) ||
        surveyed->record->operand_count > SNUG_MAX_PART_OPERANDS)
        return NULL;
    for (uint32_t i = 0; i < surveyed->record->operand_count; i++)
        if (snug_ref_region(snug_step_operands(surveyed->record)[i]) == SNUG_REGION_STATE) return NULL;
    const snug_use_record *write = NULL;
    SNUG_EACH_USE (use, graph, step) {
        const snug_value *value = &graph->values[use->value];
        if (!value->bytes || (value->flags & SNUG_VALUE_PINNED) || (use->writes && write)) return NULL;
        if (use->writes) write = use;
    }
    return write;
}

static void classify_step(surveyed_step *surveyed, snug_hop_tensor *tensor) {
    const snug_hops *hops = surveyed->hops;
    const snug_use_record *write = only_effect_of(surveyed);
    if (!write) return;
    tensor->bytes = hops->graph.values[write->value].bytes;
    if (!snug_is_row_for_row(write)) return;
    bool is_constant = true, is_narrow = false;
    SNUG_EACH_USE (use, &hops->graph, surveyed->step) {
        if (use->writes) continue;
        const snug_hop_tensor *input = snug_hop_tensor_of(hops, use->value);
        snug_hop_range read = snug_bytes_reached(&hops->graph, use, (snug_hop_range){0, surveyed->step->rows});
        is_constant &= input && input->kind == SNUG_HOP_CONSTANT;
        is_narrow |= input && snug_range_size(read) <= input->bytes / 2;
    }
    if (is_constant) {
        tensor->kind = SNUG_HOP_CONSTANT;
    } else if (!classify_strided_copy(surveyed, tensor) && surveyed->output.present) {
        uint32_t periods = operator_periods(surveyed, &tensor->kind);
        tensor->period = periods && tensor->bytes % periods == 0 ? tensor->bytes / periods : 0;
        if (!tensor->period) tensor->kind = SNUG_HOP_OPAQUE;
    }
    if (tensor->kind == SNUG_HOP_OPAQUE) return;
    tensor->value = write->value;
    tensor->is_narrow = is_narrow && !is_constant;
}

/* Only the proportions matter. A depthwise layer has no sums to share its loads between. */
static uint32_t estimate_step_work(surveyed_step *surveyed) {
    enum { WORK_PER_BYTE = 3, WORK_PER_DEPTHWISE_PRODUCT = 3 };
    const snug_graph *graph = &surveyed->hops->graph;
    uint64_t work = 0;
    SNUG_EACH_USE (use, graph, surveyed->step) work += (uint64_t)graph->values[use->value].bytes * WORK_PER_BYTE;
    uint32_t code = surveyed->op.code;
    const snug_shape *shape = &surveyed->output.tensor.shape;
    if (surveyed->output.present && shape->rank &&
        (code == SNUG_CODE_CONV_2D || code == SNUG_CODE_DEPTHWISE_CONV_2D || code == SNUG_CODE_TRANSPOSE_CONV ||
         code == SNUG_CODE_FULLY_CONNECTED || code == SNUG_CODE_BATCH_MATMUL) &&
        describe_surveyed_input(surveyed, 1))
        work += (uint64_t)snug_shape_span(shape, 0, shape->rank - 1) * surveyed->input.tensor.count *
                (code == SNUG_CODE_DEPTHWISE_CONV_2D ? WORK_PER_DEPTHWISE_PRODUCT : 1);
    return work < UINT32_MAX ? (uint32_t)work : UINT32_MAX;
}

/* The steps of IF, WHILE and CALL_ONCE lie between a jump and its target. Those that follow a forward jump are found
 * from it as the walk goes, and those that come before a backward one by looking ahead. */
static uint32_t jump_target_of(const snug_hops *hops, uint32_t index) {
    const snug_graph_step *step = &hops->graph.steps[index];
    if (!(step->flags & SNUG_STEP_JUMPS)) return index;
    return ((const snug_jump_params *)snug_step_params(snug_hop_record(hops, step)))->entry;
}

static uint32_t end_of_control_flow(const snug_hops *hops, uint32_t index) {
    uint32_t end = jump_target_of(hops, index);
    if (!hops->graph.steps[index].record_at)
        for (uint32_t later = end + 1; later < hops->graph.step_count; later++)
            if (jump_target_of(hops, later) == index) end = later;
    return end;
}

/* A composite's steps lie among the main subgraph's, but are numbered in their own. Where there may be one, a step must
 * be seen to make its operator's output. */
static bool is_operators_own_step(const surveyed_step *surveyed) {
    const snug_builder *builder = surveyed->hops->main->builder;
    if (surveyed->op.code != surveyed->record->builtin_code || surveyed->op.code == SNUG_CODE_CUSTOM ||
        !surveyed->op.outputs.count)
        return false;
    const snug_binding *output = snug_binding_of(builder, 0, snug_int_at(surveyed->op.outputs, 0));
    return builder->model.subgraphs.count == 1 || (output->kind == SNUG_BOUND && surveyed->record->operand_count &&
                                                   output->ref == snug_step_operands(surveyed->record)[0]);
}

static SNUG_OWN_FRAME void survey_step(const snug_hops *hops, uint32_t index, snug_hop_tensor *tensor) {
    snug_builder *builder = hops->main->builder;
    const snug_subgraph *subgraph = &builder->frames[0].subgraph;
    surveyed_step surveyed = {.hops = hops, .step = &hops->graph.steps[index], .op = {.code = SNUG_CODE_CUSTOM}};
    surveyed.record = snug_hop_record(hops, surveyed.step);
    if (surveyed.record->operator_index < subgraph->operators.count)
        snug_read_operator(&builder->model, subgraph, surveyed.record->operator_index, &surveyed.op);
    if (is_operators_own_step(&surveyed))
        snug_describe_arg(hops->main, 0, snug_int_at(surveyed.op.outputs, 0), &surveyed.output);
    classify_step(&surveyed, tensor);
    if (tensor->kind == SNUG_HOP_CONSTANT) surveyed.op.code = SNUG_CODE_CUSTOM;
    tensor->work = estimate_step_work(&surveyed);
}

static void note_whole_reads(const snug_hops *hops) {
    const snug_graph *graph = &hops->graph;
    for (const snug_use_record *use = graph->uses; use < graph->uses + graph->use_count; use++) {
        snug_hop_tensor *tensor = snug_hop_tensor_of(hops, use->value);
        if (!tensor) continue;
        bool is_opaque = use->step >= hops->step_count || hops->tensors[1 + use->step].kind == SNUG_HOP_OPAQUE;
        tensor->is_wanted_whole |= is_opaque || (graph->values[use->value].flags & SNUG_VALUE_KEPT);
    }
}

/* The tensors take the place of the rewrites' notes, which nothing reads any more. */
snug_status snug_open_hops(snug_hops *hops, snug_node *main, uint32_t window, uint32_t most_steps) {
    snug_builder *builder = main->builder;
    uint32_t steps = snug_list_count(builder, SNUG_LIST_STEPS);
    *hops = (snug_hops){.main = main, .step_count = steps < most_steps ? steps : most_steps};
    builder->lists[SNUG_LIST_NOTES].count = 0;
    hops->tensors =
        snug_list_append(builder, SNUG_LIST_NOTES, (1 + hops->step_count) * (uint32_t)sizeof(snug_hop_tensor) / 4);
    if (!hops->tensors) return builder->status;
    hops->graph = snug_declared_graph(builder);
    const snug_value *input = &hops->graph.values[window];
    *hops->tensors = (snug_hop_tensor){.bytes = input->bytes,
                                       .value = (uint16_t)window,
                                       .kind = SNUG_HOP_ROWS,
                                       .is_wanted_whole = input->flags & SNUG_VALUE_KEPT};
    for (uint32_t i = 0; i < hops->step_count; i++) hops->tensors[1 + i].value = SNUG_NONE;
    for (uint32_t i = 0, unconditional = 0; i < hops->step_count; i++) {
        uint32_t end = end_of_control_flow(hops, i);
        if (i >= unconditional && hops->graph.steps[i].record_at) survey_step(hops, i, &hops->tensors[1 + i]);
        if (end > unconditional) unconditional = end;
    }
    note_whole_reads(hops);
    return builder->status;
}
