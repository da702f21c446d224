/* Rehearses a run, turn by turn, to find how many rows each ring must hold, where they would lie in a pool, and how
 * closely the run's output can follow its input through the same memory. */
#include "plan/passes.h"

/* Rows that a pool can hold at once, for each member of its run. */
enum { POOLED_ROWS_PER_MEMBER = 3 };

typedef struct run_stage {
    snug_graph *graph;
    uint32_t first, end;
    snug_progress *progress;
    snug_turn turn;  /* being taken: `progress` does not count it yet */
    snug_pool pool;  /* without `rows` if none is being tried */
    uint8_t *places; /* where to note pooled rows' positions, or NULL */
} run_stage;

/* The first row of its value that a use will still touch, once its step has done `done` rows. */
static uint32_t next_row(const snug_graph *graph, const snug_use_record *use, uint32_t done) {
    if (done >= graph->steps[use->step].rows) return UINT32_MAX;
    if (snug_is_row_for_row(use)) return done;
    snug_span span = snug_span_of(graph, use);
    int32_t position = (int32_t)done * span.stride + span.start;
    uint32_t row = position <= 0 ? 0 : (uint32_t)position / span.divisor;
    return span.rows && row >= span.rows ? UINT32_MAX : row;
}

static uint32_t rows_done(const run_stage *stage, const snug_use_record *use) {
    uint32_t time = stage->graph->steps[use->step].time;
    return time < stage->first ? UINT16_MAX : stage->progress[time - stage->first].done;
}

static uint32_t oldest_wanted_row(const run_stage *stage, const snug_value *root) {
    uint32_t oldest = UINT32_MAX;
    SNUG_EACH_BUFFER_USE (use, stage->graph, root) {
        uint32_t row = use->writes ? oldest : next_row(stage->graph, use, rows_done(stage, use));
        if (row < oldest) oldest = row;
    }
    return oldest;
}

static void widen_ring(const run_stage *stage, snug_value *root) {
    uint32_t oldest = oldest_wanted_row(stage, root);
    if (oldest > stage->turn.first_row) oldest = stage->turn.first_row;
    if (stage->turn.end_row - oldest > root->ring_rows) root->ring_rows = (uint16_t)(stage->turn.end_row - oldest);
}

static bool joins_pool(const snug_value *root, uint32_t first, uint32_t end) {
    return (root->flags & SNUG_VALUE_POOLABLE) && snug_is_ring_in(root, first, end);
}

static void take_pooled_row(run_stage *stage, const snug_value *root) {
    uint32_t units = snug_align(root->bytes / root->rows) / SNUG_POOL_UNIT;
    uint32_t position = snug_pool_take(&stage->pool, root->root, stage->turn.first_row, units);
    if (!stage->places) return;
    uint16_t *row_count = (void *)(stage->places + root->offset + sizeof(snug_place));
    row_count[1 + stage->turn.first_row] = (uint16_t)position;
}

/* Where a row of a use's value starts in its buffer. */
static uint32_t row_start(const snug_graph *graph, const snug_use_record *use, uint32_t row) {
    uint32_t rows = snug_span_of(graph, use).rows;
    return snug_view_offset(graph, use->value) + (rows ? graph->values[use->value].bytes / rows * row : 0);
}

/* With no gap, an in-place step may write the very rows that it is reading. */
static bool coincides(const snug_graph *graph, const snug_use_record *read, const snug_use_record *write) {
    return read->step == write->step && (graph->steps[read->step].flags & SNUG_STEP_IN_PLACE) &&
           snug_is_row_for_row(write) && snug_is_row_for_row(read) &&
           graph->values[read->value].bytes == graph->values[write->value].bytes &&
           snug_view_offset(graph, read->value) == snug_view_offset(graph, write->value);
}

