/* Turns an operator's declarations into a step's record for the executor, and its traits for the planner. */
#include "builder/bindings.h"
#include "builder/storage.h"
#include "runtime/flow.h"
#include <string.h>

_Static_assert(SNUG_IN_PLACE == (int)SNUG_STEP_IN_PLACE && SNUG_JOINS == (int)SNUG_STEP_JOINS &&
                   SNUG_AT_START == (int)SNUG_STEP_AT_START && SNUG_AT_RESET == (int)SNUG_STEP_AT_RESET &&
                   SNUG_FINDS_EACH_ROW == (int)SNUG_STEP_FINDS_EACH_ROW,
               "traits are stored as step flags");

uint32_t snug_common_rows(uint32_t rows, uint32_t count) {
    while (count) {
        uint32_t remainder = rows % count;
        rows = count;
        count = remainder;
    }
    return rows;
}

void snug_begin_step(snug_node *node, snug_kernel_id kernel, uint32_t rows) {
    snug_builder *builder = node->builder;
    if (rows > SNUG_MAX_ROWS)
        snug_refuse(node, SNUG_ERROR_LIMIT, "it has %u rows; the limit is %d", (unsigned)rows, SNUG_MAX_ROWS);
    builder->kernel = kernel;
    builder->step =
        (snug_graph_step){.first_use = (uint16_t)snug_list_count(builder, SNUG_LIST_USES), .rows = (uint16_t)rows};
    builder->step_needed = false;
    builder->lists[SNUG_LIST_OPERANDS].count = 0;
}

static void add_operand(snug_builder *builder, snug_ref ref) {
    snug_ref *operand = snug_list_append(builder, SNUG_LIST_OPERANDS, 1);
    if (operand) *operand = ref;
}

static void add_use(snug_builder *builder, snug_ref value, uint32_t span, bool writes) {
    snug_use_record *use = snug_list_append(builder, SNUG_LIST_USES, 1);
    if (!use) return;
    *use = (snug_use_record){.value = (uint16_t)snug_ref_offset(value),
                             .step = (uint16_t)snug_list_count(builder, SNUG_LIST_STEPS),
                             .span = span & SNUG_MAX_SPAN,
                             .writes = writes};
}

/* Orders the open step after the last one that held this token, and returns the token that it passes on. */
static uint32_t pass_token(snug_builder *builder, uint32_t token) {
    builder->step_needed = true;
    if (token != SNUG_NONE) {
        snug_ref held = snug_make_ref(SNUG_REGION_HEAD, (int32_t)token);
        if (snug_value_of(builder, held)->producer == snug_list_count(builder, SNUG_LIST_STEPS)) return token;
        add_use(builder, held, SNUG_SPAN_WHOLE, false);
    }
    snug_ref next = snug_new_value(builder, 0, 0);
    add_use(builder, next, SNUG_SPAN_WHOLE, true);
    if (builder->status != SNUG_OK) return SNUG_NONE;
    snug_value_of(builder, next)->producer = (uint16_t)snug_list_count(builder, SNUG_LIST_STEPS);
    return (uint32_t)snug_ref_offset(next);
}

void snug_declare_effects(snug_node *node) {
    node->builder->effects_token = pass_token(node->builder, node->builder->effects_token);
}

static snug_state_block *state_block(const snug_builder *builder, uint32_t index) {
    return snug_list_item(builder, SNUG_LIST_STATES, index);
}

static void touch_state(snug_builder *builder, snug_ref ref) {
    uint32_t offset = (uint32_t)snug_ref_offset(ref), low = 0, high = snug_list_count(builder, SNUG_LIST_STATES);
    builder->step_needed = true;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        const snug_state_record *record = &state_block(builder, middle)->record;
        if (offset < record->offset) {
            high = middle;
        } else if (offset - record->offset >= record->bytes) {
            low = middle + 1;
        } else {
            uint32_t token = pass_token(builder, state_block(builder, middle)->token);
            state_block(builder, middle)->token = token;
            return;
        }
    }
}

