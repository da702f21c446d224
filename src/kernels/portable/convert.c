#include "kernels/portable/convert.h"

#include "kernels/half.h"

SNUG_SPECIALIZED int32_t quantize_real(snug_type type, const snug_quantize_params *params, float x) {
    int32_t zero = params->zero_point;
    return snug_round_within(x / params->scale, snug_stored_min(type) - zero, snug_stored_max(type) - zero) + zero;
}

#define QUANTIZE_KERNEL(name, Stored, type) \
    SNUG_MAP_KERNEL(name, snug_quantize_params, float, Stored, *out = (Stored)quantize_real(type, params, x))
#define DEQUANTIZE_KERNEL(name, Stored) \
    SNUG_MAP_KERNEL(name, snug_quantize_params, Stored, float, *out = params->scale * (float)(x - params->zero_point))

QUANTIZE_KERNEL(snug_quantize_s8, int8_t, SNUG_INT8);
QUANTIZE_KERNEL(snug_quantize_u8, uint8_t, SNUG_UINT8);
QUANTIZE_KERNEL(snug_quantize_s16, int16_t, SNUG_INT16);
DEQUANTIZE_KERNEL(snug_dequantize_s8, int8_t);
DEQUANTIZE_KERNEL(snug_dequantize_u8, uint8_t);
DEQUANTIZE_KERNEL(snug_dequantize_s16, int16_t);
SNUG_MAP_KERNEL(snug_widen_f16, snug_map, uint16_t, float, *out = snug_half_to_float(x));

SNUG_SPECIALIZED snug_status dequantize_channels(snug_type type, const snug_call *call) {
    const snug_channel_params *params = call->params;
    uint32_t row_elements = params->map.row_elements, first = call->first_row * row_elements;
    float *out = snug_first_row(call, 0, 4 * row_elements);
    const void *in = snug_first_row(call, 1, row_elements);
    const float *scales = snug_operand(call, 2);
    const snug_words *zero_points = snug_operand(call, 3);
    for (uint32_t i = 0; i < snug_row_count(call) * row_elements; i++) {
        uint32_t channel = (first + i) / params->channel_elements % params->channels,
                 at = channel * params->zero_point_step;
        uint32_t centred = (uint32_t)snug_get_stored(type, in, i) - (zero_points ? zero_points[at].low : 0);
        out[i] = scales[channel] * (float)(int32_t)centred;
    }
    return SNUG_OK;
}

snug_status snug_dequantize_channels_s8(const snug_call *call) { return dequantize_channels(SNUG_INT8, call); }
snug_status snug_dequantize_channels_u8(const snug_call *call) { return dequantize_channels(SNUG_UINT8, call); }

/* `lowest` is the lowest value of the output's type. */
static snug_status quantize_channels(const snug_call *call, int32_t lowest) {
    const snug_channel_params *params = call->params;
    uint32_t row_elements = params->map.row_elements, first = call->first_row * row_elements;
    uint8_t *out = snug_first_row(call, 0, row_elements);
    const float *in = snug_first_row(call, 1, 4 * row_elements), *scales = snug_operand(call, 2);
    const snug_words *zero_points = snug_operand(call, 3);
    for (uint32_t i = 0; i < snug_row_count(call) * row_elements; i++) {
        uint32_t channel = (first + i) / params->channel_elements % params->channels,
                 at = channel * params->zero_point_step;
        int32_t zero = zero_points ? (int32_t)zero_points[at].low : 0;
        out[i] = (uint8_t)(snug_round_within(in[i] / scales[channel], lowest - zero, lowest + UINT8_MAX - zero) + zero);
    }
    return SNUG_OK;
}

snug_status snug_quantize_channels_s8(const snug_call *call) { return quantize_channels(call, INT8_MIN); }
snug_status snug_quantize_channels_u8(const snug_call *call) { return quantize_channels(call, 0); }

static inline int32_t requantize_stored(const snug_requantize_params *params, int32_t x) {
    int32_t centred = (int32_t)((uint32_t)x - (uint32_t)params->input_zero_point);
    return snug_wrapping_add(snug_rescale(centred, params->multiplier), params->output_zero_point);
}

#define REQUANTIZE_KERNEL(name, From, To, type)             \
    SNUG_MAP_KERNEL(name, snug_requantize_params, From, To, \
                    *out = (To)snug_saturate(type, requantize_stored(params, x)))

