/* What an operator's `prepare` works with. It validates its node, resolves parameters, and emits steps (step.h).
 *
 * The model is untrusted. Its structure has been verified, but nothing about what it means: prepare must check every
 * type, rank, extent, axis and option that its kernels rely on, so that no model and no input can make them stray.
 *
 * Failure is sticky: after a call here fails, later ones do nothing, and the loader reports the first failure whatever
 * prepare returns. So only results that are used need checking. */
#ifndef SNUG_BUILDER_NODE_H
#define SNUG_BUILDER_NODE_H

#include "base/report.h"
#include "kernels/call.h"
#include "model/model.h"

typedef struct snug_builder snug_builder;
typedef struct snug_node snug_node;
typedef struct snug_rule snug_rule;

/* SNUG_PORTABLE, or a row of backends/registry.h. */
typedef uint8_t snug_backend_id;
enum { SNUG_PORTABLE };

/* Work that a consumer can do in its producer's place; see snug_defer. */
enum {
    SNUG_ABSORBS_PADDING = 1, /* input 0 may be deferred with a snug_folded_window (sliding.h) */
    SNUG_ABSORBS_ENCODING =
        2,                    /* inputs 1 and 2 (input 0 of a unary operator) may be a deferred DEQUANTIZE or DENSIFY */
    SNUG_ABSORBS_SLICING = 4, /* any input may be a deferred SLICE whose shape varies as the model runs */
    SNUG_ABSORBS_HALVES = 8,  /* inputs 1 to 8 may be a deferred DEQUANTIZE of a dense float16 constant */
};

#define SNUG_ANY_NUMBER 0xff

/* For a function with large locals, which would stay on the stack under its caller's other calls if it were inlined. */
#define SNUG_OWN_FRAME __attribute__((noinline))

/* For operators that pass quantized values on as they are stored. Each calls `prepare`, and adds steps that convert
 * values whose quantization differs from that of the other side. weights/requantize.c has them. */
struct snug_rule_set;
typedef snug_status snug_preparer(snug_node *node, const struct snug_rule_set *rules);
typedef snug_status snug_converter(snug_node *node, const struct snug_rule_set *rules, snug_preparer *prepare);
snug_converter snug_convert_inputs;  /* if it mixes several inputs, adds values of its own, or makes more of the same */
snug_converter snug_convert_outputs; /* if it gives values in the quantization of one input */

struct snug_operator {
    snug_status (*prepare)(snug_node *node);
    snug_converter *convert;       /* NULL, or one of those two */
    const char *custom_name;       /* for operators that models store by name */
    const snug_rule *const *rules; /* NULL, or the rewrites that are linked with it; see builder/rules.h */
    uint8_t code;                  /* a SNUG_CODE_ */
    uint8_t options;               /* a SNUG_OPTIONS_; options of any other type read as absent */
    uint8_t min_inputs;            /* the loader checks that these are present */
    uint8_t max_inputs;            /* or SNUG_ANY_NUMBER */
    uint8_t outputs;               /* or SNUG_ANY_NUMBER */
    uint8_t absorbs;
    uint8_t variant; /* the operator's own, so that one prepare can serve a family */
    bool stateful;   /* it keeps state or has effects, so it is neither folded nor dropped */
    bool shape_only; /* it reads its inputs' shapes but never their values */
    bool is_narrow;  /* it is one of SNUG_NARROW_OPERATORS */
};

/* Takes the place of snug_emit_walk (move.h). */
struct snug_arg;
struct snug_walk;
typedef snug_status snug_walk_taker(snug_node *node, const struct snug_arg *input, struct snug_walk *walk,
                                    uint32_t position, const snug_shape *shape);

struct snug_node {
    const snug_operator *op;
    snug_model_operator source; /* `source.options` is the options table */
    snug_backend_id backend;
    /* Tables go to flash, so repacking weights costs no RAM. Otherwise every byte of a table is a byte of arena. */
    bool compiled;
    bool for_speed;     /* spend scratch and tables for speed; otherwise use as little RAM as will do */
    bool shares_filter; /* a rewrite has found other layers with the same weights, which repacking would store again */
    bool right_is_swapped;   /* a rewrite has exchanged the last two axes of a BATCH_MATMUL's second input */
    uint16_t walked_outputs; /* those that `take_walk` took in an earlier call of `prepare` */
    uint32_t index;
    snug_builder *builder;
    snug_walk_taker *take_walk; /* NULL unless a rewrite is composing the node's walk with earlier ones */
};

/* A tensor as one of a node's arguments. Its shape is the resolved one, and `tensor.data` is also set for constants
 * that were folded from others. A variable has no `tensor.data`. */
typedef struct snug_arg {
    snug_model_tensor tensor;
    bool present;
    bool deferred;    /* an input that only exists as its producer's promise; see snug_defer */
    bool compressed;  /* a deferred input that has no producer to ask: only weights/encoded.h can read it */
    uint8_t absorbed; /* for an output, the SNUG_ABSORBS_ flags that all its consumers have */
    /* The rows in which an input is made, or in which an output's shape naturally divides. At least 1, and a divisor
     * of `tensor.count`. A step that can work in any number of rows should follow its main input's. */
    uint32_t rows;
    int32_t index; /* in its subgraph; -1 for a temporary */
    snug_ref ref;  /* the builder's */
} snug_arg;

