/* One attempt at a program: verify, prepare, plan, link, and account for every byte. */
#include "builder/custom.h"
#include "builder/frames.h"
#include "builder/lists.h"
#include "builder/storage.h"
#include "load/edges.h"
#include "load/recompute.h"
#include "load/stages.h"
#include "runtime/net.h"
#include <string.h>

_Static_assert(sizeof(snug_program) == SNUG_PROGRAM_POINTERS * sizeof(void *), "plans size a program by its pointers");

typedef struct build_attempt {
    const snug_build_request *request;
    snug_arena arena;
    snug_builder builder;
    snug_frame only_frame;
    snug_layout *layout;
    snug_built *built;
    const snug_attempt_choice *choice;
    snug_attempt_result *result;
} build_attempt;

struct snug_load_extras {
    snug_custom_preparer *prepare_custom;
    snug_budget_fitter *fit_budget;
    snug_status (*read_offline_plan)(snug_node *main);
    snug_status (*check_offline_plan)(snug_builder *builder, const snug_graph *graph);
    void (*record_usage)(const build_attempt *attempt, const snug_graph *graph);
};

static snug_status show_placer(build_attempt *attempt, snug_build_stage stage, void *subject) {
    snug_placer *placer = attempt->request->placer;
    return placer ? placer->visit(placer, stage, &attempt->builder, attempt->layout, subject) : SNUG_OK;
}

static snug_status record_states(snug_builder *builder, snug_layout *layout) {
    uint32_t count = snug_list_count(builder, SNUG_LIST_STATES);
    layout->state_count = (uint16_t)count;
    layout->state_bytes = builder->state_bytes;
    if (!count) return SNUG_OK;
    snug_ref ref;
    snug_state_record *records = snug_tail_block(builder, count * sizeof *records, 4, SNUG_CATEGORY_TENSORS, &ref);
    layout->states_at = snug_ref_offset(ref);
    for (uint32_t i = 0; records && i < count; i++)
        records[i] = ((const snug_state_block *)snug_list_item(builder, SNUG_LIST_STATES, i))->record;
    return builder->status;
}

/* A model of one subgraph has its frame on the stack. Others have theirs below the lists, at the same size on every
 * machine. Nesting deeper than there are subgraphs would be endless. */
static snug_status make_room_for_frames(snug_builder *builder, snug_frame *only_frame) {
    enum { FRAME_BYTES = 128 };
    _Static_assert(sizeof(snug_frame) <= FRAME_BYTES, "plans leave this much for a frame");
    uint32_t subgraphs = builder->model.subgraphs.count;
    builder->frame_room = subgraphs < SNUG_MAX_NESTING ? subgraphs : SNUG_MAX_NESTING;
    builder->frames = only_frame;
    if (subgraphs == 1) return SNUG_OK;
    uint32_t bytes = builder->frame_room * FRAME_BYTES;
    if (snug_arena_resize_head(builder->arena, bytes) != SNUG_OK) return snug_out_of_arena(builder);
    builder->frames = (void *)builder->arena->head;
    for (uint32_t list = 0; list < SNUG_LIST_COUNT; list++) builder->lists[list].at = bytes;
    return SNUG_OK;
}

static snug_status prepare_model(build_attempt *attempt) {
    snug_builder *builder = &attempt->builder;
    const snug_build_request *request = attempt->request;
    SNUG_TRY(show_placer(attempt, SNUG_BUILD_OPENED, NULL));
    SNUG_TRY(snug_open_model(&builder->model, request->model, request->model_bytes, request->options.error));
    uint32_t subgraph;
    SNUG_TRY(snug_choose_subgraph(builder, &subgraph));
    attempt->layout = snug_tail_block(builder, sizeof *attempt->layout, 4, SNUG_CATEGORY_RUNTIME, NULL);
    SNUG_TRY(make_room_for_frames(builder, &attempt->only_frame));
    SNUG_TRY(snug_open_frame(builder, 0, subgraph));

    snug_node main;
    snug_make_main_node(&main, builder, request->target.backend, attempt->choice->for_speed);
    if (request->options.edges) SNUG_TRY(request->options.edges->choose(&main));
    snug_trace_demands(&main);
    SNUG_TRY(snug_check_processor_at_start(&main));
    SNUG_TRY(snug_bind_inputs(&main));
    SNUG_TRY(snug_prepare_operators(&main, attempt->choice->extras ? attempt->choice->extras->prepare_custom : NULL));
    SNUG_TRY(snug_record_boundary(&main, attempt->layout));
    SNUG_TRY(show_placer(attempt, SNUG_BUILD_PREPARED, &main));
    if (attempt->choice->extras) SNUG_TRY(attempt->choice->extras->read_offline_plan(&main));
    return record_states(builder, attempt->layout);
}

