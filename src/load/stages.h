/* The stages of a build. Private to this folder. */
#ifndef SNUG_LOAD_STAGES_H
#define SNUG_LOAD_STAGES_H

#include "load/load.h"

/* What serves the options that snug_load_with_basic_options lacks. It is reached only through this table, so that such
 * a loader links none of it. */
typedef struct snug_load_extras snug_load_extras;
extern const snug_load_extras snug_all_load_extras;

/* One way to build what is requested. */
typedef struct snug_attempt_choice {
    bool for_speed;                 /* kernels may spend memory */
    uint8_t recomputations;         /* see recompute.h */
    uint32_t budget_bytes;          /* or 0 */
    const snug_load_extras *extras; /* NULL if the options are basic */
} snug_attempt_choice;

typedef struct snug_attempt_result {
    size_t needed_bytes; /* a lower bound after SNUG_ERROR_ARENA */
    size_t capacity;     /* of the memory given, once aligned */
    uint8_t *head;
    snug_net *net; /* where it goes; NULL unless the program is to run here, and fits */
#ifdef SNUG_ALL_TARGETS
    uint32_t recomputable_bytes; /* live where one more recomputation could be made; 0 if none could */
#endif
} snug_attempt_result;

/* The record at an offset into the program's tables. */
static inline void *snug_tail_record(const snug_builder *builder, int32_t at) { return builder->arena->tail_end + at; }

/* build.c: builds a program in one way. It may succeed with one that is too large to run in `memory`,
 * or over the budget. SNUG_ERROR_ARENA comes without a message. */
snug_status snug_attempt_build(const snug_build_request *request, const snug_attempt_choice *choice, void *memory,
                               size_t bytes, snug_built *built, snug_attempt_result *result);

/* load.c: an attempt with lean kernels, and on a host with the tensors recomputed that are worth it. */
#ifdef SNUG_ALL_TARGETS
snug_status snug_attempt_least_ram(const snug_build_request *request, void *memory, size_t bytes, snug_built *built,
                                   snug_attempt_result *result);
#else
#define snug_attempt_least_ram(request, ...) \
    snug_attempt_build(request, &(snug_attempt_choice){.extras = &snug_all_load_extras}, __VA_ARGS__)
#endif

static inline uint32_t snug_bounded_budget(size_t budget) {
    return budget < SNUG_MAX_BYTES ? (uint32_t)budget / SNUG_ALIGNMENT * SNUG_ALIGNMENT : SNUG_MAX_BYTES;
}

/* `least` is the attempt that took the least RAM. */
static inline snug_status snug_refuse_budget(const snug_build_request *request, const snug_attempt_result *least) {
    snug_error *error = request->options.error;
    snug_fail(error, SNUG_ERROR_BUDGET, "no plan fits the budget of %zu bytes; the least that can be met is %zu",
              request->options.budget_bytes, least->needed_bytes);
    if (error) error->needed_bytes = least->needed_bytes;
    return SNUG_ERROR_BUDGET;
}

/* hop.c: chooses between attempts in snug_build's place. */
struct snug_hop_builder {
    snug_status (*build)(const snug_build_request *request, void *memory, size_t bytes, snug_built *built,
                         snug_attempt_result *result);
};

/* walk.c: prepares every operator of frames[0], and of the subgraphs that they call. `main` is a node of no operator
 * that carries the build's settings. To save stack it serves as each operator's node in turn, and is then restored. */
typedef snug_status snug_custom_preparer(snug_node *node, const snug_custom_operator *custom);
snug_status snug_prepare_operators(snug_node *main, snug_custom_preparer *prepare_custom);
void snug_make_main_node(snug_node *node, snug_builder *builder, snug_backend_id backend, bool for_speed);

/* missing.c: fails the build, naming every operator in the model that it lacks. */
snug_status snug_refuse_missing_operators(snug_builder *builder);

/* boundary.c: the tensors that the caller sees. */
snug_status snug_choose_subgraph(snug_builder *builder, uint32_t *subgraph);
snug_status snug_bind_inputs(snug_node *main);
snug_status snug_record_boundary(snug_node *main, snug_layout *layout);

/* offline.c: the model's own plan. */
snug_status snug_read_offline_plan(snug_node *main);
snug_status snug_check_offline_plan(snug_builder *builder, const snug_graph *graph);

/* link.c: writes the plan into the steps' operands and the tensors' records, and adds the schedule. */
snug_status snug_link_program(snug_builder *builder, snug_graph *graph, snug_layout *layout);

#endif
