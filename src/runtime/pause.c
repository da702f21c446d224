/* Walks a program's schedule a bounded number of rows at a time. */
#include "runtime/advance.h"

typedef struct paced_walk {
    snug_call call;
    uint32_t rows, rows_left;
} paced_walk;

/* Runs a step from `first_row` towards `end_row`, and pauses if the rows run out first. */
static snug_status pace_step(paced_walk *walk, const snug_step *step, uint32_t first_row, uint32_t end_row,
                             bool is_atomic, bool can_wrap) {
    snug_net *net = walk->call.net;
    uint32_t stop = end_row;
    if (walk->rows != SNUG_ALL_ROWS) {
        uint32_t allowed = end_row - first_row < walk->rows_left ? end_row - first_row : walk->rows_left;
        if (!is_atomic)
            stop = first_row + allowed;
        else if (first_row + allowed < end_row && walk->rows_left < walk->rows)
            stop = first_row;
        walk->rows_left -= allowed;
    }
    walk->call.end_row = first_row;
    snug_status status = stop > first_row ? snug_advance_step(net, step, &walk->call, stop, can_wrap) : SNUG_OK;
    if (status != SNUG_OK || stop == end_row) return status;
    net->paused_row = (uint16_t)(stop + 1);
    return SNUG_PAUSED;
}

static snug_status pace_group(paced_walk *walk, const snug_fused_group *group, uint32_t paused_row) {
    const snug_net *net = walk->call.net;
    snug_progress *progress = snug_locate(walk->call.bases, group->progress);
    uint16_t *paused_step = &progress[group->step_count].done;
    snug_row_batch batch;
    if (paused_row) {
        batch = (snug_row_batch){*paused_step, paused_row - 1, progress[*paused_step].done};
    } else {
        snug_open_group(group, walk->call.bases, progress);
        if (!snug_next_row_batch(group, progress, &batch)) return SNUG_OK;
    }
    snug_status status = SNUG_OK;
    do {
        const snug_group_step *group_step = &snug_group_steps(group)[batch.group_step];
        *paused_step = (uint16_t)batch.group_step;
        if (group_step->step_at)
            status = pace_step(walk, snug_table_data(net->program, group_step->step_at), batch.first_row, batch.end_row,
                               group_step->is_atomic, group_step->can_wrap);
    } while (status == SNUG_OK && snug_next_row_batch(group, progress, &batch));
    return status;
}

snug_status snug_execute_rows(snug_net *net, uint8_t *const *bases, uint32_t first, uint32_t end, uint32_t rows) {
    paced_walk walk = {{.bases = bases, .net = net}, rows, rows};
    uint32_t paused_row = rows == SNUG_ALL_ROWS ? 0 : net->paused_row;
    net->paused_row = 0;
    net->failed_operator = -1;
    if (!paused_row) net->loop_iterations = 0;
    for (uint32_t next = paused_row ? net->paused_entry : first; next < end; paused_row = 0) {
        net->paused_entry = (uint16_t)next;
        snug_entry entry = snug_entry_at(net->program, next++), kind = entry & (SNUG_ENTRY_KINDS - 1);
        const void *record = snug_table_data(net->program, entry - kind);
        snug_status status = kind == SNUG_ENTRY_GROUP
                                 ? pace_group(&walk, record, paused_row)
                                 : pace_step(&walk, record, paused_row ? paused_row - 1 : 0,
                                             ((const snug_step *)record)->rows, kind == SNUG_ENTRY_ATOMIC_STEP, false);
        if (status == SNUG_JUMP)
            next = *(const uint32_t *)walk.call.params;
        else if (status != SNUG_OK)
            return status;
    }
    return SNUG_OK;
}

snug_status snug_invoke_rows(snug_net *net, uint32_t rows) {
    if (!net || !rows) return SNUG_ERROR_ARGUMENT;
    const snug_layout *layout = net->program->layout;
    if (net->tenant) return net->tenant->execute(net, layout->invoke_entry, layout->entry_count, rows);
    uint8_t *bases[SNUG_REGION_COUNT];
    snug_net_bases(net, bases);
    return snug_execute_rows(net, bases, layout->invoke_entry, layout->entry_count, rows);
}

void snug_cancel(snug_net *net) {
    if (!net) return;
    net->paused_row = 0;
    if (net->tenant) net->tenant->cancel(net);
}