static uint32_t chosen_passes(const build_attempt *attempt) {
    const snug_build_request *request = attempt->request;
    uint32_t passes = SNUG_ALL_PASSES & ~request->skipped_passes;
    if (request->guard_bytes) return 0;
    if (request->options.offline_plan) return passes & SNUG_PASS_PACK;
    return attempt->choice->for_speed && !attempt->choice->budget_bytes
               ? passes & ~(uint32_t)(SNUG_PASS_OVERLAP | SNUG_PASS_FUSE)
               : passes;
}

/* The pointers of a loaded program, whose width is the target's. */
static uint32_t pointer_table_bytes(const build_attempt *attempt) {
    return (SNUG_PROGRAM_POINTERS + snug_list_count(&attempt->builder, SNUG_LIST_KERNELS)) *
           attempt->builder.pointer_bytes;
}

/* What the budget leaves for the head and the schedule; at least 1, since 0 would mean no budget. */
static uint32_t budget_for_plan(const build_attempt *attempt) {
    uint32_t taken = attempt->layout->net_bytes + attempt->layout->state_bytes;
    if (!attempt->request->compile)
        taken += snug_align((uint32_t)attempt->arena.tail_bytes + pointer_table_bytes(attempt) +
                            attempt->builder.pointer_bytes);
    return attempt->choice->budget_bytes > taken ? attempt->choice->budget_bytes - taken : 1;
}

static uint32_t count_operators(const snug_builder *builder, const snug_graph *graph) {
    uint32_t count = 0, latest = UINT32_MAX;
    for (const snug_graph_step *step = graph->steps; step < graph->steps + graph->step_count; step++) {
        if (!step->record_at) continue;
        const snug_step *record = snug_tail_record(builder, step->record_at);
        count += record->operator_index != latest;
        latest = record->operator_index;
    }
    return count;
}

static snug_status plan_program(build_attempt *attempt, snug_graph *graph) {
    snug_builder *builder = &attempt->builder;
    const snug_build_request *request = attempt->request;
#ifdef SNUG_ALL_TARGETS
    if (request->compile && (chosen_passes(attempt) & SNUG_PASS_FUSE))
        attempt->result->recomputable_bytes = snug_recompute_tensors(builder, attempt->choice->recomputations);
    SNUG_TRY(builder->status);
#endif
    if (request->observe_steps) request->observe_steps(request->user, builder);
    snug_trim_lists(builder);
    *graph = snug_declared_graph(builder);
    graph->guard_bytes = request->guard_bytes;
    SNUG_TRY(show_placer(attempt, SNUG_BUILD_DECLARED, graph));
    snug_plan_request plan = {.passes = chosen_passes(attempt),
                              .on_device = !request->compile,
                              .operator_count = count_operators(builder, graph),
                              .later_bytes = attempt->layout->net_bytes + attempt->layout->state_bytes,
                              .search = request->compile ? request->search : NULL};
    if (attempt->choice->budget_bytes) {
        plan.budget_bytes = budget_for_plan(attempt);
        plan.fit_budget = attempt->choice->extras->fit_budget;
    }
    snug_status status = snug_plan(graph, &attempt->arena, &plan);
    if (status == SNUG_ERROR_ARENA) return snug_out_of_arena(builder);
    if (status != SNUG_OK)
        return snug_builder_fail(builder, status, "the model's activations pass the limit of %u bytes", SNUG_MAX_BYTES);
    if (request->options.offline_plan) SNUG_TRY(attempt->choice->extras->check_offline_plan(builder, graph));
    SNUG_TRY(show_placer(attempt, SNUG_BUILD_PLANNED, graph));
    SNUG_TRY(snug_link_program(builder, graph, attempt->layout));
    return show_placer(attempt, SNUG_BUILD_LINKED, graph);
}

