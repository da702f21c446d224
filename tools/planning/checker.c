#include "planning/checker.h"

#include "builder/lists.h"
#include "planning/hops.h"
#include "runtime/externals.h"
#include "runtime/flow.h"
#include "runtime/hop.h"
#include "runtime/net.h"
#include "testing/reached.h"
#include <stdlib.h>
#include <string.h>

enum { NUMBER_BYTES = 4, SCRIBBLE = 0x5a, MOST_HOPS = 100 };

typedef struct recorded_step {
    int32_t record_at;
    uint32_t step;
} recorded_step;

struct declared_model {
    snug_graph graph;
    recorded_step *by_record; /* every step, sorted */
    uint8_t *tables;          /* their end, while operands still name values */
    uint32_t **numbers;       /* for each value, each byte's; NULL for a value that nothing uses */
    /* With a hop, what the operators declared for the whole window. Its own `hop` says how each value slides. */
    declared_model *whole_window;
    const struct sliding_model *hop;
};

typedef struct sliding_model {
    hop_watcher watcher;
    const snug_hop *hop;
    declared_model declared;
    snug_hop_tensor *values; /* only `shift` and `steady` are used */
    uint32_t window;
    const char *const *kernel_names;
} sliding_model;

typedef struct check_pass {
    const declared_model *declared;
    const snug_program *program;
    uint8_t **bases;
    uint32_t *base_bytes; /* of those that hold activations; 0 for the rest */
    uint32_t shift;       /* to the byte of each number that this pass follows */
    uint32_t *rows_done;  /* for each step */
    const snug_call *call;
    const snug_graph_step *step;
    const void *whole_step; /* its record, while a part of it is being called */
} check_pass;

static void *copy_of(const void *data, size_t bytes) {
    return bytes ? memcpy(allocate(bytes, 1), data, bytes) : allocate(1, 1);
}

static int compare_records(const void *a, const void *b) {
    int32_t left = ((const recorded_step *)a)->record_at, right = ((const recorded_step *)b)->record_at;
    return (left > right) - (left < right);
}

static void note_declarations(void *user, const snug_builder *builder) {
    declared_model *declared = user;
    snug_graph *graph = &declared->graph;
    *graph = snug_declared_graph(builder);
    graph->values = copy_of(graph->values, graph->value_count * sizeof *graph->values);
    graph->steps = copy_of(graph->steps, graph->step_count * sizeof *graph->steps);
    graph->uses = copy_of(graph->uses, graph->use_count * sizeof *graph->uses);
    graph->spans = copy_of(graph->spans, graph->span_count * sizeof *graph->spans);
    declared->by_record = allocate(graph->step_count + 1, sizeof *declared->by_record);
    for (uint32_t i = 0; i < graph->step_count; i++)
        declared->by_record[i] = (recorded_step){graph->steps[i].record_at, i};
    qsort(declared->by_record, graph->step_count, sizeof *declared->by_record, compare_records);
    size_t bytes = snug_align((uint32_t)builder->arena->tail_bytes);
    declared->tables = (uint8_t *)copy_of(builder->arena->tail_end - bytes, bytes) + bytes;
}

static void number_value(declared_model *declared, uint32_t value, uint32_t *next) {
    uint32_t bytes = declared->graph.values[value].bytes;
    const snug_value *slice = &declared->graph.values[value];
    if (slice->is_slice) {
        declared->numbers[value] = declared->numbers[slice->root] + slice->view_offset;
        return;
    }
    declared->numbers[value] = allocate(bytes + 1, sizeof(uint32_t));
    for (uint32_t i = 0; i < bytes; i++) declared->numbers[value][i] = ++*next;
}

