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

enum { SNUG_UNBOUND, SNUG_BOUND, SNUG_DEFERRED, SNUG_COMPRESSED };

/* What one tensor of a subgraph stands for. */
typedef struct snug_binding {
    snug_ref ref;   /* when deferred, its producer's position instead; when compressed, see ops/decoding/decode.c */
    uint16_t shape; /* 1 + its index in the list of shapes, or 0 if the declared one holds */
    uint8_t kind;
    uint8_t demands; /* the flags below, and the SNUG_ABSORBS_ flags that some consumer lacks */
} snug_binding;
enum { SNUG_ABSORBS_ALL = SNUG_ABSORBS_PADDING | SNUG_ABSORBS_ENCODING | SNUG_ABSORBS_SLICING | SNUG_ABSORBS_HALVES };
enum { SNUG_NEEDED = 16, SNUG_READ_AS_CONSTANT = 32, SNUG_AT_BOUNDARY = 64 };

typedef struct snug_state_block {
    snug_state_record record;
    uint32_t token; /* the empty value that the last step to touch it wrote, or SNUG_NONE */
} snug_state_block;

typedef struct snug_shared_bytes {
    snug_ref source; /* in the model; SNUG_ABSENT for a table that is shared by contents */
    snug_ref table;
    uint32_t bytes;
} snug_shared_bytes;

/* A resource variable. */
typedef struct snug_resource {
    uint32_t container_at, name_at; /* in the model; 0 for none */
    snug_ref state;                 /* SNUG_ABSENT until it is first used */
    uint32_t bytes;
    uint16_t type;
    uint16_t join_at; /* between the read and the assignment of a delay line (delay_line.h); otherwise 0 */
} snug_resource;

enum { SNUG_HANDLE_CONTAINER_SLOT, SNUG_HANDLE_NAME_SLOT }; /* of VAR_HANDLE's options */

typedef union snug_kernel_slot {
    snug_kernel *run;
    uint32_t same_size_everywhere[2];
} snug_kernel_slot;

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
    bool keeps_every_tensor; /* so none is dropped, or folded into its consumer */
    snug_list lists[SNUG_LIST_COUNT];
    snug_frame frames[SNUG_MAX_NESTING];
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

/* Lists (lists.c). Growing one moves others, so hold indices, not pointers, across anything that appends. */

void *snug_list_item(const snug_builder *builder, snug_list_id list, uint32_t index);
static inline uint32_t snug_list_count(const snug_builder *builder, snug_list_id list) {
    return builder->lists[list].count;
}

/* Appends `count` zeroed items and returns the first, or fails the build and returns NULL. */
void *snug_list_append(snug_builder *builder, snug_list_id list, uint32_t count);

/* The lists as the planner sees them, until one next grows or is trimmed. */
snug_graph snug_declared_graph(const snug_builder *builder);

/* Gives back all but what the planner needs. */
void snug_trim_lists(snug_builder *builder);

/* Failure and memory (storage.c). */

/* Each fails the build unless it has failed already, and returns its status. */
snug_status snug_builder_fail(snug_builder *builder, snug_status status, const char *format, ...) SNUG_PRINTF(3, 4);
snug_status snug_out_of_arena(snug_builder *builder);

/* A zeroed block in the tail, or NULL. `ref` may be NULL. */
void *snug_tail_block(snug_builder *builder, uint64_t bytes, uint32_t alignment, snug_category category, snug_ref *ref);

/* 16-aligned state that is zeroed at the start and that a reset leaves alone. Steps on it are not ordered. */
snug_ref snug_new_lasting_state(snug_node *node, uint64_t bytes);

/* State for a quantized or plain tensor, which resets to its zero point. */
snug_ref snug_new_variable(snug_node *node, const snug_model_tensor *tensor, int32_t tensor_index);

/* Describes an argument for use at run time. `data` is left absent: pass the argument as an operand. */
snug_status snug_record_tensor(snug_node *node, const snug_arg *arg, snug_tensor_record *record);

/* Tensors (node.c). */

snug_binding *snug_binding_of(const snug_builder *builder, uint32_t depth, int32_t tensor);

/* A tensor of frames[depth], to read or as a description only. */
snug_arg snug_frame_input(snug_node *node, uint32_t depth, int32_t tensor);
snug_arg snug_frame_tensor(snug_node *node, uint32_t depth, int32_t tensor);

/* Makes a tensor of frames[depth] stand for `ref`. It must not have been bound before. */
snug_status snug_bind(snug_node *node, uint32_t depth, const snug_arg *tensor, snug_ref ref);
snug_status snug_resolve_frame_shape(snug_node *node, uint32_t depth, snug_arg *tensor, const snug_shape *shape);

/* A new activation, or SNUG_ABSENT. */
snug_ref snug_new_value(snug_builder *builder, uint32_t bytes, uint32_t flags);
snug_value *snug_value_of(const snug_builder *builder, snug_ref ref); /* NULL unless `ref` is an activation */

/* The SNUG_ABSORBS_ flags that hold for one of an operator's inputs. */
uint32_t snug_absorbed_at(const snug_operator *op, uint32_t position);

/* The node at a position of the current frame. Its `op` is NULL if no listed built-in operator serves it. */
snug_node snug_node_at(const snug_node *like, uint32_t position);

const snug_operator *snug_find_operator(const snug_operator *const *operators, size_t count,
                                        const snug_model_operator *source);

/* Subgraphs (frames.c). */

/* Sets up frames[depth] with nothing bound, in place of any frame that was there or deeper. */
snug_status snug_open_frame(snug_builder *builder, uint32_t depth, uint32_t subgraph);

/* Marks what the current frame's outputs and effects depend on, and what their consumers can absorb. */
void snug_trace_demands(const snug_node *like);
bool snug_node_is_needed(const snug_node *node);

/* The user's operator for a node, which wins over a built-in one of the same name; or NULL. */
const snug_custom_operator *snug_node_custom(const snug_node *node);

/* Steps (step.c). */

/* Keeps the open step, and in order among all steps that say this. */
void snug_declare_effects(snug_node *node);

/* A step that copies one tensor into another of its size. `traits` may include SNUG_STEP_ flags. */
snug_status snug_copy_tensor(snug_node *node, const snug_arg *from, const snug_arg *to, uint32_t traits);

#endif