/* Raises the gap so that this turn's write stays below all of the input that is still wanted. */
static void widen_gap(const run_stage *stage, const snug_use_record *write, snug_rehearsal *rehearsal,
                      bool *needs_gap) {
    const snug_graph *graph = stage->graph;
    uint32_t top = snug_is_row_for_row(write)
                       ? row_start(graph, write, stage->turn.end_row)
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

static void make_whole(snug_value *root) {
    root->ring_rows = 0;
    root->flags &= (uint8_t)~SNUG_VALUE_POOLED;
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
            if (born) make_whole(root);
            if (born == dies || (root->flags & SNUG_VALUE_PINNED) || root->bytes <= (born ? out_bytes : in_bytes))
                continue;
            *(born ? &out_bytes : &in_bytes) = root->bytes;
            *(born ? &rehearsal.overlap_out : &rehearsal.overlap_in) = root->root;
        }
    }
    if (!in_bytes || !out_bytes) rehearsal.overlap_in = rehearsal.overlap_out = SNUG_NONE;
    return rehearsal;
}

static void settle_rings(const run_stage *stage, snug_rehearsal *rehearsal) {
    const snug_graph *graph = stage->graph;
    uint32_t poolable_bytes = 0;
    for (uint32_t time = stage->first; time < stage->end; time++) {
        SNUG_EACH_USE (use, graph, snug_step_at(graph, time)) {
            snug_value *value = &graph->values[use->value];
            if (!use->writes || !snug_is_root(graph, use->value) || !snug_is_ring_in(value, stage->first, stage->end))
                continue;
            /* A ring that no turn wrote still needs a slot to point at. */
            if (!value->ring_rows) value->ring_rows = 1;
            if (value->ring_rows >= value->rows) value->ring_rows = 0;
            rehearsal->ring_savings += snug_align(value->bytes) - snug_align(snug_buffer_bytes(value));
            if (!(value->flags & SNUG_VALUE_POOLABLE)) continue;
            poolable_bytes += snug_align(snug_buffer_bytes(value));
            rehearsal->pool_table_bytes += value->rows * (uint32_t)sizeof(uint16_t);
        }
    }
    uint32_t pool_bytes = stage->pool.height * SNUG_POOL_UNIT;
    if (!pool_bytes || stage->pool.overflowed || pool_bytes >= poolable_bytes) return;
    rehearsal->pool_units = stage->pool.height;
    rehearsal->pool_savings = poolable_bytes - pool_bytes;
}

static void settle_overlap(const snug_graph *graph, snug_rehearsal *rehearsal, bool needs_gap) {
    if (rehearsal->overlap_in == SNUG_NONE) return;
    uint32_t in = snug_align(graph->values[rehearsal->overlap_in].bytes);
    uint32_t out = snug_align(graph->values[rehearsal->overlap_out].bytes);
    rehearsal->gap = needs_gap ? snug_align(rehearsal->gap) : 0;
    uint32_t together = rehearsal->gap + in > out ? rehearsal->gap + in : out;
    rehearsal->overlap_savings = in + out - together;
}

static void take_turn(run_stage *stage, snug_rehearsal *rehearsal, bool *needs_gap) {
    const snug_graph *graph = stage->graph;
    const snug_graph_step *step = snug_step_at(graph, stage->first + stage->turn.member);
    bool pooling = stage->pool.rows && !stage->pool.overflowed;
    stage->progress[stage->turn.member].done = (uint16_t)stage->turn.first_row;
    SNUG_EACH_USE (use, graph, step) {
        if (!use->writes) continue;
        snug_value *root = snug_root_of(graph, use->value);
        if (snug_is_ring_in(root, stage->first, stage->end)) widen_ring(stage, root);
        if (pooling && root->root == use->value && joins_pool(root, stage->first, stage->end))
            take_pooled_row(stage, root);
        if (root->root == rehearsal->overlap_out) widen_gap(stage, use, rehearsal, needs_gap);
    }
    stage->progress[stage->turn.member].done = (uint16_t)stage->turn.end_row;
    SNUG_EACH_USE (use, graph, step) {
        const snug_value *root = snug_root_of(graph, use->value);
        if (pooling && joins_pool(root, stage->first, stage->end))
            snug_pool_release(&stage->pool, root->root, oldest_wanted_row(stage, root));
    }
}

