/* Chooses the kernel of a depthwise convolution. */
#include "backends/arm_dsp/kernels/depthwise.h"

#include "backends/arm_dsp/backend.h"
#include "backends/arm_dsp/emit.h"
#include "backends/arm_dsp/packing.h"

static bool window_has_padding(const snug_window *w, const snug_dsp_depthwise_params *params) {
    uint32_t last_row = (w->out_height - 1u) * w->stride_y + (w->filter_height - 1u) * w->dilation_y;
    return params->inner_first || params->inner_end < w->out_width || w->pad_top || last_row >= w->in_height;
}

/* A row of odd width makes one pixel twice, which a short row does not repay. */
static bool suits_two_pixels(const snug_window *w) {
    enum { LEAST_ODD_WIDTH = 7 };
    return ((w->filter_width == 3 && w->filter_height == 3) || w->filter_width == 5) && w->stride_x == 1 &&
           w->dilation_x == 1 && w->in_channels == w->out_channels &&
           (w->out_width % 2 == 0 || w->out_width >= LEAST_ODD_WIDTH);
}

static snug_kernel_id choose_two_pixel_depthwise(const snug_window *w) {
    return w->filter_width == 3 ? SNUG_ARM_DSP_KERNEL(snug_arm_dsp_depthwise_two_pixels_3x3_s8)
                                : SNUG_ARM_DSP_KERNEL(snug_arm_dsp_depthwise_two_pixels_nx5_s8);
}

static snug_kernel_id choose_packed_depthwise(const snug_node *node, uint32_t passes, uint32_t taps) {
    if (!SNUG_PACKS(node) || passes > 1) return SNUG_ARM_DSP_KERNEL(snug_arm_dsp_depthwise_multiplied_s8);
    if (taps / 2 == 1) return SNUG_ARM_DSP_KERNEL(snug_arm_dsp_depthwise_three_s8);
    if (taps / 2 == 4) return SNUG_ARM_DSP_KERNEL(snug_arm_dsp_depthwise_nine_s8);
    return SNUG_ARM_DSP_KERNEL(snug_arm_dsp_depthwise_packed_s8);
}

SNUG_SPECIALIZED bool emit_dsp_depthwise(snug_node *node, const snug_layer *layer, bool packed) {
    const snug_window *window = &layer->window;
    uint32_t taps = (uint32_t)window->filter_height * window->filter_width;
    uint32_t passes = window->out_channels / window->in_channels;
    uint64_t pass_bytes = snug_dsp_tap_pass_bytes(window);
    if (!snug_dsp_takes_layer(node, layer) || (packed && !snug_dsp_affords_table(node, passes * pass_bytes)))
        return false;

    snug_dsp_depthwise_params params = {
        .shape = snug_dsp_shape_of(layer, window->in_channels), .window = *window, .pass_bytes = (uint32_t)pass_bytes};
    snug_dsp_inner_columns(window, &params.inner_first, &params.inner_end);
    bool two_pixels = packed && SNUG_PACKS(node) && suits_two_pixels(window);
    uint32_t scratch = snug_dsp_tap_list_bytes(packed, two_pixels ? taps + window->filter_height : taps);
    if (packed && window_has_padding(window, &params)) {
        params.padding_at = scratch;
        scratch += (window->in_channels + 3u) & ~3u;
    }
    snug_dsp_constants constants = two_pixels ? snug_dsp_packed_constants(snug_dsp_pack_two_pixel_taps(node, layer))
                                   : packed   ? snug_dsp_packed_constants(snug_dsp_pack_taps(node, layer))
                                              : snug_dsp_plain_constants(node, layer);
    snug_kernel_id kernel = two_pixels ? choose_two_pixel_depthwise(window)
                            : packed   ? choose_packed_depthwise(node, passes, taps)
                                       : SNUG_ARM_DSP_KERNEL(snug_arm_dsp_depthwise_plain_s8);
    snug_dsp_begin_layer(node, layer, kernel, false, &constants, scratch);
    snug_dsp_end_layer(node, &constants, &params, sizeof params);
    return true;
}

SNUG_OWN_FRAME bool snug_arm_dsp_common_depthwise(snug_node *node, const snug_layer *layer) {
    const snug_window *window = &layer->window;
    return window->in_channels >= SNUG_DSP_LANES && window->out_channels == window->in_channels &&
           emit_dsp_depthwise(node, layer, false);
}

bool snug_arm_dsp_mono_depthwise(snug_node *node, const snug_layer *layer) {
    return (layer->window.in_channels == 1 ? snug_arm_dsp_mono_conv : snug_arm_dsp_common_depthwise)(node, layer);
}

static SNUG_OWN_FRAME bool emit_packed_dsp_depthwise(snug_node *node, const snug_layer *layer) {
    return emit_dsp_depthwise(node, layer, true);
}

bool snug_arm_dsp_depthwise(snug_node *node, const snug_layer *layer) {
    const snug_window *window = &layer->window;
    bool packed =
        window->in_channels >= SNUG_DSP_LANES && (SNUG_PACKS(node) || window->out_channels > window->in_channels);
    return (packed ? emit_packed_dsp_depthwise : snug_arm_dsp_mono_depthwise)(node, layer);
}