/* A slice or a join only copies, so its output's bytes keep their numbers. That is what lets them be views. */
static void inherit_numbers(const declared_model *declared, const snug_graph_step *step, uint32_t output) {
    const snug_graph *graph = &declared->graph;
    uint32_t bytes = graph->values[output].bytes, read = 0;
    SNUG_EACH_USE (use, graph, step) read += use->writes ? 0 : graph->values[use->value].bytes;
    uint32_t *next = declared->numbers[output];
    SNUG_EACH_USE (use, graph, step) {
        uint32_t part = graph->values[use->value].bytes;
        if (use->writes || !part) continue;
        if (step->flags & SNUG_STEP_SLICES) {
            memcpy(next, declared->numbers[use->value] + step->slice_offset, bytes * sizeof *next);
        } else if ((step->flags & SNUG_STEP_JOINS) && read == bytes) {
            memcpy(next, declared->numbers[use->value], part * sizeof *next);
            next += part;
        }
    }
}

static void inherit_all_numbers(const declared_model *declared) {
    const snug_graph *graph = &declared->graph;
    for (const snug_graph_step *step = graph->steps; step < graph->steps + graph->step_count; step++)
        SNUG_EACH_USE (use, graph, step)
            if (use->writes && graph->values[use->value].bytes) inherit_numbers(declared, step, use->value);
}

static void number_values(declared_model *declared) {
    const snug_graph *graph = &declared->graph;
    uint32_t next = 0;
    declared->numbers = allocate(graph->value_count + 1, sizeof *declared->numbers);
    for (uint32_t i = 0; i < graph->value_count; i++) number_value(declared, i, &next);
    inherit_all_numbers(declared);
}

static uint32_t scrambled(uint64_t bits) {
    bits = (bits ^ bits >> 31) * 0x9e3779b97f4a7c15u;
    return (uint32_t)((bits ^ bits >> 29) * 0xbf58476d1ce4e5b9u >> 32);
}

/* A steady byte is numbered by its place in the endless signal, so it keeps its number as it slides. Until the first
 * hop the signal is constant, and those numbers repeat. Any other byte has a new number at every hop. */
static void number_hop(const declared_model *declared, uint32_t hop) {
    for (uint32_t value = 0; value < declared->graph.value_count; value++) {
        const snug_hop_tensor *tensor = &declared->hop->values[value];
        for (uint32_t at = 0; at < declared->graph.values[value].bytes; at++) {
            bool is_steady = tensor->shift && at >= tensor->steady.first && at < tensor->steady.end;
            uint64_t place = is_steady ? at + (uint64_t)hop * tensor->shift : at + ((uint64_t)(hop + 1) << 40);
            if (is_steady && place < tensor->steady.end) place %= tensor->shift;
            declared->numbers[value][at] = scrambled(place << 16 | value);
        }
    }
    inherit_all_numbers(declared);
}

static void note_whole_window(hop_watcher *watcher, const snug_hops *hops, snug_time_axis time) {
    sliding_model *sliding = (sliding_model *)watcher;
    note_declarations(&sliding->declared, hops->main->builder);
    snug_follow_time(hops, sliding->hop->steps * time.step_bytes);
    sliding->window = hops->tensors->value;
    sliding->values = allocate(hops->graph.value_count, sizeof *sliding->values);
    for (const snug_hop_tensor *tensor = hops->tensors; tensor <= hops->tensors + hops->step_count; tensor++)
        if (tensor->shift) sliding->values[tensor->value] = *tensor;
}

bool plan_for_checking(const snug_build_request *request, planned_model *planned, declared_model **declared) {
    snug_build_request watched = *request;
    watched.user = *declared = allocate(1, sizeof **declared);
    watched.observe_steps = note_declarations;
    watched.observe = NULL;
    sliding_model *sliding = allocate(1, sizeof *sliding);
    sliding->hop = request->options.hop;
    if (sliding->hop) watch_hops(&watched, &sliding->watcher, note_whole_window);
    if (!plan_model(&watched, planned)) return false;
    number_values(*declared);
    if (!sliding->hop) return true;
    sliding->kernel_names = copy_of(planned->kernel_names, sizeof planned->kernel_names);
    sliding->declared.hop = sliding;
    number_values((*declared)->whole_window = &sliding->declared);
    return true;
}

static uint32_t base_count(const check_pass *pass) {
    return SNUG_REGION_COUNT + (uint32_t)pass->program->layout->extra_bases;
}

