/* Multipliers that are derived in lanes are those that dividing the scales in double precision gives. */
#include "backends/helium/steps.h"
#include "expect.h"
#include "support/random.h"
#include <math.h>

enum { CHANNELS = 63, RATIOS = 1500 };

static void check_ratio(uint64_t *seed, float input_scale, float output_scale) {
    float filter_scales[CHANNELS];
    int32_t biases[CHANNELS], sums[CHANNELS], mantissas[CHANNELS];
    int8_t shifts[CHANNELS];
    /* The first scales straddle a power of two, where the shift changes; the last are too small to keep. */
    float edge = output_scale / input_scale / 64;
    for (int channel = 0; channel < CHANNELS; channel++) {
        filter_scales[channel] = ldexpf(random_real(seed, 1, 2) * edge, (int)random_between(seed, -30, 3));
        biases[channel] = sums[channel] = channel;
    }
    filter_scales[0] = edge;
    filter_scales[1] = nextafterf(edge, 0);
    filter_scales[2] = nextafterf(edge, INFINITY);
    filter_scales[CHANNELS - 3] = 1e-40f;
    filter_scales[CHANNELS - 2] = 0;
    filter_scales[CHANNELS - 1] = -0.0f;

    snug_helium_scales scales = snug_helium_scales_for_lanes(snug_scale_ratio(input_scale, output_scale));
    snug_helium_find_requant(&(snug_helium_channels){biases, filter_scales, &scales, 3}, 0, CHANNELS,
                             &(snug_helium_requant_lists){sums, mantissas, shifts});
    for (int channel = 0; channel < CHANNELS; channel++) {
        snug_multiplier expected =
            snug_make_multiplier((double)input_scale * (double)filter_scales[channel] / (double)output_scale);
        expect_equal("bias", (unsigned long)sums[channel], 4ul * (unsigned long)channel);
        expect_equal("shift", (unsigned long)-shifts[channel], expected.mantissa ? (unsigned long)-expected.shift : 32);
        if (expected.mantissa)
            expect_equal("mantissa", (unsigned long)mantissas[channel], (unsigned long)expected.mantissa);
    }
}

int main(void) {
    uint64_t seed = 1;
    check_ratio(&seed, 0.25f, 0.5f);
    check_ratio(&seed, 0x1.000002p-3f, 0.125f);
    check_ratio(&seed, 0x1.fffffep-3f, 0x1.000002p-3f);
    for (int i = 0; i < RATIOS; i++) check_ratio(&seed, random_real(&seed, 1e-4f, 1), random_real(&seed, 1e-4f, 1));
    return 0;
}