void snug_use(snug_node *node, snug_ref ref) {
    if (snug_ref_region(ref) == SNUG_REGION_STATE) touch_state(node->builder, ref);
    add_operand(node->builder, ref);
}

/* The span for a reach of the open step. One that a span cannot hold is whole, which is always right. */
static uint32_t span_for_reach(snug_builder *builder, uint32_t value_bytes, uint32_t rows, const snug_reach *reach) {
    if (!rows || rows > SNUG_MAX_ROWS || !value_bytes || value_bytes % rows || !reach->divisor) return SNUG_SPAN_WHOLE;
    uint32_t common = snug_common_rows(reach->stride, reach->divisor),
             listed = snug_list_count(builder, SNUG_LIST_SPANS);
    uint32_t stride = reach->stride / common, divisor = reach->divisor / common;
    int32_t start = snug_divide_down(reach->start, common);
    if (rows == builder->step.rows && stride == 1 && divisor == 1 && start == 0 && reach->extent == 1)
        return SNUG_SPAN_ROW_FOR_ROW;
    if (stride > UINT16_MAX || divisor > UINT8_MAX || start < INT16_MIN || start > INT16_MAX ||
        reach->extent > UINT16_MAX || stride * builder->step.rows > INT32_MAX / 2 ||
        SNUG_FIRST_LISTED_SPAN + listed > SNUG_MAX_SPAN)
        return SNUG_SPAN_WHOLE;
    snug_span span = {(uint16_t)rows, (uint16_t)stride, (uint16_t)divisor, (uint16_t)reach->extent, (int16_t)start};
    /* Neighbouring layers are often alike. */
    if (listed && !memcmp(&span, snug_list_item(builder, SNUG_LIST_SPANS, listed - 1), sizeof span))
        return SNUG_FIRST_LISTED_SPAN + listed - 1;
    snug_span *stored = snug_list_append(builder, SNUG_LIST_SPANS, 1);
    if (stored) *stored = span;
    return SNUG_FIRST_LISTED_SPAN + listed;
}

static void read_input(snug_node *node, const snug_arg *input, uint32_t input_rows, const snug_reach *reach) {
    snug_builder *builder = node->builder;
    if (builder->status != SNUG_OK) return;
    if (!input->present) {
        add_operand(builder, SNUG_ABSENT);
    } else if (snug_value_of(builder, input->ref)) {
        uint32_t bytes = snug_value_of(builder, input->ref)->bytes;
        add_use(builder, input->ref, span_for_reach(builder, bytes, input_rows, reach), false);
        add_operand(builder, input->ref);
    } else if (input->ref == SNUG_ABSENT && input->index < 0 && input->tensor.data) {
        /* A constant that the operator has made gets a table only now that a step reads it. */
        add_operand(builder, snug_share_table(node, input->tensor.data, input->tensor.bytes));
    } else if (snug_ref_region(input->ref) == SNUG_REGION_ABSENT || input->tensor.is_sparse) {
        snug_refuse(node, SNUG_ERROR_UNSUPPORTED, "tensor %d has no dense values that this operator can read",
                    (int)input->index);
    } else if (snug_ref_region(input->ref) == SNUG_REGION_MODEL) {
        add_operand(builder, snug_model_bytes(node, builder->model.file.bytes + snug_ref_offset(input->ref),
                                              input->tensor.bytes));
    } else {
        snug_use(node, input->ref);
    }
}

void snug_read_reach(snug_node *node, const snug_arg *input, uint32_t input_rows, snug_reach reach) {
    read_input(node, input, input_rows, &reach);
}

static const snug_reach own_row = {.stride = 1, .divisor = 1, .extent = 1};

void snug_read_rows(snug_node *node, const snug_arg *input) {
    read_input(node, input, node->builder->step.rows, &own_row);
}

void snug_read(snug_node *node, const snug_arg *input) { read_input(node, input, 0, &own_row); }

void snug_update(snug_node *node, const snug_arg *variable) {
    if (snug_ref_region(variable->ref) == SNUG_REGION_STATE && variable->present)
        snug_use(node, variable->ref);
    else
        snug_refuse(node, SNUG_ERROR_MALFORMED, "tensor %d holds state, so it must be a variable",
                    (int)variable->index);
}

