#include "runtime/group.h"

#include "base/assertion.h"

void snug_rewind_group(const snug_fused_group *group, snug_progress *progress) {
    for (uint32_t i = 0; i <= group->step_count; i++) progress[i] = (snug_progress){0, SNUG_NO_GROUP_STEP};
}

/* The unfinished sink that is furthest behind; the last of them on a tie. */
static uint32_t slowest_sink(const snug_fused_group *group, const snug_progress *progress) {
    const snug_group_step *group_steps = snug_group_steps(group);
    uint32_t slowest = SNUG_NO_GROUP_STEP, done = 1, rows = 1;
    for (uint32_t i = group->step_count; i--;) {
        if (!group_steps[i].is_sink || progress[i].done * rows >= done * group_steps[i].rows) continue;
        slowest = i;
        done = progress[i].done;
        rows = group_steps[i].rows;
    }
    return slowest;
}

bool snug_next_row_batch(const snug_fused_group *group, snug_progress *progress, snug_row_batch *batch) {
    const snug_group_step *group_steps = snug_group_steps(group);
    const snug_link *links = (const void *)(group_steps + group->step_count);
    uint32_t at = progress[group->step_count].resume;
    if (at == SNUG_NO_GROUP_STEP) {
        at = slowest_sink(group, progress);
        if (at == SNUG_NO_GROUP_STEP) return false;
        progress[at].resume = SNUG_NO_GROUP_STEP;
    }
    for (;;) {
        const snug_group_step *group_step = &group_steps[at];
        uint32_t end_row = (uint32_t)progress[at].done + group_step->batch_rows;
        if (end_row > group_step->rows) end_row = group_step->rows;

        const snug_link *link = links + group_step->first_link, *last = link + group_step->link_count;
        for (; link < last; link++) {
            int32_t done = progress[link->producer].done, needed = (int32_t)(end_row - 1) * link->stride + link->start;
            if (needed >= (done + 1) * link->divisor && done < group_steps[link->producer].rows) break;
        }
        if (link == last) {
            SNUG_ASSERT(progress[at].done < end_row);
            *batch = (snug_row_batch){at, progress[at].done, end_row};
            progress[at].done = (uint16_t)end_row;
            progress[group->step_count].resume = progress[at].resume;
            return true;
        }
        SNUG_ASSERT(link->producer < at);
        progress[link->producer].resume = (uint16_t)at;
        at = link->producer;
    }
}
