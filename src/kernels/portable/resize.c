#include "kernels/portable/resize.h"

#include "kernels/fixed.h"
#include <string.h>

/* The lengths whose ratio is the step through the input: between corner pixels, or between edges. There is no
 * branch, since GCC would make the conversions to float conditional, and binutils 2.40 rejects VCVTNE on an M55. */
static snug_resize_axis resized_lengths(const snug_resize_params *params, snug_resize_axis axis) {
    int32_t trimmed = snug_min(params->align_corners, axis.output - 1);
    return (snug_resize_axis){(uint16_t)(axis.input - trimmed), (uint16_t)(axis.output - trimmed)};
}

static float real_source_position(const snug_resize_params *params, snug_resize_axis axis, uint32_t index) {
    snug_resize_axis lengths = resized_lengths(params, axis);
    return ((float)index + (params->half_pixel_centers ? 0.5f : 0)) * ((float)lengths.input / (float)lengths.output);
}

static uint16_t index_inside(int32_t index, snug_resize_axis axis) { return (uint16_t)snug_min(index, axis.input - 1); }

snug_tap snug_nearest_tap(const snug_resize_params *params, snug_resize_axis axis, uint32_t index) {
    float position = real_source_position(params, axis, index);
    int32_t whole = (int32_t)position;
    uint16_t nearest = index_inside(whole + (params->align_corners && position - (float)whole >= 0.5f), axis);
    return (snug_tap){nearest, nearest, {0}};
}

snug_tap snug_real_tap(const snug_resize_params *params, snug_resize_axis axis, uint32_t index) {
    float position = real_source_position(params, axis, index) - (params->half_pixel_centers ? 0.5f : 0);
    uint16_t low = index_inside((int32_t)position, axis);
    return (snug_tap){low, index_inside(low + (position > (float)low), axis), {.real = position - (float)low}};
}

snug_tap snug_q10_tap(const snug_resize_params *params, snug_resize_axis axis, uint32_t index) {
    snug_resize_axis lengths = resized_lengths(params, axis);
    int32_t step = ((int32_t)lengths.input * SNUG_TAP_ONE + lengths.output / 2) / lengths.output;
    int32_t position = (int32_t)index * step + (params->half_pixel_centers ? step / 2 - SNUG_TAP_ONE / 2 : 0);
    position = snug_clamp(position, 0, (axis.input - 1) * (int32_t)SNUG_TAP_ONE);
    int32_t low = position >> SNUG_TAP_BITS, weight = position % SNUG_TAP_ONE;
    return (snug_tap){(uint16_t)low, (uint16_t)(low + (weight > 0)), {.q10 = weight}};
}

snug_status snug_resize_with(const snug_call *call, snug_tap_finder *find_tap, snug_quad_blender *blend) {
    const snug_resize_params *p = call->params;
    uint8_t *output = snug_first_row(call, 0, p->move.output_row_bytes);
    snug_rows input;
    snug_operand_rows(call, 1, p->move.input_row_bytes, &input);
    uint32_t row_pixels = p->move.output_row_bytes / p->pixel_bytes, line_bytes = p->x.input * p->pixel_bytes;
    uint32_t pixel = call->first_row * row_pixels, end = call->end_row * row_pixels;
    bool whole_lines = !input.ring_rows || input.row_bytes % line_bytes == 0;
    while (pixel < end) {
        uint32_t line = pixel / p->x.output, image_line = line / p->y.output * p->y.input;
        snug_pixel_quad quad;
        quad.y = find_tap(p, p->y, line % p->y.output);
        uint32_t top = (image_line + quad.y.low) * line_bytes, bottom = (image_line + quad.y.high) * line_bytes;
        const uint8_t *top_line = snug_stretch_at(&input, top).at, *bottom_line = snug_stretch_at(&input, bottom).at;
        for (uint32_t x = pixel % p->x.output; x < p->x.output && pixel < end; x++, pixel++) {
            quad.x = find_tap(p, p->x, x);
            uint32_t left = quad.x.low * p->pixel_bytes, right = quad.x.high * p->pixel_bytes;
            if (whole_lines) {
                quad.top_left = top_line + left, quad.top_right = top_line + right;
                quad.bottom_left = bottom_line + left, quad.bottom_right = bottom_line + right;
            } else {
                quad.top_left = snug_stretch_at(&input, top + left).at;
                quad.top_right = snug_stretch_at(&input, top + right).at;
                quad.bottom_left = snug_stretch_at(&input, bottom + left).at;
                quad.bottom_right = snug_stretch_at(&input, bottom + right).at;
            }
            blend(output, &quad, p->pixel_bytes);
            output += p->pixel_bytes;
        }
    }
    return SNUG_OK;
}