/* Gives an output its memory, unless it came with some. */
static snug_ref output_ref(snug_node *node, const snug_arg *output) {
    snug_builder *builder = node->builder;
    snug_ref ref = output->ref;
    if (ref != SNUG_ABSENT) {
        builder->step_needed = true;
        return ref;
    }
    if (output->index < 0) return ref;
    if (snug_is_packed_type(output->tensor.type) || output->tensor.type == SNUG_RESOURCE)
        snug_refuse_type(node, output);
    if (snug_binding_of(builder, builder->depth, output->index)->demands & SNUG_NEEDED) builder->step_needed = true;
    if (builder->folding)
        snug_new_table(node, output->tensor.bytes, &ref);
    else
        ref = snug_new_value(builder, output->tensor.bytes, 0);
    snug_bind(node, builder->depth, output, ref);
    return ref;
}

static void write_output(snug_node *node, const snug_arg *output, uint32_t rows) {
    snug_builder *builder = node->builder;
    if (!output->present) snug_refuse(node, SNUG_ERROR_MALFORMED, "one of its outputs is missing");
    snug_ref ref = output_ref(node, output);
    if (builder->status != SNUG_OK) return;
    snug_use(node, ref);
    if (!snug_value_of(builder, ref)) return;
    uint32_t span = span_for_reach(builder, snug_value_of(builder, ref)->bytes, rows, &own_row);
    add_use(builder, ref, span, true);
    snug_value *value = snug_value_of(builder, ref);
    if (value->producer == SNUG_NONE) {
        value->producer = (uint16_t)snug_list_count(builder, SNUG_LIST_STEPS);
        value->rows = span == SNUG_SPAN_WHOLE ? 0 : (uint16_t)rows;
    } else {
        value->flags |= SNUG_VALUE_PINNED;
    }
}

void snug_write_rows(snug_node *node, const snug_arg *output) { write_output(node, output, node->builder->step.rows); }
void snug_write(snug_node *node, const snug_arg *output) { write_output(node, output, 0); }

static void use_work(snug_node *node, uint64_t bytes, int32_t index, uint32_t *declared) {
    if (bytes > SNUG_MAX_BYTES)
        snug_refuse(node, SNUG_ERROR_LIMIT, "its scratch passes the limit of %u bytes", SNUG_MAX_BYTES);
    *declared = (uint32_t)bytes;
    add_operand(node->builder, bytes ? snug_make_ref(SNUG_REGION_HEAD, index) : SNUG_ABSENT);
}

void snug_use_scratch(snug_node *node, uint64_t bytes) {
    use_work(node, bytes, SNUG_SCRATCH_INDEX, &node->builder->step.scratch_bytes);
}

void snug_use_carry(snug_node *node, uint64_t bytes) {
    use_work(node, bytes, SNUG_CARRY_INDEX, &node->builder->step.carry_bytes);
}

void snug_declare_slice(snug_node *node, uint32_t byte_offset) {
    node->builder->step.flags |= SNUG_STEP_SLICES;
    node->builder->step.slice_offset = byte_offset;
}

static SNUG_OWN_FRAME snug_status run_step_now(snug_node *node, const void *params) {
    snug_builder *builder = node->builder;
    size_t mark = snug_arena_mark(builder->arena);
    uint8_t *scratch = snug_arena_push(builder->arena, builder->step.scratch_bytes);
    if (!scratch) return snug_out_of_arena(builder);
    snug_ref *operands = snug_list_item(builder, SNUG_LIST_OPERANDS, 0);
    for (uint32_t i = 0; i < snug_list_count(builder, SNUG_LIST_OPERANDS); i++) {
        if (snug_ref_region(operands[i]) != SNUG_REGION_HEAD) continue;
        operands[i] =
            snug_ref_offset(operands[i]) == SNUG_SCRATCH_INDEX ? snug_make_ref(SNUG_REGION_HEAD, 0) : SNUG_ABSENT;
    }
    uint8_t *bases[SNUG_REGION_COUNT] = {[SNUG_REGION_HEAD] = scratch,
                                         [SNUG_REGION_MODEL] = (uint8_t *)builder->model.file.bytes,
                                         [SNUG_REGION_TABLES] = builder->arena->tail_end};
    snug_status status = builder->kernel.run(&(snug_call){params, operands, bases, 0, builder->step.rows, NULL});
    snug_arena_pop(builder->arena, mark);
    return status == SNUG_OK ? status
                             : snug_refuse(node, status, "on its constant inputs, %s", snug_status_text(status));
}

