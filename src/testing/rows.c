/* Holds steps to their row traits. Rows that a call has not declared are inverted while it runs, so that reading or
 * writing them spoils the result, as it would in a ring. */
#include "base/report.h"
#include "plan/plan.h"
#include "testing/reached.h"
#include "testing/runner.h"

#include <string.h>

typedef struct row_span {
    uint32_t offset, bytes;
} row_span;

/* False unless the use is by rows, and the step has no other claim on those bytes. */
static bool can_hide_rows(const snug_graph *plan, const snug_use_record *use) {
    if (use->span == SNUG_SPAN_WHOLE || (plan->values[use->value].flags & SNUG_VALUE_PINNED)) return false;
    SNUG_EACH_USE (other, plan, &plan->steps[use->step])
        if (other != use && other->value == use->value) return false;
    return true;
}

/* The bytes of the head that one of the step's rows uses. */
static row_span span_of_row(const snug_graph *plan, const snug_use_record *use, uint32_t row) {
    const snug_value *value = &plan->values[use->value];
    snug_span reach = snug_span_of(plan, use);
    snug_row_range rows = snug_rows_reached(reach, row, row + 1);
    uint32_t row_bytes = value->bytes / reach.rows;
    return (row_span){value->head_offset + rows.first * row_bytes, (rows.end - rows.first) * row_bytes};
}

static void invert_span(const snug_test_runner *runner, row_span span) {
    uint8_t *bytes = runner->net->head + span.offset;
    for (uint32_t i = 0; i < span.bytes; i++) bytes[i] ^= 0xff;
}

/* Inverts the whole of the step's inputs, and if asked of its outputs. */
static void invert_operands(const snug_test_runner *runner, const snug_graph_step *step, bool outputs_too) {
    const snug_graph *plan = &runner->plan;
    SNUG_EACH_USE (use, plan, step) {
        const snug_value *value = &plan->values[use->value];
        if (can_hide_rows(plan, use) && (outputs_too || !use->writes))
            invert_span(runner, (row_span){value->head_offset, value->bytes});
    }
}

static snug_status call_for_one_row(snug_test_runner *runner, const snug_graph_step *step, snug_kernel *kernel,
                                    const snug_call *call) {
    const snug_graph *plan = &runner->plan;
    snug_test_paint(runner, snug_scratch_offset(plan, step->time), step->scratch_bytes);
    SNUG_EACH_USE (use, plan, step) {
        if (!can_hide_rows(plan, use)) continue;
        row_span span = span_of_row(plan, use, call->first_row);
        if (!use->writes)
            invert_span(runner, span);
        else if (!snug_test_is_painted(runner, span.offset, span.bytes))
            return snug_fail(runner->hooks.error, SNUG_ERROR_OVERRUN, "row %u was written before its call",
                             (unsigned)call->first_row);
    }
    SNUG_TRY(kernel(call));
    SNUG_EACH_USE (use, plan, step)
        if (can_hide_rows(plan, use)) invert_span(runner, span_of_row(plan, use, call->first_row));
    return SNUG_OK;
}

/* The plan left the carry absent, so it can be told apart only if no other operand is. NULL otherwise. */
static const snug_ref *operands_with_carry(snug_test_runner *runner, const snug_step *record, uint32_t carry_bytes) {
    snug_ref *operands = snug_arena_push(&runner->notes, record->operand_count * sizeof *operands);
    uint8_t *carry = snug_arena_push(&runner->notes, carry_bytes);
    if (!operands || !carry || carry - runner->net->head < -(ptrdiff_t)SNUG_MAX_BYTES) return NULL;
    memset(carry, 0xa7, carry_bytes);
    uint32_t absent = 0;
    for (uint32_t i = 0; i < record->operand_count; i++) {
        operands[i] = snug_step_operands(record)[i];
        if (operands[i] != SNUG_ABSENT) continue;
        operands[i] = snug_make_ref(SNUG_REGION_HEAD, (int32_t)(carry - runner->net->head));
        absent++;
    }
    return absent == 1 ? operands : NULL;
}

static snug_status run_entry_by_rows(snug_test_runner *runner, uint32_t index) {
    snug_net *net = runner->net;
    snug_entry entry = ((const snug_entry *)snug_table_data(net->program, net->program->layout->entries_at))[index];
    int32_t record_at = entry & -SNUG_ENTRY_KINDS, kind = entry - record_at;
    const snug_step *record = snug_table_data(net->program, record_at);
    if (kind == SNUG_ENTRY_GROUP || record->rows == 1) return snug_execute(net, index, index + 1);
    const snug_graph_step *step = runner->plan.steps;
    while (step->record_at != record_at) step++;

    uint8_t *bases[SNUG_REGION_COUNT];
    snug_net_bases(net, bases);
    snug_call call = {
        .params = snug_step_params(record), .operands = snug_step_operands(record), .bases = bases, .net = net};
    if (kind == SNUG_ENTRY_ATOMIC_STEP) call.operands = operands_with_carry(runner, record, step->carry_bytes);
    if (!call.operands) return snug_execute(net, index, index + 1);
    invert_operands(runner, step, false);
    while (call.end_row < record->rows) {
        call.first_row = call.end_row++;
        SNUG_TRY(call_for_one_row(runner, step, net->program->kernels[record->kernel], &call));
    }
    invert_operands(runner, step, true);
    return SNUG_OK;
}

snug_status snug_test_invoke_by_rows(snug_test_runner *runner) {
    const snug_layout *layout = runner->net->program->layout;
    size_t mark = snug_arena_mark(&runner->notes);
    snug_status status = SNUG_OK;
    for (uint32_t index = layout->invoke_entry; status == SNUG_OK && index < layout->entry_count; index++) {
        status = run_entry_by_rows(runner, index);
        snug_arena_pop(&runner->notes, mark);
    }
    return status;
}
