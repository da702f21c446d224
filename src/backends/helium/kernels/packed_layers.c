#include "backends/helium/kernels/packed_layers.h"

#include "backends/helium/kernels/packed.h"
#include "backends/helium/kernels/strided_copy.h"

#if SNUG_HAVE_HELIUM

/* Returns the call's output, with its constant channels already made. */
static inline int8_t *begin_packed_product(const snug_call *call, snug_helium_product *product, bool s16) {
    const snug_helium_packed *packed = call->params;
    const int8_t *filters = snug_operand(call, SNUG_HELIUM_FILTERS);
    int8_t *output = snug_first_row(call, SNUG_HELIUM_OUTPUT, packed->row_pixels * packed->output_step);
    product->filters = filters;
    product->depth = product->input_step = packed->depth;
    product->filter_step = packed->filter_bytes;
    product->output_step = packed->output_step;
    product->s16_clamp = packed->s16_clamp;
    product->quant = packed->quant;
    if (s16) product->quant.in_zero = 0;
    if (packed->sparse)
        snug_helium_copy_strided(output, filters + packed->filter_bytes, snug_row_count(call) * packed->row_pixels,
                                 &(snug_helium_strided_copy){packed->output_step, 0, packed->output_step});
    return output;
}

static __attribute__((noinline)) snug_status run_packed_pointwise(const snug_call *call,
                                                                  snug_helium_multiply *multiply) {
    const snug_helium_packed *packed = call->params;
    snug_helium_product product;
    int8_t *output = begin_packed_product(call, &product, false);
    multiply(snug_first_row(call, SNUG_HELIUM_INPUT, packed->row_pixels * packed->depth), output,
             snug_row_count(call) * packed->row_pixels, &product);
    return SNUG_OK;
}

static void begin_packed_convolution(const snug_call *call, snug_helium_multiply *multiply, bool s16,
                                     snug_helium_convolution *job) {
    const snug_helium_packed_conv *conv = call->params;
    snug_helium_begin_convolution(job, call, &conv->window, multiply, conv->capacity);
    job->output = begin_packed_product(call, &job->product, s16);
    job->scratch = snug_operand(call, SNUG_HELIUM_SCRATCH);
}

static __attribute__((noinline)) snug_status run_packed_im2col(const snug_call *call, snug_helium_multiply *multiply,
                                                               bool s16) {
    snug_helium_convolution job;
    begin_packed_convolution(call, multiply, s16, &job);
    snug_helium_convolve_im2col(&job);
    return SNUG_OK;
}

static __attribute__((noinline)) snug_status run_packed_strips(const snug_call *call, snug_helium_multiply *multiply,
                                                               bool s16) {
    snug_helium_convolution job;
    begin_packed_convolution(call, multiply, s16, &job);
    snug_helium_convolve_strips(&job, &((const snug_helium_packed_conv *)call->params)->scatter);
    return SNUG_OK;
}

static __attribute__((noinline)) snug_status run_shared_pointwise(const snug_call *call,
                                                                  snug_helium_multiply *multiply) {
    const snug_helium_packed *packed = call->params;
    snug_helium_product product;
    int8_t *output = begin_packed_product(call, &product, false);
    product.own = snug_operand(call, SNUG_HELIUM_OWN);
    multiply(snug_first_row(call, SNUG_HELIUM_INPUT, packed->row_pixels * packed->depth), output,
             snug_row_count(call) * packed->row_pixels, &product);
    return SNUG_OK;
}

static __attribute__((noinline)) snug_status run_shared_im2col(const snug_call *call, snug_helium_multiply *multiply,
                                                               bool s16) {
    snug_helium_convolution job;
    begin_packed_convolution(call, multiply, s16, &job);
    job.product.own = snug_operand(call, SNUG_HELIUM_OWN);
    snug_helium_convolve_im2col(&job);
    return SNUG_OK;
}

static __attribute__((noinline)) snug_status run_shared_strips(const snug_call *call, snug_helium_multiply *multiply,
                                                               bool s16) {
    snug_helium_convolution job;
    begin_packed_convolution(call, multiply, s16, &job);
    job.product.own = snug_operand(call, SNUG_HELIUM_OWN);
    snug_helium_convolve_strips(&job, &((const snug_helium_packed_conv *)call->params)->scatter);
    return SNUG_OK;
}

#define DEFINE_LAYOUT_KERNELS(form, run, type, multiply, s16)                  \
    snug_status snug_helium_##form##_pointwise_##type(const snug_call *call) { \
        return run##_pointwise(call, multiply);                                \
    }                                                                          \
    snug_status snug_helium_##form##_im2col_##type(const snug_call *call) {    \
        return run##_im2col(call, multiply, s16);                              \
    }                                                                          \
    snug_status snug_helium_##form##_strips_##type(const snug_call *call) { return run##_strips(call, multiply, s16); }

#define DEFINE_PACKED_KERNELS(form, type, multiply, s16)         \
    DEFINE_LAYOUT_KERNELS(form, run_packed, type, multiply, s16) \
    DEFINE_LAYOUT_KERNELS(shared_##form, run_shared, type, multiply##_shared, s16)

DEFINE_PACKED_KERNELS(packed, s8, snug_helium_multiply_packed, false)
DEFINE_PACKED_KERNELS(rectified, s8, snug_helium_multiply_rectified, false)
DEFINE_PACKED_KERNELS(scattered, s8, snug_helium_multiply_scattered, false)
DEFINE_PACKED_KERNELS(packed, s16, snug_helium_multiply_packed_s16, true)
DEFINE_PACKED_KERNELS(scattered, s16, snug_helium_multiply_scattered_s16, true)

#endif
