/* Walks a program's schedule. */
#include "base/slide.h"
#include "runtime/net.h"
#include "runtime/run.h"

/* Kept out of line, so that its event is not on the stack while a kernel runs. */
#if defined(__GNUC__)
__attribute__((noinline))
#endif
static void
announce_step(const snug_hooks *hooks, const snug_step *step, const snug_call *call, bool finished) {
    snug_step_event event = {.operator_index = step->operator_index,
                             .builtin_code = step->builtin_code,
                             .first_row = call->first_row,
                             .end_row = call->end_row,
                             .rows = step->rows,
                             .finished = finished};
    hooks->step(hooks->user, &event);
}

/* The row at which a call from `first_row` must stop, so that its rows do not wrap round any ring. */
static uint32_t unwrapped_end(const snug_program *program, const snug_step *step, uint32_t first_row,
                              uint32_t end_row) {
    const snug_ref *operands = snug_step_operands(step);
    for (uint32_t i = 0; i < step->operand_count && end_row - first_row > 1; i++) {
        if (snug_ref_region(operands[i]) != SNUG_REGION_PLACE) continue;
        uint32_t ring_rows = ((const snug_place *)snug_table_data(program, snug_ref_offset(operands[i])))->ring_rows;
        if (!ring_rows) continue;
        uint32_t wrap = first_row - first_row % ring_rows + ring_rows;
        if (wrap < end_row) end_row = wrap;
    }
    return end_row;
}

/* Runs a step from call->end_row up to `end_row`. */
static inline snug_status advance_step(snug_net *net, const snug_step *step, snug_call *call, uint32_t end_row) {
    call->operands = snug_step_operands(step);
    call->params = snug_step_params(step);
    snug_status status;
    do {
        call->first_row = call->end_row;
        call->end_row = unwrapped_end(net->program, step, call->first_row, end_row);
        if (net->hooks && net->hooks->step) announce_step(net->hooks, step, call, false);
        status = net->program->kernels[step->kernel](call);
        if (net->hooks && net->hooks->step) announce_step(net->hooks, step, call, true);
    } while (status == SNUG_OK && call->end_row < end_row);
    if (status != SNUG_OK && status != SNUG_JUMP) net->failed_operator = step->operator_index;
    return status;
}

static inline snug_status execute_run(snug_net *net, const snug_run *run, snug_call *call) {
    snug_slide(snug_locate(call->bases, run->slide_to), snug_locate(call->bases, run->slide_from), run->slide_bytes);
    snug_progress *progress = snug_locate(call->bases, run->progress);
    snug_run_rewind(run, progress);
    snug_status status = SNUG_OK;
    for (snug_turn turn; status == SNUG_OK && snug_run_next(run, progress, &turn);) {
        int32_t step_at = snug_run_members(run)[turn.member].step_at;
        call->end_row = turn.first_row;
        if (step_at) status = advance_step(net, snug_table_data(net->program, step_at), call, turn.end_row);
    }
    return status;
}

snug_status snug_execute(snug_net *net, uint32_t first, uint32_t end) {
    uint8_t *bases[SNUG_REGION_COUNT];
    snug_net_bases(net, bases);
    snug_call call = {.bases = bases, .net = net};
    net->failed_operator = -1;
    net->loop_iterations = 0;
    for (uint32_t next = first; next < end;) {
        snug_entry entry =
            ((const snug_entry *)snug_table_data(net->program, net->program->layout->entries_at))[next++];
        const void *record = snug_table_data(net->program, entry & -SNUG_ENTRY_KINDS);
        call.end_row = 0;
        snug_status status = (entry & (SNUG_ENTRY_KINDS - 1)) == SNUG_ENTRY_RUN
                                 ? execute_run(net, record, &call)
                                 : advance_step(net, record, &call, ((const snug_step *)record)->rows);
        if (status == SNUG_JUMP)
            next = *(const uint32_t *)call.params;
        else if (status != SNUG_OK)
            return status;
    }
    return SNUG_OK;
}
