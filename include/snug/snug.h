/* Snug: runs .tflite models in one caller-owned arena.
 *
 * Structs that the caller fills must start from zero (`= {0}` or designated initializers): zero always selects the
 * default, and later releases only append fields. One net is used by one thread at a time; nets share nothing. */
#ifndef SNUG_SNUG_H
#define SNUG_SNUG_H

#include <snug/status.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define SNUG_VERSION "0.2.0"
#define SNUG_MAX_RANK 8

typedef struct snug_net snug_net;                         /* a model ready to run; it lives in its arena */
typedef struct snug_program snug_program;                 /* a model as `snug compile` writes it */
typedef struct snug_operator snug_operator;               /* a built-in operator: see operators.h */
typedef struct snug_custom_operator snug_custom_operator; /* see kernel.h */
typedef struct snug_camera snug_camera;                   /* see camera.h */
typedef struct snug_usage snug_usage;                     /* see arena.h */

/* Element types, numbered as in the .tflite schema. */
typedef enum snug_type {
    SNUG_FLOAT32 = 0,
    SNUG_FLOAT16 = 1,
    SNUG_INT32 = 2,
    SNUG_UINT8 = 3,
    SNUG_INT64 = 4,
    SNUG_BOOL = 6,
    SNUG_INT16 = 7,
    SNUG_COMPLEX64 = 8, /* two floats: the real part, then the imaginary */
    SNUG_INT8 = 9,
    SNUG_FLOAT64 = 10,
    SNUG_UINT64 = 12,
    SNUG_RESOURCE = 13,
    SNUG_UINT32 = 15,
    SNUG_UINT16 = 16,
    SNUG_INT4 = 17, /* constants only, two to a byte, low half first */
    SNUG_INT2 = 19  /* constants only, four to a byte, lowest bits first */
} snug_type;

/* A view of one tensor. Its pointers stay valid as long as the net. A failed look-up gives one that is all zero. */
typedef struct snug_tensor {
    void *data; /* NULL for a streamed tensor or a camera's frame; read-only for a constant */
    size_t bytes;
    snug_type type;
    int32_t rank;
    const int32_t *dims;
    float scale; /* real = scale * (stored - zero_point); 0 when not quantized */
    int32_t zero_point;
    const char *name;            /* never NULL in a tensor that exists; untrusted text from the model */
    int32_t index;               /* among the tensors of its subgraph */
    const float *channel_scales; /* one for each index of `channel_axis`, or NULL when `scale` serves them all */
    int32_t channel_axis;
} snug_tensor;

typedef enum snug_optimize { SNUG_OPTIMIZE_RAM = 0, SNUG_OPTIMIZE_SPEED = 1 } snug_optimize;

/* Makes the inputs and outputs the quantized tensors inside the model's edge QUANTIZE and DEQUANTIZE. */
typedef struct snug_edges snug_edges;
extern const snug_edges snug_integer_io;

/* A sliding window. Input 0 then holds only the newest `steps` of its outermost axis that is longer than 1. The net
 * keeps the rest, which starts as real zeros, and each invoke gives what the model gives on the whole window. */
typedef struct snug_hop {
    const struct snug_hop_builder *builder; /* set by snug_make_hop, so that only its callers link the code */
    uint32_t steps;
} snug_hop;
snug_hop snug_make_hop(uint32_t steps);

/* Hands output 0 to snug_hooks.write_rows as its rows are finished, so that it need not be whole in the arena. */
typedef struct snug_output_stream snug_output_stream;
extern const snug_output_stream snug_output_rows;

typedef struct snug_options {
    snug_error *error; /* receives the detail of a failed load */
    snug_usage *usage; /* receives the arena's breakdown; asking for it costs no arena */
    snug_optimize optimize;
    size_t budget_bytes;   /* the fastest plan whose arena is at most this; overrides `optimize` */
    bool keep_inputs;      /* inputs survive an invoke */
    bool keep_tensors;     /* every tensor survives an invoke, for snug_tensor_at */
    bool stream_input;     /* input 0 arrives row by row through snug_hooks.read_rows */
    bool offline_plan;     /* follow the model's OfflineMemoryAllocation metadata */
    const char *signature; /* the signature to run; by default subgraph 0 */
    uint32_t loop_limit;   /* rounds that all WHILEs together may make in an invoke; by default 1,000,000 */
    const snug_custom_operator *const *custom_operators; /* the list is read at load; its entries outlive the net */
    size_t custom_operator_count;
    void *external_context;    /* what custom operators get from snug_external_context */
    const snug_edges *edges;   /* &snug_integer_io; by default the model's own inputs and outputs */
    const snug_hop *hop;       /* from snug_make_hop, and read at load; by default input 0 is the whole window */
    const snug_camera *camera; /* input 0 is this camera's frame */
    const snug_output_stream *stream_output; /* &snug_output_rows */
} snug_options;

/* Verifies and plans a .tflite file, which must be 4-aligned and outlive the net. `options` may be NULL.
 * Sizes assume a 16-aligned arena; any other gives up the bytes before its first such boundary.
 * On failure *net is NULL, and nothing is left behind that a retry could trip over. */
snug_status snug_load(const void *model, size_t model_bytes, const snug_options *options, void *arena,
                      size_t arena_bytes, snug_net **net);

/* Pass this as `model_bytes` for a trusted model whose length is unknown. Nothing then keeps the loader or the kernels
 * inside the file: one that is cut short or damaged may be accepted, and may make them read memory beyond it. */
#define SNUG_TRUSTED_MODEL_BYTES 0x0ffffff0u