static bool runs_here(const snug_build_request *request) {
    return request->target.pointer_bytes == sizeof(void *) && snug_backend_runs_here(request->target.backend);
}

/* Adds the program's pointers below its tables. For another target they only take up the room that they will there. */
static snug_status attach_program(build_attempt *attempt) {
    snug_builder *builder = &attempt->builder;
    const snug_build_request *request = attempt->request;
    snug_built *built = attempt->built;
    if (request->compile) snug_tail_block(builder, 0, SNUG_ALIGNMENT, SNUG_CATEGORY_TABLES, NULL);
    built->table_bytes = (uint32_t)attempt->arena.tail_bytes;
    built->kernel_count = snug_list_count(builder, SNUG_LIST_KERNELS);
    built->detached =
        (snug_program){NULL, attempt->arena.tail_end, request->compile ? NULL : request->model, attempt->layout};
    built->program = &built->detached;
#ifdef SNUG_ALL_TARGETS
    if (request->kernel_names)
        memcpy(request->kernel_names, builder->kernel_names, built->kernel_count * sizeof(char *));
#endif
    snug_program *program =
        snug_tail_block(builder, pointer_table_bytes(attempt), builder->pointer_bytes, SNUG_CATEGORY_RUNTIME, NULL);
    if (!program || !runs_here(request)) return builder->status;
    snug_kernel **kernels = (void *)(program + 1);
    for (uint32_t i = 0; i < built->kernel_count; i++)
        kernels[i] = ((const snug_kernel_slot *)snug_list_item(builder, SNUG_LIST_KERNELS, i))->run;
    built->detached.kernels = kernels;
    *program = built->detached;
    if (!request->compile) built->program = program;
    return SNUG_OK;
}

static void tally_request(snug_tally *tally, uint32_t bytes) {
    tally->requested_bytes += bytes;
    tally->count += bytes != 0;
}

/* Replaces the head's figures, which so far describe the planner's own lists. */
static void record_head(snug_usage *usage, const snug_graph *graph) {
    snug_tally activations = {.used_bytes = graph->head_bytes - graph->scratch_share},
               scratch = {.used_bytes = graph->scratch_share};
    for (uint32_t i = 0; i < graph->value_count; i++) tally_request(&activations, snug_buffer_bytes(&graph->values[i]));
    for (uint32_t time = 1; time <= graph->step_count; time++) {
        tally_request(&scratch, snug_step_at(graph, time)->scratch_bytes);
        tally_request(&scratch, snug_carry_bytes(graph, time));
        if (graph->slots[time].group_end) tally_request(&activations, snug_pool_bytes(graph, time));
    }
    usage->categories[SNUG_CATEGORY_ACTIVATIONS] = activations;
    usage->categories[SNUG_CATEGORY_SCRATCH] = scratch;
}

/* The net and its state take the planner's place, so they are counted here rather than allocated. */
static uint32_t lasting_tail_bytes(const build_attempt *attempt) {
    uint32_t program_bytes = attempt->request->compile ? 0 : (uint32_t)attempt->arena.tail_bytes;
    return snug_align(program_bytes) + attempt->layout->net_bytes + attempt->layout->state_bytes;
}

static void resolve_arena_bytes(build_attempt *attempt) {
    snug_layout *layout = attempt->layout;
    layout->arena_bytes = layout->head_bytes + lasting_tail_bytes(attempt);
    if (!attempt->request->compile && attempt->arena.peak_bytes > layout->arena_bytes)
        layout->arena_bytes = (uint32_t)attempt->arena.peak_bytes;
}

