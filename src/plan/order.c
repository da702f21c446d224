/* Orders steps. Each is placed after whatever makes its inputs, which is pulled in as late as it can be. */
#include "base/for_size.h"
#include "plan/passes.h"

/* Neighbours looked at for one that frees memory; the bound keeps a value with very many readers cheap. */
enum { NEIGHBOUR_LIMIT = 16 };

typedef struct waiting_step {
    uint32_t step;
    uint32_t cursor; /* two laps of its uses: the second pulls in the steps that read no activation */
} waiting_step;

typedef struct step_orderer {
    snug_graph *graph;
    snug_ordering ordering;
    waiting_step *stack;
    uint32_t placed;
    uint32_t segment_end; /* the next barrier */
} step_orderer;

static bool reads_activations(const snug_graph *graph, const snug_graph_step *step) {
    SNUG_EACH_USE (use, graph, step)
        if (!use->writes && graph->values[use->value].bytes) return true;
    return false;
}

static bool has_readers(const snug_graph *graph, const snug_graph_step *step) {
    SNUG_EACH_USE (use, graph, step)
        if (use->writes && graph->values[use->value].bytes && use->next != SNUG_NONE) return true;
    return false;
}

static uint32_t unplaced_producer(const snug_graph *graph, const snug_use_record *use) {
    uint32_t producer = graph->values[use->value].producer;
    return use->writes || producer == SNUG_NONE || graph->steps[producer].time ? SNUG_NONE : producer;
}

static void append_step(step_orderer *orderer, uint32_t index) {
    snug_graph *graph = orderer->graph;
    SNUG_ASSERT(!graph->steps[index].time);
    graph->steps[index].time = (uint16_t)++orderer->placed;
    graph->slots[orderer->placed] = (snug_schedule_slot){.step = (uint16_t)index};
    SNUG_EACH_USE (use, graph, &graph->steps[index])
        if (!use->writes) graph->values[use->value].pending_reads--;
}

static bool is_ready_and_shrinks(const step_orderer *orderer, uint32_t index) {
    const snug_graph *graph = orderer->graph;
    const snug_graph_step *step = &graph->steps[index];
    if (step->time || index >= orderer->segment_end || step->use_count > NEIGHBOUR_LIMIT) return false;
    uint32_t made = 0, freed = 0;
    SNUG_EACH_USE (use, graph, step) {
        const snug_value *value = &graph->values[use->value];
        if (unplaced_producer(graph, use) != SNUG_NONE) return false;
        if (use->writes)
            made += value->bytes;
        else if (value->pending_reads == 1 && !(value->flags & SNUG_VALUE_KEPT))
            freed += value->bytes;
    }
    return freed >= made;
}

/* A step that shares a value with this one, can run now, and frees at least what it makes. */
static uint32_t shrinking_neighbour(const step_orderer *orderer, uint32_t index) {
    const snug_graph *graph = orderer->graph;
    SNUG_EACH_USE (own, graph, &graph->steps[index]) {
        uint32_t looks = NEIGHBOUR_LIMIT;
        SNUG_EACH_BUFFER_USE (use, graph, &graph->values[own->value]) {
            if (is_ready_and_shrinks(orderer, use->step)) return use->step;
            if (!--looks) break;
        }
    }
    return SNUG_NONE;
}

static uint32_t next_prerequisite(const step_orderer *orderer, waiting_step *waiting) {
    const snug_graph *graph = orderer->graph;
    const snug_graph_step *step = &graph->steps[waiting->step];
    while (!step->time && waiting->cursor < 2u * step->use_count) {
        bool second_lap = waiting->cursor >= step->use_count;
        uint32_t position = waiting->cursor++ - (second_lap ? step->use_count : 0u);
        if (orderer->ordering == SNUG_LAST_INPUT_FIRST) position = step->use_count - 1u - position;
        uint32_t producer = unplaced_producer(graph, &graph->uses[step->first_use + position]);
        if (producer != SNUG_NONE && (second_lap || reads_activations(graph, &graph->steps[producer]))) return producer;
    }
    return SNUG_NONE;
}

/* Producers come earlier in the model than their readers, so the stack never holds a step twice. */
static void pull_step(step_orderer *orderer, uint32_t index) {
    uint32_t depth = 1;
    orderer->stack[0] = (waiting_step){index, 0};
    while (depth) {
        uint32_t producer = next_prerequisite(orderer, &orderer->stack[depth - 1]);
        if (producer != SNUG_NONE) {
            SNUG_ASSERT(depth < orderer->graph->step_count);
            orderer->stack[depth++] = (waiting_step){producer, 0};
            continue;
        }
        uint32_t next = orderer->stack[--depth].step;
        while (next != SNUG_NONE && !orderer->graph->steps[next].time) {
            append_step(orderer, next);
            next = orderer->ordering == SNUG_AS_IN_MODEL ? SNUG_NONE : shrinking_neighbour(orderer, next);
        }
    }
}

static void order_segment(step_orderer *orderer, uint32_t first) {
    const snug_graph *graph = orderer->graph;
    for (uint32_t i = first; i < orderer->segment_end; i++) {
        const snug_graph_step *step = &graph->steps[i];
        if (!has_readers(graph, step) || (orderer->ordering == SNUG_AS_IN_MODEL && reads_activations(graph, step)))
            pull_step(orderer, i);
    }
    /* What is left is read only beyond the barrier. */
    for (uint32_t i = first; i < orderer->segment_end; i++) pull_step(orderer, i);
}

static void append_flagged(step_orderer *orderer, uint32_t flag) {
    for (uint32_t i = 0; i < orderer->graph->step_count; i++)
        if ((orderer->graph->steps[i].flags & flag) && !orderer->graph->steps[i].time) append_step(orderer, i);
}

snug_status snug_order_steps(snug_graph *graph, snug_arena *arena, snug_ordering ordering) {
    size_t mark = snug_arena_mark(arena);
    step_orderer orderer = {graph, ordering, snug_arena_push(arena, graph->step_count * sizeof(waiting_step)), 0, 0};
    if (!orderer.stack) return SNUG_ERROR_ARENA;
    snug_separate_values(graph);
    for (uint32_t i = 0; i < graph->step_count; i++) graph->steps[i].time = 0;
    for (uint32_t i = 0; i < graph->value_count; i++) graph->values[i].pending_reads = 0;
    for (uint32_t i = 0; i < graph->use_count; i++)
        if (!graph->uses[i].writes) graph->values[graph->uses[i].value].pending_reads++;

    append_flagged(&orderer, SNUG_STEP_AT_START);
    append_flagged(&orderer, SNUG_STEP_AT_RESET);
    for (uint32_t first = 0, end = 0; end <= graph->step_count; end++) {
        bool last = end == graph->step_count;
        if (!last && (!(graph->steps[end].flags & SNUG_STEP_BARRIER) || graph->steps[end].time)) continue;
        orderer.segment_end = end;
        order_segment(&orderer, first);
        if (!last) append_step(&orderer, end);
        first = end + 1;
    }
    SNUG_ASSERT(orderer.placed == graph->step_count);
    snug_arena_pop(arena, mark);
    return SNUG_OK;
}
