#include "kernels/portable/softmax.h"

#include "kernels/lut16.h"
#include "kernels/transcendental.h"
#include <math.h>

static float largest_float(const float *values, uint32_t count) {
    float largest = values[0];
    for (uint32_t i = 1; i < count; i++)
        if (values[i] > largest) largest = values[i];
    return largest;
}

SNUG_SPECIALIZED int32_t largest_stored(snug_type type, const void *values, uint32_t count) {
    int32_t largest = snug_stored_min(type);
    for (uint32_t i = 0; i < count; i++) largest = snug_max(largest, snug_get_stored(type, values, i));
    return largest;
}

static void softmax_floats(const snug_softmax_float_params *softmax, const float *in, float *out, uint32_t depth) {
    float beta = softmax->beta, largest = largest_float(in, depth), sum = 0;
    for (uint32_t i = 0; i < depth; i++) {
        out[i] = expf((in[i] - largest) * beta);
        sum += out[i];
    }
    for (uint32_t i = 0; i < depth; i++) out[i] /= sum;
}

SNUG_VECTOR_KERNEL(snug_softmax_f32, 4, 4, softmax_floats(params, input, output, depth));

/* The farthest that an 8-bit input can lie below the largest before its exponent leaves Q26. */
static inline int32_t softmax_radius(snug_multiplier to_exponent) {
    return (31 << 26) >> snug_max(to_exponent.shift, 0);
}

/* e to the power of an input's difference from the largest, in Q31. */
static int32_t softmax_weight(const snug_softmax_params *softmax, int32_t difference) {
    if (difference < -softmax_radius(softmax->to_exponent)) return 0;
    return snug_exp_negative((uint32_t)-snug_rescale(difference, softmax->to_exponent), 26);
}

enum { SOFTMAX_SUM_BITS = 19 };

/* Time goes on the exponentials, so all 8-bit types share their code. An exclusive or with this makes one unsigned. */
enum { SOFTMAX_UNSIGNED = 0, SOFTMAX_SIGNED = 0x80 };

static int32_t largest_flipped(uint8_t flip, const uint8_t *input, uint32_t depth) {
    int32_t largest = 0;
    for (uint32_t i = 0; i < depth; i++) largest = snug_max(largest, input[i] ^ flip);
    return largest;
}

/* The sum of the weights in Q19, saturating. */
static inline uint32_t sum_softmax_weights(uint8_t flip, const snug_softmax_params *softmax, const uint8_t *input,
                                           uint32_t depth, int32_t largest) {
    uint32_t sum = 0;
    for (uint32_t i = 0; i < depth && sum <= UINT32_MAX - (1u << SOFTMAX_SUM_BITS); i++) {
        uint32_t weight = (uint32_t)softmax_weight(softmax, (input[i] ^ flip) - largest);
        sum += (weight + (1u << (30 - SOFTMAX_SUM_BITS))) >> (31 - SOFTMAX_SUM_BITS);
    }
    return sum;
}

/* An output of 16 bits is signed. */
static void softmax_bytes(uint8_t flip, int32_t output_bits, const snug_softmax_params *softmax, const uint8_t *input,
                          void *output, uint32_t depth) {
    int32_t largest = largest_flipped(flip, input, depth);
    uint32_t sum = sum_softmax_weights(flip, softmax, input, depth, largest);
    int32_t reciprocal = snug_reciprocal(sum);
    int32_t shift = (31 - SOFTMAX_SUM_BITS - snug_leading_zeros(sum)) + 31 - output_bits;
    for (uint32_t i = 0; i < depth; i++) {
        int32_t share = snug_multiply_q31(softmax_weight(softmax, (input[i] ^ flip) - largest), reciprocal);
        int32_t steps = snug_min(((share >> snug_min(shift - 1, 31)) + 1) >> 1, (1 << output_bits) - 1);
        if (output_bits == 8)
            ((uint8_t *)output)[i] = (uint8_t)(steps ^ flip);
        else
            ((int16_t *)output)[i] = (int16_t)(steps + INT16_MIN);
    }
}

SNUG_VECTOR_KERNEL(snug_softmax_s8, 1, 1, softmax_bytes(SOFTMAX_SIGNED, 8, params, input, output, depth));
SNUG_VECTOR_KERNEL(snug_softmax_u8, 1, 1, softmax_bytes(SOFTMAX_UNSIGNED, 8, params, input, output, depth));
SNUG_VECTOR_KERNEL(snug_softmax_s8_to_s16, 1, 2, softmax_bytes(SOFTMAX_SIGNED, 16, params, input, output, depth));

void snug_tabulate_softmax(const snug_softmax_params *softmax, int32_t weights[SNUG_SOFTMAX_WEIGHTS]) {
    for (int32_t i = 0; i < SNUG_SOFTMAX_WEIGHTS; i++)
        weights[i] = softmax_weight(softmax, i + 1 - SNUG_SOFTMAX_WEIGHTS);
}

