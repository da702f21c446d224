/* Simulates a group, batch by batch, to find how many rows each ring must hold, where they would lie in a pool, and how
 * closely the group's output can follow its input through the same memory. */
#include "plan/passes.h"
#include "plan/row_pool.h"

/* Rows that a pool can hold at once, for each step of its group. */
enum { POOLED_ROWS_PER_STEP = 3 };

typedef struct simulation_state {
    snug_graph *graph;
    uint32_t first, end;
    snug_progress *progress;
    snug_row_batch batch; /* being taken: `progress` does not count it yet */
    snug_row_pool pool;   /* without `rows` if none is being tried */
    uint8_t *places;      /* where to note pooled rows' positions, or NULL */
    uint32_t effort;      /* of this batch */
} simulation_state;

/* The first row of its value that a use will still touch, once its step has done `done` rows. */
static inline uint32_t next_row(const snug_graph *graph, const snug_use_record *use, uint32_t done) {
    if (done >= graph->steps[use->step].rows) return UINT32_MAX;
    if (snug_is_row_for_row(use)) return done;
    snug_span span = snug_span_of(graph, use);
    int32_t position = (int32_t)done * span.stride + span.start;
    uint32_t row = position <= 0 ? 0 : (uint32_t)position / span.divisor;
    return span.rows && row >= span.rows ? UINT32_MAX : row;
}

static uint32_t rows_done(const simulation_state *state, const snug_use_record *use) {
    uint32_t time = state->graph->steps[use->step].time;
    return time < state->first ? UINT16_MAX : state->progress[time - state->first].done;
}

static uint32_t oldest_wanted_row(simulation_state *state, const snug_value *root) {
    uint32_t oldest = UINT32_MAX;
    SNUG_EACH_BUFFER_USE (use, state->graph, root) {
        if (use->writes) continue;
        state->effort += SNUG_EFFORT_OF_USE;
        oldest = snug_smaller(oldest, next_row(state->graph, use, rows_done(state, use)));
    }
    return oldest;
}

/* A ring holds whole blocks of its writer, so that none is split at its end. */
static void widen_ring(const simulation_state *state, snug_value *root, uint32_t oldest) {
    uint32_t rows = state->batch.end_row - snug_smaller(oldest, state->batch.first_row);
    if (rows <= root->ring_rows) return;
    uint32_t block_rows = state->graph->slots[state->first + state->batch.group_step].block_rows;
    root->ring_rows = (uint16_t)snug_smaller((rows + block_rows - 1) & ~(block_rows - 1), root->rows);
}

static bool joins_pool(const snug_value *root, uint32_t first, uint32_t end) {
    return (root->flags & SNUG_VALUE_POOLABLE) && snug_is_ring_in(root, first, end);
}