static bool is_open_kernel(const snug_builder *builder, uint32_t index) {
#ifdef SNUG_ALL_TARGETS
    return !strcmp(builder->kernel_names[index], builder->kernel.name);
#else
    return ((const snug_kernel_slot *)snug_list_item(builder, SNUG_LIST_KERNELS, index))->run == builder->kernel.run;
#endif
}

static uint32_t open_kernel_index(snug_node *node) {
    snug_builder *builder = node->builder;
    uint32_t index = 0;
    for (; index < snug_list_count(builder, SNUG_LIST_KERNELS); index++)
        if (is_open_kernel(builder, index)) return index;
    if (index == SNUG_MAX_KERNELS)
        snug_refuse(node, SNUG_ERROR_LIMIT, "the model needs more than the limit of %d different kernels",
                    SNUG_MAX_KERNELS);
    snug_kernel_slot *slot = snug_list_append(builder, SNUG_LIST_KERNELS, 1);
    if (!slot) return 0;
    slot->run = builder->kernel.run;
#ifdef SNUG_ALL_TARGETS
    builder->kernel_names[index] = builder->kernel.name;
#endif
    return index;
}

static void record_open_step(snug_node *node, const void *params, uint32_t params_bytes) {
    snug_builder *builder = node->builder;
    uint32_t kernel = open_kernel_index(node), operand_count = snug_list_count(builder, SNUG_LIST_OPERANDS);
    size_t operand_bytes = operand_count * sizeof(snug_ref);
    snug_ref ref;
    snug_step *record =
        snug_tail_block(builder, sizeof *record + operand_bytes + params_bytes, 4, SNUG_CATEGORY_STEPS, &ref);
    if (!record) return;
    *record = (snug_step){.kernel = (uint8_t)kernel,
                          .builtin_code = (uint8_t)node->source.code,
                          .operator_index = (uint16_t)node->index,
                          .rows = builder->step.rows,
                          .operand_count = (uint16_t)operand_count};
    memcpy(record + 1, snug_list_item(builder, SNUG_LIST_OPERANDS, 0), operand_bytes);
    if (params_bytes) memcpy((uint8_t *)(record + 1) + operand_bytes, params, params_bytes);
    builder->step.record_at = snug_ref_offset(ref);
#ifdef SNUG_ALL_TARGETS
    size_t record_bytes = sizeof *record + operand_bytes + params_bytes;
    if (record_bytes <= UINT16_MAX) builder->step.record_bytes = (uint16_t)record_bytes;
#endif
}

/* Forgets the open step's uses. The values that it would have written are never read, and take no memory. */
static void drop_open_step(snug_builder *builder) {
    while (snug_list_count(builder, SNUG_LIST_USES) > builder->step.first_use) {
        const snug_use_record *use = snug_list_item(builder, SNUG_LIST_USES, --builder->lists[SNUG_LIST_USES].count);
        if (use->writes) ((snug_value *)snug_list_item(builder, SNUG_LIST_VALUES, use->value))->producer = SNUG_NONE;
    }
}

