#include "backends/x86_avx2/kernels/panels.h"

#include "backends/x86_avx2/kernels/lanes.h"

#if SNUG_HAVE_X86_AVX2
#include "kernels/portable/panel_layers.h"
#include "kernels/portable/panel_matrices.h"
#include "kernels/portable/panel_phases.h"

typedef struct avx2_panel_block {
    int32_t biases[SNUG_AVX2_PANEL_LANES], mantissas[SNUG_AVX2_PANEL_LANES], shifts[SNUG_AVX2_PANEL_LANES];
    int16_t weights[][SNUG_AVX2_PANEL_LANES][2];
} avx2_panel_block;

/* Values are widened this many at a time. */
enum { AVX2_PANEL_STRETCH = 16 };

static avx2_panel_block *avx2_block_of(const snug_panel *panel, uint32_t row) {
    size_t bytes = sizeof(avx2_panel_block) + (panel->rows.depth + 1) / 2 * sizeof(__m256i);
    return (avx2_panel_block *)(void *)(panel->work + row / SNUG_AVX2_PANEL_LANES * bytes);
}

/* Spare lanes, and the partner of an odd last weight, are zero. */
static void prepare_avx2_panel(const snug_panel *panel) {
    const snug_product_params *product = &panel->params->product;
    const uint32_t depth = panel->rows.depth;
    const int32_t zero = product->filter_zero;
    memset(panel->work, 0,
           (size_t)((uint8_t *)avx2_block_of(panel, panel->rows.count + SNUG_AVX2_PANEL_LANES - 1) - panel->work));
    for (uint32_t row = 0; row < panel->rows.count; row++) {
        avx2_panel_block *block = avx2_block_of(panel, row);
        uint32_t lane = row % SNUG_AVX2_PANEL_LANES, channel = panel->first + row;
        const int8_t *filter = (const int8_t *)panel->rows.filters + (size_t)row * panel->rows.step;
        for (size_t i = 0; i < depth / 2; i++) {
            block->weights[i][lane][0] = (int16_t)(filter[2 * i] - zero);
            block->weights[i][lane][1] = (int16_t)(filter[2 * i + 1] - zero);
        }
        if (depth % 2) block->weights[depth / 2][lane][0] = (int16_t)(filter[depth - 1] - zero);
        snug_multiplier multiplier = snug_channel_multiplier(&product->scales, panel->scales, channel);
        block->biases[lane] = panel->bias ? ((const int32_t *)panel->bias)[channel] : 0;
        block->mantissas[lane] = multiplier.mantissa;
        block->shifts[lane] = multiplier.shift;
    }
}

SNUG_AVX2_INLINE __m256i sum_avx2_block(const avx2_panel_block *block, const int8_t *values, uint32_t depth,
                                        __m256i zero_point) {
    __m256i sums = snug_avx2_load(block->biases);
    for (uint32_t at = 0; at < depth; at += AVX2_PANEL_STRETCH) {
        int32_t pairs[AVX2_PANEL_STRETCH / 2];
        snug_avx2_store(
            pairs, _mm256_sub_epi16(_mm256_cvtepi8_epi16(snug_avx2_load_bytes(values + at, depth - at)), zero_point));
        for (uint32_t i = 0, end = depth - at < AVX2_PANEL_STRETCH ? depth - at : AVX2_PANEL_STRETCH; 2 * i < end; i++)
            sums = snug_avx2_add_pair_products(sums, _mm256_set1_epi32(pairs[i]),
                                               snug_avx2_load(block->weights[at / 2 + i]));
    }
    return sums;
}

SNUG_AVX2 static void multiply_avx2_panel(const snug_panel *panel, const void *input, void *output, uint32_t count) {
    const snug_product_params *product = &panel->params->product;
    const snug_avx2_limits limits = snug_avx2_make_limits(product->output_zero, product->min, product->max);
    for (uint32_t row = 0; row < panel->rows.count; row += SNUG_AVX2_PANEL_LANES) {
        const avx2_panel_block *block = avx2_block_of(panel, row);
        const snug_avx2_multipliers multipliers =
            snug_avx2_make_multipliers(snug_avx2_load(block->mantissas), snug_avx2_load(block->shifts));
        size_t lanes = (size_t)snug_min((int32_t)(panel->rows.count - row), SNUG_AVX2_PANEL_LANES);
        for (size_t i = 0; i < count; i++) {
            __m256i sums = sum_avx2_block(block, (const int8_t *)input + i * panel->input_step, panel->rows.depth,
                                          _mm256_set1_epi16(product->input_zero));
            sums = snug_avx2_rescale(sums, &multipliers);
            snug_avx2_store_bytes((int8_t *)output + i * panel->output_step + row,
                                  snug_avx2_narrow(sums, sums, &limits), lanes);
        }
    }
}

static const snug_panel_loops avx2_panel_loops = {prepare_avx2_panel, multiply_avx2_panel, NULL, snug_copy_pieces,
                                                  sizeof(int8_t)};

snug_status snug_avx2_panel_pointwise_s8(const snug_call *call) {
    return snug_pointwise_by_panels(call, &avx2_panel_loops);
}
snug_status snug_avx2_panel_conv_s8(const snug_call *call) { return snug_convolve_by_panels(call, &avx2_panel_loops); }
snug_status snug_avx2_panel_transposed_s8(const snug_call *call) {
    return snug_transposed_by_panels(call, &avx2_panel_loops);
}
snug_status snug_avx2_panel_matmul_s8(const snug_call *call) { return snug_matmul_by_panels(call, &avx2_panel_loops); }
#endif