static bool is_in_bounds(const check_pass *pass, const uint8_t *data, uint32_t bytes) {
    for (uint32_t base = 0; base < base_count(pass); base++) {
        uintptr_t offset = (uintptr_t)data - (uintptr_t)pass->bases[base];
        if (offset <= pass->base_bytes[base] && bytes <= pass->base_bytes[base] - offset) return true;
    }
    return REFUSE("a buffer lies outside the head, the regions and the external tensors");
}

static bool stamp_or_expect(const check_pass *pass, uint8_t *data, uint32_t value, uint32_t first, uint32_t bytes,
                            bool stamp) {
    const uint32_t *numbers = pass->declared->numbers[value] + first;
    if (!is_in_bounds(pass, data, bytes)) return false;
    for (uint32_t i = 0; i < bytes; i++) {
        uint8_t expected = (uint8_t)(numbers[i] >> pass->shift);
        if (stamp) data[i] = expected;
        if (data[i] != expected) return REFUSE("byte %u of value %u is not there when it is needed", first + i, value);
    }
    return true;
}

/* Visits what the call touches of one operand, finding the rows in each way that call.h allows a kernel to. */
static bool visit_operand(const check_pass *pass, uint32_t operand, const snug_use_record *use, bool stamp) {
    const snug_call *call = pass->call;
    uint32_t bytes = pass->declared->graph.values[use->value].bytes;
    snug_span span = snug_span_of(&pass->declared->graph, use);
    if (!span.rows) return stamp_or_expect(pass, snug_operand(call, operand), use->value, 0, bytes, stamp);
    uint32_t row_bytes = bytes / span.rows;
    if (snug_is_row_for_row(use))
        return stamp_or_expect(pass, snug_first_row(call, operand, row_bytes), use->value, call->first_row * row_bytes,
                               snug_row_count(call) * row_bytes, stamp);
    snug_rows rows;
    snug_operand_rows(call, operand, row_bytes, &rows);
    if (rows.positions && !(pass->step->flags & SNUG_STEP_FINDS_EACH_ROW))
        return REFUSE("it is given pooled rows that it cannot find");
    snug_row_range reached = snug_rows_reached(span, call->first_row, call->end_row);
    for (uint32_t row = reached.first; row < reached.end; row++)
        if (!stamp_or_expect(pass, snug_row(&rows, row), use->value, row * row_bytes, row_bytes, stamp)) return false;
    return true;
}

static const snug_step *declared_record(const check_pass *pass) {
    return (const void *)(pass->declared->tables + pass->step->record_at);
}

/* Operands that name activations are in the order of the step's uses, among which only empty values are extra. */
static const snug_use_record *use_of_operand(const check_pass *pass, uint32_t operand, const snug_use_record **cursor) {
    snug_ref ref = snug_step_operands(declared_record(pass))[operand];
    if (snug_ref_region(ref) != SNUG_REGION_HEAD || snug_ref_offset(ref) < 0) return NULL;
    while ((*cursor)->value != snug_ref_offset(ref)) ++*cursor;
    return (*cursor)++;
}

typedef enum operand_visit { BEFORE_WRITING, WRITING, AFTER_WRITING } operand_visit;

static const void *own_rows(const check_pass *pass, uint32_t operand, const snug_use_record *use) {
    if (!snug_is_row_for_row(use)) return NULL;
    return snug_first_row(pass->call, operand, pass->declared->graph.values[use->value].bytes / pass->step->rows);
}

static bool visit_operands(const check_pass *pass, operand_visit visit, const void **output, uint32_t *output_bytes) {
    const snug_graph *graph = &pass->declared->graph;
    const snug_use_record *cursor = graph->uses + pass->step->first_use;
    for (uint32_t operand = 0; operand < declared_record(pass)->operand_count; operand++) {
        const snug_use_record *use = use_of_operand(pass, operand, &cursor);
        if (!use) continue;
        uint32_t bytes = graph->values[use->value].bytes;
        const void *rows = own_rows(pass, operand, use);
        if (use->writes) {
            *output = rows;
            *output_bytes = bytes;
            /* What is written whole must last from one call to the next. */
            if (visit == BEFORE_WRITING && (rows || pass->call->first_row == 0)) continue;
        } else if (visit == WRITING || (visit == AFTER_WRITING && (pass->step->flags & SNUG_STEP_IN_PLACE) && rows &&
                                        rows == *output && bytes == *output_bytes)) {
            continue;
        }
        if (!visit_operand(pass, operand, use, visit == WRITING)) return false;
    }
    return true;
}

