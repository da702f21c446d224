/* Builds a program whose input 0 is the newest steps of a sliding window. Only snug_make_hop leads here. */
#include "builder/bindings.h"
#include "builder/storage.h"
#include "hops/hops.h"
#include "load/stages.h"

/* Takes part in the build after the request's own placer, if it has one. */
typedef struct hop_placer {
    snug_placer placer;
    snug_placer *first;
    uint32_t steps;
    bool reuses; /* or it keeps just the window */
    snug_hop_goal goal;
    uint32_t most_kept_bytes;
    /* Of the latest attempt. */
    uint32_t kept_bytes; /* 0 if it kept only the window */
    uint64_t work;
} hop_placer;

static snug_status check_hop_options(snug_builder *builder) {
    const snug_options *options = builder->options;
    const char *other = options->stream_input    ? "a streamed input"
                        : options->camera        ? "a camera"
                        : options->stream_output ? "a streamed output"
                        : options->offline_plan  ? "the model's own plan"
                                                 : NULL;
    if (other) return snug_builder_fail(builder, SNUG_ERROR_ARGUMENT, "a hop cannot be combined with %s", other);
    /* The window will lie outside the head too, so nothing may be a view of it or regroup it in place. */
    builder->has_external_tensors = true;
    return SNUG_OK;
}

static snug_status check_hop_length(snug_builder *builder, uint32_t steps, snug_time_axis time) {
    if (!time.step_bytes) return snug_builder_fail(builder, SNUG_ERROR_ARGUMENT, "input 0 is empty, so it cannot hop");
    if (steps && steps <= time.steps) return SNUG_OK;
    return snug_builder_fail(builder, SNUG_ERROR_ARGUMENT,
                             "the hop is %u steps, but must be from 1 to %u, the length of input 0's time axis",
                             (unsigned)steps, (unsigned)time.steps);
}

/* Makes input 0 a new value that holds one hop. The old one stays visible only if it is also an output, or kept. */
static snug_ref shorten_input(snug_node *main, const snug_layout *layout, snug_shape shape, snug_time_axis time,
                              uint32_t steps) {
    snug_builder *builder = main->builder;
    snug_tensor_record *records = snug_tail_record(builder, layout->tensors_at);
    snug_value *window = snug_value_of(builder, records->data);
    uint32_t flags = window->flags & SNUG_VALUE_INPUT;
    if (builder->options->keep_inputs || builder->options->keep_tensors) flags |= SNUG_VALUE_KEPT;
    window->flags = 0;
    for (uint32_t i = 1; i < layout->tensor_count; i++)
        if (records[i].data == records->data) window->flags = SNUG_VALUE_KEPT;
    shape.dims[time.axis] = (int32_t)steps;
    records->dims = snug_share_table(main, shape.dims, (uint32_t)shape.rank * sizeof *shape.dims);
    records->bytes = steps * time.step_bytes;
    return records->data = snug_new_value(builder, records->bytes, flags);
}

static SNUG_OWN_FRAME snug_status slide_input(hop_placer *placer, snug_node *main, const snug_layout *layout) {
    snug_builder *builder = main->builder;
    const snug_tensor_record *record = snug_tail_record(builder, layout->tensors_at);
    if (!layout->input_count) return snug_builder_fail(builder, SNUG_ERROR_ARGUMENT, "the model has no input to hop");
    const snug_value *value = snug_value_of(builder, record->data);
    if (!value || !(value->flags & SNUG_VALUE_INPUT))
        return snug_builder_fail(builder, SNUG_ERROR_ARGUMENT, "input 0 is a variable, so it cannot hop");
    snug_arg input;
    snug_describe_arg(main, 0, record->index, &input);
    snug_time_axis time = snug_find_time_axis(&input.tensor);
    SNUG_TRY(check_hop_length(builder, placer->steps, time));
    placer->kept_bytes = 0;
    if (placer->steps == time.steps) return SNUG_OK;

    /* A part cannot move an operand that is found through a snug_place, as those in a third fast region are. */
    bool reuses = placer->reuses && !builder->options->keep_tensors &&
                  SNUG_REGION_COUNT + snug_extras_of(layout)->region_count <= SNUG_REGION_ABSENT;
    uint32_t window = (uint32_t)snug_ref_offset(record->data);
    snug_ref newest = shorten_input(main, layout, input.tensor.shape, time, placer->steps);
    snug_hops hops;
    SNUG_TRY(snug_open_hops(&hops, main, window, reuses ? SNUG_MAX_HOP_STEPS : 0));
    snug_follow_time(&hops, record->bytes);
    snug_hop_cost cost = snug_choose_kept(&hops, placer->goal, placer->most_kept_bytes);
    placer->work = reuses ? cost.work : UINT64_MAX;
    if (cost.kept_bytes > snug_range_size(hops.tensors->held[SNUG_NEW_END]))
        placer->kept_bytes = cost.kept_bytes < UINT32_MAX ? (uint32_t)cost.kept_bytes : UINT32_MAX;
    return snug_split_steps(&hops, &input.tensor, newest);
}

static snug_status visit_hop(snug_placer *base, snug_build_stage stage, snug_builder *builder, snug_layout *layout,
                             void *subject) {
    hop_placer *placer = (hop_placer *)base;
    if (placer->first) SNUG_TRY(placer->first->visit(placer->first, stage, builder, layout, subject));
    if (stage == SNUG_BUILD_OPENED) return check_hop_options(builder);
    return stage == SNUG_BUILD_PREPARED ? slide_input(placer, subject, layout) : SNUG_OK;
}

