/* Convolution and depthwise convolution over repacked weights, for speed.
 *
 * A band of the input is first staged in scratch with its padding: floats as they are, and int8 values as halfwords
 * less their zero point. Every window then has one shape, so a list of offsets leads through it. Each term of a sum is
 * a 32-bit word of weights, which is one float or two halfwords, for each of a block's channels.
 *
 * With AVX-512, a convolution stages int8 values as bytes plus 128, and its terms are four bytes. */
#ifndef SNUG_BACKENDS_X86_AVX2_KERNELS_PACKED_H
#define SNUG_BACKENDS_X86_AVX2_KERNELS_PACKED_H

#include "backends/x86_avx2/kernels/coding.h"
#include "kernels/call.h"
#include "kernels/window.h"

/* The offsets are bytes into the band, as uint32_ts: that of each pixel's window, then that of each term within a
 * window. An int8 convolution's term takes adjacent values, and an int8 depthwise term has two offsets. */
enum { SNUG_AVX2_PACKED_OUTPUT, SNUG_AVX2_PACKED_INPUT, SNUG_AVX2_BLOCKS, SNUG_AVX2_OFFSETS, SNUG_AVX2_BAND };

enum {
    SNUG_AVX2_BLOCK = 16,      /* channels */
    SNUG_AVX2_LINE_BYTES = 64, /* a cache line, and one word for each channel of a block */
    /* Room to align the band, and for lanes past its last channel. */
    SNUG_AVX2_BAND_SLACK = 2 * SNUG_AVX2_LINE_BYTES,
};

/* The lines of a block. Its terms follow the first for floats, and all three for int8. */
enum { SNUG_AVX2_BIASES, SNUG_AVX2_MANTISSAS, SNUG_AVX2_SHIFTS, SNUG_AVX2_INT8_HEADER };

static inline uint32_t snug_avx2_header_lines(bool real) { return real ? 1 : SNUG_AVX2_INT8_HEADER; }

static inline uint32_t snug_avx2_staged_bytes(bool real, bool narrow) { return real ? 4 : narrow ? 1 : 2; }

typedef struct snug_avx2_packed_params {
    snug_window window;
    snug_avx2_coding coding;
    uint32_t repeats;      /* of each staged value: a depthwise layer's multiplier */
    uint32_t staged_width; /* in pixels; 0 if the input is read where it lies, row for row */
    uint32_t row_pitch;    /* staged rows from one output row's window to the next's */
    uint32_t band_rows;    /* of the output */
    /* An output row as the blocks see it. Narrow depthwise pixels are merged to fill a block. */
    uint32_t row_pixels, channels;
    uint32_t terms;
    uint32_t blocks_at; /* bytes into their table */
    uint32_t avx512;    /* an int8 layer runs on the loops of avx512.h */
} snug_avx2_packed_params;

snug_kernel snug_avx2_packed_conv_s8, snug_avx2_packed_conv_f32;
snug_kernel snug_avx2_packed_depthwise_s8, snug_avx2_packed_depthwise_f32;

#endif
