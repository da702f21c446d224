#include "backends/helium/kernels/add.h"

#include "backends/helium/kernels/add_line.h"
#include "backends/helium/kernels/target.h"
#include "kernels/portable/arithmetic.h"

#if SNUG_HAVE_HELIUM

/* The sum is made as if the minor input were added, and the output's mantissa gives it that input's sign. Halving is
 * a product by almost one and then a shift, which is exact as the input is widened. */
static void find_helium_addition(const snug_add_params *add, int32_t headroom, snug_helium_addition *terms) {
    terms->widening = 1 << headroom;
    terms->min = add->min;
    terms->max = add->max;
    terms->major_weight = add->signs[0] * add->signs[1] * (terms->widening / 2);
    terms->major_offset = -add->zero_points[0] * terms->major_weight;
    terms->minor_offset = -add->zero_points[1] * terms->widening;
    terms->minor_mantissa = add->minor_shift ? add->minor_mantissa : INT32_MAX;
    terms->minor_shift = -snug_max(add->minor_shift, 1);
    terms->one = 1;
    terms->output_mantissa = add->output_mantissa * add->signs[1];
    terms->output_shift = -add->output_shift;
    terms->output_zero_point = add->output_zero_point;
}

static snug_status add_helium_lines(const snug_call *call, uint32_t width, snug_helium_line_adder *add_line) {
    snug_helium_addition terms;
    find_helium_addition(call->params, width == 1 ? SNUG_ADD_HEADROOM_8 : SNUG_ADD_HEADROOM_16, &terms);
    snug_element_span span;
    for (span.done = 0; snug_next_span(call, sizeof(snug_add_params), 2, &span);) {
        terms.count = span.count;
        terms.major_step = 4 * width * span.steps[0];
        terms.minor_step = 4 * width * span.steps[1];
        for (uint32_t line = 0; line < span.lines; line++) {
            const uint8_t *major = snug_span_line(&span, 0, line), *minor = snug_span_line(&span, 1, line);
            const uint8_t *repeated = terms.major_step ? minor : major;
            uint32_t copies[2];
            copies[0] = copies[1] = (uint32_t)(repeated[0] | repeated[width - 1] << 8) * 0x00010001u;
            add_line((uint8_t *)span.output + line * span.count * width, terms.major_step ? major : (void *)copies,
                     terms.minor_step ? minor : (void *)copies, &terms);
        }
    }
    return SNUG_OK;
}

snug_status snug_helium_add_s8(const snug_call *call) { return add_helium_lines(call, 1, snug_helium_add_line_s8); }
snug_status snug_helium_add_s16(const snug_call *call) { return add_helium_lines(call, 2, snug_helium_add_line_s16); }

#endif