typedef struct hop_build {
    snug_build_request request;
    hop_placer placer;
    void *memory;
    size_t bytes;
    snug_built *built;
    snug_attempt_result *result;
} hop_build;

static snug_status attempt_hop(hop_build *build, snug_attempt_choice choice) {
    choice.extras = &snug_all_load_extras;
    return snug_attempt_build(&build->request, &choice, build->memory, build->bytes, build->built, build->result);
}

static snug_status attempt_smallest_hop(hop_build *build, bool reuses) {
    build->placer.reuses = reuses;
    build->placer.goal = SNUG_HOP_FOR_RAM;
    return snug_attempt_least_ram(&build->request, build->memory, build->bytes, build->built, build->result);
}

/* On a device, an attempt that runs out of arena is not the one that is wanted. */
static bool is_final_failure(const hop_build *build, snug_status status) {
    return status != SNUG_OK && (status != SNUG_ERROR_ARENA || build->request.compile);
}

/* Kept rows can take less than the whole window's fused groups, or more. Reuse wins a tie. */
static snug_status hop_in_least_ram(hop_build *build) {
    snug_status reusing = attempt_smallest_hop(build, true);
    if (is_final_failure(build, reusing)) return reusing;
    size_t reusing_bytes = build->result->needed_bytes;
    snug_status plain = attempt_smallest_hop(build, false);
    if (is_final_failure(build, plain)) return plain;
    bool reuse_is_smaller = reusing_bytes <= build->result->needed_bytes;
    /* A shared arena's sizes are not these, so there an attempt that succeeded is taken. */
    bool reuses = build->placer.first && reusing != plain ? reusing == SNUG_OK : reuse_is_smaller;
    return reuses ? attempt_smallest_hop(build, true) : plain;
}

/* SNUG_ERROR_BUDGET, without a message, if the plan does not fit. */
static snug_status attempt_within_budget(hop_build *build, snug_hop_goal goal, bool for_speed) {
    size_t budget = build->request.options.budget_bytes;
    build->placer.goal = goal;
    snug_status status =
        attempt_hop(build, (snug_attempt_choice){.for_speed = for_speed, .budget_bytes = snug_bounded_budget(budget)});
    if (is_final_failure(build, status)) return status;
    return status == SNUG_OK && build->result->needed_bytes <= budget ? SNUG_OK : SNUG_ERROR_BUDGET;
}

/* Keeps less and less, each time with fast kernels and then with lean ones. The last round keeps just the window. */
static snug_status keep_what_fits(hop_build *build) {
    enum { ROUNDS = 6, FIRST_CUT = 8 };
    hop_placer *placer = &build->placer;
    placer->most_kept_bytes = snug_bounded_budget(build->request.options.budget_bytes);
    for (uint32_t round = 0;; round++) {
        placer->reuses = round + 1 < ROUNDS && placer->most_kept_bytes;
        snug_status status = attempt_within_budget(build, SNUG_HOP_WITHIN_BYTES, true);
        if (status == SNUG_ERROR_BUDGET) status = attempt_within_budget(build, SNUG_HOP_WITHIN_BYTES, false);
        if (status != SNUG_ERROR_BUDGET || !placer->reuses) return status;
        uint32_t kept = placer->kept_bytes < placer->most_kept_bytes ? placer->kept_bytes : placer->most_kept_bytes;
        placer->most_kept_bytes = kept - kept / (FIRST_CUT >> round / 2);
    }
}

/* The search does not weigh working memory, so the plans for speed and for RAM can fit where it finds nothing as good.
 */
static snug_status hop_within_budget(hop_build *build) {
    hop_placer *placer = &build->placer;
    placer->reuses = true;
    snug_status fast = attempt_within_budget(build, SNUG_HOP_FOR_SPEED, true);
    if (fast != SNUG_OK && fast != SNUG_ERROR_BUDGET) return fast;
    uint64_t fast_work = placer->work;
    snug_status status = keep_what_fits(build);
    if (status != SNUG_OK && status != SNUG_ERROR_BUDGET) return status;
    if (fast == SNUG_OK && (status != SNUG_OK || placer->work > fast_work)) {
        placer->reuses = true;
        return attempt_within_budget(build, SNUG_HOP_FOR_SPEED, true);
    }
    if (status == SNUG_OK) return status;
    SNUG_TRY(hop_in_least_ram(build));
    bool fits = build->result->needed_bytes <= build->request.options.budget_bytes;
    return fits ? SNUG_OK : snug_refuse_budget(&build->request, build->result);
}

static snug_status build_with_hop(const snug_build_request *request, void *memory, size_t bytes, snug_built *built,
                                  snug_attempt_result *result) {
    hop_build build = {
        *request, {.placer = {visit_hop}, .first = request->placer, .steps = request->options.hop->steps},
        memory,   bytes,
        built,    result};
    build.request.placer = &build.placer.placer;
    if (request->options.budget_bytes) return hop_within_budget(&build);
    if (request->options.optimize == SNUG_OPTIMIZE_RAM) return hop_in_least_ram(&build);
    build.placer.reuses = true;
    build.placer.goal = SNUG_HOP_FOR_SPEED;
    return attempt_hop(&build, (snug_attempt_choice){.for_speed = true});
}

snug_hop snug_make_hop(uint32_t steps) {
    static const struct snug_hop_builder builder = {build_with_hop};
    return (snug_hop){&builder, steps};
}