static snug_rehearsal play_run(run_stage *stage, snug_run *record) {
    snug_write_run(stage->graph, stage->first, stage->end, record);
    stage->progress = (void *)((uint8_t *)record + snug_run_record_bytes(stage->graph, stage->first, stage->end));
    snug_rehearsal rehearsal = cast_buffers(stage);
    bool needs_gap = false;
    snug_run_rewind(record, stage->progress);
    while (snug_run_next(record, stage->progress, &stage->turn)) take_turn(stage, &rehearsal, &needs_gap);
    settle_rings(stage, &rehearsal);
    settle_overlap(stage->graph, &rehearsal, needs_gap);
    return rehearsal;
}

bool snug_open_stage(snug_stage *stage, snug_arena *arena, uint32_t members, uint32_t links, bool pools) {
    uint32_t record_bytes = snug_run_bytes(members, links) + snug_progress_bytes(members);
    uint32_t pooled_rows = pools ? members * POOLED_ROWS_PER_MEMBER : 0;
    stage->record = snug_arena_push(arena, record_bytes + pooled_rows * sizeof(snug_pooled_row));
    stage->pooled_rows = stage->record && pools ? (void *)((uint8_t *)stage->record + record_bytes) : NULL;
    return stage->record;
}

/* One call of a step that cannot work in place has no rings and no overlap, which spares most rehearsals of a quick
 * load. */
static bool is_plain_step(const snug_graph *graph, uint32_t first, uint32_t end) {
    const snug_graph_step *step = snug_step_at(graph, first);
    return end == first + 1 && graph->moments[first].chunk == step->rows && !(step->flags & SNUG_STEP_IN_PLACE);
}

snug_rehearsal snug_rehearse(snug_graph *graph, uint32_t first, uint32_t end, const snug_stage *stage, bool try_pool) {
    if (is_plain_step(graph, first, end)) {
        SNUG_EACH_USE (use, graph, snug_step_at(graph, first))
            if (snug_root_of(graph, use->value)->first == first) make_whole(snug_root_of(graph, use->value));
        return (snug_rehearsal){.overlap_in = SNUG_NONE, .overlap_out = SNUG_NONE};
    }
    run_stage playing = {.graph = graph, .first = first, .end = end};
    if (try_pool && end - first > 1)
        playing.pool = (snug_pool){.rows = stage->pooled_rows, .capacity = (end - first) * POOLED_ROWS_PER_MEMBER};
    return play_run(&playing, stage->record);
}

void snug_adopt_pool(snug_graph *graph, uint32_t first, uint32_t end) {
    for (uint32_t time = first; time < end; time++) {
        SNUG_EACH_USE (use, graph, snug_step_at(graph, time)) {
            snug_value *root = snug_root_of(graph, use->value);
            if (joins_pool(root, first, end)) root->flags |= SNUG_VALUE_POOLED;
        }
    }
}

snug_status snug_write_pool(snug_graph *graph, snug_arena *arena, uint32_t run, uint8_t *places) {
    size_t mark = snug_arena_mark(arena);
    uint32_t end = graph->moments[run].run_end;
    snug_stage stage;
    if (!snug_open_stage(&stage, arena, end - run, snug_link_count(graph, run, end), true)) return SNUG_ERROR_ARENA;
    run_stage playing = {.graph = graph, .first = run, .end = end, .places = places};
    playing.pool = (snug_pool){.rows = stage.pooled_rows, .capacity = (end - run) * POOLED_ROWS_PER_MEMBER};
    play_run(&playing, stage.record);
    snug_adopt_pool(graph, run, end);
    snug_arena_pop(arena, mark);
    return SNUG_OK;
}
