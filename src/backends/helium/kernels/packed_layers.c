#include "backends/helium/kernels/packed_layers.h"

#include "backends/helium/kernels/packed.h"
#include "backends/helium/kernels/strided_copy.h"

#if SNUG_HAVE_HELIUM

static snug_helium_multiply *const packed_products[] = {[SNUG_HELIUM_IN_ORDER] = snug_helium_multiply_packed,
                                                        [SNUG_HELIUM_RECTIFIED] = snug_helium_multiply_rectified,
                                                        [SNUG_HELIUM_SCATTERED] = snug_helium_multiply_scattered,
                                                        [SNUG_HELIUM_SPARSE] = snug_helium_multiply_scattered};

/* Returns the call's output, with its constant channels already made. */
static inline int8_t *begin_packed_product(const snug_call *call, snug_helium_product *product) {
    const snug_helium_packed *packed = call->params;
    const int8_t *filters = snug_operand(call, SNUG_HELIUM_FILTERS);
    int8_t *output = snug_first_row(call, SNUG_HELIUM_OUTPUT, packed->row_pixels * packed->channels);
    product->filters = filters;
    product->depth = product->input_step = packed->depth;
    product->filter_step = packed->filter_bytes;
    product->output_step = packed->channels;
    product->quant = packed->quant;
    if (packed->form == SNUG_HELIUM_SPARSE)
        snug_helium_copy_strided(output, filters + packed->filter_bytes, snug_row_count(call) * packed->row_pixels,
                                 &(snug_helium_strided_copy){packed->channels, 0, packed->channels});
    return output;
}

snug_status snug_helium_packed_pointwise_s8(const snug_call *call) {
    const snug_helium_packed *packed = call->params;
    snug_helium_product product;
    int8_t *output = begin_packed_product(call, &product);
    packed_products[packed->form](snug_first_row(call, SNUG_HELIUM_INPUT, packed->row_pixels * packed->depth), output,
                                  snug_row_count(call) * packed->row_pixels, &product);
    return SNUG_OK;
}

static void begin_packed_convolution(const snug_call *call, snug_helium_convolution *job) {
    const snug_helium_packed_conv *conv = call->params;
    job->call = call;
    job->window = &conv->window;
    job->multiply = packed_products[conv->packed.form];
    job->output = begin_packed_product(call, &job->product);
    job->scratch = snug_operand(call, SNUG_HELIUM_SCRATCH);
    job->capacity = conv->capacity;
}

snug_status snug_helium_packed_im2col_s8(const snug_call *call) {
    snug_helium_convolution job;
    begin_packed_convolution(call, &job);
    snug_helium_convolve_im2col(&job);
    return SNUG_OK;
}

snug_status snug_helium_packed_strips_s8(const snug_call *call) {
    snug_helium_convolution job;
    begin_packed_convolution(call, &job);
    snug_helium_convolve_strips(&job, &((const snug_helium_packed_conv *)call->params)->scatter);
    return SNUG_OK;
}

#endif