static void take_pooled_row(simulation_state *state, const snug_value *root) {
    SNUG_ASSERT(state->batch.end_row == state->batch.first_row + 1);
    uint32_t units = snug_align(root->bytes / root->rows) / SNUG_POOL_UNIT;
    uint32_t position = snug_row_pool_take(&state->pool, root->root, state->batch.first_row, units);
    state->effort += state->pool.count * SNUG_EFFORT_OF_POOLED_ROW;
    if (!state->places) return;
    uint16_t *row_count = (void *)(state->places + snug_place_at(root) + sizeof(snug_place));
    row_count[1 + state->batch.first_row] = (uint16_t)position;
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

/* Raises the gap so that this row batch's write stays below all of the input that is still wanted. */
static void widen_gap(simulation_state *state, const snug_use_record *write, snug_simulation *simulation,
                      bool *needs_gap) {
    const snug_graph *graph = state->graph;
    uint32_t top = snug_is_row_for_row(write)
                       ? row_start(graph, write, state->batch.end_row)
                       : snug_view_offset(graph, write->value) + graph->values[write->value].bytes;
    SNUG_EACH_BUFFER_USE (use, graph, &graph->values[simulation->overlap_in]) {
        uint32_t row = next_row(graph, use, rows_done(state, use));
        state->effort += SNUG_EFFORT_OF_USE;
        if (row == UINT32_MAX) continue;
        uint32_t bottom = row_start(graph, use, row);
        if (top <= bottom) continue;
        if (top - bottom > simulation->gap) simulation->gap = top - bottom;
        if (!coincides(graph, use, write)) *needs_gap = true;
    }
}

static void make_whole(snug_value *root) {
    root->ring_rows = 0;
    root->flags &= (uint8_t)~SNUG_VALUE_POOLED;
}

/* Picks the largest input that dies in the group and the largest output that is born in it, and empties the rings. */
static void choose_overlap(const simulation_state *state, snug_simulation *simulation) {
    const snug_graph *graph = state->graph;
    uint32_t in_bytes = 0, out_bytes = 0;
    for (uint32_t time = state->first; time < state->end; time++) {
        SNUG_EACH_USE (use, graph, snug_step_at(graph, time)) {
            snug_value *root = snug_root_of(graph, use->value);
            bool born = root->first >= state->first, dies = root->last < state->end;
            if (born) make_whole(root);
            if (born == dies || (root->flags & SNUG_VALUE_PINNED) || root->bytes <= (born ? out_bytes : in_bytes))
                continue;
            *(born ? &out_bytes : &in_bytes) = root->bytes;
            *(born ? &simulation->overlap_out : &simulation->overlap_in) = root->root;
        }
    }
    if (!in_bytes || !out_bytes) simulation->overlap_in = simulation->overlap_out = SNUG_NONE;
}

static void total_rings(const simulation_state *state, snug_simulation *simulation) {
    const snug_graph *graph = state->graph;
    uint32_t poolable_bytes = 0;
    for (uint32_t time = state->first; time < state->end; time++) {
        SNUG_EACH_USE (use, graph, snug_step_at(graph, time)) {
            snug_value *value = &graph->values[use->value];
            if (!use->writes || !snug_is_root(graph, use->value) || !snug_is_ring_in(value, state->first, state->end))
                continue;
            /* A ring that no batch wrote still needs a slot to point at. */
            if (!value->ring_rows) value->ring_rows = 1;
            if (value->ring_rows >= value->rows) value->ring_rows = 0;
            simulation->ring_savings += snug_align(value->bytes) - snug_align(snug_buffer_bytes(value));
            if (!(value->flags & SNUG_VALUE_POOLABLE)) continue;
            poolable_bytes += snug_align(snug_buffer_bytes(value));
            simulation->pool_table_bytes += value->rows * (uint32_t)sizeof(uint16_t);
        }
    }
    uint32_t pool_bytes = state->pool.height * SNUG_POOL_UNIT;
    if (!pool_bytes || state->pool.overflowed || pool_bytes >= poolable_bytes) return;
    simulation->pool_units = state->pool.height;
    simulation->pool_savings = poolable_bytes - pool_bytes;
}

static void total_overlap(const snug_graph *graph, snug_simulation *simulation, bool needs_gap) {
    if (simulation->overlap_in == SNUG_NONE) return;
    uint32_t in = snug_align(graph->values[simulation->overlap_in].bytes);
    uint32_t out = snug_align(graph->values[simulation->overlap_out].bytes);
    simulation->gap = needs_gap ? snug_align(simulation->gap) : 0;
    uint32_t together = simulation->gap + in > out ? simulation->gap + in : out;
    simulation->overlap_savings = in + out - together;
}

/* Frees the rows that nothing wants any more, if there may be some from `suspect` on. */
static void release_pooled_rows(simulation_state *state, const snug_value *root, uint32_t suspect, uint32_t oldest) {
    if (oldest <= suspect) return;
    state->effort += state->pool.count * SNUG_EFFORT_OF_POOLED_ROW;
    snug_row_pool_release(&state->pool, root->root, oldest);
}

static void simulate_batch(simulation_state *state, snug_simulation *simulation, bool *needs_gap) {
    const snug_graph *graph = state->graph;
    const snug_graph_step *step = snug_step_at(graph, state->first + state->batch.group_step);
    bool pooling = state->pool.rows && !state->pool.overflowed, wrote_unwanted = false;
    state->progress[state->batch.group_step].done = (uint16_t)state->batch.first_row;
    SNUG_EACH_USE (use, graph, step) {
        if (!use->writes) continue;
        snug_value *root = snug_root_of(graph, use->value);
        if (root->root == simulation->overlap_out) widen_gap(state, use, simulation, needs_gap);
        if (!snug_is_ring_in(root, state->first, state->end)) continue;
        uint32_t oldest = oldest_wanted_row(state, root);
        widen_ring(state, root, oldest);
        wrote_unwanted |= oldest > state->batch.first_row;
        if (pooling && root->root == use->value && (root->flags & SNUG_VALUE_POOLABLE)) take_pooled_row(state, root);
    }
    state->progress[state->batch.group_step].done = (uint16_t)state->batch.end_row;
    SNUG_EACH_USE (use, graph, step) {
        const snug_value *root = snug_root_of(graph, use->value);
        if (pooling && (wrote_unwanted || !use->writes) && joins_pool(root, state->first, state->end))
            release_pooled_rows(state, root, next_row(graph, use, state->batch.first_row),
                                oldest_wanted_row(state, root));
    }
}

/* A pool hands out single rows, so it needs every step that would use it to take them. */
static bool can_pool(const snug_graph *graph, uint32_t first, uint32_t end) {
    bool has_rows = false;
    for (uint32_t time = first; time < end; time++) {
        SNUG_EACH_USE (use, graph, snug_step_at(graph, time)) {
            if (!joins_pool(snug_root_of(graph, use->value), first, end)) continue;
            if (graph->slots[time].batch_rows > 1) return false;
            has_rows = true;
        }
    }
    return has_rows && end - first > 1;
}

/* Effort is never cut short for a group that takes one batch, or whose pool is being written. */
static snug_status simulate_group(simulation_state *state, snug_arena *arena, snug_simulation *simulation) {
    snug_graph *graph = state->graph;
    size_t mark = snug_arena_mark(arena);
    uint32_t length = state->end - state->first,
             record_bytes = snug_group_record_bytes(graph, state->first, state->end);
    state->pool.capacity = can_pool(graph, state->first, state->end) ? length * POOLED_ROWS_PER_STEP : 0;
    snug_fused_group *record = snug_arena_push(arena, record_bytes + snug_progress_bytes(length) +
                                                          state->pool.capacity * sizeof(snug_pooled_row));
    if (!record) return SNUG_ERROR_ARENA;
    state->progress = (void *)((uint8_t *)record + record_bytes);
    if (state->pool.capacity) state->pool.rows = (void *)(state->progress + length + 1);
    snug_write_group(graph, state->first, state->end, record);
    snug_rewind_group(record, state->progress);
    choose_overlap(state, simulation);
    graph->effort.spent += length * SNUG_EFFORT_OF_STEP;

    bool needs_gap = false, is_exempt = state->places || snug_count_batches(graph, state->first, state->end) == 1;
    while (is_exempt || snug_has_effort_left(&graph->effort)) {
        simulation->is_complete = !snug_next_row_batch(record, state->progress, &state->batch);
        if (simulation->is_complete) break;
        state->effort = SNUG_EFFORT_OF_BATCH;
        simulate_batch(state, simulation, &needs_gap);
        graph->effort.spent += state->effort;
    }
    total_rings(state, simulation);
    total_overlap(graph, simulation, needs_gap);
    snug_arena_pop(arena, mark);
    return SNUG_OK;
}

/* One call of a step that cannot work in place has no rings and no overlap, which spares most simulations of a quick
 * load. */
static bool is_plain_step(const snug_graph *graph, uint32_t first, uint32_t end) {
    const snug_graph_step *step = snug_step_at(graph, first);
    return end == first + 1 && graph->slots[first].batch_rows == step->rows && !(step->flags & SNUG_STEP_IN_PLACE);
}

snug_status snug_simulate(snug_graph *graph, snug_arena *arena, uint32_t first, uint32_t end,
                          snug_simulation *simulation) {
    *simulation = (snug_simulation){
        .overlap_in = SNUG_NONE, .overlap_out = SNUG_NONE, .is_complete = is_plain_step(graph, first, end)};
    if (!simulation->is_complete)
        return simulate_group(&(simulation_state){.graph = graph, .first = first, .end = end}, arena, simulation);
    SNUG_EACH_USE (use, graph, snug_step_at(graph, first))
        if (snug_root_of(graph, use->value)->first == first) make_whole(snug_root_of(graph, use->value));
    return SNUG_OK;
}

void snug_adopt_pool(snug_graph *graph, uint32_t first, uint32_t end) {
    for (uint32_t time = first; time < end; time++) {
        SNUG_EACH_USE (use, graph, snug_step_at(graph, time)) {
            snug_value *root = snug_root_of(graph, use->value);
            if (joins_pool(root, first, end)) root->flags |= SNUG_VALUE_POOLED;
        }
    }
}

snug_status snug_write_pool(snug_graph *graph, snug_arena *arena, uint32_t group, uint8_t *places) {
    simulation_state state = {.graph = graph, .first = group, .end = graph->slots[group].group_end, .places = places};
    snug_simulation simulation = {0};
    snug_status status = simulate_group(&state, arena, &simulation);
    snug_adopt_pool(graph, group, state.end);
    return status;
}
