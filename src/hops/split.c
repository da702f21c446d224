/* Writes the steps of a hop after those of the whole window, and then drops the latter. */
#include "builder/bindings.h"
#include "builder/storage.h"
#include "hops/hops.h"
#include "runtime/flow.h"
#include "runtime/hop.h"
#include <string.h>

/* The lists move as they grow, so their items are found anew after anything that appends. */
static snug_hop_tensor *hop_tensor_at(snug_hops *hops, uint32_t index) {
    const snug_builder *builder = hops->main->builder;
    hops->tensors = snug_list_item(builder, SNUG_LIST_NOTES, 0);
    hops->graph.values = snug_list_item(builder, SNUG_LIST_VALUES, 0);
    hops->graph.steps = snug_list_item(builder, SNUG_LIST_STEPS, 0);
    hops->graph.uses = snug_list_item(builder, SNUG_LIST_USES, 0);
    return &hops->tensors[index];
}

/* The index of a value's tensor, or SNUG_NONE. */
static uint32_t hop_index_of(snug_hops *hops, uint32_t value) {
    hop_tensor_at(hops, 0);
    const snug_hop_tensor *tensor = snug_hop_tensor_of(hops, value);
    return tensor ? (uint32_t)(tensor - hops->tensors) : SNUG_NONE;
}

static snug_ref value_ref(uint32_t value) { return snug_make_ref(SNUG_REGION_HEAD, (int32_t)value); }
static bool is_state_ref(snug_ref ref) { return snug_ref_region(ref) == SNUG_REGION_STATE; }

/* Memory starts on a boundary of the whole tensor, so that every row is aligned as it would be there. */
static uint32_t origin_of(snug_hop_range held) { return held.first / SNUG_ALIGNMENT * SNUG_ALIGNMENT; }

static void give_homes(snug_hops *hops, uint32_t index) {
    snug_builder *builder = hops->main->builder;
    for (uint32_t side = 0; side < SNUG_HOP_SIDES; side++) {
        const snug_hop_tensor *tensor = hop_tensor_at(hops, index);
        uint32_t bytes = tensor->held[side].end - origin_of(tensor->held[side]);
        bool is_new_end = side == SNUG_NEW_END;
        snug_ref home = !snug_range_size(tensor->held[side])          ? SNUG_ABSENT
                        : is_new_end && snug_range_size(tensor->kept) ? snug_new_lasting_state(hops->main, bytes)
                        : is_new_end && snug_range_size(tensor->held[side]) == tensor->bytes
                            ? value_ref(tensor->value)
                            : snug_new_value(builder, bytes, 0);
        hop_tensor_at(hops, index)->homes[side] = home;
    }
}

static void append_hop_use(snug_builder *builder, snug_use_record use) {
    snug_use_record *added = snug_list_append(builder, SNUG_LIST_USES, 1);
    if (added) *added = use;
}

/* Parts use their memory whole, since the planner's rings and overlaps count rows from 0. */
static void use_whole_value(snug_builder *builder, uint32_t value, bool writes) {
    append_hop_use(builder, (snug_use_record){.value = (uint16_t)value, .span = SNUG_SPAN_WHOLE, .writes = writes});
    if (writes && builder->status == SNUG_OK) snug_value_of(builder, value_ref(value))->rows = 0;
}

static void append_hop_operand(snug_builder *builder, snug_ref ref) {
    snug_ref *operand = snug_list_append(builder, SNUG_LIST_OPERANDS, 1);
    if (operand) *operand = ref;
}

/* Orders the open step after the last that wrote these kept bytes, and before later readers if it writes them too. */
static void order_by_token(snug_hops *hops, uint32_t index, bool writes) {
    snug_builder *builder = hops->main->builder;
    if (hop_tensor_at(hops, index)->token != SNUG_NONE) use_whole_value(builder, hops->tensors[index].token, false);
    if (!writes) return;
    uint32_t token = (uint32_t)snug_ref_offset(snug_new_value(builder, 0, 0));
    use_whole_value(builder, token, true);
    hop_tensor_at(hops, index)->token = (uint16_t)token;
}

