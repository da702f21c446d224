/* Rehearses a run, turn by turn, to find how many rows each ring must hold, and how closely the run's output can follow
 * its input through the same memory. */
#include "plan/passes.h"

typedef struct run_stage {
    snug_graph *graph;
    uint32_t first, end;
    snug_progress *progress;
    snug_turn turn; /* being taken: `progress` does not count it yet */
} run_stage;

/* The first row of its value that a use will still touch, once its step has done `done` rows. */
static uint32_t next_row(const snug_graph *graph, const snug_use_record *use, uint32_t done) {
    if (done >= graph->steps[use->step].rows) return UINT32_MAX;
    int32_t position = (int32_t)done * use->stride + use->start;
    uint32_t row = position <= 0 ? 0 : (uint32_t)position / use->divisor;
    return use->rows && row >= use->rows ? UINT32_MAX : row;
}

static uint32_t rows_done(const run_stage *stage, const snug_use_record *use) {
    uint32_t time = stage->graph->steps[use->step].time;
    return time < stage->first ? UINT16_MAX : stage->progress[time - stage->first].done;
}

static void widen_ring(const run_stage *stage, snug_value *root) {
    uint32_t oldest = stage->turn.first_row;
    SNUG_EACH_BUFFER_USE (use, stage->graph, root) {
        uint32_t row = use->writes ? oldest : next_row(stage->graph, use, rows_done(stage, use));
        if (row < oldest) oldest = row;
    }
    if (stage->turn.end_row - oldest > root->ring_rows) root->ring_rows = (uint16_t)(stage->turn.end_row - oldest);
}

/* Where a row of a use's value starts in its buffer. */
static uint32_t row_start(const snug_graph *graph, const snug_use_record *use, uint32_t row) {
    return snug_view_offset(graph, use->value) + (use->rows ? graph->values[use->value].bytes / use->rows * row : 0);
}

/* With no gap, an in-place step may write the very rows that it is reading. */
static bool coincides(const snug_graph *graph, const snug_use_record *read, const snug_use_record *write) {
    return read->step == write->step && (graph->steps[read->step].flags & SNUG_STEP_IN_PLACE) && write->rows &&
           snug_is_row_for_row(graph, read) && graph->values[read->value].bytes == graph->values[write->value].bytes &&
           snug_view_offset(graph, read->value) == snug_view_offset(graph, write->value);
}

/* Raises the gap so that this turn's write stays below all of the input that is still wanted. */
static void widen_gap(const run_stage *stage, const snug_use_record *write, snug_rehearsal *rehearsal,
                      bool *needs_gap) {
    const snug_graph *graph = stage->graph;
    uint32_t top = write->rows ? row_start(graph, write, stage->turn.end_row)
                               : snug_view_offset(graph, write->value) + graph->values[write->value].bytes;
    SNUG_EACH_BUFFER_USE (use, graph, &graph->values[rehearsal->overlap_in]) {
        uint32_t row = next_row(graph, use, rows_done(stage, use));
        if (row == UINT32_MAX) continue;
        uint32_t bottom = row_start(graph, use, row);
        if (top <= bottom) continue;
        if (top - bottom > rehearsal->gap) rehearsal->gap = top - bottom;
        if (!coincides(graph, use, write)) *needs_gap = true;
    }
}

/* Picks the largest input that dies in the run and the largest output that is born in it, and empties the rings. */
static snug_rehearsal cast_buffers(const run_stage *stage) {
    const snug_graph *graph = stage->graph;
    snug_rehearsal rehearsal = {.overlap_in = SNUG_NONE, .overlap_out = SNUG_NONE};
    uint32_t in_bytes = 0, out_bytes = 0;
    for (uint32_t time = stage->first; time < stage->end; time++) {
        SNUG_EACH_USE (use, graph, snug_step_at(graph, time)) {
            snug_value *root = snug_root_of(graph, use->value);
            bool born = root->first >= stage->first, dies = root->last < stage->end;
            if (born) root->ring_rows = 0;
            if (born == dies || (root->flags & SNUG_VALUE_PINNED) || root->bytes <= (born ? out_bytes : in_bytes))
                continue;
            *(born ? &out_bytes : &in_bytes) = root->bytes;
            *(born ? &rehearsal.overlap_out : &rehearsal.overlap_in) = root->root;
        }
    }
    if (!in_bytes || !out_bytes) rehearsal.overlap_in = rehearsal.overlap_out = SNUG_NONE;
    return rehearsal;
}

static uint32_t settle_rings(const run_stage *stage) {
    const snug_graph *graph = stage->graph;
    uint32_t savings = 0;
    for (uint32_t time = stage->first; time < stage->end; time++) {
        SNUG_EACH_USE (use, graph, snug_step_at(graph, time)) {
            snug_value *value = &graph->values[use->value];
            if (!use->writes || !snug_is_root(graph, use->value) || !snug_is_ring_in(value, stage->first, stage->end))
                continue;
            /* A ring that no turn wrote still needs a slot to point at. */
            if (!value->ring_rows) value->ring_rows = 1;
            if (value->ring_rows >= value->rows) value->ring_rows = 0;
            savings += snug_align(value->bytes) - snug_align(snug_buffer_bytes(value));
        }
    }
    return savings;
}

static void settle_overlap(const snug_graph *graph, snug_rehearsal *rehearsal, bool needs_gap) {
    if (rehearsal->overlap_in == SNUG_NONE) return;
    uint32_t in = snug_align(graph->values[rehearsal->overlap_in].bytes);
    uint32_t out = snug_align(graph->values[rehearsal->overlap_out].bytes);
    rehearsal->gap = needs_gap ? snug_align(rehearsal->gap) : 0;
    uint32_t together = rehearsal->gap + in > out ? rehearsal->gap + in : out;
    rehearsal->overlap_savings = in + out - together;
}

snug_rehearsal snug_rehearse(snug_graph *graph, uint32_t first, uint32_t end, snug_run *record) {
    snug_write_run(graph, first, end, record);
    run_stage stage = {graph, first, end, (void *)((uint8_t *)record + snug_run_record_bytes(graph, first, end)), {0}};
    snug_rehearsal rehearsal = cast_buffers(&stage);
    bool needs_gap = false;
    snug_run_rewind(record, stage.progress);
    while (snug_run_next(record, stage.progress, &stage.turn)) {
        stage.progress[stage.turn.member].done = (uint16_t)stage.turn.first_row;
        SNUG_EACH_USE (use, graph, snug_step_at(graph, first + stage.turn.member)) {
            if (!use->writes) continue;
            snug_value *root = snug_root_of(graph, use->value);
            if (snug_is_ring_in(root, first, end)) widen_ring(&stage, root);
            if (root->root == rehearsal.overlap_out) widen_gap(&stage, use, &rehearsal, &needs_gap);
        }
        stage.progress[stage.turn.member].done = (uint16_t)stage.turn.end_row;
    }
    rehearsal.ring_savings = settle_rings(&stage);
    settle_overlap(graph, &rehearsal, needs_gap);
    return rehearsal;
}
