#include "backends/arm_dsp/packing.h"

#include "backends/arm_dsp/kernels/products.h"
#include "backends/arm_dsp/kernels/taps.h"
#include "weights/shared_table.h"

/* The last block of channels ends with the last channel, so it may overlap the one before. */
static uint32_t first_channel_of_block(uint32_t block, uint32_t channels) {
    uint32_t first = block * SNUG_DSP_LANES, last = channels - SNUG_DSP_LANES;
    return first < last ? first : last;
}

static uint32_t selected_channel(const snug_dsp_selection *selection, uint32_t block, uint32_t lane) {
    uint32_t position = first_channel_of_block(block, selection->channels) + lane;
    return selection->kept_channels ? selection->kept_channels[position] : position;
}

static int32_t selected_weight(const snug_dsp_selection *selection, snug_filter filter, uint32_t position) {
    uint32_t value = selection->kept_values ? selection->kept_values[position] : position;
    return value < filter.count ? filter.weights[(size_t)value * filter.stride] : 0;
}

snug_dsp_form snug_dsp_best_form(const snug_node *node, const snug_layer *layer, const snug_dsp_selection *selection) {
    enum { MAGNITUDE_LIMIT = (1 << 23) / -INT8_MIN };
    snug_dsp_form form = SNUG_DSP_PACKED;
    for (uint32_t pair = 0; pair < 2 * snug_dsp_groups(selection->channels); pair++) {
        snug_filter even = snug_filter_of(node, layer, selected_channel(selection, pair / 2, pair % 2 * 2));
        snug_filter odd = snug_filter_of(node, layer, selected_channel(selection, pair / 2, pair % 2 * 2 + 1));
        int32_t magnitude = 0;
        for (uint32_t position = 0; position < selection->depth; position++) {
            int32_t weight = selected_weight(selection, odd, position);
            magnitude += weight < 0 ? -weight : weight;
            if (weight == INT8_MIN && selected_weight(selection, even, position) < 0) form = SNUG_DSP_RAISED;
        }
        if (magnitude >= MAGNITUDE_LIMIT) return SNUG_DSP_PLAIN;
    }
    return form;
}

uint64_t snug_dsp_product_table_bytes(const snug_dsp_selection *selection) {
    uint64_t groups = snug_dsp_groups(selection->depth);
    return snug_dsp_groups(selection->channels) *
           (sizeof(snug_dsp_block_head) + groups * sizeof(snug_dsp_block_group) + sizeof(snug_dsp_block_tail));
}

static void pack_product_lane(const snug_dsp_selection *selection, snug_filter filter, uint32_t lane,
                              snug_dsp_block_group *groups) {
    uint32_t overlap = (0 - selection->depth) % SNUG_DSP_LANES;
    for (uint32_t position = 0; position < selection->depth; position++) {
        uint32_t slot = position + overlap < SNUG_DSP_LANES ? position : position + overlap;
        int16_t *packed = &groups[slot / SNUG_DSP_LANES].weights[slot % 2][lane / 2][slot / 2 % 2];
        *packed = (int16_t)(*packed + selected_weight(selection, filter, position) * (lane % 2 ? 256 : 1));
    }
}

snug_ref snug_dsp_pack_products(snug_node *node, const snug_layer *layer, const snug_dsp_selection *selection,
                                snug_dsp_form form) {
    snug_ref ref = SNUG_ABSENT;
    snug_dsp_block_head *head = snug_new_table(node, snug_dsp_product_table_bytes(selection), &ref);
    for (uint32_t block = 0; head && block < snug_dsp_groups(selection->channels); block++) {
        snug_dsp_block_group *groups = (void *)(head + 1);
        snug_dsp_block_tail *tail = (void *)(groups + snug_dsp_groups(selection->depth));
        for (int16_t *packed = (void *)groups; form == SNUG_DSP_RAISED && packed != (void *)tail; packed++)
            *packed = -INT8_MIN;
        for (uint32_t lane = 0; lane < SNUG_DSP_LANES; lane++) {
            uint32_t channel = selected_channel(selection, block, lane);
            pack_product_lane(selection, snug_filter_of(node, layer, channel), lane, groups);
            (lane % 2 ? tail->odd_bias : head->even_bias)[lane / 2] = snug_folded_bias(node, layer, channel);
            tail->multipliers[lane] = snug_dsp_make_multiplier(snug_layer_multiplier(node, layer, channel));
        }
        head = (void *)(tail + 1);
    }
    return ref;
}

