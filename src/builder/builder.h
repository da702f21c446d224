/* The state behind node.h and step.h: a program under construction. Its records go straight into the arena's tail, and
 * what only planning needs goes into lists in the head. */
#ifndef SNUG_BUILDER_BUILDER_H
#define SNUG_BUILDER_BUILDER_H

#include "builder/step.h"
#include "memory/arena.h"
#include "plan/graph.h"
#include "runtime/program.h"

enum { SNUG_MAX_NESTING = 8 };

/* Until the plan is linked, a ref into the head holds a value's index, or one of these. */
enum { SNUG_SCRATCH_INDEX = -1, SNUG_CARRY_INDEX = -2 };

/* Lists from SNUG_LIST_BINDINGS on are dropped before planning. */
typedef enum snug_list_id {
    SNUG_LIST_USES,      /* snug_use_record */
    SNUG_LIST_VALUES,    /* snug_value */
    SNUG_LIST_STEPS,     /* snug_graph_step */
    SNUG_LIST_SPANS,     /* snug_span */
    SNUG_LIST_KERNELS,   /* snug_kernel_slot */
    SNUG_LIST_BINDINGS,  /* snug_binding, for each subgraph being walked */
    SNUG_LIST_STATES,    /* snug_state_block, by rising offset */
    SNUG_LIST_SHAPES,    /* snug_shape */
    SNUG_LIST_SHARED,    /* snug_shared_bytes */
    SNUG_LIST_RESOURCES, /* snug_resource */
    SNUG_LIST_NOTES,     /* uint32_t: what rewrites tell the readers of deferred tensors, and tensor lists */
    SNUG_LIST_OPERANDS,  /* snug_ref, of the open step */
    SNUG_LIST_COUNT
} snug_list_id;

typedef struct snug_list {
    uint32_t at, count;
} snug_list;

/* A subgraph being walked. A called subgraph's steps are laid out inside its caller's. */
typedef struct snug_frame {
    snug_subgraph subgraph;
    uint32_t index;
    uint32_t first_binding;
    uint32_t position; /* of the operator being prepared */
    /* An operator that calls subgraphs is prepared again after each; these carry it from one stage to the next. */
    uint32_t stage;
    uint32_t loop_step, exit_step;
} snug_frame;

/* The operator that also serves COMPRESSION_METADATA. Preparing it, even on a node of no arguments, installs these. */
#define SNUG_DECODE_NAME "TFLM_DECODE"
struct snug_encoding;
struct snug_encoded;
typedef struct snug_decompressor {
    /* Comes before each operator of a frame, and after its last. Expands what is about to be read whole. */
    snug_status (*supply)(const snug_node *main);
    /* Completes snug_open_encoded for a compressed input. */
    snug_status (*open)(const snug_node *reader, struct snug_encoding *format, struct snug_encoded *encoded);
} snug_decompressor;

struct snug_builder {
    snug_arena *arena;
    snug_model model;
    const snug_options *options;
    const snug_operator *const *operators;
    size_t operator_count;
    uint32_t pointer_bytes; /* on the target */
    uint32_t guard_bytes;   /* see snug_build_request */
    snug_status status;     /* the first failure */
    bool compiled;
    bool keeps_every_tensor;   /* so none is dropped, or folded into its consumer */
    bool has_external_tensors; /* some inputs or outputs lie in the caller's memory */
    snug_list lists[SNUG_LIST_COUNT];
    snug_frame *frames; /* until the lists are trimmed */
    uint32_t frame_room;
    uint32_t depth;  /* frames[depth] holds the node being prepared */
    bool entering;   /* the node has set up frames[depth + 1] to be walked next */
    uint32_t walked; /* tensors and operators of all frames so far */
    uint32_t state_bytes;
    uint32_t effects_token;                /* orders the steps whose effects lie outside the program's state */
    const snug_decompressor *decompressor; /* NULL until the model shows a need */
    uint64_t unpacking_checks;             /* the work spent on checking compressed tensors */

    /* The open step. */
    bool folding; /* the node's steps run at once, into tables */
    snug_kernel_id kernel;
    snug_graph_step step;
    bool step_needed;
#ifdef SNUG_ALL_TARGETS
    const char *kernel_names[SNUG_MAX_KERNELS];
#endif
};

/* Each fails the build unless it has failed already, and returns its status. */
snug_status snug_builder_fail(snug_builder *builder, snug_status status, const char *format, ...) SNUG_PRINTF(3, 4);
#ifdef SNUG_NO_MESSAGES
#define snug_builder_fail(builder, status, ...) snug_builder_fail(builder, status, SNUG_UNSAID(__VA_ARGS__))
#endif
snug_status snug_out_of_arena(snug_builder *builder);

#endif