/* NULL if the step has none. */
static uint8_t *work_operand(const check_pass *pass, int32_t index) {
    const snug_step *record = declared_record(pass);
    for (uint32_t operand = 0; operand < record->operand_count; operand++)
        if (snug_step_operands(record)[operand] == snug_make_ref(SNUG_REGION_HEAD, index))
            return snug_operand(pass->call, operand);
    return NULL;
}

static bool visit_carry(const check_pass *pass, bool stamp) {
    const snug_graph_step *step = pass->step;
    uint32_t bytes = step->flags & SNUG_STEP_SLICES ? 0 : step->carry_bytes;
    uint8_t *carry = work_operand(pass, SNUG_CARRY_INDEX), mark = (uint8_t)((uint32_t)step->record_at >> pass->shift);
    if (!carry)
        return !bytes || snug_row_count(pass->call) == step->rows || REFUSE("it is cut into calls but has no carry");
    if (!is_in_bounds(pass, carry, bytes)) return false;
    if (stamp) memset(carry, mark, bytes);
    for (uint32_t i = 0; i < bytes; i++)
        if (carry[i] != mark) return REFUSE("its carry is overwritten");
    return true;
}

/* A real kernel reads and writes in any order, so everything that it reads must survive everything that it writes. */
static bool check_call(const check_pass *pass) {
    const snug_call *call = pass->call;
    const void *output = NULL;
    uint32_t output_bytes = 0, *done = &pass->rows_done[pass->step - pass->declared->graph.steps];
    if (pass->declared->hop) *done = call->first_row; /* parts leave gaps, and their own order is checked apart */
    if (call->first_row != *done || call->end_row <= *done || call->end_row > pass->step->rows)
        return REFUSE("its rows are out of order");
    *done = call->end_row;
    if (!visit_operands(pass, BEFORE_WRITING, &output, &output_bytes) ||
        (call->first_row && !visit_carry(pass, false)) || !visit_carry(pass, true) ||
        !visit_operands(pass, WRITING, &output, &output_bytes))
        return false;
    uint8_t *scratch = work_operand(pass, SNUG_SCRATCH_INDEX);
    if (scratch && !is_in_bounds(pass, scratch, pass->step->scratch_bytes)) return false;
    if (scratch) memset(scratch, SCRIBBLE, pass->step->scratch_bytes);
    return visit_operands(pass, AFTER_WRITING, &output, &output_bytes) && visit_carry(pass, false);
}

static const snug_graph_step *step_with_record(const declared_model *declared, int32_t record_at) {
    const recorded_step *found = bsearch(&(recorded_step){.record_at = record_at}, declared->by_record,
                                         declared->graph.step_count, sizeof *found, compare_records);
    return found ? &declared->graph.steps[found->step] : NULL;
}

/* A step that is recomputed has a record of its own, which differs from the first only in its operands. */
static const snug_graph_step *step_copied_by(const declared_model *declared, const snug_step *copy) {
    const snug_graph *graph = &declared->graph;
    for (const snug_graph_step *step = graph->steps; step < graph->steps + graph->step_count; step++) {
        const snug_step *record = (const void *)(declared->tables + step->record_at);
        if (step->record_bytes && !memcmp(record, copy, sizeof *copy) &&
            !memcmp(snug_step_params(record), snug_step_params(copy),
                    step->record_bytes - sizeof *record - record->operand_count * sizeof(snug_ref)))
            return step;
    }
    return NULL;
}

static bool record_is_copy(const check_pass *pass, const snug_step *record) {
    return !strcmp(pass->declared->hop->kernel_names[record->kernel], "snug_copy_rows");
}