REQUANTIZE_KERNEL(snug_requantize_s8_to_s8, int8_t, int8_t, SNUG_INT8);
REQUANTIZE_KERNEL(snug_requantize_s8_to_u8, int8_t, uint8_t, SNUG_UINT8);
REQUANTIZE_KERNEL(snug_requantize_s8_to_s16, int8_t, int16_t, SNUG_INT16);
REQUANTIZE_KERNEL(snug_requantize_s8_to_s32, int8_t, int32_t, SNUG_INT32);
REQUANTIZE_KERNEL(snug_requantize_u8_to_s8, uint8_t, int8_t, SNUG_INT8);
REQUANTIZE_KERNEL(snug_requantize_u8_to_u8, uint8_t, uint8_t, SNUG_UINT8);
REQUANTIZE_KERNEL(snug_requantize_u8_to_s16, uint8_t, int16_t, SNUG_INT16);
REQUANTIZE_KERNEL(snug_requantize_s16_to_s8, int16_t, int8_t, SNUG_INT8);
REQUANTIZE_KERNEL(snug_requantize_s16_to_s16, int16_t, int16_t, SNUG_INT16);
REQUANTIZE_KERNEL(snug_requantize_s16_to_s32, int16_t, int32_t, SNUG_INT32);
REQUANTIZE_KERNEL(snug_requantize_s32_to_s8, int32_t, int8_t, SNUG_INT8);
REQUANTIZE_KERNEL(snug_requantize_s32_to_s16, int32_t, int16_t, SNUG_INT16);

static inline int64_t read_integer(const snug_cast_params *cast, const void *in) {
    switch (cast->input_bytes) {
    case 1: return cast->input_signed ? *(const int8_t *)in : *(const uint8_t *)in;
    case 2: return cast->input_signed ? *(const int16_t *)in : *(const uint16_t *)in;
    case 4: return cast->input_signed ? (int64_t) * (const int32_t *)in : (int64_t) * (const uint32_t *)in;
    default: return snug_join_words(*(const snug_words *)in);
    }
}

static inline void write_integer(const snug_cast_params *cast, void *out, int64_t value) {
    switch (cast->output_bytes) {
    case 1: *(uint8_t *)out = (uint8_t)value; break;
    case 2: *(uint16_t *)out = (uint16_t)value; break;
    case 4: *(uint32_t *)out = (uint32_t)value; break;
    default: *(snug_words *)out = snug_split_words((uint64_t)value);
    }
}

/* The widths are parameters, since a kernel for each pair of types would be some sixty kernels. */
#define CAST_KERNEL(name, statement)                                                        \
    snug_status name(const snug_call *call) {                                               \
        const snug_cast_params cast = *(const snug_cast_params *)call->params;              \
        void *out = snug_first_row(call, 0, cast.map.row_elements * cast.output_bytes);     \
        const void *in = snug_first_row(call, 1, cast.map.row_elements * cast.input_bytes); \
        for (uint32_t left = snug_row_count(call) * cast.map.row_elements; left; left--) {  \
            statement;                                                                      \
            in = (const uint8_t *)in + cast.input_bytes;                                    \
            out = (uint8_t *)out + cast.output_bytes;                                       \
        }                                                                                   \
        return SNUG_OK;                                                                     \
    }                                                                                       \
    snug_kernel name

/* These two stay in 32 bits, which spares a device the library's 64-bit conversions. */

static inline float narrow_integer_to_float(int64_t value) {
    return value < 0 ? (float)(int32_t)value : (float)(uint32_t)value;
}

static inline int64_t float_to_narrow_integer(float x, bool is_signed) {
    if (x >= 0x1p31f) return is_signed ? INT32_MAX : x >= 0x1p32f ? (int64_t)UINT32_MAX : (int64_t)(uint32_t)x;
    return x > -0x1p31f ? (int32_t)x : x < 0 ? INT32_MIN : 0;
}

static inline int64_t float_to_wide_integer(float x) {
    return x >= 0x1p63f ? INT64_MAX : x > -0x1p63f ? (int64_t)x : x < 0 ? INT64_MIN : 0;
}

CAST_KERNEL(snug_cast_integer, write_integer(&cast, out, read_integer(&cast, in)));
CAST_KERNEL(snug_cast_integer_to_bool, *(uint8_t *)out = read_integer(&cast, in) != 0);
CAST_KERNEL(snug_cast_integer_to_f32, *(float *)out = narrow_integer_to_float(read_integer(&cast, in)));
CAST_KERNEL(snug_cast_f32_to_integer,
            write_integer(&cast, out, float_to_narrow_integer(*(const float *)in, cast.output_signed)));
SNUG_MAP_KERNEL(snug_cast_s64_to_f32, snug_map, snug_words, float, *out = (float)snug_join_words(x));
SNUG_MAP_KERNEL(snug_cast_f32_to_s64, snug_map, float, snug_words,
                *out = snug_split_words((uint64_t)float_to_wide_integer(x)));
SNUG_MAP_KERNEL(snug_cast_f32_to_bool, snug_map, float, uint8_t, *out = x != 0);