snug_status snug_end_step(snug_node *node, const void *params, uint32_t params_bytes, uint32_t traits) {
    snug_builder *builder = node->builder;
    SNUG_TRY(builder->status);
    snug_graph_step *step = &builder->step;
    if (builder->folding) return step->rows ? run_step_now(node, params) : SNUG_OK;
    if (traits & (SNUG_AT_START | SNUG_AT_RESET)) traits |= SNUG_STEP_BARRIER;
    if (!builder->step_needed && !(traits & SNUG_STEP_BARRIER) && node->op && !node->op->stateful) {
        drop_open_step(builder);
        return SNUG_OK;
    }
    /* A step without rows has nothing to make, but later steps may still name its empty outputs. */
    if (step->rows)
        record_open_step(node, params, params_bytes);
    else
        step->rows = 1;
    step->flags |= (uint16_t)traits;
    step->use_count = (uint16_t)(snug_list_count(builder, SNUG_LIST_USES) - step->first_use);
    snug_graph_step *stored = snug_list_append(builder, SNUG_LIST_STEPS, 1);
    if (stored) *stored = *step;
    return builder->status;
}

snug_status snug_copy_tensor(snug_node *node, const snug_arg *from, const snug_arg *to, uint32_t traits) {
    SNUG_REQUIRE(node, from->tensor.bytes == to->tensor.bytes, "tensor %d has %u bytes, but must fill %u",
                 (int)from->index, (unsigned)from->tensor.bytes, (unsigned)to->tensor.bytes);
    uint32_t rows = from->tensor.bytes % from->rows ? 1 : from->rows;
    snug_row_size params = {from->tensor.bytes / rows};
    snug_begin_step(node, SNUG_KERNEL(snug_copy_rows), rows);
    snug_write_rows(node, to);
    snug_read_rows(node, from);
    return snug_end_step(node, &params, sizeof params, traits);
}

/* A view keeps all of its input alive, so the planner weighs it. But on a device that takes a step, which is about as
 * large as small inputs, and a recurrent cell has several. With many operators, the planner's own memory is so large
 * that a larger tensor can be split for nothing. */
enum { MOST_VIEWED_BYTES = 1024, VIEWED_BYTES_PER_OPERATOR = 16 };

static bool is_cheap_to_view(const snug_node *node, const snug_value *whole) {
    return whole->bytes <= MOST_VIEWED_BYTES ||
           (snug_output_total(node) > 1 &&
            whole->bytes / VIEWED_BYTES_PER_OPERATOR <= node->builder->frames[0].subgraph.operators.count);
}

/* Built-in kernels need no more alignment than a word, and custom operators are given a copy. */
bool snug_forward_slice(snug_node *node, const snug_arg *input, const snug_arg *output, uint32_t byte_offset) {
    snug_builder *builder = node->builder;
    const snug_value *whole = snug_value_of(builder, input->ref);
    if (!whole || builder->compiled || builder->depth || builder->keeps_every_tensor || builder->guard_bytes ||
        builder->has_external_tensors || output->ref != SNUG_ABSENT || output->index < 0 ||
        !is_cheap_to_view(node, whole) || (whole->flags & SNUG_VALUE_PINNED) || byte_offset % sizeof(uint32_t))
        return false;
    snug_value slice = {.bytes = output->tensor.bytes,
                        .view_offset = byte_offset + (whole->is_slice ? whole->view_offset : 0),
                        .root = whole->is_slice ? whole->root : (uint16_t)snug_ref_offset(input->ref),
                        .producer = whole->producer,
                        .is_slice = true};
    snug_ref ref = snug_new_value(builder, slice.bytes, 0);
    if (builder->status != SNUG_OK) return true;
    *snug_value_of(builder, ref) = slice;
    snug_bind(node, builder->depth, output, ref);
    return true;
}

snug_status snug_forward(snug_node *node, const snug_arg *input, const snug_arg *output) {
    SNUG_REQUIRE(node, input->tensor.bytes == output->tensor.bytes, "its input has %u bytes but its output %u",
                 (unsigned)input->tensor.bytes, (unsigned)output->tensor.bytes);
    /* A view of a variable would change with it, and a model's own plan gives each tensor its own place. */
    if (input->tensor.is_variable || (node->builder->options->offline_plan && snug_value_of(node->builder, input->ref)))
        return snug_copy_tensor(node, input, output, SNUG_IN_PLACE);
    SNUG_REQUIRE(node, input->present && !input->deferred, "its input is missing");
    return snug_bind(node, node->builder->depth, output, input->ref);
}
