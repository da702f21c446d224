#include "backends/helium/kernels/byte_arithmetic.h"

#include "backends/helium/kernels/target.h"
#include "backends/helium/kernels/vector_lines.h"
#include "kernels/portable/linear_sum.h"

#if SNUG_HAVE_HELIUM

static void find_helium_sum_terms(const void *params, uint32_t a, int32_t *terms) {
    const snug_linear_sum_params *sum = params;
    terms[0] = sum->offset, terms[1] = sum->weights[!a], terms[2] = 1 << (31 - sum->shift);
    terms[4] = sum->weights[a], terms[5] = sum->min, terms[6] = sum->max;
}

snug_status snug_helium_linear_sum_s8(const snug_call *call) {
    static const snug_dsp_line_method method = {find_helium_sum_terms, snug_helium_sum_lines,
                                                sizeof(snug_linear_sum_params)};
    return snug_dsp_make_lines(call, &method);
}

/* The shift is a multiplication by just over a power of two, which takes halves away from zero and is too little to
 * move anything else. */
static void find_helium_product_terms(const void *params, uint32_t a, int32_t *terms) {
    const snug_multiply_params *product = params;
    int32_t shift = product->multiplier.shift;
    terms[0] = -product->zero_points[a], terms[1] = -product->zero_points[!a];
    terms[2] = product->multiplier.mantissa, terms[3] = product->output_zero_point;
    terms[4] = shift ? (1 << (31 + shift)) + 1 : INT32_MAX, terms[5] = product->min, terms[6] = product->max;
}

snug_status snug_helium_multiply_s8(const snug_call *call) {
    static const snug_dsp_line_method method = {find_helium_product_terms, snug_helium_multiply_lines,
                                                sizeof(snug_multiply_params)};
    return snug_dsp_make_lines(call, &method);
}

#endif
