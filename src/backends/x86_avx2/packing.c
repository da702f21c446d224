#include "backends/x86_avx2/packing.h"

#include "backends/x86_avx2/backend.h"
#include "backends/x86_avx2/kernels/packed.h"
#include "weights/filters.h"
#include <string.h>

/* A band should stay in the first-level cache, yet have enough pixels to fill most of its tiles. */
enum { AVX2_BAND_BYTES = 16384, AVX2_BAND_PIXELS = 36, AVX2_MAX_BYTES = 1 << 25, AVX2_MAX_MERGED_CHANNELS = 128 };
enum { AVX2_BAND_GROWTH = 8 };

typedef struct avx2_packer {
    snug_node *node;
    const snug_layer *layer;
    snug_avx2_packed_params params;
    bool real, depthwise;
    uint32_t weights;                             /* of each output channel */
    uint32_t value_bytes, pixel_bytes, row_bytes; /* in the band */
    uint32_t band_bytes;
} avx2_packer;

/* The weights, by their place in a filter, that make one term. */
typedef struct avx2_term {
    uint32_t first, count;
} avx2_term;

static bool is_plain_pointwise(const snug_window *window) {
    return (window->filter_height | window->filter_width | window->stride_y | window->stride_x) == 1 &&
           window->in_height == window->out_height && window->in_width == window->out_width;
}

/* A band holds the padding too, which a dilated or overhanging filter can make far larger than the image. */
static bool band_is_in_proportion(const avx2_packer *packer) {
    uint64_t image_bytes = (uint64_t)packer->layer->input.tensor.count * packer->params.repeats * packer->value_bytes;
    return packer->band_bytes <= AVX2_MAX_BYTES &&
           packer->band_bytes <= AVX2_BAND_GROWTH * (image_bytes + AVX2_BAND_BYTES);
}

static bool resolve_avx2_band(avx2_packer *packer) {
    snug_avx2_packed_params *params = &packer->params;
    const snug_window *window = &params->window;
    uint32_t height = window->filter_height;
    params->repeats = packer->depthwise ? (uint32_t)window->out_channels / window->in_channels : 1;
    params->row_pitch = window->dilation_y == 1 && window->stride_y < height ? window->stride_y : height;
    params->staged_width =
        (window->out_width - 1u) * window->stride_x + (window->filter_width - 1u) * window->dilation_x + 1;
    packer->pixel_bytes = packer->value_bytes * window->in_channels * params->repeats;
    if ((uint64_t)params->staged_width * packer->pixel_bytes * height > AVX2_MAX_BYTES) return false;
    packer->row_bytes = params->staged_width * packer->pixel_bytes;

    int32_t fitting = ((int32_t)(AVX2_BAND_BYTES / packer->row_bytes) - (int32_t)height) / (int32_t)params->row_pitch;
    uint32_t most = (uint32_t)snug_max(fitting, (AVX2_BAND_PIXELS - 1) / window->out_width) + 1;
    uint32_t bands = (window->out_height + most - 1) / most;
    params->band_rows = (window->out_height + bands - 1) / bands;
    packer->band_bytes = ((params->band_rows - 1) * params->row_pitch + height) * packer->row_bytes;
    if (packer->real && !packer->depthwise && is_plain_pointwise(window)) params->staged_width = 0;
    return !params->staged_width || band_is_in_proportion(packer);
}

/* Adjacent depthwise pixels can pass for one that fills its blocks. */
static void merge_avx2_pixels(avx2_packer *packer) {
    const snug_window *window = &packer->params.window;
    uint32_t merged = 1;
    while (merged * window->out_channels % SNUG_AVX2_BLOCK) merged *= 2;
    if (!packer->depthwise || window->stride_x > 1 || window->out_width % merged ||
        merged * window->out_channels > AVX2_MAX_MERGED_CHANNELS)
        merged = 1;
    packer->params.row_pixels = window->out_width / merged;
    packer->params.channels = window->out_channels * merged;
}

/* Where, from the start of a window in the band, the value that a weight multiplies lies. */
static uint32_t avx2_weight_offset(const avx2_packer *packer, uint32_t weight) {
    const snug_window *window = &packer->params.window;
    uint32_t depth = packer->depthwise ? 1 : window->in_channels, tap = weight / depth;
    return tap / window->filter_width * packer->row_bytes +
           tap % window->filter_width * window->dilation_x * packer->pixel_bytes + weight % depth * packer->value_bytes;
}

