#include "load/recompute.h"

#ifdef SNUG_ALL_TARGETS

#include "builder/lists.h"
#include "builder/storage.h"
#include "load/stages.h"
#include <string.h>

enum {
    MOST_COPIED_STEPS = 4,  /* for one tensor, which bounds what it costs in time */
    MOST_WAITED_STEPS = 32, /* from a tensor's producer to the reader that waits for all of it */
    MOST_STEPS_BEFORE_SKIP = 2,
    LEAST_SKIPPED_STEPS = 8
};

/* A tensor, and the steps that would make it again just before `reader`. */
typedef struct recomputation {
    uint32_t value, reader;
    uint32_t steps[MOST_COPIED_STEPS], step_count; /* latest first */
    uint32_t live_bytes;                           /* before `reader`, as things are */
} recomputation;

/* Here a value's life is counted in steps of the model's order: `last` is its last reader. */
static void note_last_readers(const snug_graph *graph) {
    for (uint32_t i = 0; i < graph->value_count; i++) graph->values[i].last = 0;
    for (const snug_use_record *use = graph->uses; use < graph->uses + graph->use_count; use++)
        graph->values[use->value].last = graph->values[use->value].flags & SNUG_VALUE_KEPT ? SNUG_NONE : use->step;
}

static uint32_t bytes_live_before(const snug_graph *graph, uint32_t step) {
    uint64_t bytes = 0;
    for (const snug_value *value = graph->values; value < graph->values + graph->value_count; value++)
        if ((value->producer < step || (value->flags & SNUG_VALUE_INPUT)) && value->last >= step) bytes += value->bytes;
    return bytes < UINT32_MAX ? (uint32_t)bytes : UINT32_MAX;
}

/* The first step that reads a value by rows, but also needs something that comes of all of it; or SNUG_NONE. */
static uint32_t waiting_reader(const snug_graph *graph, uint32_t value) {
    enum { NEEDS_NOTHING, NEEDS_ROWS, NEEDS_ALL };
    uint8_t needs[MOST_WAITED_STEPS] = {NEEDS_ROWS};
    uint32_t first = graph->values[value].producer;
    for (uint32_t step = first + 1; step <= graph->values[value].last && step - first < MOST_WAITED_STEPS; step++) {
        bool reads_rows = false, waits = false;
        SNUG_EACH_USE (use, graph, &graph->steps[step]) {
            const snug_value *input = &graph->values[use->value];
            if (use->writes || input->producer < first || input->producer >= step) continue;
            uint8_t need = needs[input->producer - first];
            if (need && (use->span == SNUG_SPAN_WHOLE || !input->rows)) need = NEEDS_ALL;
            if (need > needs[step - first]) needs[step - first] = need;
            reads_rows |= use->value == value && need == NEEDS_ROWS;
            waits |= use->value != value && need == NEEDS_ALL;
        }
        if (reads_rows && waits) return step;
    }
    return SNUG_NONE;
}

/* True if a short chain of steps makes the value from one of the model's inputs. */
static bool is_near_inputs(const snug_graph *graph, uint32_t value) {
    for (uint32_t depth = 0; depth < MOST_STEPS_BEFORE_SKIP; depth++) {
        const snug_graph_step *step = &graph->steps[graph->values[value].producer];
        const snug_use_record *uses = graph->uses + step->first_use;
        if (step->use_count != 2) return false;
        value = uses[uses[0].writes].value;
        if (graph->values[value].producer == SNUG_NONE) return true;
    }
    return false;
}

/* The last reader of a U-Net's outermost skip connection, or SNUG_NONE. Inner ones would cost too much time. */
static uint32_t distant_reader(const snug_graph *graph, uint32_t value) {
    uint32_t first = graph->values[value].producer, last = graph->values[value].last, earlier = SNUG_NONE;
    if (!is_near_inputs(graph, value)) return SNUG_NONE;
    for (uint32_t step = first + 1; step < last; step++)
        SNUG_EACH_USE (use, graph, &graph->steps[step])
            if (use->value == value) earlier = step;
    return earlier + LEAST_SKIPPED_STEPS <= last ? last : SNUG_NONE;
}

