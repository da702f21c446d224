/* What the executor and its pausing form share. It is inline, so that a kernel runs just one frame deep. */
#ifndef SNUG_RUNTIME_ADVANCE_H
#define SNUG_RUNTIME_ADVANCE_H

#include "base/assertion.h"
#include "base/slide.h"
#include "runtime/group.h"
#include "runtime/net.h"

/* Kept out of line, so that its event is not on the stack while a kernel runs. */
#if defined(__GNUC__)
__attribute__((noinline, unused))
#endif
static void
snug_announce_step(const snug_hooks *hooks, const snug_step *step, const snug_call *call, bool finished) {
    snug_step_event event = {.operator_index = step->operator_index,
                             .builtin_code = step->builtin_code,
                             .first_row = call->first_row,
                             .end_row = call->end_row,
                             .rows = step->rows,
                             .finished = finished};
    hooks->step(hooks->user, &event);
}

/* The row at which a call from `first_row` must stop, so that its rows do not wrap round any ring. */
static inline uint32_t snug_unwrapped_end(const snug_program *program, const snug_step *step, uint32_t first_row,
                                          uint32_t end_row) {
    const snug_ref *operands = snug_step_operands(step);
    for (uint32_t i = 0; i < step->operand_count && end_row - first_row > 1; i++) {
        if (snug_ref_region(operands[i]) != SNUG_REGION_PLACE) continue;
        uint32_t ring_rows = ((const snug_place *)snug_table_data(program, snug_ref_offset(operands[i])))->ring_rows;
        SNUG_ASSERT(ring_rows != SNUG_POOLED);
        if (!ring_rows) continue;
        uint32_t wrap = first_row - first_row % ring_rows + ring_rows;
        if (wrap < end_row) end_row = wrap;
    }
    return end_row;
}

/* Runs a step from call->end_row up to `end_row`. */
static inline snug_status snug_advance_step(snug_net *net, const snug_step *step, snug_call *call, uint32_t end_row,
                                            bool can_wrap) {
    SNUG_ASSERT(call->end_row < end_row && end_row <= step->rows);
    call->operands = snug_step_operands(step);
    call->params = snug_step_params(step);
    snug_status status;
    do {
        call->first_row = call->end_row;
        call->end_row = can_wrap ? snug_unwrapped_end(net->program, step, call->first_row, end_row) : end_row;
        if (net->hooks && net->hooks->step) snug_announce_step(net->hooks, step, call, false);
        status = net->program->kernels[step->kernel](call);
        if (net->hooks && net->hooks->step) snug_announce_step(net->hooks, step, call, true);
    } while (status == SNUG_OK && call->end_row < end_row);
    if (status != SNUG_OK && status != SNUG_JUMP) net->failed_operator = step->operator_index;
    return status;
}

static inline void snug_open_group(const snug_fused_group *group, uint8_t *const *bases, snug_progress *progress) {
    snug_slide(snug_locate(bases, group->slide_to), snug_locate(bases, group->slide_from), group->slide_bytes);
    snug_rewind_group(group, progress);
}

static inline snug_entry snug_entry_at(const snug_program *program, uint32_t index) {
    SNUG_ASSERT(index < program->layout->entry_count);
    return ((const snug_entry *)snug_table_data(program, program->layout->entries_at))[index];
}

#endif
