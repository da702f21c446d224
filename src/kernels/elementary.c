/* The series are summed in integers. Qn means n fractional bits, and a fraction is a uint64_t in Q64. */
#include "kernels/elementary.h"

#include "kernels/transcendental.h"
#include <math.h>
#include <stdbool.h>
#include <string.h>

#define ONE_Q62 (UINT64_C(1) << 62)
#define LN_2_Q56 INT64_C(0xb17217f7d1cf7a)
#define LOG2_E_Q30 0x5c551d94
#define ROOT_2_Q23 0xb504f3u
#define QUARTER_PI_Q61 UINT64_C(0x1921fb54442d1847)

enum { EXP_TERMS = 15, LOG_TERMS = 9, CIRCULAR_TERMS = 18 };

static const uint64_t inverse_factorials[CIRCULAR_TERMS] = {ONE_Q62,
                                                            ONE_Q62,
                                                            ONE_Q62 / 2,
                                                            ONE_Q62 / 6,
                                                            ONE_Q62 / 24,
                                                            ONE_Q62 / 120,
                                                            ONE_Q62 / 720,
                                                            ONE_Q62 / 5040,
                                                            ONE_Q62 / 40320,
                                                            ONE_Q62 / 362880,
                                                            ONE_Q62 / 3628800,
                                                            ONE_Q62 / 39916800,
                                                            ONE_Q62 / 479001600,
                                                            ONE_Q62 / 6227020800,
                                                            ONE_Q62 / 87178291200,
                                                            ONE_Q62 / 1307674368000,
                                                            ONE_Q62 / 20922789888000,
                                                            ONE_Q62 / 355687428096000};

static const uint64_t inverse_odds[LOG_TERMS] = {ONE_Q62,      ONE_Q62 / 3,  ONE_Q62 / 5,  ONE_Q62 / 7, ONE_Q62 / 9,
                                                 ONE_Q62 / 11, ONE_Q62 / 13, ONE_Q62 / 15, ONE_Q62 / 17};

static inline uint64_t times_q32(uint64_t x, uint32_t by) { return (x >> 32) * by + ((x & UINT32_MAX) * by >> 32); }

static uint64_t times_fraction(uint64_t x, uint64_t by) {
    return times_q32(x, (uint32_t)(by >> 32)) + (times_q32(x, (uint32_t)by) >> 32);
}

/* The number mantissa * 2^exponent. */
typedef struct wide_real {
    uint64_t mantissa;
    int32_t exponent;
} wide_real;

/* The magnitude of a finite x. */
static wide_real widen_real(float x) {
    uint32_t bits;
    memcpy(&bits, &x, sizeof bits);
    int32_t biased = (int32_t)(bits >> 23 & 0xff);
    return (wide_real){(bits & 0x7fffff) | (biased ? 0x800000 : 0), snug_max(biased, 1) - 150};
}

static float real_power_of_two(int32_t exponent) {
    uint32_t bits = (uint32_t)(exponent + 127) << 23;
    float power;
    memcpy(&power, &bits, sizeof power);
    return power;
}

/* The nearest float. The exponent is from -220 to 220. */
static float narrow_real(uint64_t mantissa, int32_t exponent) {
    uint32_t high = (uint32_t)(mantissa >> 32), low = (uint32_t)mantissa;
    if (high) {
        int32_t zeros = snug_leading_zeros(high);
        low = (uint32_t)(mantissa << zeros >> 32) | (low << zeros != 0);
        exponent += 32 - zeros;
    }
    return (float)low * real_power_of_two(exponent / 2) * real_power_of_two(exponent - exponent / 2);
}

/* For a magnitude below 128. */
static int64_t real_to_q56(float x) {
    wide_real real = widen_real(x);
    int32_t shift = real.exponent + 56;
    int64_t magnitude = (int64_t)(shift >= 0 ? real.mantissa << shift : real.mantissa >> snug_min(-shift, 24));
    return x < 0 ? -magnitude : magnitude;
}

/* e^x for x in Q56, from -104 to 104, with a mantissa from 1 to about 2 in Q62. */
static wide_real wide_exp(int64_t x) {
    int32_t octaves = (int32_t)((x >> 32) * LOG2_E_Q30 >> 54);
    int64_t rest = x - octaves * LN_2_Q56;
    if (rest < 0) {
        rest += LN_2_Q56;
        octaves--;
    }
    /* The series takes the first 32 bits of the rest. For the others, e^y is 1 + y. */
    uint64_t sum = 0;
    for (int32_t term = EXP_TERMS - 1; term >= 0; term--)
        sum = inverse_factorials[term] + times_q32(sum, (uint32_t)(rest >> 24));
    return (wide_real){sum + (times_q32(sum, (uint32_t)rest << 8) >> 32), octaves - 62};
}