/* A step can run twice if it makes one tensor by rows from others that do not change, and touches nothing else. */
static bool is_repeatable(const snug_builder *builder, const snug_graph *graph, const snug_graph_step *step) {
    if (!step->record_bytes || step->rows < 2 || (step->flags & (SNUG_STEP_BARRIER | SNUG_STEP_JOINS))) return false;
    const snug_step *record = snug_tail_record(builder, step->record_at);
    for (uint32_t i = 0; i < record->operand_count; i++)
        if (snug_ref_region(snug_step_operands(record)[i]) == SNUG_REGION_STATE) return false;
    uint32_t writes = 0;
    SNUG_EACH_USE (use, graph, step) {
        const snug_value *value = &graph->values[use->value];
        if (!value->bytes || (value->flags & SNUG_VALUE_PINNED) || (use->writes && !snug_is_row_for_row(use)))
            return false;
        writes += use->writes;
    }
    return writes == 1 && record->builtin_code != SNUG_CODE_CUSTOM;
}

static bool is_copied(const recomputation *site, uint32_t step) {
    for (uint32_t i = 0; i < site->step_count; i++)
        if (site->steps[i] == step) return true;
    return false;
}

/* The bytes that must live longer for the copies to read. `latest` is the last step to make any of them. */
static uint64_t bytes_held_for_copies(const snug_graph *graph, const recomputation *site, uint32_t *latest) {
    uint64_t bytes = 0;
    *latest = SNUG_NONE;
    for (uint32_t i = 0; i < site->step_count; i++) {
        SNUG_EACH_USE (use, graph, &graph->steps[site->steps[i]]) {
            const snug_value *input = &graph->values[use->value];
            if (use->writes || input->last >= site->reader || is_copied(site, input->producer)) continue;
            bytes += input->bytes;
            if (input->producer != SNUG_NONE && (*latest == SNUG_NONE || input->producer > *latest))
                *latest = input->producer;
        }
    }
    return bytes;
}

/* Goes back from the tensor's producer, and stops where the least would be held. False if that is no less than it. */
static bool choose_copies(const snug_builder *builder, const snug_graph *graph, recomputation *site) {
    uint64_t least = graph->values[site->value].bytes;
    uint32_t best_count = 0, next = graph->values[site->value].producer;
    while (site->step_count < MOST_COPIED_STEPS && next != SNUG_NONE &&
           is_repeatable(builder, graph, &graph->steps[next])) {
        site->steps[site->step_count++] = next;
        uint64_t held = bytes_held_for_copies(graph, site, &next);
        if (held >= least) continue;
        least = held;
        best_count = site->step_count;
    }
    site->step_count = best_count;
    return best_count;
}

/* Of the places that would gain, the one where the most is live. Its `live_bytes` is 0 if there is none. */
static recomputation find_recomputation(const snug_builder *builder) {
    snug_graph graph = snug_declared_graph(builder);
    recomputation best = {0};
    for (uint32_t i = 0; i < graph.step_count; i++)
        if (graph.steps[i].flags & SNUG_STEP_JUMPS) return best; /* their parameters number the steps */
    note_last_readers(&graph);
    for (uint32_t i = 0; i < graph.value_count; i++) {
        const snug_value *value = &graph.values[i];
        if (value->producer == SNUG_NONE || value->rows < 2 || (value->flags & SNUG_VALUE_DECLARED)) continue;
        recomputation site = {.value = i, .reader = waiting_reader(&graph, i)};
        if (site.reader == SNUG_NONE) site.reader = distant_reader(&graph, i);
        if (site.reader == SNUG_NONE || !choose_copies(builder, &graph, &site)) continue;
        site.live_bytes = bytes_live_before(&graph, site.reader);
        if (site.live_bytes > best.live_bytes) best = site;
    }
    return best;
}

