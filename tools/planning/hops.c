#include "planning/hops.h"

#include "builder/bindings.h"
#include "planning/schedule.h"

static snug_status visit_watcher(snug_placer *placer, snug_build_stage stage, snug_builder *builder,
                                 snug_layout *layout, void *subject) {
    hop_watcher *watcher = (hop_watcher *)placer;
    if (watcher->first) SNUG_TRY(watcher->first->visit(watcher->first, stage, builder, layout, subject));
    if (stage != SNUG_BUILD_PREPARED || !layout->input_count) return SNUG_OK;
    const snug_tensor_record *input = (const void *)(builder->arena->tail_end + layout->tensors_at);
    if (!snug_value_of(builder, input->data)) return SNUG_OK;
    snug_arg window = snug_frame_tensor(subject, 0, input->index);
    snug_hops hops;
    SNUG_TRY(snug_open_hops(&hops, subject, (uint32_t)snug_ref_offset(input->data), SNUG_MAX_HOP_STEPS));
    watcher->see(watcher, &hops, snug_find_time_axis(&window.tensor));
    return SNUG_OK;
}

void watch_hops(snug_build_request *request, hop_watcher *watcher, hop_sighting *see) {
    *watcher = (hop_watcher){{visit_watcher}, request->placer, see};
    request->placer = &watcher->placer;
}

/* A layer's last step is the one that multiplies. Of the rows that it has, an invoke makes `rows`. */
typedef struct layer_rows {
    const snug_step *step;
    uint32_t rows;
} layer_rows;

uint64_t *invoked_macs(const surveyed_model *surveyed, const planned_model *planned) {
    uint32_t count = surveyed->graph.operators.count;
    layer_rows *layers = allocate(count + 1, sizeof *layers);
    step_list invoked = invoked_steps(planned->built.program);
    for (size_t i = 0; i < invoked.count; i++) {
        const snug_step *step = invoked.steps[i], *whole = whole_step_of(planned, step);
        if (whole == step || step->operator_index >= count) continue;
        layer_rows *layer = &layers[step->operator_index];
        if (!layer->step || whole < layer->step) *layer = (layer_rows){whole, 0}; /* records are laid downwards */
        if (whole == layer->step) layer->rows += step->rows;
    }
    uint64_t *all = allocate(count + 1, sizeof *all);
    for (uint32_t position = 0; position < count; position++) {
        snug_model_operator op;
        snug_read_operator(surveyed->model, &surveyed->graph, position, &op);
        uint64_t macs = count_macs(surveyed->model, &surveyed->graph, &op);
        const layer_rows *layer = &layers[position];
        all[position] = layer->step && layer->rows < layer->step->rows ? macs / layer->step->rows * layer->rows : macs;
    }
    return all;
}

static uint64_t total_macs(const surveyed_model *surveyed, const planned_model *planned) {
    uint64_t sum = 0, *macs = invoked_macs(surveyed, planned);
    for (uint32_t position = 0; position < surveyed->graph.operators.count; position++) sum += macs[position];
    return sum;
}

typedef struct hop_search {
    hop_watcher watcher;
    const snug_hops *hops;
    snug_time_axis time;
    uint32_t steps;
    uint32_t better[MOST_BETTER_HOPS];
    size_t better_count;
} hop_search;

static uint64_t work_of_hop(const hop_search *search, uint32_t steps) {
    snug_follow_time(search->hops, steps * search->time.step_bytes);
    return snug_choose_kept(search->hops, SNUG_HOP_FOR_SPEED, 0).work;
}

/* The nearest hop in one direction that gets past a stride at which `from` stops, or 0. */
static uint32_t next_aligned_hop(const hop_search *search, uint32_t from, int32_t direction) {
    enum { MOST_TRIED = 1 << 16 };
    const snug_hop_tensor *tensors = search->hops->tensors;
    uint32_t stops[SNUG_MAX_HOP_STEPS], stop_count = 0;
    snug_follow_time(search->hops, from * search->time.step_bytes);
    for (uint32_t i = 1; i <= search->hops->step_count; i++)
        if (tensors[i].is_misaligned) stops[stop_count++] = i;
    for (uint32_t tried = 1; stop_count && tried <= MOST_TRIED; tried++) {
        uint32_t steps = direction > 0 ? from + tried : from - tried;
        if (!steps || steps >= search->time.steps) break;
        snug_follow_time(search->hops, steps * search->time.step_bytes);
        for (uint32_t i = 0; i < stop_count; i++)
            if (tensors[stops[i]].shift) return steps;
    }
    return 0;
}