/* No jump is taken, so both branches of an IF and one round of a WHILE are checked. */
static snug_status checking_kernel(const snug_call *call) {
    check_pass *pass = ((const snug_net *)call->net)->external_context;
    const uint8_t *record = pass->whole_step ? pass->whole_step : (const uint8_t *)call->operands - sizeof(snug_step);
    pass->call = call;
    pass->step = step_with_record(pass->declared, (int32_t)(record - pass->program->tables));
    if (!pass->step && record_is_copy(pass, (const void *)record)) return snug_copy_rows(call);
    if (!pass->step) pass->step = step_copied_by(pass->declared, (const void *)record);
    if (check_call(pass)) return SNUG_OK;
    (void)REFUSE_IN(format_text("operator %u, rows %u to %u", declared_record(pass)->operator_index, call->first_row,
                                call->end_row));
    return SNUG_ERROR_OVERRUN;
}

/* Writes the inputs before an invoke, or reads after it all that the caller may. */
static bool visit_boundary(const check_pass *pass, bool before) {
    const snug_layout *layout = pass->program->layout;
    const snug_tensor_record *declared = (const void *)(pass->declared->tables + layout->tensors_at);
    const snug_tensor_record *linked = snug_table_data(pass->program, layout->tensors_at);
    for (uint32_t i = 0; i < layout->tensor_count; i++) {
        if (snug_ref_region(declared[i].data) != SNUG_REGION_HEAD) continue;
        uint32_t index = (uint32_t)snug_ref_offset(declared[i].data);
        const snug_value *value = &pass->declared->graph.values[index];
        bool is_kept = (value->flags & SNUG_VALUE_KEPT) || snug_is_external(layout, snug_extras_of(layout), i);
        uint32_t first = pass->declared->hop && i == 0 ? value->bytes - linked->bytes : 0;
        if (pass->declared->hop && (before ? i >= layout->input_count : i == 0)) continue;
        if ((before ? value->flags & SNUG_VALUE_INPUT : is_kept) &&
            !stamp_or_expect(pass, snug_locate(pass->bases, linked[i].data), index, first, value->bytes - first,
                             before))
            return REFUSE_IN(format_text("tensor %u", declared[i].index));
    }
    return true;
}

/* Gives the head, each fast region and each external tensor a block of its own. */
static void lay_out_bases(check_pass *pass, snug_net *net) {
    const snug_layout *layout = pass->program->layout;
    const snug_extras *extras = snug_extras_of(layout);
    const snug_tensor_record *records = snug_table_data(pass->program, layout->tensors_at);
    pass->bases = allocate(base_count(pass), sizeof *pass->bases);
    pass->base_bytes = allocate(base_count(pass), sizeof *pass->base_bytes);
    uint32_t *bytes = pass->base_bytes + SNUG_REGION_COUNT;
    for (uint32_t i = 0; i < extras->region_count; i++) *bytes++ = extras->region_bytes[i];
    for (uint32_t i = 0; i < layout->tensor_count; i++)
        if (snug_is_external(layout, extras, i)) *bytes++ = records[i].bytes;
    for (uint32_t base = SNUG_REGION_COUNT; base < base_count(pass); base++)
        pass->bases[base] = allocate(pass->base_bytes[base] + 1, 1);
    pass->base_bytes[SNUG_REGION_HEAD] = layout->head_bytes;
    net->head = allocate(layout->head_bytes + 1, 1);
    snug_net_bases(net, pass->bases);
    if (!pass->declared->hop) return;
    /* Kept rows lie in the state, whose place after another target's smaller net would be inside this one. */
    pass->base_bytes[SNUG_REGION_STATE] = layout->state_bytes;
    pass->bases[SNUG_REGION_STATE] = allocate(layout->state_bytes + 1, 1);
}

static bool execute_checked(const check_pass *pass, snug_net *net, uint32_t first, uint32_t end, uint32_t rows) {
    if (!pass->program->layout->extra_bases && !pass->declared->hop && rows == SNUG_ALL_ROWS)
        return snug_execute(net, first, end) == SNUG_OK;
    snug_status status = SNUG_PAUSED;
    while (status == SNUG_PAUSED) status = snug_execute_rows(net, pass->bases, first, end, rows);
    return status == SNUG_OK;
}