/* As snug_load, but with only the listed built-in operators, so that the others are not linked. */
snug_status snug_load_with(const snug_operator *const *operators, size_t operator_count, const void *model,
                           size_t model_bytes, const snug_options *options, void *arena, size_t arena_bytes,
                           snug_net **net);

/* Not to be called by name. A call of snug_load_with becomes this when the compiler can see that its options have no
 * usage, budget, offline plan, custom operators or hop, so that the code for those is not linked. */
snug_status snug_load_with_basic_options(const snug_operator *const *operators, size_t operator_count,
                                         const void *model, size_t model_bytes, const snug_options *options,
                                         void *arena, size_t arena_bytes, snug_net **net);
#define SNUG_OPTIONS_ARE_BASIC(options)                                                                              \
    (!((options)->usage || (options)->budget_bytes || (options)->offline_plan || (options)->custom_operator_count || \
       (options)->hop))
#ifdef __GNUC__
static inline __attribute__((always_inline)) snug_status
snug_choose_loader(const snug_operator *const *operators, size_t operator_count, const void *model, size_t model_bytes,
                   const snug_options *options, void *arena, size_t arena_bytes, snug_net **net) {
    bool basic = !options || SNUG_OPTIONS_ARE_BASIC(options);
    return (__builtin_constant_p(basic) && basic ? snug_load_with_basic_options : snug_load_with)(
        operators, operator_count, model, model_bytes, options, arena, arena_bytes, net);
}
#define snug_load_with(...) snug_choose_loader(__VA_ARGS__)
#endif

/* Starts a compiled model in an arena of at least NAME_ARENA_BYTES. */
snug_status snug_start(const snug_program *program, void *arena, size_t arena_bytes, snug_net **net);

/* Runs the model once. Inputs may be overwritten unless they were kept; outputs last until an input is written. */
snug_status snug_invoke(snug_net *net);

/* Runs at most `rows` rows of an invoke, counted over all its layers, and returns SNUG_PAUSED if there is more: the
 * next call goes on from there. Results are those of snug_invoke. A layer that its plan cannot cut runs whole, in a
 * call of its own if it has more rows than that. While a net is paused, leave its inputs and outputs alone. */
snug_status snug_invoke_rows(snug_net *net, uint32_t rows);

/* Gives up a paused invoke, as snug_invoke and snug_reset also do. Inputs must be written again unless they were kept,
 * and a model with state may have updated only part of it. */
void snug_cancel(snug_net *net);

/* Returns the model's state (variables, recurrent cells, one-time initialization) to what it was after loading. */
snug_status snug_reset(snug_net *net);

/* Resets one variable tensor, named by its index in the model. Any other index is SNUG_ERROR_ARGUMENT. */
snug_status snug_reset_variable(snug_net *net, int32_t tensor_index);

/* The position in its subgraph of the operator at which the last invoke failed, or -1 if it did not. */
int32_t snug_failed_operator(const snug_net *net);

size_t snug_arena_bytes(const snug_net *net); /* the smallest arena in which this net loads or starts */

size_t snug_input_count(const snug_net *net);
size_t snug_output_count(const snug_net *net);
snug_tensor snug_input(const snug_net *net, size_t position);
snug_tensor snug_output(const snug_net *net, size_t position);

/* The tensors that can be read after an invoke: inputs, outputs, then with `keep_tensors` all that lie between. */
size_t snug_tensor_count(const snug_net *net);
snug_tensor snug_tensor_at(const snug_net *net, size_t position);
snug_tensor snug_tensor_named(const snug_net *net, const char *name);

const char *snug_type_name(snug_type type); /* "int8" and so on; "unknown" otherwise */
size_t snug_element_count(const snug_tensor *tensor);

/* Writes real numbers into a tensor: rounds half away from zero, saturates, and stores NaN as the zero point.
 * A tensor without a scale takes the numbers as they are. `count` must be the tensor's element count. */
snug_status snug_quantize(const snug_tensor *tensor, const float *values, size_t count);
snug_status snug_dequantize(const snug_tensor *tensor, float *values, size_t count);

/* One call of a kernel: all of an operator, or some of its rows. */
typedef struct snug_step_event {
    uint32_t operator_index; /* position in its subgraph */
    uint32_t builtin_code;   /* the schema's BuiltinOperator */
    uint32_t first_row, end_row, rows;
    bool finished; /* false just before the call, true just after it */
} snug_step_event;

/* Callbacks made during an invoke. Each may be NULL. */
typedef struct snug_hooks {
    void *user;
    /* Brackets every kernel call, so that the caller can time it on any clock. */
    void (*step)(void *user, const snug_step_event *event);
    /* Writes `bytes` of the streamed input, starting with row `first_row`; returns false to fail the invoke.
     * Rows are asked for in order, each once. */
    bool (*read_rows)(void *user, uint32_t first_row, uint32_t row_count, void *rows, size_t bytes);
    snug_error *error; /* receives what a custom operator reports */
    /* Takes `bytes` of the streamed output, which last only for the call; returns false to fail the invoke.
     * Rows come in order, each once. */
    bool (*write_rows)(void *user, uint32_t first_row, uint32_t row_count, const void *rows, size_t bytes);
    const void *frame; /* a camera's frame, unless it is streamed: its rows end to end, at any alignment */
    /* Asked before a row of a camera's frame is read. If it returns false, the invoke returns SNUG_PAUSED, and
     * snug_invoke_rows goes on from there by asking again. */
    bool (*row_is_ready)(void *user, uint32_t row);
} snug_hooks;

/* `hooks` is borrowed until it is replaced; NULL removes them. */
void snug_set_hooks(snug_net *net, const snug_hooks *hooks);

#ifdef __cplusplus
}
#endif
#endif
