#include "kernels/portable/decode.h"

#include "kernels/half.h"
#include <string.h>

typedef struct encoded_constant {
    const snug_encoding *format;
    const void *values, *scales, *segments, *indices;
} encoded_constant;

/* The signed number of `bits` that starts at bit `at`, and lies within one byte. */
static int32_t packed_value(const void *values, uint32_t at, uint32_t bits) {
    return (int32_t)((uint32_t)((const uint8_t *)values)[at / 8] << (32 - bits - at % 8)) >> (32 - bits);
}

_Static_assert(SNUG_DECODE_INT2_TO_INT8 % 2 && SNUG_DECODE_INT2 % 2, "an odd conversion is of two bits");

/* Weights and scales share this one copy. */
static __attribute__((noinline)) void widen_halves(const uint16_t *halves, uint32_t count, float *reals) {
    for (uint32_t i = 0; i < count; i++) reals[i] = snug_half_to_float(halves[i]);
}

/* Quantized values come out as floats that are still to be scaled. */
static void convert_stored(const encoded_constant *constant, uint32_t first, uint32_t count, void *out) {
    const void *values = constant->values;
    size_t bytes = constant->format->element_bytes;
    float *real = out;
    uint32_t bits = constant->format->conversion % 2 ? 2 : 4; /* if it is packed */
    switch (constant->format->conversion) {
    case SNUG_DECODE_COPY: memcpy(out, (const uint8_t *)values + first * bytes, count * bytes); break;
    case SNUG_DECODE_INT4_TO_INT8:
    case SNUG_DECODE_INT2_TO_INT8:
        for (uint32_t i = 0; i < count; i++)
            ((int8_t *)out)[i] = (int8_t)packed_value(values, (first + i) * bits, bits);
        break;
    case SNUG_DECODE_HALF: widen_halves((const uint16_t *)values + first, count, real); break;
    case SNUG_DECODE_INT4:
    case SNUG_DECODE_INT2:
        for (uint32_t i = 0; i < count; i++) real[i] = (float)packed_value(values, (first + i) * bits, bits);
        break;
    case SNUG_DECODE_INT8:
        for (uint32_t i = 0; i < count; i++) real[i] = ((const int8_t *)values)[first + i];
        break;
    case SNUG_DECODE_UINT8:
        for (uint32_t i = 0; i < count; i++) real[i] = ((const uint8_t *)values)[first + i];
        break;
    default:
        for (uint32_t i = 0; i < count; i++) real[i] = ((const int16_t *)values)[first + i];
    }
}

/* The first of blocks [block, end) whose index is at least `index`. */
static uint32_t find_stored_block(const encoded_constant *constant, uint32_t block, uint32_t end, uint32_t index) {
    while (block < end) {
        uint32_t halfway = block + (end - block) / 2;
        if (snug_sparse_entry(constant->indices, constant->format->index_bytes, halfway) < index)
            block = halfway + 1;
        else
            end = halfway;
    }
    return block;
}

/* Writes the stored ones among columns [from, to) of a line. */
static void scatter_sparse_line(const encoded_constant *constant, uint32_t line, uint32_t from, uint32_t to,
                                uint8_t *out) {
    const snug_encoding *format = constant->format;
    uint32_t row = line / format->middle, width = format->block_columns;
    uint32_t segment = row / format->block_rows * format->middle + line % format->middle;
    uint32_t row_in_block = row % format->block_rows;
    uint32_t block = snug_sparse_entry(constant->segments, format->segment_bytes, segment);
    uint32_t end = snug_sparse_entry(constant->segments, format->segment_bytes, segment + 1);
    for (block = find_stored_block(constant, block, end, from / width); block < end; block++) {
        uint32_t left = snug_sparse_entry(constant->indices, format->index_bytes, block) * width;
        if (left >= to) break;
        uint32_t start = left < from ? from : left, stop = left + width > to ? to : left + width;
        convert_stored(constant, (block * format->block_rows + row_in_block) * width + (start - left), stop - start,
                       out + (size_t)(start - from) * format->element_bytes);
    }
}