snug_ref snug_dsp_share_products(snug_node *node, const snug_dsp_shape *shape, snug_ref *table) {
    uint32_t weight_bytes = snug_dsp_groups(shape->depth) * (uint32_t)sizeof(snug_dsp_block_group);
    return snug_share_packed_weights(node, table,
                                     (snug_packed_blocks){snug_dsp_groups(shape->channels), sizeof(snug_dsp_block_head),
                                                          weight_bytes, sizeof(snug_dsp_block_tail)});
}

static uint32_t tap_pair_count(const snug_window *window) {
    return (uint32_t)window->filter_height * window->filter_width / 2;
}

uint64_t snug_dsp_tap_pass_bytes(const snug_window *window) {
    return snug_dsp_groups(window->in_channels) *
           (sizeof(snug_dsp_tap_head) + (uint64_t)tap_pair_count(window) * sizeof(snug_dsp_tap_pair) +
            SNUG_DSP_LANES * sizeof(snug_dsp_multiplier));
}

snug_ref snug_dsp_pack_taps(snug_node *node, const snug_layer *layer) {
    const snug_window *window = &layer->window;
    uint32_t passes = window->out_channels / window->in_channels, blocks = snug_dsp_groups(window->in_channels);
    snug_ref ref = SNUG_ABSENT;
    snug_dsp_tap_head *head = snug_new_table(node, passes * snug_dsp_tap_pass_bytes(window), &ref);
    for (uint32_t block = 0; head && block < passes * blocks; block++) {
        snug_dsp_tap_pair *pairs = (void *)(head + 1);
        snug_dsp_multiplier *multipliers = (void *)(pairs + tap_pair_count(window));
        for (uint32_t lane = 0; lane < SNUG_DSP_LANES; lane++) {
            uint32_t channel =
                (first_channel_of_block(block % blocks, window->in_channels) + lane) * passes + block / blocks;
            snug_filter filter = snug_filter_of(node, layer, channel);
            head->bias[lane] = snug_folded_bias(node, layer, channel);
            head->weights[lane] = (int16_t)filter.weights[0];
            for (uint32_t tap = 1; tap < filter.count; tap++)
                pairs[(tap - 1) / 2].weights[lane][(tap - 1) % 2] =
                    (int16_t)filter.weights[(size_t)tap * filter.stride];
            multipliers[lane] = snug_dsp_make_multiplier(snug_layer_multiplier(node, layer, channel));
        }
        head = (void *)(multipliers + SNUG_DSP_LANES);
    }
    return ref;
}

snug_ref snug_dsp_pack_two_pixel_taps(snug_node *node, const snug_layer *layer) {
    const snug_window *window = &layer->window;
    uint32_t blocks = snug_dsp_groups(window->in_channels), row_pairs = window->filter_width - 1u;
    uint32_t pair_count = window->filter_height * row_pairs;
    uint64_t block_bytes =
        SNUG_DSP_LANES * (sizeof(int32_t) + sizeof(snug_dsp_multiplier)) + pair_count * sizeof(snug_dsp_tap_pair);
    snug_ref ref = SNUG_ABSENT;
    int32_t *biases = snug_new_table(node, blocks * block_bytes, &ref);
    for (uint32_t block = 0; biases && block < blocks; block++) {
        snug_dsp_tap_pair *pairs = (void *)(biases + SNUG_DSP_LANES);
        snug_dsp_multiplier *multipliers = (void *)(pairs + pair_count);
        for (uint32_t lane = 0; lane < SNUG_DSP_LANES; lane++) {
            uint32_t channel = first_channel_of_block(block, window->in_channels) + lane;
            snug_filter filter = snug_filter_of(node, layer, channel);
            biases[lane] = snug_folded_bias(node, layer, channel);
            for (uint32_t pair = 0; pair < pair_count; pair++)
                for (size_t half = 0; half < 2; half++)
                    pairs[pair].weights[lane][half] =
                        (int16_t)filter.weights[(pair + pair / row_pairs + half) * filter.stride];
            multipliers[lane] = snug_dsp_make_multiplier(snug_layer_multiplier(node, layer, channel));
        }
        biases = (void *)(multipliers + SNUG_DSP_LANES);
    }
    return ref;
}
