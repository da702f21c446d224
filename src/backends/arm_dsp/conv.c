/* Chooses the kernels of convolutions and dense layers. */
#include "backends/arm_dsp/kernels/conv.h"

#include "backends/arm_dsp/backend.h"
#include "backends/arm_dsp/emit.h"
#include "backends/arm_dsp/kernels/dense.h"
#include "backends/arm_dsp/kernels/pointwise.h"
#include "backends/arm_dsp/kernels/signals.h"
#include "backends/arm_dsp/packing.h"
#include "weights/filters.h"
#include "weights/shared_table.h"

#define DSP_PACKED_KERNEL(node, name) \
    (SNUG_SHARES(node) ? SNUG_ARM_DSP_KERNEL(name##_shared_s8) : SNUG_ARM_DSP_KERNEL(name##_s8))

/* Bytes of scratch. Widening saves a packed kernel a sixth of its work and a plain one a third, so plain ones get more.
 */
enum {
    PACKED_PAIR_SCRATCH = 256,
    PLAIN_PAIR_SCRATCH = 1536,
    PAIR_SCRATCH_FOR_SPEED = 32768,
    GROUPED_BYTES = 384,
    GATHERED_BYTES = 128,
    GATHERED_BYTES_FOR_SPEED = 1024,
};

/* The sparse kernel's moves cost about as much as this many products for each channel and input that it keeps. */
enum { SPARSE_MOVE_COST = 7, SPARSE_LIMIT = 2048 };

/* Scratch is also afforded if the input is this many times as large. */
enum { INPUT_PER_SCRATCH = 8 };

/* With no more channels than this, widening a pair costs more than it saves over lean pairs. */
enum { LEAN_CHANNELS = 8 };

static bool has_pixel_pairs(const snug_layer *layer) { return layer->output.tensor.count > snug_layer_channels(layer); }

/* Scratch in proportion to the input, or to a row of it, is small beside what any plan holds. */
static bool affords_widening(const snug_node *node, const snug_layer *layer, snug_dsp_form form, uint32_t depth,
                             uint32_t bytes) {
    uint32_t row_bytes = layer->input.tensor.count / layer->input_rows;
    uint32_t limit = node->for_speed           ? PAIR_SCRATCH_FOR_SPEED
                     : form == SNUG_DSP_PACKED ? PACKED_PAIR_SCRATCH
                                               : PLAIN_PAIR_SCRATCH;
    return form != SNUG_DSP_RAISED && depth >= SNUG_DSP_LANES && snug_layer_channels(layer) > 1 &&
           has_pixel_pairs(layer) &&
           (bytes <= limit || bytes - bytes / 3 <= row_bytes || bytes <= layer->input.tensor.count / INPUT_PER_SCRATCH);
}

static snug_dsp_selection select_all_products(const snug_layer *layer) {
    uint32_t depth = snug_dsp_filter_depth(layer);
    return (snug_dsp_selection){snug_layer_channels(layer), depth < SNUG_DSP_LANES ? SNUG_DSP_LANES : depth, NULL,
                                NULL};
}

/* Raised weights have no loop for pairs, and plain pairs are as fast. They are too rare to link into a loader. */
static snug_dsp_form choose_product_form(const snug_node *node, const snug_layer *layer) {
    snug_dsp_selection all = select_all_products(layer);
    bool plain_will_do = node->op->code != SNUG_CODE_DEPTHWISE_CONV_2D && all.depth == snug_dsp_filter_depth(layer);
    if (all.channels < SNUG_DSP_LANES || (plain_will_do && !SNUG_PACKS(node)) ||
        !snug_dsp_affords_table(node, snug_dsp_product_table_bytes(&all)))
        return SNUG_DSP_PLAIN;
    snug_dsp_form form = snug_dsp_best_form(node, layer, &all);
    if (form == SNUG_DSP_RAISED && !SNUG_PACKS(node)) return SNUG_DSP_PLAIN;
    return form == SNUG_DSP_RAISED && plain_will_do && has_pixel_pairs(layer) && node->for_speed ? SNUG_DSP_PLAIN
                                                                                                 : form;
}

/* Lists the channels that vary, then the inputs that they weigh, with enough others to make four of each. */
static snug_dsp_selection select_live_products(const snug_node *node, const snug_layer *layer, uint16_t *kept) {
    uint32_t channels = snug_layer_channels(layer), depth = snug_dsp_filter_depth(layer);
    snug_dsp_selection live = {.kept_channels = kept};
    int8_t value;
    for (uint32_t channel = 0; channel < channels; channel++)
        if (live.channels + channels - channel <= SNUG_DSP_LANES ||
            !snug_constant_channel(node, layer, channel, &value))
            kept[live.channels++] = (uint16_t)channel;
    for (uint32_t input = 0; input < depth; input++) {
        bool weighed = live.depth + depth - input <= SNUG_DSP_LANES;
        for (uint32_t i = 0; i < live.channels && !weighed; i++)
            weighed = snug_filter_of(node, layer, kept[i]).weights[input] != 0;
        if (weighed) kept[live.channels + live.depth++] = (uint16_t)input;
    }
    if (live.channels * (depth - live.depth) > SPARSE_MOVE_COST * live.depth)
        live.kept_values = kept + live.channels;
    else
        live.depth = depth;
    return live;
}

/* Not inlined, so that loading on a device never has the list on its stack. */
static __attribute__((noinline)) bool emit_dsp_sparse(snug_node *node, const snug_layer *layer) {
    uint32_t channels = snug_layer_channels(layer), depth = snug_dsp_filter_depth(layer);
    if (channels < SNUG_DSP_LANES || channels + depth > SPARSE_LIMIT) return false;
    uint16_t kept[SPARSE_LIMIT];
    snug_dsp_selection live = select_live_products(node, layer, kept);
    uint32_t listed = live.channels + (live.kept_values ? live.depth : 0);
    uint32_t scratch = snug_dsp_sparse_results_offset(live.depth) + 2 * live.channels;
    if (live.channels * live.depth + SPARSE_MOVE_COST * listed + 2 * channels >= channels * depth ||
        !affords_widening(node, layer, SNUG_DSP_PACKED, live.depth, scratch) ||
        snug_dsp_best_form(node, layer, &live) != SNUG_DSP_PACKED)
        return false;

    snug_ref list = snug_share_table(node, kept, listed * (uint32_t)sizeof *kept), pixel = SNUG_ABSENT;
    int8_t *values = snug_new_table(node, channels, &pixel);
    for (uint32_t channel = 0; values && channel < channels; channel++)
        snug_constant_channel(node, layer, channel, &values[channel]);
    snug_dsp_constants constants =
        snug_dsp_packed_constants(snug_dsp_pack_products(node, layer, &live, SNUG_DSP_PACKED));
    snug_dsp_sparse_params params = {snug_dsp_shape_of(layer, depth), snug_dsp_shape_of(layer, live.depth),
                                     snug_dsp_row_pixels(layer)};
    params.kept.channels = (uint16_t)live.channels;
    snug_dsp_begin_layer(node, layer, SNUG_ARM_DSP_KERNEL(snug_arm_dsp_pointwise_sparse_s8), true, &constants, scratch);
    snug_use(node, pixel);
    snug_use(node, list);
    snug_dsp_end_layer(node, &constants, &params, sizeof params);
    return true;
}

SNUG_SPECIALIZED snug_dsp_constants make_product_constants(snug_node *node, const snug_layer *layer, snug_dsp_form form,
                                                           uint32_t depth) {
    snug_dsp_selection all = {snug_layer_channels(layer), depth, NULL, NULL};
    return form != SNUG_DSP_PLAIN ? snug_dsp_packed_constants(snug_dsp_pack_products(node, layer, &all, form))
                                  : snug_dsp_plain_constants(node, layer);
}

/* As snug_dsp_begin_layer, but first parts a packed table whose weights other layers have too. */
SNUG_SPECIALIZED void begin_product_layer(snug_node *node, const snug_layer *layer, snug_kernel_id kernel,
                                          bool pointwise, snug_dsp_constants *constants, uint64_t scratch_bytes,
                                          const snug_dsp_shape *shape) {
    bool shares = SNUG_SHARES(node) && constants->packed;
    snug_ref own = shares ? snug_dsp_share_products(node, shape, &constants->table) : SNUG_ABSENT;
    snug_dsp_begin_layer(node, layer, kernel, pointwise, constants, scratch_bytes);
    if (shares) snug_use(node, own);
}

static bool may_be_lean(const snug_node *node, const snug_layer *layer, snug_dsp_form form) {
    return SNUG_PACKS(node) && form == SNUG_DSP_PACKED && has_pixel_pairs(layer);
}

static bool emit_dsp_pointwise(snug_node *node, const snug_layer *layer, snug_dsp_form form) {
    uint32_t depth = snug_dsp_filter_depth(layer), wide = snug_dsp_wide_bytes(depth);
    if (snug_dsp_row_pixels(layer) > UINT16_MAX) return false;
    if (!SNUG_PACKS(node)) form = SNUG_DSP_PLAIN; /* as it is already: this keeps the other kernels unlinked */
    if (SNUG_PACKS(node) && snug_repacks_for_free(node) && emit_dsp_sparse(node, layer)) return true;
    snug_dsp_pointwise_params params = {snug_dsp_shape_of(layer, depth), (uint16_t)snug_dsp_row_pixels(layer),
                                        affords_widening(node, layer, form, depth, wide)};
    bool lean = may_be_lean(node, layer, form) && (!params.widens || params.shape.channels <= LEAN_CHANNELS);
    snug_dsp_constants constants = make_product_constants(node, layer, form, depth);
    snug_kernel_id kernel = form == SNUG_DSP_PLAIN    ? SNUG_ARM_DSP_KERNEL(snug_arm_dsp_pointwise_plain_s8)
                            : form == SNUG_DSP_RAISED ? DSP_PACKED_KERNEL(node, snug_arm_dsp_vectors_raised)
                            : lean                    ? DSP_PACKED_KERNEL(node, snug_arm_dsp_pointwise_lean)
                            : params.widens           ? DSP_PACKED_KERNEL(node, snug_arm_dsp_pointwise_packed)
                                                      : DSP_PACKED_KERNEL(node, snug_arm_dsp_vectors_packed);
    begin_product_layer(node, layer, kernel, true, &constants, params.widens && !lean ? wide : 0, &params.shape);
    snug_dsp_end_layer(node, &constants, &params, sizeof params);
    return true;
}

static bool is_signal(const snug_window *w) {
    return w->in_width == 1 && w->out_width == 1 && w->filter_width == 1 && !w->pad_left &&
           w->in_channels >= SNUG_DSP_LANES;
}

SNUG_SPECIALIZED snug_kernel_id choose_gathered_kernel(const snug_node *node, snug_dsp_form form, bool signal,
                                                       bool lean) {
    if (form == SNUG_DSP_PLAIN) return SNUG_ARM_DSP_KERNEL(snug_arm_dsp_conv_plain_s8);
    if (!SNUG_PACKS(node)) return SNUG_ARM_DSP_KERNEL(snug_arm_dsp_conv_packed_s8);
    if (form == SNUG_DSP_RAISED) return DSP_PACKED_KERNEL(node, snug_arm_dsp_conv_raised);
    if (signal)
        return lean ? DSP_PACKED_KERNEL(node, snug_arm_dsp_signal_lean)
                    : DSP_PACKED_KERNEL(node, snug_arm_dsp_signal_packed);
    return lean ? DSP_PACKED_KERNEL(node, snug_arm_dsp_conv_lean) : DSP_PACKED_KERNEL(node, snug_arm_dsp_conv_packed);
}

/* Packed filters are filled out to whole groups, so that every gathered vector is aligned. */
SNUG_SPECIALIZED void emit_gathered_form(snug_node *node, const snug_layer *layer, snug_dsp_form form) {
    uint32_t depth = snug_dsp_filter_depth(layer), whole = snug_dsp_groups(depth) * SNUG_DSP_LANES;
    if (form != SNUG_DSP_PLAIN && whole <= UINT16_MAX) depth = whole;
    snug_dsp_conv_params params = {.shape = snug_dsp_shape_of(layer, depth), .window = layer->window, .batch = 1};
    snug_dsp_inner_columns(&layer->window, &params.inner_first, &params.inner_end);
    uint32_t offset = snug_dsp_vectors_offset(depth);
    bool widens = affords_widening(node, layer, form, depth, offset + 2 * depth);
    bool pairs = may_be_lean(node, layer, form);
    bool direct = snug_dsp_has_whole_lines(&layer->window, SNUG_DSP_LANES) && params.inner_first + 1 < params.inner_end;
    bool lean = pairs && (!widens || (params.shape.channels <= LEAN_CHANNELS && !direct));
    params.direct = direct && (widens || lean);
    params.vectors_at = lean ? SNUG_DSP_LANES * params.direct : widens ? offset : 0;
    if (widens || lean) {
        uint32_t batch = (node->for_speed ? GATHERED_BYTES_FOR_SPEED : GATHERED_BYTES) / (2 * depth);
        params.batch = (uint16_t)(batch ? 2 * batch : 2);
    }
    snug_dsp_constants constants = make_product_constants(node, layer, form, depth);
    begin_product_layer(node, layer, choose_gathered_kernel(node, form, pairs && is_signal(&layer->window), lean),
                        false, &constants, snug_dsp_conv_scratch_bytes(&params), &params.shape);
    snug_dsp_end_layer(node, &constants, &params, sizeof params);
}

static SNUG_OWN_FRAME void emit_plain_gathered(snug_node *node, const snug_layer *layer) {
    emit_gathered_form(node, layer, SNUG_DSP_PLAIN);
}

static SNUG_OWN_FRAME void emit_packed_gathered(snug_node *node, const snug_layer *layer, snug_dsp_form form) {
    emit_gathered_form(node, layer, SNUG_PACKS(node) ? form : SNUG_DSP_PACKED);
}

static void emit_dsp_grouped(snug_node *node, const snug_layer *layer) {
    const snug_window *w = &layer->window;
    uint32_t depth = snug_dsp_filter_depth(layer), offset = snug_dsp_vectors_offset(depth);
    snug_dsp_grouped_params params = {{.shape = snug_dsp_shape_of(layer, depth), .window = *w, .batch = 1},
                                      (uint16_t)(w->in_channels / layer->groups),
                                      (uint16_t)(w->out_channels / layer->groups)};
    snug_dsp_inner_columns(w, &params.conv.inner_first, &params.conv.inner_end);
    if (params.group_outputs > 1 && w->out_width > 1 &&
        affords_widening(node, layer, SNUG_DSP_PLAIN, depth, offset + 2 * depth)) {
        params.conv.vectors_at = offset;
        params.conv.batch = 2;
    }
    uint32_t batch = GROUPED_BYTES / (depth + params.group_outputs) & ~1u;
    if (batch > params.conv.batch) params.conv.batch = (uint16_t)batch;
    snug_dsp_constants constants = snug_dsp_plain_constants(node, layer);
    snug_dsp_begin_layer(node, layer, SNUG_ARM_DSP_KERNEL(snug_arm_dsp_conv_grouped_s8), false, &constants,
                         w->filter_height * sizeof(uint32_t) + snug_dsp_grouped_results_offset(&params.conv) +
                             (uint64_t)params.conv.batch * params.group_outputs);
    snug_dsp_end_layer(node, &constants, &params, sizeof params);
}

static void emit_dsp_plain_vector(snug_node *node, const snug_layer *layer, bool has_multipliers) {
    uint32_t depth = snug_dsp_filter_depth(layer), units = snug_layer_channels(layer);
    snug_dsp_dense_params params = {.shape = snug_dsp_shape_of(layer, depth),
                                    .row_values = depth / snug_dsp_step_rows(layer)};
    snug_ref scales = snug_layer_scales(node, layer, &params.scales);
    bool uniform = has_multipliers && params.scales.source == SNUG_SCALES_UNIFORM &&
                   (layer->bias.present || SNUG_SHARES(node)) && depth % SNUG_DSP_LANES == 0 &&
                   units % SNUG_DSP_LANES == 0;
    bool needs_zeros = SNUG_SHARES(node) && uniform && !layer->bias.present;
    snug_ref zeros = SNUG_ABSENT; /* one table of them serves all the sharers as a bias */
    if (needs_zeros && snug_new_table(node, units * sizeof(int32_t), &zeros))
        snug_share_weight_table(node, &zeros, units * (uint32_t)sizeof(int32_t));
    snug_begin_step(
        node, uniform ? SNUG_ARM_DSP_KERNEL(snug_arm_dsp_dense_uniform_s8) : SNUG_ARM_DSP_KERNEL(snug_arm_dsp_dense_s8),
        snug_dsp_step_rows(layer));
    snug_write(node, &layer->output);
    snug_read_rows(node, &layer->input);
    if (snug_dsp_step_rows(layer) > 1)
        snug_use_carry(node, units * sizeof(int32_t));
    else
        snug_use(node, SNUG_ABSENT);
    snug_read(node, &layer->filter);
    if (needs_zeros)
        snug_use(node, zeros);
    else
        snug_read(node, &layer->bias);
    if (uniform) {
        snug_dsp_uniform_params whole = {params.shape, snug_dsp_make_multiplier(snug_layer_multiplier(node, layer, 0))};
        snug_end_step(node, &whole, sizeof whole, 0);
        return;
    }
    snug_use(node, scales);
    snug_end_step(node, &params, sizeof params, 0);
}

static bool is_gathered(const snug_window *window) {
    return !snug_dsp_is_pointwise(window) || window->in_channels < SNUG_DSP_LANES;
}

static bool emit_plain_conv(snug_node *node, const snug_layer *layer) {
    if (is_gathered(&layer->window))
        emit_plain_gathered(node, layer);
    else if (layer->output.tensor.count == layer->window.out_channels)
        emit_dsp_plain_vector(node, layer, true);
    else
        return emit_dsp_pointwise(node, layer, SNUG_DSP_PLAIN);
    return true;
}

bool snug_arm_dsp_conv(snug_node *node, const snug_layer *layer) {
    if (!snug_dsp_takes_layer(node, layer)) return false;
    if (layer->groups != 1) {
        if (SNUG_PACKS(node)) emit_dsp_grouped(node, layer);
        return SNUG_PACKS(node);
    }
    snug_dsp_form form = choose_product_form(node, layer);
    if (form == SNUG_DSP_PLAIN) return emit_plain_conv(node, layer);
    if (!is_gathered(&layer->window)) return emit_dsp_pointwise(node, layer, form);
    emit_packed_gathered(node, layer, form);
    return true;
}

/* A loaded convolution packs only filters that are shorter than a word. */
bool snug_arm_dsp_common_conv(snug_node *node, const snug_layer *layer) {
    return snug_dsp_takes_layer(node, layer) && layer->groups == 1 && snug_dsp_filter_depth(layer) >= SNUG_DSP_LANES &&
           emit_plain_conv(node, layer);
}

/* A depthwise layer with one input channel is a convolution, once its filter is packed. */
bool snug_arm_dsp_mono_conv(snug_node *node, const snug_layer *layer) {
    if (!snug_dsp_takes_layer(node, layer) || layer->groups != 1) return false;
    snug_dsp_form form = choose_product_form(node, layer);
    if (form != SNUG_DSP_PLAIN) emit_packed_gathered(node, layer, form);
    return form != SNUG_DSP_PLAIN;
}

bool snug_arm_dsp_common_dense(snug_node *node, const snug_layer *layer) {
    if (!snug_dsp_fits_shape(layer) || layer->batches > 1) return false;
    bool has_multipliers =
        snug_dsp_step_rows(layer) == 1 && layer->depth >= SNUG_DSP_LANES && snug_layer_shrinks(node, layer);
    emit_dsp_plain_vector(node, layer, has_multipliers);
    return true;
}

/* Of the plain kernels, only that for one vector with one scale keeps no table of multipliers for each layer. */
static inline bool stays_a_plain_vector(const snug_node *node, const snug_layer *layer) {
    uint32_t added_bytes = sizeof(snug_dsp_multiplier) + (layer->bias.present ? 0 : sizeof(int32_t));
    return SNUG_SHARES(node) && layer->batches == 1 && layer->scales.source == SNUG_SCALES_UNIFORM &&
           !snug_affords_own_table(node, layer, added_bytes);
}

bool snug_arm_dsp_dense(snug_node *node, const snug_layer *layer) {
    if (!snug_dsp_fits_shape(layer)) return false;
    bool whole_vectors = layer->batches >= snug_dsp_step_rows(layer);
    bool taken = whole_vectors && layer->depth >= SNUG_DSP_LANES && snug_dsp_takes_layer(node, layer);
    snug_dsp_form form =
        taken && !stays_a_plain_vector(node, layer) ? choose_product_form(node, layer) : SNUG_DSP_PLAIN;
    if (form != SNUG_DSP_PLAIN || layer->batches > 1) return taken && emit_dsp_pointwise(node, layer, form);
    emit_dsp_plain_vector(node, layer, taken);
    return true;
}