static inline uint32_t snug_input_total(const snug_node *node) { return node->source.inputs.count; }
static inline uint32_t snug_output_total(const snug_node *node) { return node->source.outputs.count; }

/* An omitted or out-of-range argument is all zero. */
snug_arg snug_node_input(snug_node *node, uint32_t position);
snug_arg snug_node_output(snug_node *node, uint32_t position);
snug_arg snug_node_intermediate(snug_node *node, uint32_t position); /* describes only; it has no memory */

/* The same in place, for a member of a struct. Assigning a result to one takes two more copies on the stack. */
void snug_fetch_input(snug_node *node, uint32_t position, snug_arg *arg);
void snug_fetch_output(snug_node *node, uint32_t position, snug_arg *arg);

/* Fails the load with a message that the loader prefixes with the node's position and operator. */
snug_status snug_refuse(snug_node *node, snug_status status, const char *format, ...) SNUG_PRINTF(3, 4);
#ifdef SNUG_NO_MESSAGES
#define snug_refuse(node, status, ...) snug_refuse(node, status, SNUG_UNSAID(__VA_ARGS__))
#endif
snug_status snug_refuse_type(snug_node *node, const snug_arg *arg); /* names the tensor and its type */
snug_status snug_refuse_form(snug_node *node); /* for what a narrow operator leaves to a wider one */
snug_status snug_node_status(const snug_node *node);

/* For what no valid model does, and for what is valid but not taken. Both return from the calling function. */
#define SNUG_REQUIRE(node, condition, ...)                                             \
    do {                                                                               \
        if (!(condition)) return snug_refuse(node, SNUG_ERROR_MALFORMED, __VA_ARGS__); \
    } while (0)
#define SNUG_SUPPORT(node, condition, ...)                                               \
    do {                                                                                 \
        if (!(condition)) return snug_refuse(node, SNUG_ERROR_UNSUPPORTED, __VA_ARGS__); \
    } while (0)

snug_status snug_require_type(snug_node *node, const snug_arg *arg, snug_type type);
snug_status snug_require_rank(snug_node *node, const snug_arg *arg, int32_t rank);

/* Gives an output the shape that its inputs imply, and updates `output`. Fails if the model declares another. */
snug_status snug_resolve_shape(snug_node *node, snug_arg *output, const snug_shape *shape);

/* Fails with SNUG_ERROR_DYNAMIC_SHAPE unless a tensor that decides a shape is a constant. */
snug_status snug_require_constant(snug_node *node, const snug_arg *arg);

/* Reads a constant int32 or int64 tensor of at most `capacity` elements. Not constant is SNUG_ERROR_DYNAMIC_SHAPE. */
snug_status snug_constant_ints(snug_node *node, const snug_arg *arg, int32_t *values, uint32_t capacity);

/* Turns an axis in [-rank, rank) into one in [0, rank). */
snug_status snug_resolve_axis(snug_node *node, int32_t rank, int32_t *axis);

/* Outputs that need no step. Each output is made exactly once: by one of these, by a step, or by snug_forward. */

/* The output is known now: returns its bytes to fill, or NULL. */
void *snug_constant_output(snug_node *node, const snug_arg *output);

/* For rewrites: leaves this node's work to its consumers, which `output->absorbed` must allow. Each then sees a
 * `deferred` input, which cannot be an operand, and reads this node's own arguments through snug_producer. */
snug_status snug_defer(snug_node *node, const snug_arg *output);
snug_node snug_producer(const snug_node *node, const snug_arg *deferred);

/* As snug_defer, with a note of whole words for the consumers, if snug_has_room_for_note. */
snug_status snug_defer_with_note(snug_node *node, const snug_arg *output, const void *note, uint32_t bytes);
bool snug_has_room_for_note(const snug_node *node);
void snug_read_note(const snug_node *node, const snug_arg *deferred, void *note, uint32_t bytes);

/* Memory of the operator's own. None may be requested between snug_begin_step and snug_end_step. */

/* Constant data to fill now, zeroed and 4-aligned (16-aligned if `bytes` is a multiple of 16); NULL on failure. */
void *snug_new_table(snug_node *node, uint64_t bytes, snug_ref *ref);

/* As snug_new_table with known contents, shared with any equal table made this way. */
snug_ref snug_share_table(snug_node *node, const void *contents, uint32_t bytes);

/* Bytes inside the model, such as scales or custom options. A compiled program gets a copy. */
snug_ref snug_model_bytes(snug_node *node, const void *data, uint32_t bytes);

/* 16-aligned state, which starts, and is reset to, `fill` repeated in every 32-bit word. */
snug_ref snug_new_state(snug_node *node, uint64_t bytes, uint32_t fill);

/* An activation that passes between the node's own steps. */
snug_arg snug_new_temporary(snug_node *node, snug_type type, const snug_shape *shape);

#endif
