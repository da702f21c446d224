/* What a back end can do for operators, and how an operator offers it work without naming it.
 *
 * A back end replaces arithmetic only: whatever it is offered has been validated. Each kind of offer has a function of
 * its own, so a device links only its own back end's code for the operators that it uses. */
#ifndef SNUG_BUILDER_BACKEND_H
#define SNUG_BUILDER_BACKEND_H

#include "builder/kernel_id.h"
#include "builder/node.h"

/* Work that a back end may emit in its own way, with its own tables and scratch: ROW(name, struct that describes it).
 *
 * snug_offer_NAME returns true if the node's back end emitted the steps, and false if nothing was emitted. */
#define SNUG_EMITTERS(ROW)                                                                         \
    ROW(conv_int8, snug_layer) /* these nine get plain layers, by the type of their activations */ \
    ROW(conv_int16, snug_layer)                                                                    \
    ROW(conv_float, snug_layer)                                                                    \
    ROW(depthwise_int8, snug_layer)                                                                \
    ROW(depthwise_int16, snug_layer)                                                               \
    ROW(depthwise_float, snug_layer)                                                               \
    ROW(dense_int8, snug_layer)                                                                    \
    ROW(dense_int16, snug_layer)                                                                   \
    ROW(dense_float, snug_layer)                                                                   \
    ROW(encoded_conv, snug_layer) /* these two get the layers that are not plain */                \
    ROW(encoded_dense, snug_layer)                                                                 \
    ROW(transposed_conv, snug_layer)                                                               \
    ROW(matmul, snug_matmul_layer)                                                                 \
    ROW(lstm, snug_lstm_layer)

/* Portable kernels that a back end may override with one that takes the same operands and parameters, and gives the
 * same integers: ROW(the kernel's name without snug_, struct of its parameters).
 *
 * snug_override_NAME stores the override in `*kernel` and returns true, or leaves it alone and returns false. */
#define SNUG_OVERRIDES(ROW)                                                                               \
    ROW(conv_s8, snug_conv_params)                                                                        \
    ROW(conv_s16, snug_conv_params)   /* of a plain layer */                                              \
    ROW(dense_s16, snug_dense_params) /* of a plain layer */                                              \
    ROW(svdf_state_s8, snug_integer_svdf_params)                                                          \
    ROW(svdf_state_s16, snug_integer_svdf_params)                                                         \
    ROW(max_pool_s8, snug_pool_params) /* pools have no extra width */                                    \
    ROW(max_pool_f32, snug_pool_params)                                                                   \
    ROW(average_pool_s8, snug_pool_params)                                                                \
    ROW(global_average_pool_s8, snug_pool_params) /* snug_average_pool_s8 when it accumulates */          \
    ROW(sum_pixels_s8, snug_sum_params)           /* snug_sum_s8 when it reduces only axes that adjoin */ \
    ROW(sum_pixels_s16, snug_sum_params)                                                                  \
    ROW(resize_bilinear_s8, snug_no_params)                                                               \
    ROW(add_s8, snug_add_params)                                                                          \
    ROW(add_s16, snug_add_params)                                                                         \
    ROW(add_f32, snug_float_limits)                                                                       \
    ROW(linear_sum_s8, snug_no_params)                                                                    \
    ROW(subtract_f32, snug_float_limits)                                                                  \
    ROW(squared_difference_s8, snug_difference_params)                                                    \
    ROW(softmax_by_table_s8, snug_no_params)                                                              \
    ROW(copy_strided, snug_no_params)                                                                     \
    ROW(concatenate, snug_no_params)                                                                      \
    ROW(multiply_s8, snug_multiply_params)                                                                \
    ROW(multiply_s16, snug_multiply_params)                                                               \
    ROW(multiply_f32, snug_float_limits)                                                                  \
    ROW(look_up_bytes, snug_map)                                                                          \
    ROW(maximum_s8, snug_no_params)                                                                       \
    ROW(minimum_s8, snug_no_params)                                                                       \
    ROW(requantize_s8_to_s8, snug_requantize_params) /* these three are for loaded models */              \
    ROW(requantize_u8_to_s8, snug_requantize_params)                                                      \
    ROW(requantize_s8_to_u8, snug_requantize_params)

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names to declare */
#define SNUG_DECLARE_OFFER(name, type) \
    struct type;                       \
    bool snug_offer_##name(snug_node *node, const struct type *work);
#define SNUG_DECLARE_OVERRIDE(name, type) \
    struct type;                          \
    bool snug_override_##name(const snug_node *node, const struct type *params, snug_kernel_id *kernel);
SNUG_EMITTERS(SNUG_DECLARE_OFFER)
SNUG_OVERRIDES(SNUG_DECLARE_OVERRIDE)

#define SNUG_EMITTER_FIELD(name, type) bool (*name)(snug_node * node, const struct type *work);
#define SNUG_EMITTER_FLAG(name, type) bool name;
#define SNUG_OVERRIDE_FIELD(name, type)                                      \
    struct {                                                                 \
        snug_kernel_id kernel;                                               \
        bool (*takes)(const struct type *params); /* NULL if it takes any */ \
    } name;
/* NOLINTEND(bugprone-macro-parentheses) */

/* A back end's descriptor, which is a static constant in its backend.h. What it leaves zero stays portable. */
typedef struct snug_backend {
    const char *name;      /* its folder's */
    const char *targets;   /* the words of --target that choose it, with a space between each two */
    uint8_t pointer_bytes; /* on those targets */
    bool built;            /* the compiler's target has its instructions, so this build holds its kernels */

    /* For instructions that only some of the target's processors have: whether this one does, and a kernel with no
     * operands that fails with SNUG_ERROR_PROCESSOR if not. A compiled program starts with that kernel. */
    bool (*probe)(void);
    snug_kernel_id check_processor;

    SNUG_EMITTERS(SNUG_EMITTER_FIELD)
    SNUG_OVERRIDES(SNUG_OVERRIDE_FIELD)

    /* For the _common operators, which link nothing else: the parts of the int8 emitters that most models need. Each
     * emits just what its whole would for a loaded model, or declines. Give all of them or none. */
    struct {
        SNUG_EMITTER_FIELD(conv, snug_layer)
        SNUG_EMITTER_FIELD(depthwise, snug_layer)
        SNUG_EMITTER_FIELD(mono_depthwise, snug_layer) /* also takes an input of one channel */
        SNUG_EMITTER_FIELD(dense, snug_layer)
    } common;

    /* What these emitters decline goes straight to the portable kernels, so the next back end's are not linked. */
    struct {
        SNUG_EMITTERS(SNUG_EMITTER_FLAG)
    } is_last;
} snug_backend;

#endif