static void record_usage(const build_attempt *attempt, const snug_graph *graph) {
    const snug_layout *layout = attempt->layout;
    bool compiled = attempt->request->compile;
    uint32_t program_bytes = compiled ? 0 : (uint32_t)attempt->arena.tail_bytes;
    snug_usage *usage = attempt->request->options.usage;
    if (compiled) memset(usage, 0, sizeof *usage);
    record_head(usage, graph);
    tally_request(&usage->categories[SNUG_CATEGORY_RUNTIME], layout->net_bytes);
    usage->categories[SNUG_CATEGORY_RUNTIME].used_bytes +=
        layout->net_bytes + snug_align(program_bytes) - program_bytes;
    snug_tally *variables = &usage->categories[SNUG_CATEGORY_VARIABLES];
    const snug_state_record *states = snug_table_data(attempt->built->program, layout->states_at);
    for (uint32_t i = 0; i < layout->state_count; i++) {
        tally_request(variables, states[i].bytes);
        variables->used_bytes += snug_align(states[i].bytes);
    }
    uint32_t lasting_bytes = layout->state_bytes - (uint32_t)variables->used_bytes;
    tally_request(&usage->categories[SNUG_CATEGORY_PERSISTENT], lasting_bytes);
    usage->categories[SNUG_CATEGORY_PERSISTENT].used_bytes += lasting_bytes;
    usage->head_bytes = layout->head_bytes;
    usage->tail_bytes = lasting_tail_bytes(attempt);
    usage->peak_bytes = layout->arena_bytes;
}

const snug_load_extras snug_all_load_extras = {snug_prepare_custom, snug_fit_budget, snug_read_offline_plan,
                                               snug_check_offline_plan, record_usage};

/* Out of line, so that the graph is not on the stack while operators are prepared. */
static SNUG_OWN_FRAME snug_status finish_program(build_attempt *attempt) {
    const snug_build_request *request = attempt->request;
    attempt->layout->net_bytes = (uint8_t)SNUG_NET_BYTES(request->target.pointer_bytes);
    snug_graph graph;
    SNUG_TRY(plan_program(attempt, &graph));
    SNUG_TRY(attach_program(attempt));
    resolve_arena_bytes(attempt);
    if (request->options.usage) attempt->choice->extras->record_usage(attempt, &graph);
    if (attempt->layout->arena_bytes > SNUG_MAX_BYTES)
        return snug_builder_fail(&attempt->builder, SNUG_ERROR_LIMIT,
                                 "the model needs an arena of %u bytes; the limit is %u",
                                 (unsigned)attempt->layout->arena_bytes, SNUG_MAX_BYTES);
    if (request->observe) request->observe(request->user, &graph, attempt->built->program);
    return SNUG_OK;
}

snug_status snug_attempt_build(const snug_build_request *request, const snug_attempt_choice *choice, void *memory,
                               size_t bytes, snug_built *built, snug_attempt_result *result) {
    build_attempt attempt = {.request = request, .built = built, .choice = choice, .result = result};
    const snug_options *options = &request->options;
    snug_arena_init(&attempt.arena, memory, bytes, options->usage);
    attempt.builder.arena = &attempt.arena;
    attempt.builder.options = options;
    attempt.builder.operators = request->operators;
    attempt.builder.operator_count = request->operator_count;
    attempt.builder.pointer_bytes = request->target.pointer_bytes;
    attempt.builder.guard_bytes = request->guard_bytes;
    attempt.builder.compiled = request->compile;
    attempt.builder.keeps_every_tensor = options->keep_tensors || options->offline_plan;
    attempt.builder.effects_token = SNUG_NONE;
    *built = (snug_built){0};
    *result = (snug_attempt_result){.head = attempt.arena.head, .capacity = attempt.arena.head_capacity};
    snug_status status = prepare_model(&attempt);
    if (status == SNUG_OK) status = finish_program(&attempt);
    show_placer(&attempt, SNUG_BUILD_CLOSED, NULL);

    if (status == SNUG_ERROR_ARENA) {
        result->needed_bytes = result->capacity + attempt.arena.shortfall.missing_bytes;
    } else if (status == SNUG_OK) {
        result->needed_bytes = attempt.layout->arena_bytes;
        size_t net_depth =
            snug_align((uint32_t)attempt.arena.tail_bytes) + attempt.layout->state_bytes + attempt.layout->net_bytes;
        if (!request->compile && runs_here(request) && result->needed_bytes <= result->capacity)
            result->net = (void *)(attempt.arena.tail_end - net_depth);
    }
    return status;
}