static void softmax_by_table(const uint32_t *table, const int8_t *in, int8_t *out, uint32_t depth) {
    /* From here, an input's weight is as far on as the input lies above INT8_MIN. */
    const uint32_t *weights = table + (INT8_MAX - largest_stored(SNUG_INT8, in, depth));
    const int8_t *end = in + depth;
    uint32_t sum = 0;
    for (const int8_t *at = in; at != end; at++)
        sum += (weights[*at - INT8_MIN] + (1u << (30 - SOFTMAX_SUM_BITS))) >> (31 - SOFTMAX_SUM_BITS);
    int32_t shift = (31 - SOFTMAX_SUM_BITS - snug_leading_zeros(sum)) + 31 - 8;
    const uint32_t doubled = shift > 31 ? 0 : 2 * (uint32_t)snug_reciprocal(sum);
    shift = snug_min(shift, 31);
    const uint64_t halves = (uint64_t)(1u << (shift - 1)) << 32 | 1u << 31; /* of both roundings */
    while (in != end) {
        uint32_t share = (uint32_t)(((uint64_t)weights[*in++ - INT8_MIN] * doubled + halves) >> 32) >> shift;
        *out++ = (int8_t)((int32_t)(share - (share >> 8)) + INT8_MIN); /* at most 256, which stands for 1 */
    }
}

SNUG_VECTOR_KERNEL(snug_softmax_by_table_s8, 1, 1, softmax_by_table(snug_operand(call, 2), input, output, depth));

/* The output holds the weights, in Q15, until their sum is known. */
static void softmax_of_s16(const snug_softmax_params *softmax, const int16_t *in, int16_t *out, uint32_t depth) {
    int32_t largest = largest_stored(SNUG_INT16, in, depth), sum = 0;
    for (uint32_t i = 0; i < depth; i++) {
        int32_t exponent = snug_wrapping_add(snug_rescale(in[i] - largest, softmax->to_exponent), INT16_MAX);
        out[i] = snug_lut16_look_up(snug_exp_lut16, snug_saturate(SNUG_INT16, exponent));
        sum = snug_min(sum, INT32_MAX - INT16_MAX) + out[i];
    }
    int32_t zeros = snug_leading_zeros((uint32_t)sum);
    int32_t normalized = snug_round_shift(sum << (zeros - 1), 14); /* in [1, 2], in Q16 */
    int32_t reciprocal = snug_lut16_look_up(snug_reciprocal_lut16, snug_saturate(SNUG_INT16, normalized - (3 << 15)));
    for (uint32_t i = 0; i < depth; i++)
        out[i] = (int16_t)snug_min(snug_round_shift(out[i] * reciprocal, 31 - zeros), INT16_MAX);
}

SNUG_VECTOR_KERNEL(snug_softmax_s16, 2, 2, softmax_of_s16(params, input, output, depth));

static void log_softmax_floats(const float *in, float *out, uint32_t depth) {
    float largest = largest_float(in, depth), sum = 0;
    for (uint32_t i = 0; i < depth; i++) sum += expf(in[i] - largest);
    float log_sum = logf(sum);
    for (uint32_t i = 0; i < depth; i++) out[i] = in[i] - largest - log_sum;
}

SNUG_VECTOR_KERNEL(snug_log_softmax_f32, 4, 4, log_softmax_floats(input, output, depth));

/* The output counts sixteenths down from its type's maximum. */
static void log_softmax_bytes(uint8_t flip, const snug_softmax_params *softmax, const uint8_t *input, uint8_t *output,
                              uint32_t depth) {
    enum { SHIFT = 26 - 4 };
    int32_t largest = largest_flipped(flip, input, depth);
    uint32_t sum = sum_softmax_weights(flip, softmax, input, depth, largest);
    uint32_t log_sum = (uint32_t)snug_logarithm(sum > INT32_MAX ? INT32_MAX : (int32_t)sum);
    for (uint32_t i = 0; i < depth; i++) {
        int32_t difference = (input[i] ^ flip) - largest, below = UINT8_MAX;
        if (difference >= -softmax_radius(softmax->to_exponent)) {
            uint32_t distance = log_sum - (uint32_t)snug_rescale(difference, softmax->to_exponent);
            below = snug_min((int32_t)((distance + (1u << (SHIFT - 1))) >> SHIFT), below);
        }
        output[i] = (uint8_t)((UINT8_MAX - below) ^ flip);
    }
}

SNUG_VECTOR_KERNEL(snug_log_softmax_s8, 1, 1, log_softmax_bytes(SOFTMAX_SIGNED, params, input, output, depth));
SNUG_VECTOR_KERNEL(snug_log_softmax_u8, 1, 1, log_softmax_bytes(SOFTMAX_UNSIGNED, params, input, output, depth));