/* A float zero still counts, since it turns an infinity into NaN. */
static bool avx2_weight_counts(const avx2_packer *packer, uint32_t weight) {
    if (packer->real) return true;
    for (uint32_t channel = 0; channel < packer->params.window.out_channels; channel++) {
        snug_filter filter = snug_filter_of(packer->node, packer->layer, channel);
        if (filter.weights[(size_t)weight * filter.stride]) return true;
    }
    return false;
}

/* Finds the term that starts at or after `*weight`, and moves past it. The first weight always makes one. */
static bool next_avx2_term(const avx2_packer *packer, uint32_t *weight, avx2_term *term) {
    while (*weight && *weight < packer->weights && !avx2_weight_counts(packer, *weight)) ++*weight;
    if (*weight == packer->weights) return false;
    *term = (avx2_term){(*weight)++, 1};
    for (uint32_t at = packer->value_bytes; at < sizeof(uint32_t) && *weight < packer->weights;
         at += packer->value_bytes, term->count++, ++*weight)
        if (!packer->depthwise && avx2_weight_offset(packer, *weight) != avx2_weight_offset(packer, term->first) + at)
            break;
    return true;
}

/* The word of a channel in one line of its block. Int8 depthwise sums come four at a time from each vector in turn. */
static uint32_t *avx2_channel_word(const avx2_packer *packer, uint32_t *blocks, uint32_t channel, uint32_t line) {
    size_t block_lines = snug_avx2_header_lines(packer->real) + packer->params.terms;
    uint32_t lane = channel % SNUG_AVX2_BLOCK;
    if (packer->depthwise && !packer->real) lane = (lane & 3) | (lane & 4) << 1 | (lane & 8) >> 1;
    return blocks + (channel / SNUG_AVX2_BLOCK * block_lines + line) * SNUG_AVX2_BLOCK + lane;
}

static uint32_t avx2_term_word(const avx2_packer *packer, uint32_t channel, avx2_term term) {
    snug_filter filter = snug_filter_of(packer->node, packer->layer, channel);
    const int8_t *weight = filter.weights + (size_t)term.first * filter.stride;
    if (packer->real) {
        /* The filter is described as if of bytes, so its distances count elements. */
        const float *reals = packer->layer->filter.tensor.data;
        uint32_t word;
        memcpy(&word, reals + (weight - (const int8_t *)reals), sizeof word);
        return word;
    }
    uint32_t word = 0, bits = 8 * packer->value_bytes;
    for (uint32_t i = 0; i < term.count; i++)
        word |= ((uint32_t)weight[(size_t)i * filter.stride] & ((1u << bits) - 1)) << i * bits;
    return word;
}

static void fill_avx2_headers(const avx2_packer *packer, uint32_t *blocks) {
    const snug_layer *layer = packer->layer;
    for (uint32_t lane = 0; lane < packer->params.channels; lane++) {
        uint32_t channel = lane % layer->window.out_channels;
        if (layer->bias.present)
            memcpy(avx2_channel_word(packer, blocks, lane, SNUG_AVX2_BIASES),
                   (const uint32_t *)layer->bias.tensor.data + channel, sizeof *blocks);
        if (packer->real) continue;
        if (packer->value_bytes == 1)
            *avx2_channel_word(packer, blocks, lane, SNUG_AVX2_BIASES) =
                (uint32_t)snug_avx2_folded_bias(packer->node, layer, channel, INT8_MIN);
        snug_multiplier multiplier = snug_layer_multiplier(packer->node, layer, channel);
        *avx2_channel_word(packer, blocks, lane, SNUG_AVX2_MANTISSAS) = (uint32_t)multiplier.mantissa;
        *avx2_channel_word(packer, blocks, lane, SNUG_AVX2_SHIFTS) = (uint32_t)multiplier.shift;
    }
}

