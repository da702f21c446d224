/* Walks a program's schedule. */
#include "runtime/advance.h"

static inline snug_status execute_group(snug_net *net, const snug_fused_group *group, snug_call *call) {
    snug_progress *progress = snug_locate(call->bases, group->progress);
    snug_open_group(group, call->bases, progress);
    snug_status status = SNUG_OK;
    for (snug_row_batch batch; status == SNUG_OK && snug_next_row_batch(group, progress, &batch);) {
        int32_t step_at = snug_group_steps(group)[batch.group_step].step_at;
        call->end_row = batch.first_row;
        if (step_at) status = snug_advance_step(net, snug_table_data(net->program, step_at), call, batch.end_row);
    }
    return status;
}

snug_status snug_execute(snug_net *net, uint32_t first, uint32_t end) {
    if (net->tenant) return net->tenant->execute(net, first, end, SNUG_ALL_ROWS);
    uint8_t *bases[SNUG_REGION_COUNT];
    snug_net_bases(net, bases);
    snug_call call = {.bases = bases, .net = net};
    net->failed_operator = -1;
    net->loop_iterations = 0;
    net->paused_row = 0;
    for (uint32_t next = first; next < end;) {
        snug_entry entry = snug_entry_at(net->program, next++);
        const void *record = snug_table_data(net->program, entry & -SNUG_ENTRY_KINDS);
        call.end_row = 0;
        snug_status status = (entry & (SNUG_ENTRY_KINDS - 1)) == SNUG_ENTRY_GROUP
                                 ? execute_group(net, record, &call)
                                 : snug_advance_step(net, record, &call, ((const snug_step *)record)->rows);
        if (status == SNUG_JUMP)
            next = *(const uint32_t *)call.params;
        else if (status != SNUG_OK)
            return status;
    }
    return SNUG_OK;
}
