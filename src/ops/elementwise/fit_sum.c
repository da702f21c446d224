#include "ops/elementwise/fit_sum.h"

#include <math.h>

/* The real formula, rounded, is wrong for at most a few pairs, whose results lie next to a step of the output. So its
 * weights are nudged by up to FIT_REACH and its offset by up to FIT_SLACK, which together move a result by less than
 * FIT_MARGIN. Only pairs within that of a step have a say. */
enum { FIT_REACH = 7, FIT_NUDGES = 2 * FIT_REACH + 1, FIT_SLACK = 2048, FIT_MARGIN = 2 * FIT_SLACK };
enum { FIT_FEWEST_BITS = 16, FIT_MOST_BITS = 24, FIT_VALUES = 256 };

/* For each pair of nudges to the weights, the nudges to the offset that no pair of inputs has ruled out. */
typedef struct offset_nudges {
    int16_t least[FIT_NUDGES][FIT_NUDGES], most[FIT_NUDGES][FIT_NUDGES];
} offset_nudges;

static int32_t round_to_bits(double real, int bits) { return (int32_t)floor(ldexp(real, bits) + 0.5); }

static bool round_real_formula(const snug_add_params *add, snug_linear_sum_params *linear) {
    double to_output = ldexp(add->output_mantissa, SNUG_ADD_HEADROOM_8 - 31 - add->output_shift);
    double major = add->signs[0] * to_output / 2;
    double minor = add->signs[1] * to_output * ldexp(add->minor_mantissa, -31 - add->minor_shift);
    double offset = add->output_zero_point + 0.5 - add->zero_points[0] * major - add->zero_points[1] * minor;
    double largest = -INT8_MIN * (fabs(major) + fabs(minor)) + fabs(offset) + 1;
    int bits = FIT_MOST_BITS;
    while (ldexp(largest, bits) > INT32_MAX)
        if (--bits < FIT_FEWEST_BITS) return false;
    *linear = (snug_linear_sum_params){.weights = {round_to_bits(major, bits), round_to_bits(minor, bits)},
                                       .offset = round_to_bits(offset, bits),
                                       .shift = (int8_t)bits,
                                       .min = (int8_t)add->min,
                                       .max = (int8_t)add->max};
    return true;
}

/* The formula's result for a and b may fall by `below` and rise by `above`. False if that rules out every nudge. */
static bool rule_out_nudges(offset_nudges *nudges, int32_t a, int32_t b, int32_t below, int32_t above) {
    bool any_left = false;
    for (int32_t i = 0; i < FIT_NUDGES; i++) {
        for (int32_t j = 0; j < FIT_NUDGES; j++) {
            int32_t moved = (i - FIT_REACH) * a + (j - FIT_REACH) * b;
            nudges->least[i][j] = (int16_t)snug_max(nudges->least[i][j], -below - moved);
            nudges->most[i][j] = (int16_t)snug_min(nudges->most[i][j], above - moved);
            any_left |= nudges->least[i][j] <= nudges->most[i][j];
        }
    }
    return any_left;
}

static int32_t within_fit_margin(int64_t room) {
    return room > FIT_MARGIN ? FIT_MARGIN : room < -FIT_MARGIN ? -FIT_MARGIN : (int32_t)room;
}

static bool try_every_pair(const snug_add_params *add, const snug_linear_sum_params *linear, offset_nudges *nudges) {
    const int64_t step = (int64_t)1 << linear->shift;
    int8_t values[FIT_VALUES], results[FIT_VALUES];
    for (int32_t i = 0; i < FIT_VALUES; i++) values[i] = (int8_t)(i + INT8_MIN);
    for (const int8_t *b = values; b < values + FIT_VALUES; b++) {
        snug_add_span_s8(add, &(snug_element_span){results, {values, b}, FIT_VALUES, .steps = {1, 0}});
        for (int32_t i = 0; i < FIT_VALUES; i++) {
            int64_t into_step =
                values[i] * linear->weights[0] + *b * linear->weights[1] + linear->offset - results[i] * step;
            int32_t below = results[i] == add->min ? FIT_MARGIN : within_fit_margin(into_step);
            int32_t above = results[i] == add->max ? FIT_MARGIN : within_fit_margin(step - 1 - into_step);
            if ((below < FIT_MARGIN || above < FIT_MARGIN) && !rule_out_nudges(nudges, values[i], *b, below, above))
                return false;
        }
    }
    return true;
}

bool snug_fit_linear_sum(const snug_add_params *add, snug_linear_sum_params *linear) {
    _Static_assert(2 * FIT_REACH * -INT8_MIN + FIT_SLACK < FIT_MARGIN, "other pairs are right whatever the nudges");
    offset_nudges nudges;
    for (int32_t i = 0; i < FIT_NUDGES; i++)
        for (int32_t j = 0; j < FIT_NUDGES; j++) nudges.least[i][j] = -FIT_SLACK, nudges.most[i][j] = FIT_SLACK;
    if (!round_real_formula(add, linear) || !try_every_pair(add, linear, &nudges)) return false;
    for (int32_t i = 0; i < FIT_NUDGES; i++) {
        for (int32_t j = 0; j < FIT_NUDGES; j++) {
            if (nudges.least[i][j] > nudges.most[i][j]) continue;
            linear->weights[0] += i - FIT_REACH;
            linear->weights[1] += j - FIT_REACH;
            linear->offset += nudges.least[i][j];
            return true;
        }
    }
    return false;
}
