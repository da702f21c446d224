#include "kernels/portable/dynamic_range.h"

#include "kernels/fixed.h"
#include <float.h>
#include <math.h>

static void round_spaced_values(const float *in, float *out, uint32_t end, uint32_t step, bool asymmetric) {
    float least = 0, most = 0;
    for (uint32_t i = 0; i < end; i += step) {
        if (in[i] < least) least = in[i];
        if (in[i] > most) most = in[i];
    }
    float range = asymmetric ? most - least : most > -least ? most : -least;
    float steps = asymmetric ? UINT8_MAX : INT8_MAX, scale = range / steps;
    float inverse = scale < FLT_MIN ? 0 : asymmetric ? 1 / scale : steps / range;
    float zero_point = asymmetric ? roundf(INT8_MIN - least * inverse) : 0;
    for (uint32_t i = 0; i < end; i += step)
        out[i] = (snug_clamp_real(zero_point + roundf(in[i] * inverse), INT8_MIN, INT8_MAX) - zero_point) * scale;
}

void snug_round_vector(const float *in, float *out, uint32_t count, bool asymmetric) {
    round_spaced_values(in, out, count, 1, asymmetric);
}

/* Each stretch of `vector_values` holds this many vectors, interleaved. */
static snug_status round_interleaved(const snug_call *call, uint32_t vectors) {
    const snug_dynamic_range_params *params = call->params;
    uint32_t row_bytes = params->row_values * (uint32_t)sizeof(float);
    float *out = snug_first_row(call, 0, row_bytes);
    const float *in = snug_first_row(call, 1, row_bytes);
    for (uint32_t at = 0; at < snug_row_count(call) * params->row_values; at += params->vector_values)
        for (uint32_t k = 0; k < vectors; k++)
            round_spaced_values(in + at + k, out + at + k, params->vector_values - k, vectors, params->asymmetric);
    return SNUG_OK;
}

snug_status snug_round_to_dynamic_range(const snug_call *call) { return round_interleaved(call, 1); }

snug_status snug_round_columns_to_dynamic_range(const snug_call *call) {
    return round_interleaved(call, ((const snug_dynamic_range_params *)call->params)->columns);
}
