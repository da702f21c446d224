#include "backends/helium/kernels/depthwise.h"

#include "backends/helium/backend.h"
#include "backends/helium/kernels/runs.h"
#include "backends/helium/s16.h"
#include "backends/helium/steps.h"
#include <stddef.h>
#include <string.h>

static uint16_t depthwise_form(const snug_window *window) {
    if (window->out_channels != window->in_channels) return SNUG_HELIUM_SPREAD;
    if (window->in_channels >= SNUG_HELIUM_VECTOR)
        return window->filter_height == 3 && window->filter_width == 3 ? SNUG_HELIUM_3X3 : SNUG_HELIUM_WHOLE;
    return SNUG_HELIUM_VECTOR % window->in_channels == 0 && window->stride_x == 1 ? SNUG_HELIUM_REPEATED
                                                                                  : SNUG_HELIUM_PARTIAL;
}

static void pack_depthwise_block(const snug_node *node, const snug_layer *layer, uint32_t form, uint32_t first,
                                 int8_t *block) {
    const snug_window *window = &layer->window;
    if (form == SNUG_HELIUM_SPREAD) block = snug_helium_spread_lanes(window, first, block);
    snug_helium_requant_lists requant = snug_helium_block_requant(block, snug_helium_odd_taps(window));
    int8_t *weights = (int8_t *)(requant.sums + SNUG_HELIUM_VECTOR);
    for (uint32_t lane = 0; lane < SNUG_HELIUM_VECTOR; lane++) {
        uint32_t channel = form == SNUG_HELIUM_REPEATED ? lane % window->out_channels : first + lane;
        if (channel >= window->out_channels) break;
        snug_filter filter = snug_filter_of(node, layer, channel);
        for (size_t tap = 0; tap < filter.count; tap++)
            weights[tap * SNUG_HELIUM_VECTOR + lane] = filter.weights[tap * filter.stride];
        uint32_t dealt = form == SNUG_HELIUM_S16 ? lane / 8 * 8 + lane % 2 * 4 + lane % 8 / 2 : lane % 4 * 4 + lane / 4;
        snug_helium_pack_requant(node, layer, channel, &requant.sums[dealt], &requant.mantissas[dealt],
                                 &requant.shifts[dealt]);
    }
}

/* A build that cannot compile packs only repeated blocks, and so links no other of these. */
static snug_kernel_id packed_depthwise_kernel(const snug_node *node, uint32_t form) {
    if (!SNUG_PACKS(node) || form == SNUG_HELIUM_PARTIAL || form == SNUG_HELIUM_REPEATED)
        return SNUG_HELIUM_KERNEL(snug_helium_narrow_depthwise_s8);
    if (form == SNUG_HELIUM_3X3) return SNUG_HELIUM_KERNEL(snug_helium_packed_depthwise_3x3_s8);
    if (form == SNUG_HELIUM_SPREAD) return SNUG_HELIUM_KERNEL(snug_helium_spread_depthwise_s8);
    if (form == SNUG_HELIUM_S16) return SNUG_HELIUM_KERNEL(snug_helium_packed_depthwise_s16);
    return SNUG_HELIUM_KERNEL(snug_helium_packed_depthwise_s8);
}

static void emit_packed_depthwise(snug_node *node, const snug_layer *layer, snug_helium_depthwise_params *params) {
    uint32_t blocks = snug_helium_vectors(layer->window.out_channels), block_bytes = snug_helium_block_bytes(params);
    snug_ref ref = SNUG_ABSENT;
    int8_t *table = snug_new_table(node, (uint64_t)blocks * block_bytes, &ref);
    for (uint32_t block = 0; table && block < blocks; block++)
        pack_depthwise_block(node, layer, params->form,
                             snug_helium_block_start(&layer->window, block * SNUG_HELIUM_VECTOR),
                             table + (size_t)block * block_bytes);
    params->block = (uint16_t)(blocks * SNUG_HELIUM_VECTOR);
    snug_helium_begin(node, layer, packed_depthwise_kernel(node, params->form), ref, snug_helium_tap_scratch(params));
    uint32_t clamp_bytes = params->form == SNUG_HELIUM_S16 ? sizeof params->s16_clamp : 0;
    snug_end_step(node, params, offsetof(snug_helium_depthwise_params, scales) + clamp_bytes, SNUG_FINDS_EACH_ROW);
}