/* How many of `count` elements from `first` on come before the next multiple of `span`. */
static uint32_t left_in_span(uint32_t first, uint32_t count, uint32_t span) {
    uint32_t left = span - first % span;
    return left < count ? left : count;
}

static void densify_stretch(const encoded_constant *constant, uint32_t first, uint32_t count, uint8_t *out) {
    uint32_t columns = constant->format->columns;
    size_t bytes = constant->format->element_bytes;
    memset(out, 0, count * bytes);
    for (uint32_t done = 0, length; done < count; done += length) {
        uint32_t at = first + done;
        length = left_in_span(at, count - done, columns);
        scatter_sparse_line(constant, at / columns, at % columns, at % columns + length, out + done * bytes);
    }
}

static void look_up_stretch(const encoded_constant *constant, uint32_t first, uint32_t count, void *out) {
    const snug_encoding *format = constant->format;
    snug_look_up_values(&format->palette, constant->indices, constant->values, first, count, out);
    if (format->conversion == SNUG_DECODE_COPY) return;
    /* Widening in place, from the end, overwrites only what has been read. */
    for (const uint8_t *bytes = out; count--;) {
        const uint8_t *value = bytes + (size_t)count * format->palette.value_bytes;
        ((float *)out)[count] =
            (float)(format->conversion == SNUG_DECODE_INT8 ? (int8_t)value[0] : (int8_t)value[1] * 256 + value[0]);
    }
}

static void scale_stretch(const encoded_constant *constant, uint32_t first, uint32_t count, float *values) {
    const snug_encoding *format = constant->format;
    const int32_t *zero_points = constant->segments;
    for (uint32_t done = 0; done < count;) {
        size_t group = (first + done) / format->scale_span % format->scale_count;
        float widened;
        if (format->half_scales) widen_halves((const uint16_t *)constant->scales + group, 1, &widened);
        float scale = format->half_scales ? widened : ((const float *)constant->scales)[group];
        float zero_point =
            (float)(format->zero_point_words ? zero_points[group * format->zero_point_words] : format->zero_point);
        for (uint32_t end = done + left_in_span(first + done, count - done, format->scale_span); done < end; done++)
            values[done] = (values[done] - zero_point) * scale;
    }
}

void snug_decode(const snug_call *call, uint32_t operand, uint32_t first, uint32_t step, uint32_t count, void *out) {
    encoded_constant constant = {.format = snug_operand(call, operand + SNUG_ENCODED_FORMAT),
                                 .values = snug_operand(call, operand + SNUG_ENCODED_VALUES),
                                 .scales = snug_operand(call, operand + SNUG_ENCODED_SCALES)};
    if (constant.format->index_bytes || constant.format->palette.index_bits || constant.format->zero_point_words) {
        constant.segments = snug_operand(call, operand + SNUG_ENCODED_SEGMENTS);
        constant.indices = snug_operand(call, operand + SNUG_ENCODED_INDICES);
    }
    uint32_t length = step == 1 ? count : 1;
    for (uint32_t done = 0; done < count; done += length, first += step) {
        void *stretch = (uint8_t *)out + (size_t)done * constant.format->element_bytes;
        if (constant.format->index_bytes)
            densify_stretch(&constant, first, length, stretch);
        else if (constant.format->palette.index_bits)
            look_up_stretch(&constant, first, length, stretch);
        else
            convert_stored(&constant, first, length, stretch);
        if (constant.format->conversion >= SNUG_DECODE_INT4) scale_stretch(&constant, first, length, stretch);
    }
}

snug_status snug_expand_constant(const snug_call *call) {
    const snug_expand_params *params = call->params;
    snug_decode(call, 1, call->first_row * params->row_elements, 1, snug_row_count(call) * params->row_elements,
                snug_first_row(call, 0, params->row_bytes));
    return SNUG_OK;
}