/* Makes steps [first, end) use one value in place of another. */
static void replace_value(const snug_builder *builder, const snug_graph *graph, uint32_t first, uint32_t end,
                          uint32_t old_value, uint32_t new_value) {
    for (const snug_graph_step *step = graph->steps + first; step < graph->steps + end; step++) {
        SNUG_EACH_USE (use, graph, step)
            if (use->value == old_value) use->value = (uint16_t)new_value;
        snug_step *record = snug_tail_record(builder, step->record_at);
        snug_ref *operands = (void *)(record + 1);
        for (uint32_t i = 0; step->record_at && i < record->operand_count; i++)
            if (operands[i] == snug_make_ref(SNUG_REGION_HEAD, (int32_t)old_value))
                operands[i] = snug_make_ref(SNUG_REGION_HEAD, (int32_t)new_value);
    }
}

/* Puts a copy of step `original` at the later index `at`, with a record of its own. False if the build has failed. */
static bool insert_copy(snug_builder *builder, uint32_t original, uint32_t at) {
    snug_graph_step copy = *(const snug_graph_step *)snug_list_item(builder, SNUG_LIST_STEPS, original);
    snug_ref ref;
    void *record = snug_tail_block(builder, copy.record_bytes, 4, SNUG_CATEGORY_STEPS, &ref);
    if (!record || !snug_list_append(builder, SNUG_LIST_STEPS, 1) ||
        !snug_list_append(builder, SNUG_LIST_USES, copy.use_count))
        return false;
    memcpy(record, snug_tail_record(builder, copy.record_at), copy.record_bytes);

    snug_graph graph = snug_declared_graph(builder);
    snug_use_record *uses = graph.uses + graph.steps[at].first_use;
    memmove(uses + copy.use_count, uses, (graph.use_count - copy.use_count - graph.steps[at].first_use) * sizeof *uses);
    memcpy(uses, graph.uses + copy.first_use, copy.use_count * sizeof *uses);
    memmove(graph.steps + at + 1, graph.steps + at, (graph.step_count - 1 - at) * sizeof copy);
    copy.record_at = snug_ref_offset(ref);
    copy.first_use = graph.steps[at].first_use;
    graph.steps[at] = copy;
    for (uint32_t step = at; step < graph.step_count; step++) {
        if (step > at) graph.steps[step].first_use += copy.use_count;
        SNUG_EACH_USE (use, &graph, &graph.steps[step]) use->step = (uint16_t)step;
    }
    for (snug_value *value = graph.values; value < graph.values + graph.value_count; value++)
        if (value->producer != SNUG_NONE && value->producer >= at) value->producer++;
    return true;
}

static uint32_t written_value(const snug_graph *graph, uint32_t step) {
    const snug_use_record *use = graph->uses + graph->steps[step].first_use;
    while (!use->writes) use++;
    return use->value;
}

/* Each copy goes in before those that read it. They, and for the tensor itself all later steps, take its result. */
static void recompute_at(snug_builder *builder, const recomputation *site) {
    for (uint32_t i = 0; i < site->step_count; i++) {
        if (!insert_copy(builder, site->steps[i], site->reader) || !snug_list_append(builder, SNUG_LIST_VALUES, 1))
            return;
        snug_graph graph = snug_declared_graph(builder);
        uint32_t old_value = written_value(&graph, site->reader), new_value = graph.value_count - 1;
        graph.values[new_value] = graph.values[old_value];
        graph.values[new_value].producer = (uint16_t)site->reader;
        graph.values[new_value].flags = 0;
        replace_value(builder, &graph, site->reader, i ? site->reader + i + 1 : graph.step_count, old_value, new_value);
    }
}

uint32_t snug_recompute_tensors(snug_builder *builder, uint32_t most) {
    for (;;) {
        recomputation site = find_recomputation(builder);
        if (!site.live_bytes || !most--) return site.live_bytes;
        recompute_at(builder, &site);
        if (builder->status != SNUG_OK) return 0;
    }
}

#endif