/* Lists the hops on either side that each take a tenth less work than the one before. */
static void find_better_hops(hop_watcher *watcher, const snug_hops *hops, snug_time_axis time) {
    hop_search *search = (hop_search *)watcher;
    search->hops = hops;
    search->time = time;
    search->better_count = 0;
    for (int32_t direction = -1; direction <= 1 && search->steps < time.steps; direction += 2) {
        uint64_t least = work_of_hop(search, search->steps);
        for (uint32_t steps = search->steps;
             search->better_count < MOST_BETTER_HOPS && (steps = next_aligned_hop(search, steps, direction)) != 0;) {
            uint64_t work = work_of_hop(search, steps);
            if (work > least - least / 10) continue;
            search->better[search->better_count++] = steps;
            least = work;
        }
    }
}

/* `steps` is 0 for no hop. A plan that passes a limit is left without an arena. */
static hop_choice try_hop(const surveyed_model *surveyed, snug_build_request request, uint32_t steps,
                          snug_optimize goal, size_t *state_bytes) {
    snug_hop hop = snug_make_hop(steps);
    request.options.hop = steps ? &hop : NULL;
    request.options.optimize = goal;
    request.options.budget_bytes = 0;
    planned_model planned;
    if (!plan_model(&request, &planned)) return (hop_choice){.steps = steps};
    hop_choice choice = {steps, total_macs(surveyed, &planned), planned.arena_bytes};
    if (state_bytes) *state_bytes = planned.built.program->layout->state_bytes;
    release(planned.memory);
    return choice;
}

bool study_hop(const snug_build_request *request, const planned_model *planned, hop_study *study) {
    surveyed_model surveyed;
    if (!survey_model(request, &surveyed)) return false;
    const snug_options *options = &request->options;
    uint32_t steps = options->hop->steps;
    size_t own_state_bytes = 0;
    *study = (hop_study){.planned = {steps, total_macs(&surveyed, planned), planned->arena_bytes}};
    study->whole_window = try_hop(&surveyed, *request, 0, options->optimize, &own_state_bytes);
    study->kept_bytes = planned->built.program->layout->state_bytes - own_state_bytes;
    bool is_for_ram = !options->budget_bytes && options->optimize == SNUG_OPTIMIZE_RAM;
    study->for_ram = is_for_ram ? study->planned : try_hop(&surveyed, *request, steps, SNUG_OPTIMIZE_RAM, NULL);

    hop_search search = {.steps = steps};
    snug_build_request watched = *request;
    watch_hops(&watched, &search.watcher, find_better_hops);
    study->for_speed = try_hop(&surveyed, watched, steps, SNUG_OPTIMIZE_SPEED, NULL);
    study->whole_window.steps = search.time.steps;
    for (size_t i = 0; i < search.better_count; i++) {
        hop_choice choice = try_hop(&surveyed, *request, search.better[i], SNUG_OPTIMIZE_SPEED, NULL);
        if (choice.arena_bytes) study->better[study->better_count++] = choice;
    }
    return true;
}

static unsigned percent_reused(const hop_study *study, hop_choice choice) {
    uint64_t all = study->whole_window.macs;
    return choice.macs < all ? (unsigned)(100 * (double)(all - choice.macs) / (double)all) : 0;
}

const char *reuse_text(const hop_study *study) {
    buffer text = {0};
    append_text(&text, "Hop: %s of input 0's %s step%s. Keeping %s bytes reuses %u%% of the multiply-accumulates\n",
                with_commas(study->planned.steps), with_commas(study->whole_window.steps),
                plural(study->whole_window.steps), with_commas(study->kept_bytes),
                percent_reused(study, study->planned));
    const hop_choice *fast = &study->for_speed;
    if (fast->arena_bytes && percent_reused(study, *fast) > percent_reused(study, study->planned))
        append_text(&text, "With --optimize speed it would reuse %u%%, in an arena of %s bytes\n",
                    percent_reused(study, *fast), with_commas(fast->arena_bytes));
    for (size_t i = 0; i < study->better_count; i++)
        append_text(&text, "%s%u",
                    !i                            ? "The strides are better suited by --hop "
                    : i + 1 < study->better_count ? ", "
                                                  : " or ",
                    study->better[i].steps);
    if (study->better_count) append_text(&text, "\n");
    return text_of(&text);
}

static void append_choice(buffer *text, const hop_study *study, const char *name, hop_choice choice) {
    if (choice.arena_bytes)
        append_text(text, "  %-30s %14s %6u%% %12s\n", name, with_commas(choice.macs), percent_reused(study, choice),
                    with_commas(choice.arena_bytes));
}

const char *hop_table(const hop_study *study) {
    buffer text = {0};
    append_text(&text, "\n  %-30s %14s %7s %12s\n", "", "MACs an invoke", "reused", "arena");
    append_choice(&text, study, "this plan", study->planned);
    append_choice(&text, study, "without --hop", study->whole_window);
    append_choice(&text, study, format_text("--hop %u --optimize ram", study->planned.steps), study->for_ram);
    append_choice(&text, study, format_text("--hop %u --optimize speed", study->planned.steps), study->for_speed);
    for (const hop_choice *better = study->better; better < study->better + study->better_count; better++)
        append_choice(&text, study, format_text("--hop %u --optimize speed", better->steps), *better);
    return text_of(&text);
}