/* The steps for a tensor count as its operator's. Those of the window are the loader's own. */
static void begin_hop_step(snug_hops *hops, uint32_t index, snug_kernel_id kernel, uint32_t rows) {
    hop_tensor_at(hops, index);
    const snug_step *record = index ? snug_hop_record(hops, &hops->graph.steps[index - 1]) : NULL;
    hops->main->index = record ? record->operator_index : SNUG_NONE;
    hops->main->source.code = record ? record->builtin_code : SNUG_CODE_CUSTOM;
    snug_begin_step(hops->main, kernel, rows);
}

/* With `newest` for the window's input, and SNUG_ABSENT otherwise. */
static snug_status emit_kept_move(snug_hops *hops, uint32_t index, bool at_reset, snug_ref newest) {
    snug_builder *builder = hops->main->builder;
    const snug_hop_tensor *tensor = hop_tensor_at(hops, index);
    snug_kept_params params = {snug_range_size(tensor->kept), tensor->shift};
    snug_ref kept = tensor->homes[SNUG_NEW_END] +
                    snug_make_ref(0, (int32_t)(tensor->kept.first - origin_of(tensor->held[SNUG_NEW_END])));
    begin_hop_step(hops, index, at_reset ? SNUG_KERNEL(snug_repeat_kept) : SNUG_KERNEL(snug_shift_kept), 1);
    append_hop_operand(builder, kept);
    append_hop_operand(builder, newest);
    if (newest != SNUG_ABSENT) use_whole_value(builder, (uint32_t)snug_ref_offset(newest), false);
    if (!at_reset) order_by_token(hops, index, true);
    return snug_end_step(hops->main, &params, sizeof params, at_reset ? SNUG_AT_RESET : 0);
}

/* Adds a part's operand for one of the whole step's uses, and returns its origin. Steps at a reset need no tokens,
 * since they run in the order in which they are emitted. */
static uint32_t add_part_operand(snug_hops *hops, snug_use_record use, snug_hop_side side) {
    snug_builder *builder = hops->main->builder;
    uint32_t index = hop_index_of(hops, use.value), origin = 0;
    snug_ref home = value_ref(use.value);
    if (index != SNUG_NONE) {
        const snug_hop_tensor *tensor = &hops->tensors[index];
        snug_hop_side own = tensor->homes[side] != SNUG_ABSENT           ? side
                            : tensor->homes[SNUG_NEW_END] != SNUG_ABSENT ? SNUG_NEW_END
                                                                         : SNUG_OLD_END;
        home = tensor->homes[own];
        origin = origin_of(tensor->held[own]);
    }
    append_hop_operand(builder, home);
    if (!is_state_ref(home))
        use_whole_value(builder, (uint32_t)snug_ref_offset(home), use.writes);
    else if (side != SNUG_PRIMING)
        order_by_token(hops, index, use.writes);
    return origin;
}

static snug_status emit_part(snug_hops *hops, uint32_t index, snug_hop_side side) {
    snug_builder *builder = hops->main->builder;
    snug_hop_range rows = hop_tensor_at(hops, index)->made[side];
    if (!snug_range_size(rows)) return SNUG_OK;
    snug_graph_step step = hops->graph.steps[index - 1];
    const snug_step *record = snug_hop_record(hops, &step);
    snug_part_params params = {.step_at = step.record_at, .first_row = rows.first};
    begin_hop_step(hops, index, SNUG_KERNEL(snug_run_part), snug_range_size(rows));
    builder->step.scratch_bytes = step.scratch_bytes;
    for (uint32_t i = 0, use = step.first_use; i < record->operand_count && builder->status == SNUG_OK; i++) {
        snug_ref operand = snug_step_operands(record)[i];
        if (snug_value_of(builder, operand))
            params.origins[i] =
                add_part_operand(hops, *(snug_use_record *)snug_list_item(builder, SNUG_LIST_USES, use++), side);
        else
            append_hop_operand(builder, operand);
    }
    return snug_end_step(hops->main, &params,
                         (uint32_t)(offsetof(snug_part_params, origins) + record->operand_count * sizeof(uint32_t)),
                         side == SNUG_PRIMING ? SNUG_AT_RESET : 0);
}

