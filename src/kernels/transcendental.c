#include "kernels/transcendental.h"

/* A Taylor series of degree 4 about -1/8, for x in [-1/4, 0) in Q31. */
static int32_t exp_within_quarter(int32_t x) {
    enum { EIGHTH = 1 << 28, THIRD = 715827883, EXP_MINUS_EIGHTH = 1895147668 };
    int32_t d = x + EIGHTH, square = snug_multiply_q31(d, d);
    /* The square and the fourth power outweigh the cube, so neither shift meets a negative number. */
    int32_t cube_and_more = snug_multiply_q31(square, d) + ((snug_multiply_q31(square, square) + 2) >> 2);
    int32_t series = d + ((snug_multiply_q31(cube_and_more, THIRD) + square + 1) >> 1);
    return EXP_MINUS_EIGHTH + snug_multiply_q31(EXP_MINUS_EIGHTH, series);
}

int32_t snug_exp_negative(uint32_t x, int32_t fraction_bits) {
    /* e^-(2^k / 4) in Q31. */
    static const int32_t factors[] = {1672461947, 1302514674, 790015084, 290630308, 39332535, 720401, 242, 0};
    if (x == 0) return INT32_MAX;
    int32_t quarter_bits = fraction_bits - 2;
    uint32_t quarters = (x - 1) >> quarter_bits;
    int32_t result = exp_within_quarter(-(int32_t)(x - (quarters << quarter_bits)) * (1 << (31 - fraction_bits)));
    for (const int32_t *factor = factors; quarters; quarters >>= 1, factor++)
        if (quarters & 1) result = snug_multiply_q31(result, *factor);
    return result;
}

/* Three Newton steps from the best straight line, 48/17 - 32/17 d. */
int32_t snug_two_over_one_plus(int32_t x) {
    enum { ONE = 1 << 29, INTERCEPT = 1515870810, SLOPE = -1010580540 };
    int32_t divisor = (x >> 1) + (1 << 30);
    int32_t estimate = INTERCEPT + snug_multiply_q31(divisor, SLOPE);
    for (int step = 0; step < 3; step++)
        estimate += 4 * snug_multiply_q31(estimate, ONE - snug_multiply_q31(divisor, estimate));
    return estimate;
}

static int32_t saturating_shift_left(int32_t x, int32_t bits) {
    return x > INT32_MAX >> bits ? INT32_MAX : x < INT32_MIN >> bits ? INT32_MIN : snug_wrapping_shift_left(x, bits);
}

int32_t snug_one_over_one_plus(int32_t x) { return saturating_shift_left(snug_two_over_one_plus(x), 1); }

enum { ROOT_HALF_Q31 = 1518500250 };

/* ln(r / c) in Q25 as a ratio of polynomials, for r in [sqrt(1/2), 1) in Q31 and c = 2^(-1/4), that range's centre. */
static int32_t log_about_centre(int32_t r) {
    /* With k = 2^(1/4), these are 1/k, 11k/240, k/20, 2/k - k and k/4. */
    enum { CENTRE = 1805811301, CUBIC = 117049297, SQUARE = 127690142, CONSTANT = 1057819769, LINEAR = 638450708 };
    int32_t mean = (int32_t)(((uint32_t)r + CENTRE + 1) >> 1), d = 2 * (r - CENTRE), square = snug_multiply_q31(d, d);
    int32_t above = snug_multiply_q31(d, r) + snug_multiply_q31(snug_multiply_q31(d, square), CUBIC);
    int32_t below =
        snug_multiply_q31(mean, CONSTANT + d + snug_multiply_q31(SQUARE, square)) + snug_multiply_q31(LINEAR, d);
    return snug_multiply_q31(snug_round_shift(above, 31 - 25), snug_one_over_one_plus(below));
}

/* Writes x as 2^(quarters / 4) * r / c, according to the half of its octave that it is in. */
int32_t snug_logarithm(int32_t x) {
    enum { LN_2 = 1488522236 };
    int32_t zeros = snug_leading_zeros((uint32_t)x), r = x << (zeros - 1), quarters = 4 * (31 - 19 - zeros) + 3;
    if (snug_leading_zeros((uint32_t)snug_multiply_q31(x, ROOT_HALF_Q31)) > zeros) {
        r = 2 * snug_multiply_q31(r, ROOT_HALF_Q31);
        quarters -= 2;
    }
    return 2 * (snug_multiply_q31(quarters << (25 - 2), LN_2) + log_about_centre(r));
}

/* Brings x into [1/4, 1) by a power of four, then takes five Newton steps from 1, in Q28. */
snug_multiplier snug_inverse_root(int32_t x) {
    enum { ONE = 1 << 28 };
    if (x <= 1) return (snug_multiplier){INT32_MAX, 0};
    int32_t fours = (snug_leading_zeros((uint32_t)x) - 1) / 2 - 1;
    int32_t half = snug_round_shift((fours < 0 ? x >> 2 : x << 2 * fours) >> 1, 1), root = ONE;
    for (int step = 0; step < 5; step++) {
        int32_t cube = saturating_shift_left(snug_multiply_q31(snug_multiply_q31(root, root), root), 6);
        root = saturating_shift_left(snug_multiply_q31(ONE + ONE / 2, root) - snug_multiply_q31(half, cube), 3);
    }
    int32_t mantissa = snug_multiply_q31(root, ROOT_HALF_Q31), shift = fours - 11;
    return shift > 0 ? (snug_multiplier){snug_wrapping_shift_left(mantissa, shift), 0}
                     : (snug_multiplier){mantissa, shift};
}
