/* The kernel test kit: runs one operator on the caller's tensors, on the host or on a board.
 *
 *     snug_test test = {
 *         .op = &snug_op_add,
 *         .options = SNUG_OPTIONS(snug_test_option(0, 1)), // fused activation: RELU
 *         .inputs = SNUG_TENSORS(SNUG_TENSOR(float, SNUG_SHAPE(1, 3), 1, -2, 3),
 *                                snug_test_constant(SNUG_TENSOR(float, SNUG_SCALAR, 1))),
 *         .outputs = SNUG_TENSORS(SNUG_TENSOR(float, SNUG_SHAPE(1, 3), 2, 0, 4)),
 *     };
 *     if (!snug_test_passes(&test, memory, sizeof memory, &error)) puts(error.message);
 *
 * It writes a one-operator model into `memory` and loads that, so the operator meets the real loader, planner and
 * context. It keeps nothing anywhere else. Structs start from zero, and everything that they point to is borrowed. */
#ifndef SNUG_TESTING_H
#define SNUG_TESTING_H

#include <snug/kernel.h>
#include <snug/operators.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct snug_test_shape {
    int32_t rank;
    int32_t dims[SNUG_MAX_RANK];
} snug_test_shape;

typedef enum snug_test_kind {
    SNUG_TEST_ACTIVATION = 0,
    SNUG_TEST_CONSTANT = 1, /* its values are in the model */
    SNUG_TEST_VARIABLE = 2, /* its values, if it has any, are the initial ones */
    SNUG_TEST_OMITTED = 3
} snug_test_kind;

/* An input and its values, or an output and the values expected. Without values, an input is all real zeros and an
 * output is not compared. */
typedef struct snug_test_tensor {
    snug_type type;
    snug_test_shape shape;
    snug_test_kind kind;
    const void *stored; /* the values as they are stored, or */
    const float *real;  /* real numbers, for the kit to quantize */
    size_t value_count; /* if not 0, it is checked against the shape */
    float scale;
    int32_t zero_point;
    const float *channel_scales; /* instead of `scale`, one for each index of `channel_axis` */
    int32_t channel_axis;
    /* How far a stored value may be from the one expected. Floats always get 1e-5 of that one, plus 1e-6. */
    float tolerance;
    const char *name;
} snug_test_tensor;

snug_test_tensor snug_test_stored(snug_type type, snug_test_shape shape, const void *values);
snug_test_tensor snug_test_float(snug_test_shape shape, const float *values);
snug_test_tensor snug_test_bool(snug_test_shape shape, const bool *values);

/* Builders for real numbers in a quantized type: uint8, int8, int16, int32 or int64. */
snug_test_tensor snug_test_quantized(snug_type type, snug_test_shape shape, const float *real, float scale,
                                     int32_t zero_point);
/* The type's range spans [min, max]. */
snug_test_tensor snug_test_ranged(snug_type type, snug_test_shape shape, const float *real, float min, float max);
/* The largest magnitude becomes the type's maximum, and the zero point is 0 (for uint8, 127 either side of 128). */
snug_test_tensor snug_test_symmetric(snug_type type, snug_test_shape shape, const float *real);
/* Symmetric for each index of `axis`, whose scales are written to `scales`. */
snug_test_tensor snug_test_per_channel(snug_type type, snug_test_shape shape, const float *real, int32_t axis,
                                       float *scales);
/* A constant whose scale is the input's times the weights'. Only per-channel weights need room in `scales`. */
snug_test_tensor snug_test_bias(snug_type type, int32_t count, const float *real, const snug_test_tensor *input,
                                const snug_test_tensor *weights, float *scales);

snug_test_tensor snug_test_omitted(void);
snug_test_tensor snug_test_constant(snug_test_tensor tensor);
snug_test_tensor snug_test_variable(snug_test_tensor tensor);
snug_test_tensor snug_test_scaled(snug_test_tensor tensor, float scale, int32_t zero_point);
snug_test_tensor snug_test_within(snug_test_tensor tensor, float tolerance);

/* A tensor's size, and its values as stored: real numbers are rounded half away from zero, and saturate. */
size_t snug_test_bytes(const snug_test_tensor *tensor);
snug_status snug_test_store(const snug_test_tensor *tensor, void *stored);

/* A field of a built-in operator's options table. `slot` is its position in the .tflite schema's table. */
typedef struct snug_test_field {
    uint32_t slot;
    uint32_t bits;        /* a scalar, or */
    const void *elements; /* a vector */
    uint32_t element_count, element_bytes;
} snug_test_field;