/* Keeps a step as it is, but for inputs that now lie in state. Its old `time` is set to its new index. */
static snug_status emit_whole_step(snug_hops *hops, uint32_t old_index) {
    snug_builder *builder = hops->main->builder;
    snug_graph_step *old = snug_list_item(builder, SNUG_LIST_STEPS, old_index), step = *old;
    old->time = (uint16_t)(snug_list_count(builder, SNUG_LIST_STEPS) - hops->graph.step_count);
    snug_step *record = snug_hop_record(hops, &step);
    uint32_t first_use = snug_list_count(builder, SNUG_LIST_USES);
    for (uint32_t i = 0; i < step.use_count; i++) {
        snug_use_record use = *(snug_use_record *)snug_list_item(builder, SNUG_LIST_USES, step.first_use + i);
        uint32_t index = hop_index_of(hops, use.value);
        snug_ref home = index == SNUG_NONE ? SNUG_ABSENT : hops->tensors[index].homes[SNUG_NEW_END];
        if (!is_state_ref(home)) {
            append_hop_use(builder, use);
            continue;
        }
        order_by_token(hops, index, false);
        snug_ref *operands = (void *)(record + 1);
        for (uint32_t k = 0; step.record_at && k < record->operand_count; k++)
            if (operands[k] == value_ref(use.value)) operands[k] = home;
    }
    step.first_use = (uint16_t)first_use;
    snug_graph_step *added = snug_list_append(builder, SNUG_LIST_STEPS, 1);
    if (added) *added = step;
    return builder->status;
}

static snug_status emit_hop_step(snug_hops *hops, uint32_t old_index) {
    uint32_t index = 1 + old_index;
    const snug_hop_tensor *tensor = old_index < hops->step_count ? hop_tensor_at(hops, index) : NULL;
    if (!tensor || tensor->kind == SNUG_HOP_OPAQUE || snug_runs_whole(tensor)) return emit_whole_step(hops, old_index);
    if (snug_range_size(tensor->kept)) SNUG_TRY(emit_kept_move(hops, index, false, SNUG_ABSENT));
    SNUG_TRY(emit_part(hops, index, SNUG_OLD_END));
    return emit_part(hops, index, SNUG_NEW_END);
}

/* The caller gets a copy of a kept tensor, and so cannot spoil later hops by writing to it. */
static snug_status emit_visible_copy(snug_hops *hops, uint32_t index) {
    snug_builder *builder = hops->main->builder;
    const snug_hop_tensor *tensor = hop_tensor_at(hops, index);
    uint32_t value = tensor->value;
    snug_ref home = tensor->homes[SNUG_NEW_END];
    if (value == SNUG_NONE || !is_state_ref(home) || !(hops->graph.values[value].flags & SNUG_VALUE_KEPT))
        return SNUG_OK;
    snug_row_size params = {tensor->bytes};
    begin_hop_step(hops, index, SNUG_KERNEL(snug_copy_rows), 1);
    append_hop_operand(builder, value_ref(value));
    use_whole_value(builder, value, true);
    append_hop_operand(builder, home);
    order_by_token(hops, index, false);
    return snug_end_step(hops->main, &params, sizeof params, 0);
}

static void drop_list_front(snug_builder *builder, snug_list_id list, uint32_t count) {
    uint8_t *first = snug_list_item(builder, list, 0), *rest = snug_list_item(builder, list, count);
    memmove(first, rest, (size_t)((uint8_t *)snug_list_item(builder, list, snug_list_count(builder, list)) - rest));
    builder->lists[list].count -= count;
}

