/* Joins model, operators and planner into a program. snug_load is this with the native target; the host's tools use it
 * to plan and compile for any other. */
#ifndef SNUG_LOAD_LOAD_H
#define SNUG_LOAD_LOAD_H

#include "builder/builder.h"
#include "load/target.h"
#include "plan/plan.h"
#include "runtime/program.h"

typedef enum snug_build_stage {
    SNUG_BUILD_OPENED,   /* nothing is allocated yet */
    SNUG_BUILD_PREPARED, /* steps can still be added */
    SNUG_BUILD_DECLARED, /* the graph is about to be planned */
    SNUG_BUILD_PLANNED,
    SNUG_BUILD_LINKED,
    SNUG_BUILD_CLOSED /* whether it succeeded or not */
} snug_build_stage;

/* Takes part in every stage of a build for a shared arena (placement.h), so that other builds link none of its code.
 * `subject` is the main snug_node once prepared, the snug_graph from then on, and NULL at the opening and the close. */
typedef struct snug_placer snug_placer;
struct snug_placer {
    snug_status (*visit)(snug_placer *placer, snug_build_stage stage, snug_builder *builder, snug_layout *layout,
                         void *subject);
};

typedef struct snug_build_request {
    const void *model;
    size_t model_bytes;
    snug_options options;
    const snug_operator *const *operators;
    size_t operator_count;
    snug_target target;
    /* Builds a program for flash: its tables hold every constant that it needs, and take none of its arena.
     * The memory given to snug_build is then only working memory, and should be ample. */
    bool compile;
    uint32_t skipped_passes; /* SNUG_PASS_ flags, to show or test what each is worth */
    uint32_t guard_bytes;    /* if not 0, no buffers share memory, and each has this many unused bytes on both sides */
    const snug_search_limits *search; /* with `compile`, how hard to search for a better packing; NULL not to */
#ifdef SNUG_ALL_TARGETS
    const char **kernel_names; /* NULL, or room for SNUG_MAX_KERNELS names */
#endif
    /* Shown what the operators declared, before any planning. May be NULL. */
    void (*observe_steps)(void *user, const snug_builder *builder);
    /* Shown the finished plan and its program, just before the planner's memory is given up.
     * With a budget it may see several plans, of which the last is kept. May be NULL. */
    void (*observe)(void *user, const snug_graph *graph, const snug_program *program);
    void *user;
    snug_placer *placer; /* may be NULL; with one, the net is left for the caller to start */
} snug_build_request;

typedef struct snug_built {
    /* Its tables are in the memory given, and its layout says how large an arena it needs. Unless it was loaded for
     * this machine it points to `detached`. */
    const snug_program *program;
    snug_program detached;
    uint32_t table_bytes; /* that end at program->tables; a multiple of 16 for a compiled program */
    uint32_t kernel_count;
    snug_net *net; /* started and ready, unless the program is compiled or for another target */
} snug_built;

snug_status snug_build(const snug_build_request *request, void *memory, size_t bytes, snug_built *built);

/* The whole operator table. */
extern const snug_operator *const snug_all_operators[];
extern const size_t snug_all_operator_count;

#endif