snug_test_field snug_test_option(uint32_t slot, int32_t value); /* an integer, bool or enum */
snug_test_field snug_test_float_option(uint32_t slot, float value);
snug_test_field snug_test_ints_option(uint32_t slot, const int32_t *values, uint32_t count);
snug_test_field snug_test_text_option(uint32_t slot, const char *text);

typedef struct snug_test_tensors {
    snug_test_tensor *at;
    size_t count;
} snug_test_tensors;

typedef struct snug_test_fields {
    snug_test_field *at;
    size_t count;
} snug_test_fields;

/* Shorthand for C. What these make lasts until the end of the enclosing block. */
#define SNUG_COUNT_OF(type, ...) (sizeof((type[]){__VA_ARGS__}) / sizeof(type))
#define SNUG_SHAPE(...) ((snug_test_shape){(int32_t)SNUG_COUNT_OF(int32_t, __VA_ARGS__), {__VA_ARGS__}})
#define SNUG_SCALAR ((snug_test_shape){0, {0}})
#define SNUG_REALS(...) ((const float[]){__VA_ARGS__})
#define SNUG_TENSORS(...) \
    ((snug_test_tensors){(snug_test_tensor[]){__VA_ARGS__}, SNUG_COUNT_OF(snug_test_tensor, __VA_ARGS__)})
#define SNUG_OPTIONS(...) \
    ((snug_test_fields){(snug_test_field[]){__VA_ARGS__}, SNUG_COUNT_OF(snug_test_field, __VA_ARGS__)})
/* clang-format off */
#define SNUG_TYPE_OF(element) \
    _Generic((element)0, float: SNUG_FLOAT32, double: SNUG_FLOAT64, bool: SNUG_BOOL, int8_t: SNUG_INT8, \
             uint8_t: SNUG_UINT8, int16_t: SNUG_INT16, uint16_t: SNUG_UINT16, int32_t: SNUG_INT32, \
             uint32_t: SNUG_UINT32, int64_t: SNUG_INT64, uint64_t: SNUG_UINT64)
/* clang-format on */
/* A tensor of stored values: SNUG_TENSOR(int8_t, SNUG_SHAPE(2, 2), 1, 2, 3, 4). */
#define SNUG_TENSOR(element, extents, ...)                        \
    ((snug_test_tensor){.type = SNUG_TYPE_OF(element),            \
                        .shape = extents,                         \
                        .stored = (const element[]){__VA_ARGS__}, \
                        .value_count = SNUG_COUNT_OF(element, __VA_ARGS__)})

typedef enum snug_test_backend {
    SNUG_TEST_ANY_BACKEND = 0, /* both for snug_test_passes, and otherwise the native one */
    SNUG_TEST_PORTABLE = 1,
    SNUG_TEST_NATIVE = 2
} snug_test_backend;

typedef struct snug_test {
    const snug_operator *op; /* a built-in operator, or */
    const snug_custom_operator *custom;
    snug_test_fields options;
    const void *custom_options;
    size_t custom_options_bytes;
    snug_test_tensors inputs, outputs, intermediates;
    snug_test_backend backend;
    snug_options load; /* the kit supplies `error` and the custom operator */
} snug_test;

/* True if the operator gives the outputs expected in every way that it can run: on each back end, for RAM and for
 * speed, loaded and compiled, whole and a row at a time, between guard bytes and as the planner would overlap it; and
 * again after a reset. Otherwise `error`, which may be NULL, says where it went wrong. */
bool snug_test_passes(const snug_test *test, void *memory, size_t bytes, snug_error *error);

/* True if loading, or else the first invoke, fails with `status` and a message that contains `text` (NULL for any). */
bool snug_test_is_refused(const snug_test *test, snug_status status, const char *text, void *memory, size_t bytes,
                          snug_error *error);

/* One step at a time, for operators with state. The runner lives in `memory`, and borrows `test` and `error`. */
typedef struct snug_test_runner snug_test_runner;
snug_status snug_test_open(const snug_test *test, void *memory, size_t bytes, snug_error *error,
                           snug_test_runner **runner);

/* Writes the values that the test's inputs have now, and invokes. A write next to an output or scratch, or to an input,
 * is SNUG_ERROR_OVERRUN. */
snug_status snug_test_invoke(snug_test_runner *runner);

/* True if the outputs hold the values that the test's outputs have now. */
bool snug_test_matches(snug_test_runner *runner);

/* For snug_output, snug_reset and the like. Its inputs are the test's that are activations. */
snug_net *snug_test_net(const snug_test_runner *runner);

/* What `snug compile` must reserve for a custom operator on such tensors, if it asks for the same on the target. */
snug_reservation snug_test_reservation(const snug_test_runner *runner);

#ifdef __cplusplus
}
#endif
#endif
