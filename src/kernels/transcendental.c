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

int32_t snug_exp_negative(uint32_t x) {
    enum { QUARTER_BITS = 24 };
    /* e^-(2^k / 4) in Q31. */
    static const int32_t factors[] = {1672461947, 1302514674, 790015084, 290630308, 39332535, 720401, 242, 0};
    if (x == 0) return INT32_MAX;
    uint32_t quarters = (x - 1) >> QUARTER_BITS;
    int32_t result = exp_within_quarter(-(int32_t)(x - (quarters << QUARTER_BITS)) * (1 << (31 - 26)));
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

int32_t snug_reciprocal(uint32_t x) {
    int32_t doubled = snug_two_over_one_plus((int32_t)(x << snug_leading_zeros(x) & INT32_MAX));
    return doubled >= 1 << 30 ? INT32_MAX : 2 * doubled;
}