static void drop_declared_steps(snug_hops *hops) {
    snug_builder *builder = hops->main->builder;
    const snug_graph *old = &hops->graph;
    hop_tensor_at(hops, 0);
    for (const snug_graph_step *step = old->steps; step < old->steps + old->step_count; step++) {
        if (!(step->flags & SNUG_STEP_JUMPS)) continue;
        snug_jump_params *jump = (void *)snug_step_params(snug_hop_record(hops, step));
        jump->entry = old->steps[jump->entry].time;
    }
    drop_list_front(builder, SNUG_LIST_STEPS, old->step_count);
    drop_list_front(builder, SNUG_LIST_USES, old->use_count);
    snug_graph graph = snug_declared_graph(builder);
    for (uint32_t i = 0; i < graph.value_count; i++) graph.values[i].producer = SNUG_NONE;
    for (uint32_t i = graph.step_count; i--;) {
        graph.steps[i].first_use = (uint16_t)(graph.steps[i].first_use - old->use_count);
        SNUG_EACH_USE (use, &graph, &graph.steps[i]) {
            use->step = (uint16_t)i;
            if (use->writes) graph.values[use->value].producer = (uint16_t)i;
        }
    }
}

static bool leads_to_kept_rows(snug_hops *hops, uint32_t old_index) {
    return old_index < hops->step_count && snug_range_size(hop_tensor_at(hops, 1 + old_index)->made[SNUG_PRIMING]);
}

static void open_homes(snug_hops *hops, const snug_model_tensor *window) {
    for (uint32_t index = 0; index <= hops->step_count; index++) {
        snug_hop_tensor *tensor = hop_tensor_at(hops, index);
        tensor->token = SNUG_NONE;
        for (uint32_t side = 0; side < SNUG_HOP_SIDES; side++) tensor->homes[side] = SNUG_ABSENT;
        if (index && tensor->kind != SNUG_HOP_OPAQUE) give_homes(hops, index);
    }
    snug_model_tensor held = *window;
    held.bytes -= origin_of(hop_tensor_at(hops, 0)->held[SNUG_NEW_END]);
    snug_ref home = snug_new_variable(hops->main, &held, -1);
    hop_tensor_at(hops, 0)->homes[SNUG_NEW_END] = home;
}

snug_status snug_split_steps(snug_hops *hops, const snug_model_tensor *window, snug_ref newest) {
    snug_builder *builder = hops->main->builder;
    open_homes(hops, window);
    for (uint32_t index = 1; index <= hops->step_count; index++) {
        SNUG_TRY(emit_part(hops, index, SNUG_PRIMING));
        if (snug_range_size(hop_tensor_at(hops, index)->kept)) SNUG_TRY(emit_kept_move(hops, index, true, SNUG_ABSENT));
    }
    /* All that is kept moves on first, so that a step which fails or ends the invoke early leaves it consistent. */
    SNUG_TRY(emit_kept_move(hops, 0, false, newest));
    for (uint32_t i = 0; i < hops->step_count; i++)
        if (leads_to_kept_rows(hops, i)) SNUG_TRY(emit_hop_step(hops, i));
    snug_graph_step *last = snug_list_item(builder, SNUG_LIST_STEPS, snug_list_count(builder, SNUG_LIST_STEPS) - 1);
    last->flags |= SNUG_STEP_BARRIER;
    for (uint32_t i = 0; i < hops->graph.step_count; i++)
        if (!leads_to_kept_rows(hops, i)) SNUG_TRY(emit_hop_step(hops, i));
    for (uint32_t index = 0; index <= hops->step_count; index++) SNUG_TRY(emit_visible_copy(hops, index));
    drop_declared_steps(hops);
    hops->main->index = SNUG_NONE;
    hops->main->source.code = SNUG_CODE_CUSTOM;
    return SNUG_OK;
}
