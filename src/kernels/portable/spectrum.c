#include "kernels/portable/spectrum.h"

#include "kernels/elements.h"
#include "kernels/transcendental.h"

snug_status snug_taper_frames(const snug_call *call) {
    const snug_spectrum_params *p = call->params;
    int16_t *output = snug_first_row(call, 0, 2 * p->count);
    const int16_t *input = snug_first_row(call, 1, 2 * p->count), *weights = snug_operand(call, 2);
    for (uint32_t row = call->first_row; row < call->end_row; row++)
        for (uint32_t i = 0; i < p->count; i++)
            *output++ = (int16_t)snug_saturate(SNUG_INT16, *input++ * weights[i] >> p->shift);
    return SNUG_OK;
}

snug_status snug_find_headroom(const snug_call *call) {
    const snug_spectrum_params *p = call->params;
    const int16_t *input = snug_operand(call, 1);
    /* As in TFLM, the magnitude of -32768 wraps, so that only the samples after it count. */
    int16_t peak = 0;
    for (uint32_t i = 0; i < p->count; i++) {
        if (input[i] > peak)
            peak = input[i];
        else if (-input[i] > peak)
            peak = (int16_t)-input[i];
    }
    *(int32_t *)snug_operand(call, 0) = peak > 0 ? snug_leading_zeros((uint32_t)peak) - 17 : 0;
    return SNUG_OK;
}

snug_status snug_fill_headroom(const snug_call *call) {
    const snug_spectrum_params *p = call->params;
    int16_t *output = snug_first_row(call, 0, 2 * p->count);
    const int16_t *input = snug_first_row(call, 1, 2 * p->count);
    int32_t bits = *(const int32_t *)snug_operand(call, 2);
    for (uint32_t i = 0; i < p->count; i++) output[i] = (int16_t)snug_wrapping_shift_left(input[i], bits);
    return SNUG_OK;
}

static uint32_t bin_energy(const int16_t *bin) { return (uint32_t)(bin[0] * bin[0]) + (uint32_t)(bin[1] * bin[1]); }

snug_status snug_bin_energies(const snug_call *call) {
    const snug_energy_params *p = call->params;
    uint32_t *output = snug_first_row(call, 0, 4 * p->count);
    const int16_t *bins = snug_first_row(call, 1, 4 * p->count);
    for (uint32_t i = 0; i < p->count; i++)
        output[i] = i >= p->first && i < p->end ? bin_energy(bins + 2 * (size_t)i) : 0;
    return SNUG_OK;
}

snug_status snug_sum_bands(const snug_call *call) {
    const snug_filter_bank_params *p = call->params;
    snug_words *output = snug_operand(call, SNUG_BANK_OUTPUT);
    const uint32_t *input = snug_operand(call, SNUG_BANK_INPUT);
    const int16_t *falling = snug_operand(call, SNUG_BANK_FALLING_WEIGHTS),
                  *rising = snug_operand(call, SNUG_BANK_RISING_WEIGHTS),
                  *first_bins = snug_operand(call, SNUG_BANK_FIRST_BINS),
                  *first_weights = snug_operand(call, SNUG_BANK_FIRST_WEIGHTS),
                  *widths = snug_operand(call, SNUG_BANK_WIDTHS);
    uint64_t next_band = 0;
    for (uint32_t slope = 0; slope <= p->bands; slope++) {
        uint64_t band = next_band;
        next_band = 0;
        int32_t end = snug_min(first_bins[slope] + widths[slope], (int32_t)p->bins);
        for (int32_t bin = first_bins[slope], weight = first_weights[slope]; bin < end; bin++, weight++) {
            band += (uint64_t)((int64_t)input[bin] * falling[weight]);
            next_band += (uint64_t)((int64_t)input[bin] * rising[weight]);
        }
        if (slope) output[slope - 1] = snug_split_words(band);
    }
    return SNUG_OK;
}

snug_status snug_check_and_sum_bands(const snug_call *call) {
    const snug_filter_bank_params *p = call->params;
    const int16_t *first_bins = snug_operand(call, SNUG_BANK_FIRST_BINS),
                  *first_weights = snug_operand(call, SNUG_BANK_FIRST_WEIGHTS),
                  *widths = snug_operand(call, SNUG_BANK_WIDTHS);
    for (uint32_t i = 0; i <= p->bands; i++)
        if (first_bins[i] < 0 || first_weights[i] < 0 || widths[i] < 0 ||
            (widths[i] && first_weights[i] + widths[i] > p->weights))
            return SNUG_ERROR_INDEX;
    return snug_sum_bands(call);
}

/* The nearest root that has no more than half the bits of x's type, which counts as 32 bits wide if x fits that. */
static uint32_t nearest_root(snug_words x) {
    uint64_t square = (uint64_t)snug_join_words(x);
    if (!square) return 0;
    int32_t top_bit = x.high ? 63 - snug_leading_zeros(x.high) : 31 - snug_leading_zeros(x.low);
    uint32_t root = 0, largest = x.high ? UINT32_MAX : UINT16_MAX;
    for (uint32_t bit = 1u << top_bit / 2; bit; bit >>= 1)
        if ((uint64_t)(root | bit) * (root | bit) <= square) root |= bit;
    return root + (root < largest && square - (uint64_t)root * root > root);
}

snug_status snug_band_roots(const snug_call *call) {
    const snug_spectrum_params *p = call->params;
    uint32_t *output = snug_operand(call, 0), shift = *(const uint32_t *)snug_operand(call, 2);
    const snug_words *input = snug_operand(call, 1);
    if (shift > 31) return SNUG_ERROR_DOMAIN;
    for (uint32_t i = 0; i < p->count; i++) output[i] = nearest_root(input[i]) >> shift;
    return SNUG_OK;
}