static void copy_nearest_pixel(void *output, const snug_pixel_quad *quad, uint32_t pixel_bytes) {
    memcpy(output, quad->top_left, pixel_bytes);
}

/* Channel `c` of each corner, as arguments. */
#define QUAD_CHANNEL(type, quad, c)                                                                                    \
    ((const type *)(quad)->top_left)[c], ((const type *)(quad)->top_right)[c], ((const type *)(quad)->bottom_left)[c], \
        ((const type *)(quad)->bottom_right)[c]

/* The order of operations decides how uint8 results round. */
static inline float blend_reals(const snug_pixel_quad *quad, float top_left, float top_right, float bottom_left,
                                float bottom_right) {
    float down = quad->y.weight.real, up = 1 - down, right = quad->x.weight.real, left = 1 - right;
    return top_left * up * left + bottom_left * down * left + top_right * up * right + bottom_right * down * right;
}

static inline int32_t blend_integers(const snug_pixel_quad *quad, int32_t top_left, int32_t top_right,
                                     int32_t bottom_left, int32_t bottom_right) {
    int32_t top = top_left * SNUG_TAP_ONE + (top_right - top_left) * quad->x.weight.q10;
    int32_t bottom = bottom_left * SNUG_TAP_ONE + (bottom_right - bottom_left) * quad->x.weight.q10;
    int64_t sum = (int64_t)top * SNUG_TAP_ONE + (int64_t)(bottom - top) * quad->y.weight.q10;
    return (int32_t)((sum + SNUG_TAP_ONE * SNUG_TAP_ONE / 2 - (sum < 0)) >>
                     2 * SNUG_TAP_BITS); /* halves away from zero */
}

static void blend_quad_f32(void *output, const snug_pixel_quad *quad, uint32_t pixel_bytes) {
    for (uint32_t c = 0; c < pixel_bytes / sizeof(float); c++)
        ((float *)output)[c] = blend_reals(quad, QUAD_CHANNEL(float, quad, c));
}

static void blend_quad_u8(void *output, const snug_pixel_quad *quad, uint32_t pixel_bytes) {
    for (uint32_t c = 0; c < pixel_bytes; c++)
        ((uint8_t *)output)[c] = (uint8_t)(int32_t)(blend_reals(quad, QUAD_CHANNEL(uint8_t, quad, c)) + 0.5f);
}

/* For bytes, the sum of blend_integers fits in 32 bits. */
static void blend_quad_s8(void *output, const snug_pixel_quad *quad, uint32_t pixel_bytes) {
    const int8_t *top_left = quad->top_left, *top_right = quad->top_right;
    const int8_t *bottom_left = quad->bottom_left, *bottom_right = quad->bottom_right;
    const snug_quad_weights weights = snug_weigh_quad(quad);
    for (int8_t *out = output, *end = out + pixel_bytes; out != end;) {
        int32_t sum = *top_left++ * weights.top_left + *top_right++ * weights.top_right +
                      *bottom_left++ * weights.bottom_left + *bottom_right++ * weights.bottom_right;
        *out++ = (int8_t)((sum + SNUG_TAP_ONE * SNUG_TAP_ONE / 2 - (sum < 0)) >> 2 * SNUG_TAP_BITS);
    }
}

static void blend_quad_s16(void *output, const snug_pixel_quad *quad, uint32_t pixel_bytes) {
    for (uint32_t c = 0; c < pixel_bytes / sizeof(int16_t); c++)
        ((int16_t *)output)[c] = (int16_t)blend_integers(quad, QUAD_CHANNEL(int16_t, quad, c));
}

snug_status snug_resize_nearest(const snug_call *call) {
    return snug_resize_with(call, snug_nearest_tap, copy_nearest_pixel);
}
snug_status snug_resize_bilinear_f32(const snug_call *call) {
    return snug_resize_with(call, snug_real_tap, blend_quad_f32);
}
snug_status snug_resize_bilinear_u8(const snug_call *call) {
    return snug_resize_with(call, snug_real_tap, blend_quad_u8);
}
snug_status snug_resize_bilinear_s8(const snug_call *call) {
    return snug_resize_with(call, snug_q10_tap, blend_quad_s8);
}
snug_status snug_resize_bilinear_s16(const snug_call *call) {
    return snug_resize_with(call, snug_q10_tap, blend_quad_s16);
}