/* ln x in Q56, for a positive and finite x. With x brought near to 1, ln x is 2 atanh((x - 1) / (x + 1)). */
static int64_t wide_log(float x) {
    wide_real real = widen_real(x);
    int32_t shift = snug_leading_zeros((uint32_t)real.mantissa) - 8;
    uint32_t mantissa = (uint32_t)real.mantissa << shift, halved = mantissa > ROOT_2_Q23, one = 1u << (23 + halved);
    uint32_t remainder = halved ? one - mantissa : mantissa - one;
    uint64_t ratio = 0, sum = 0;
    for (int digit = 0; digit < 9; digit++) { /* seven bits at a time, so that 32 hold every remainder */
        remainder <<= 7;
        ratio = ratio << 7 | remainder / (mantissa + one);
        remainder %= mantissa + one;
    }
    uint64_t square = times_fraction(2 * ratio, 2 * ratio);
    for (int32_t term = LOG_TERMS - 1; term >= 0; term--) sum = inverse_odds[term] + times_fraction(sum, square);
    int64_t part = (int64_t)(times_fraction(sum, 2 * ratio) >> 5);
    return (real.exponent - shift + 23 + (int32_t)halved) * LN_2_Q56 + (halved ? -part : part);
}

float snug_rounded_exp(float x) {
    if (isnan(x)) return x;
    wide_real power = wide_exp(real_to_q56(snug_clamp_real(x, -104, 104)));
    return narrow_real(power.mantissa, power.exponent);
}

float snug_rounded_log(float x) {
    if (!(x > 0 && x < INFINITY)) return x == 0 ? -INFINITY : x > 0 ? x : NAN;
    int64_t logarithm = wide_log(x);
    return logarithm < 0 ? -narrow_real((uint64_t)-logarithm, -56) : narrow_real((uint64_t)logarithm, -56);
}

float snug_tanh(float x) {
    float magnitude = fabsf(x);
    if (!(magnitude > 0x1p-12f)) return x;
    wide_real decay = wide_exp(real_to_q56(magnitude < 16 ? -2 * magnitude : -32));
    float lost = narrow_real(ONE_Q62 - (decay.mantissa >> (-62 - decay.exponent)), -62);
    return (x < 0 ? -lost : lost) / (2 - lost);
}

float snug_erfc(float x) {
    /* A least-squares fit of erfc(x) e^(x^2) by powers of x / (x + 2), for x from 0 to 5. The highest comes first. */
    static const float fit[] = {-0.0545879162f, 0.0729906309f, 0.0718218032f,
                                0.00829234307f, -0.310701263f, -0.274855194f,
                                1.74324931f,    -2.25675856f,  1};
    float magnitude = fabsf(x), along = magnitude / (magnitude + 2), sum = 0;
    for (uint32_t term = 0; term < sizeof fit / sizeof *fit; term++) sum = sum * along + fit[term];
    float tail = magnitude > 10 ? 0 : sum * snug_rounded_exp(-magnitude * magnitude);
    return x < 0 ? 2 - tail : tail;
}

double snug_nth_root(float x, uint32_t n) {
    wide_real root = wide_exp(wide_log(x) / n);
    return (double)root.mantissa * real_power_of_two(root.exponent / 2) *
           real_power_of_two(root.exponent - root.exponent / 2);
}

/* The cosine of an angle plus some eighths of a turn. */
static double turned_cosine(double angle, uint32_t octant) {
    uint64_t rest = (uint64_t)(angle * 0x1p61), sum = 0;
    for (; rest >= QUARTER_PI_Q61; octant++) rest -= QUARTER_PI_Q61;
    uint64_t from_axis = (octant % 2 ? QUARTER_PI_Q61 - rest : rest) << 3,
             square = times_fraction(from_axis, from_axis);
    bool is_sine = (octant + 1) / 2 % 2, is_negative = (octant + 2) / 4 % 2;
    for (int32_t term = CIRCULAR_TERMS - 2 + is_sine; term >= 0; term -= 2)
        sum = inverse_factorials[term] - times_fraction(sum, square);
    double magnitude = (double)(is_sine ? times_fraction(sum, from_axis) : sum) * 0x1p-62;
    return is_negative ? -magnitude : magnitude;
}

double snug_cosine(double angle) { return turned_cosine(angle, 0); }
double snug_sine(double angle) { return turned_cosine(angle, 6); }