static snug_status checking_part(const snug_call *call) {
    check_pass *pass = ((const snug_net *)call->net)->external_context;
    pass->whole_step = snug_table_data(pass->program, ((const snug_part_params *)call->params)->step_at);
    snug_status status = snug_run_part(call);
    pass->whole_step = NULL;
    return status;
}

/* The kernels that hops add are the real ones, so that what is proved is how they move the numbers. */
static snug_kernel *kernel_for_hops(const char *name) {
    if (name && !strcmp(name, "snug_run_part")) return checking_part;
    if (name && !strcmp(name, "snug_shift_kept")) return snug_shift_kept;
    return name && !strcmp(name, "snug_repeat_kept") ? snug_repeat_kept : checking_kernel;
}

/* The window is the program's last state, and ends where that does. */
static bool check_hops(check_pass *pass, snug_net *net, uint32_t rows) {
    const snug_layout *layout = pass->program->layout;
    const sliding_model *sliding = pass->declared->hop;
    uint32_t bytes = pass->declared->graph.values[sliding->window].bytes,
             shift = sliding->values[sliding->window].shift;
    if (shift == bytes) return true;
    const snug_state_record *states = snug_table_data(pass->program, layout->states_at);
    const snug_state_record *window = &states[layout->state_count - 1];
    number_hop(pass->declared, 0);
    if (!stamp_or_expect(pass, pass->bases[SNUG_REGION_STATE] + window->offset, sliding->window, bytes - window->bytes,
                         window->bytes, true) ||
        !execute_checked(pass, net, 0, layout->invoke_entry, SNUG_ALL_ROWS))
        return REFUSE_IN("at a reset");
    for (uint32_t hop = 1; hop <= bytes / shift + 2 && hop <= MOST_HOPS; hop++) {
        number_hop(pass->declared, hop);
        if (!visit_boundary(pass, true) ||
            !execute_checked(pass, net, layout->invoke_entry, layout->entry_count, rows) ||
            !visit_boundary(pass, false))
            return REFUSE_IN(format_text("hop %u", hop));
    }
    return true;
}

static bool check_against(const declared_model *declared, const snug_program *program, uint32_t rows) {
    snug_kernel *kernels[SNUG_MAX_KERNELS];
    for (size_t i = 0; i < COUNT_OF(kernels); i++)
        kernels[i] = declared->hop ? kernel_for_hops(declared->hop->kernel_names[i]) : checking_kernel;
    snug_program checked = *program;
    checked.kernels = kernels;
    const snug_layout *layout = program->layout;
    check_pass pass = {.declared = declared, .program = &checked};
    snug_net *net = allocate(sizeof *net + layout->net_bytes + layout->state_bytes, 1);
    *net = (snug_net){.program = &checked, .external_context = &pass};
    lay_out_bases(&pass, net);
    bool intact = true;
    for (uint32_t byte = 0; intact && byte < NUMBER_BYTES; byte++) {
        pass.shift = 8 * byte;
        pass.rows_done = allocate(declared->graph.step_count + 1, sizeof *pass.rows_done);
        for (uint32_t base = 0; base < base_count(&pass); base++)
            if (pass.base_bytes[base]) memset(pass.bases[base], 0, pass.base_bytes[base]);
        intact = declared->hop
                     ? check_hops(&pass, net, rows)
                     : visit_boundary(&pass, true) && execute_checked(&pass, net, 0, layout->entry_count, rows) &&
                           visit_boundary(&pass, false);
    }
    release(net->head);
    return intact || REFUSE_IN("the plan is wrong");
}

bool check_paused_program(const declared_model *declared, const snug_program *program, uint32_t rows) {
    return check_against(declared, program, rows) &&
           (!declared->whole_window || check_against(declared->whole_window, program, rows));
}

bool check_program(const declared_model *declared, const snug_program *program) {
    return check_paused_program(declared, program, SNUG_ALL_ROWS);
}
