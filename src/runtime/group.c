#include "runtime/group.h"

void snug_run_rewind(const snug_run *run, snug_progress *progress) {
    for (uint32_t i = 0; i <= run->member_count; i++) progress[i] = (snug_progress){0, SNUG_NO_MEMBER};
}

/* The unfinished sink that is furthest behind; the last of them on a tie. */
static uint32_t slowest_sink(const snug_run *run, const snug_progress *progress) {
    const snug_member *members = snug_run_members(run);
    uint32_t slowest = SNUG_NO_MEMBER, done = 1, rows = 1;
    for (uint32_t i = run->member_count; i--;) {
        if (!members[i].is_sink || progress[i].done * rows >= done * members[i].rows) continue;
        slowest = i;
        done = progress[i].done;
        rows = members[i].rows;
    }
    return slowest;
}

bool snug_run_next(const snug_run *run, snug_progress *progress, snug_turn *turn) {
    const snug_member *members = snug_run_members(run);
    const snug_link *links = (const void *)(members + run->member_count);
    uint32_t at = progress[run->member_count].resume;
    if (at == SNUG_NO_MEMBER) {
        at = slowest_sink(run, progress);
        if (at == SNUG_NO_MEMBER) return false;
        progress[at].resume = SNUG_NO_MEMBER;
    }
    for (;;) {
        const snug_member *member = &members[at];
        uint32_t end_row = (uint32_t)progress[at].done + member->chunk;
        if (end_row > member->rows) end_row = member->rows;

        const snug_link *link = links + member->first_link, *last = link + member->link_count;
        for (; link < last; link++) {
            int32_t done = progress[link->producer].done, needed = (int32_t)(end_row - 1) * link->stride + link->start;
            if (needed >= (done + 1) * link->divisor && done < members[link->producer].rows) break;
        }
        if (link == last) {
            *turn = (snug_turn){at, progress[at].done, end_row};
            progress[at].done = (uint16_t)end_row;
            progress[run->member_count].resume = progress[at].resume;
            return true;
        }
        progress[link->producer].resume = (uint16_t)at;
        at = link->producer;
    }
}
