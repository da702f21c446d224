/* An output plane starts as the bias, and each tap of the filter adds its share to all of it. So a weight is fetched,
 * or decoded, once for a plane. */
#include "kernels/portable/conv_3d.h"

#include "kernels/portable/decode.h"

/* One tap's weights for up to SNUG_LANES output channels. Those of successive input channels are `step` apart. */
typedef struct tap_weights {
    const float *first;
    uint32_t step, lanes;
} tap_weights;

/* Where a tap of an output position lies in the input. In the padding, that is `axis->in` or more. */
static uint32_t volume_position(const snug_volume_axis *axis, uint32_t position, uint32_t tap) {
    return position * axis->stride + tap * axis->dilation - axis->pad;
}

static void add_pixel_products(float *sums, const float *pixel, uint32_t channels, const tap_weights *weights) {
    _Static_assert(SNUG_LANES == 4, "the loop has a sum for each lane");
    const float *w = weights->first;
    size_t step = weights->step;
    if (weights->lanes < SNUG_LANES) {
        for (uint32_t lane = 0; lane < weights->lanes; lane++) {
            float sum = sums[lane];
            for (size_t c = 0; c < channels; c++) sum += pixel[c] * w[c * step + lane];
            sums[lane] = sum;
        }
        return;
    }
    float first = sums[0], second = sums[1], third = sums[2], fourth = sums[3];
    for (size_t c = 0, at = 0; c < channels; c++, at += step) {
        first += pixel[c] * w[at];
        second += pixel[c] * w[at + 1];
        third += pixel[c] * w[at + 2];
        fourth += pixel[c] * w[at + 3];
    }
    sums[0] = first, sums[1] = second, sums[2] = third, sums[3] = fourth;
}

static void add_tap_to_plane(const snug_conv_3d_params *p, uint32_t tap_y, uint32_t tap_x, const tap_weights *weights,
                             const float *in, float *out) {
    for (uint32_t y = 0; y < p->y.out; y++) {
        uint32_t in_y = volume_position(&p->y, y, tap_y);
        for (uint32_t x = 0; in_y < p->y.in && x < p->x.out; x++) {
            uint32_t in_x = volume_position(&p->x, x, tap_x);
            if (in_x >= p->x.in) continue;
            add_pixel_products(out + (size_t)(y * p->x.out + x) * p->out_channels,
                               in + (size_t)(in_y * p->x.in + in_x) * p->in_channels, p->in_channels, weights);
        }
    }
}

static void add_input_plane(const snug_call *call, snug_decoder *decode, uint32_t tap_z, const float *in, float *out) {
    const snug_conv_3d_params *p = call->params;
    float *filter = snug_operand(call, SNUG_CONV_3D_FILTER);
    uint32_t channels = p->out_channels, taps = (uint32_t)p->y.filter * p->x.filter;
    for (uint32_t tap = 0; tap < taps; tap++)
        for (uint32_t channel = 0; channel < channels; channel += SNUG_LANES) {
            uint32_t at = (tap_z * taps + tap) * p->in_channels * channels + channel;
            tap_weights weights = {decode ? filter : filter + at, decode ? SNUG_LANES : channels,
                                   channels - channel < SNUG_LANES ? channels - channel : SNUG_LANES};
            for (uint32_t c = 0; decode && c < p->in_channels; c++)
                decode(call, SNUG_CONV_3D_ENCODED, at + c * channels, 1, weights.lanes,
                       filter + (size_t)c * SNUG_LANES);
            add_tap_to_plane(p, tap / p->x.filter, tap % p->x.filter, &weights, in, out + channel);
        }
}

static snug_status convolve_planes(const snug_call *call, snug_decoder *decode) {
    const snug_conv_3d_params *p = call->params;
    uint32_t values = (uint32_t)p->y.out * p->x.out * p->out_channels;
    float *out = snug_first_row(call, SNUG_CONV_3D_OUTPUT, values * (uint32_t)sizeof *out);
    const float *bias = snug_operand(call, SNUG_CONV_3D_BIAS);
    snug_rows input;
    snug_operand_rows(call, SNUG_CONV_3D_INPUT, (uint32_t)sizeof(float) * p->y.in * p->x.in * p->in_channels, &input);
    for (uint32_t row = call->first_row; row < call->end_row; row++, out += values) {
        for (uint32_t i = 0; i < values; i++) out[i] = bias ? bias[i % p->out_channels] : 0;
        for (uint32_t tap = 0; tap < p->z.filter; tap++) {
            uint32_t z = volume_position(&p->z, row % p->z.out, tap);
            if (z < p->z.in) add_input_plane(call, decode, tap, snug_row(&input, row / p->z.out * p->z.in + z), out);
        }
        for (uint32_t i = 0; i < values; i++) out[i] = snug_clamp_real(out[i], p->min, p->max);
    }
    return SNUG_OK;
}

snug_status snug_conv_3d_f32(const snug_call *call) { return convolve_planes(call, NULL); }
snug_status snug_conv_3d_f32_encoded(const snug_call *call) { return convolve_planes(call, snug_decode); }
