/* Expands any stretch of a constant that is stored packed, quantized, in half precision, sparsely or by palette. */
#ifndef SNUG_KERNELS_PORTABLE_DECODE_H
#define SNUG_KERNELS_PORTABLE_DECODE_H

#include "kernels/portable/palette.h"

/* What turns a stored element into an expanded one. */
enum {
    SNUG_DECODE_COPY,
    SNUG_DECODE_HALF,
    SNUG_DECODE_INT4_TO_INT8,
    SNUG_DECODE_INT2_TO_INT8,
    SNUG_DECODE_INT4, /* this and the rest dequantize to float32 */
    SNUG_DECODE_INT2,
    SNUG_DECODE_INT8,
    SNUG_DECODE_UINT8,
    SNUG_DECODE_INT16,
};

typedef struct snug_encoding {
    uint8_t conversion, element_bytes;  /* of an expanded element */
    uint8_t segment_bytes, index_bytes; /* 0 unless sparse */

    /* Element i has scale number i / scale_span % scale_count. The scales are float32 unless `half_scales`. */
    int16_t zero_point;
    uint8_t half_scales;
    uint8_t zero_point_words; /* 0, or how many int32s apart SNUG_ENCODED_ZERO_POINTS has one for each scale */
    uint32_t scale_span, scale_count;

    union {
        /* A sparse tensor is seen as [any, middle, columns], in blocks of [block_rows, 1, block_columns]. Each line of
         * blocks has a segment of the stored blocks, whose indices are their rising positions in the line. */
        struct {
            uint32_t middle, columns, block_rows, block_columns;
        };
        snug_palette palette; /* unless sparse; all zero without one */
    };
} snug_encoding;

/* An encoded constant is this many operands in a row. */
enum {
    SNUG_ENCODED_FORMAT, /* a snug_encoding */
    SNUG_ENCODED_VALUES,
    SNUG_ENCODED_SCALES,
    SNUG_ENCODED_SEGMENTS,
    SNUG_ENCODED_INDICES,
    SNUG_ENCODED_ZERO_POINTS = SNUG_ENCODED_SEGMENTS, /* a sparse constant has only one */
};

/* An entry of a sparse tensor's segments or indices. */
static inline uint32_t snug_sparse_entry(const void *entries, uint32_t entry_bytes, uint32_t position) {
    if (entry_bytes == 1) return ((const uint8_t *)entries)[position];
    return entry_bytes == 2 ? ((const uint16_t *)entries)[position] : ((const uint32_t *)entries)[position];
}

/* Writes `count` elements, `step` apart from `first` on, of the constant whose operands start at `operand`. */
typedef void snug_decoder(const snug_call *call, uint32_t operand, uint32_t first, uint32_t step, uint32_t count,
                          void *out);
snug_decoder snug_decode;

typedef struct snug_expand_params {
    uint32_t row_elements, row_bytes;
} snug_expand_params;

/* Operands: the output, then an encoded constant. */
snug_kernel snug_expand_constant;

#endif