static void emit_direct_depthwise(snug_node *node, const snug_layer *layer, snug_helium_depthwise_params *params) {
    uint32_t block_bytes = snug_helium_block_bytes(params);
    uint32_t blocks = snug_helium_least(snug_helium_vectors(layer->window.out_channels),
                                        snug_helium_scratch_budget(node) * 5 / 8 / block_bytes);
    if (!blocks) blocks = 1;
    params->block = (uint16_t)(blocks * SNUG_HELIUM_VECTOR);
    snug_helium_begin_direct(node, layer, SNUG_HELIUM_KERNEL(snug_helium_direct_depthwise_s8), &params->scales,
                             SNUG_ABSENT, snug_helium_tap_scratch(params) + blocks * block_bytes);
    snug_end_step(node, params, sizeof *params, SNUG_FINDS_EACH_ROW | snug_helium_direct_traits(layer));
}

/* Half the lanes accumulate with saturation, so no sum may wrap on its way, even one that would wrap back. */
static bool biases_leave_room(const snug_layer *layer) {
    enum { MOST_BIAS = INT32_MAX - SNUG_HELIUM_MOST_TAPS * 2 * -INT8_MIN * INT8_MAX };
    const int32_t *biases = layer->bias.tensor.data;
    for (uint32_t channel = 0; channel < layer->bias.tensor.count; channel++)
        if (biases[channel] < -MOST_BIAS || biases[channel] > MOST_BIAS) return false;
    return true;
}

static void find_clear_pixels(snug_helium_depthwise_params *params) {
    const snug_window *window = &params->window;
    while (params->first_clear < window->out_width && !snug_helium_clear_pixels(window, params->first_clear))
        params->first_clear++;
    params->clear_pixels = (uint16_t)snug_helium_clear_pixels(window, params->first_clear);
}

/* With one input channel it is an ordinary convolution. */
static bool emit_as_packed_conv(snug_node *node, const snug_layer *layer) {
    return layer->window.in_channels == 1 && layer->window.out_channels > 1 && snug_helium_packed_window(node, layer);
}

bool snug_helium_depthwise_int16(snug_node *node, const snug_layer *layer) {
    const snug_window *window = &layer->window;
    if (!snug_helium_takes(node, layer)) return false;
    if (emit_as_packed_conv(node, layer)) return true;
    if (!SNUG_PACKS(node) || window->in_channels != window->out_channels || window->in_channels < SNUG_HELIUM_VECTOR ||
        snug_helium_odd_taps(window) > SNUG_HELIUM_MOST_TAPS || !snug_helium_packs_s16(node, layer))
        return snug_helium_s16_depthwise(node, layer);
    snug_helium_depthwise_params params = {.window = snug_helium_window_of_bytes(layer),
                                           .quant = {.min = INT8_MIN, .max = INT8_MAX},
                                           .form = SNUG_HELIUM_S16,
                                           .s16_clamp = snug_helium_s16_clamp_of(layer)};
    params.window.out_channels = params.window.in_channels;
    find_clear_pixels(&params);
    emit_packed_depthwise(node, layer, &params);
    return true;
}

bool snug_helium_depthwise(snug_node *node, const snug_layer *layer) {
    const snug_window *window = &layer->window;
    if (!snug_helium_takes(node, layer)) return false;
    if (emit_as_packed_conv(node, layer)) return true;

    snug_helium_depthwise_params params = {
        .window = *window, .quant = snug_helium_quant_params_of(layer), .form = depthwise_form(window)};
    if (snug_helium_odd_taps(window) > SNUG_HELIUM_MOST_TAPS ||
        (params.form == SNUG_HELIUM_SPREAD && window->in_channels > UINT8_MAX + 1) ||
        (layer->filter.tensor.data && memchr(layer->filter.tensor.data, INT8_MIN, layer->filter.tensor.bytes)) ||
        !biases_leave_room(layer))
        return false;
    find_clear_pixels(&params);
    if (SNUG_PACKS(node) || params.form == SNUG_HELIUM_REPEATED)
        emit_packed_depthwise(node, layer, &params);
    else
        emit_direct_depthwise(node, layer, &params);
    return true;
}