snug_status snug_subtract_noise(const snug_call *call) {
    const snug_denoise_params *p = call->params;
    uint32_t *output = snug_operand(call, 0), *reported = snug_operand(call, 1), *estimate = snug_operand(call, 3);
    const uint32_t *input = snug_operand(call, 2);
    for (uint32_t i = 0; i < p->count; i++) {
        uint32_t signal = input[i] << p->noise_bits;
        uint64_t mixed = (uint64_t)signal * p->signal_share[i % 2] + (uint64_t)estimate[i] * p->noise_share[i % 2];
        uint32_t noise = (uint32_t)(mixed >> p->share_bits), removed = noise < signal ? noise : signal;
        uint32_t least = (uint32_t)((uint64_t)input[i] * p->least_share >> p->share_bits);
        uint32_t remaining = (signal - removed) >> p->noise_bits;
        output[i] = remaining > least ? remaining : least;
        reported[i] = estimate[i] = p->caps_noise ? removed : noise;
    }
    return SNUG_OK;
}

/* The bits of x below its leading one, as a fraction of `bits` bits. */
static int32_t octave_fraction(uint32_t x, int32_t bits) {
    return (int32_t)(x << snug_leading_zeros(x) << 1 >> (32 - bits));
}

static int16_t gain_for_noise(const int16_t *curve, uint32_t noise) {
    if (noise <= 2) return curve[noise];
    const int16_t *parabola = &curve[SNUG_GAIN_CURVE_ENTRIES - 3 - 4 * snug_leading_zeros(noise)];
    int32_t along = octave_fraction(noise, 10), slope = parabola[1] * 32 + (parabola[2] * along >> 5);
    return (int16_t)(parabola[0] + (((int64_t)slope * along + (1 << 14)) >> 15));
}

snug_status snug_normalize_bands(const snug_call *call) {
    const snug_spectrum_params *p = call->params;
    uint32_t *output = snug_first_row(call, 0, 4 * p->count);
    const uint32_t *input = snug_first_row(call, 1, 4 * p->count), *noise = snug_first_row(call, 2, 4 * p->count);
    const int16_t *curve = snug_operand(call, 3);
    for (uint32_t i = 0; i < p->count; i++) {
        uint32_t gain = (uint32_t)gain_for_noise(curve, noise[i]);
        uint32_t ratio = (uint32_t)((uint64_t)input[i] * gain >> p->shift);
        /* From Q12 to Q6: a quarter of the square below 2, and one less than the ratio from there on. */
        output[i] = ratio < 2 << 12 ? ratio * ratio >> 20 : (ratio >> 6) - (1 << 6);
    }
    return SNUG_OK;
}

/* log2(1 + x) - x in Q16, for x from 0 to 1 in 128 steps. */
static const uint16_t log2_bulge[] = {
    0,    224,  442,  654,  861,  1063, 1259, 1450, 1636, 1817, 1992, 2163, 2329, 2490, 2646, 2797, 2944, 3087, 3224,
    3358, 3487, 3611, 3732, 3848, 3960, 4068, 4172, 4272, 4368, 4460, 4549, 4633, 4714, 4791, 4864, 4934, 5001, 5063,
    5123, 5178, 5231, 5280, 5326, 5368, 5408, 5444, 5477, 5507, 5533, 5557, 5578, 5595, 5610, 5622, 5631, 5637, 5640,
    5641, 5638, 5633, 5626, 5615, 5602, 5586, 5568, 5547, 5524, 5498, 5470, 5439, 5406, 5370, 5332, 5291, 5249, 5203,
    5156, 5106, 5054, 5000, 4944, 4885, 4825, 4762, 4697, 4630, 4561, 4490, 4416, 4341, 4264, 4184, 4103, 4020, 3935,
    3848, 3759, 3668, 3575, 3481, 3384, 3286, 3186, 3084, 2981, 2875, 2768, 2659, 2549, 2437, 2323, 2207, 2090, 1971,
    1851, 1729, 1605, 1480, 1353, 1224, 1094, 963,  830,  695,  559,  421,  282,  142,  0};

/* ln x in Q16, for x > 0. */
static uint32_t natural_log_q16(uint32_t x) {
    const uint64_t ln2_q16 = 45426;
    int32_t fraction = octave_fraction(x, 16);
    const uint16_t *entry = &log2_bulge[fraction >> 9];
    /* The shift is 16 rather than 9, which all but drops the interpolation, because TFLM's is. */
    int32_t bulge = entry[0] + ((entry[1] - entry[0]) * (fraction & 511) >> 16);
    uint32_t log2_q16 = (uint32_t)(((31 - snug_leading_zeros(x)) << 16) + fraction + bulge);
    return (uint32_t)((ln2_q16 * log2_q16 + (1 << 15)) >> 16);
}

snug_status snug_band_logarithms(const snug_call *call) {
    const snug_band_log_params *p = call->params;
    int16_t *output = snug_operand(call, 0);
    const uint32_t *input = snug_operand(call, 1);
    for (uint32_t i = 0; i < p->count; i++) {
        uint32_t x = input[i] << p->input_shift;
        uint32_t scaled = x ? (natural_log_q16(x) * p->output_scale + (1 << 15)) >> 16 : 0;
        output[i] = (int16_t)snug_min((int32_t)scaled, INT16_MAX);
    }
    return SNUG_OK;
}