static void fill_avx2_terms(const avx2_packer *packer, uint32_t *blocks, uint32_t *offsets) {
    const snug_avx2_packed_params *params = &packer->params;
    const snug_window *window = &params->window;
    uint32_t pixel_step = window->out_width / params->row_pixels * window->stride_x * packer->pixel_bytes;
    for (uint32_t row = 0; row < params->band_rows; row++)
        for (uint32_t x = 0; x < params->row_pixels; x++)
            *offsets++ = row * params->row_pitch * packer->row_bytes + x * pixel_step;
    avx2_term term;
    for (uint32_t weight = 0, line = snug_avx2_header_lines(packer->real); next_avx2_term(packer, &weight, &term);
         line++) {
        *offsets++ = avx2_weight_offset(packer, term.first);
        if (packer->depthwise && !packer->real)
            *offsets++ = term.count == 1 ? 0 : avx2_weight_offset(packer, term.first + 1);
        for (uint32_t lane = 0; lane < params->channels; lane++)
            *avx2_channel_word(packer, blocks, lane, line) = avx2_term_word(packer, lane % window->out_channels, term);
    }
}

static snug_kernel_id avx2_packed_kernel(const avx2_packer *packer) {
    if (packer->depthwise)
        return packer->real ? SNUG_X86_AVX2_KERNEL(snug_avx2_packed_depthwise_f32)
                            : SNUG_X86_AVX2_KERNEL(snug_avx2_packed_depthwise_s8);
    return packer->real ? SNUG_X86_AVX2_KERNEL(snug_avx2_packed_conv_f32)
                        : SNUG_X86_AVX2_KERNEL(snug_avx2_packed_conv_s8);
}

int32_t snug_avx2_folded_bias(const snug_node *node, const snug_layer *layer, uint32_t channel, int32_t zero_point) {
    snug_layer shifted = *layer;
    shifted.input.tensor.zero_point -= zero_point;
    return snug_folded_bias(node, &shifted, channel);
}

bool snug_avx2_emit_packed(snug_node *node, const snug_layer *layer, snug_avx2_coding coding, bool depthwise) {
    bool real = layer->input.tensor.type == SNUG_FLOAT32;
    avx2_packer packer = {
        .node = node,
        .layer = layer,
        .params = {.window = layer->window, .coding = coding, .avx512 = snug_avx512_suits(node)},
        .real = real,
        .depthwise = depthwise,
        .weights = snug_filter_of(node, layer, 0).count,
    };
    snug_avx2_packed_params *params = &packer.params;
    packer.value_bytes = snug_avx2_staged_bytes(real, params->avx512 && !depthwise);
    if (!resolve_avx2_band(&packer)) return false;
    merge_avx2_pixels(&packer);
    avx2_term term;
    for (uint32_t weight = 0; next_avx2_term(&packer, &weight, &term);) params->terms++;
    uint64_t lines = (uint64_t)((params->channels + SNUG_AVX2_BLOCK - 1) / SNUG_AVX2_BLOCK) *
                     (snug_avx2_header_lines(real) + params->terms);
    if (lines * SNUG_AVX2_LINE_BYTES > AVX2_MAX_BYTES) return false;

    uint32_t offset_count = params->band_rows * params->row_pixels + params->terms * (depthwise && !real ? 2 : 1);
    snug_ref blocks_ref, offsets_ref;
    uint32_t *blocks = snug_new_table(node, (lines + 1) * SNUG_AVX2_LINE_BYTES, &blocks_ref);
    uint32_t *offsets = snug_new_table(node, offset_count * sizeof *offsets, &offsets_ref);
    if (!blocks || !offsets) return true;
    /* Tables that stay where they are can start on a cache line. */
    if (!node->compiled) params->blocks_at = (uint32_t)((0 - (uintptr_t)blocks) % SNUG_AVX2_LINE_BYTES);
    blocks += params->blocks_at / sizeof *blocks;
    fill_avx2_headers(&packer, blocks);
    fill_avx2_terms(&packer, blocks, offsets);

    snug_begin_step(node, avx2_packed_kernel(&packer), layer->rows);
    snug_write_rows(node, &layer->output);
    snug_read_reach(node, &layer->input, layer->input_rows, params->staged_width ? layer->reach : SNUG_ROW_FOR_ROW);
    snug_use(node, blocks_ref);
    snug_use(node, offsets_ref);
    snug_use_scratch(node, params->staged_width ? (uint64_t)packer.band_bytes + SNUG_AVX2_BAND_SLACK : 0);
    snug_end_step(node, params, sizeof *params, SNUG_FINDS_EACH_ROW);
    return true;
}
