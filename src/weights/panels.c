#include "weights/panels.h"

#include "kernels/portable/panel_layers.h"
#include "kernels/portable/panel_matrices.h"
#include "kernels/portable/panel_strips.h"
#include "kernels/portable/panel_vector.h"
#include "weights/filters.h"
#include "weights/weights.h"

/* Scratch is an eighth of the layer's input and output, within these bounds, unless one panel needs more. */
enum { LEAST_PANEL_SCRATCH = 256, MOST_PANEL_SCRATCH = 2048, PANEL_SCRATCH_FOR_SPEED = 8192 };

/* One panel of a deeper filter could outweigh a whole arena. */
enum { DEEPEST_PANEL = 8192 };

enum { VECTOR_PANEL_CHANNELS = 16 };

typedef struct panel_step {
    const snug_layer *layer;
    snug_panel_params *params;
    snug_ref scales;
    snug_encoded filter; /* only its stored tensor, unless it is decoded */
    uint32_t value_bytes, scratch_bytes;
} panel_step;

bool snug_panels_take(const snug_node *node, const snug_layer *layer) {
    if (!layer->input.tensor.count || !layer->filter.tensor.count) return false;
    if (layer->input.tensor.type != SNUG_INT8) return layer->input.tensor.type == SNUG_FLOAT32;
    return layer->scales.source != SNUG_SCALES_TABLE && snug_layer_shrinks(node, layer);
}

static bool lies_as_stored(const snug_arg *arg) { return !arg->deferred && !arg->tensor.is_sparse; }

bool snug_has_half_filter(const snug_node *node, const snug_layer *layer) {
    snug_arg stored = layer->filter;
    snug_look_through(node, SNUG_CODE_DEQUANTIZE, &stored);
    return lies_as_stored(&stored) && stored.tensor.type == SNUG_FLOAT16;
}

bool snug_has_whole_vectors(const snug_layer *layer) {
    const snug_window *w = &layer->window;
    return layer->units || (w->filter_height == 1 && w->filter_width == 1 && w->stride_y == 1 && w->stride_x == 1 &&
                            w->in_height == w->out_height && w->in_width == w->out_width);
}

/* Finds the filter's form. A halved one must have whole groups in each `stretch` of weights. */
static SNUG_OWN_FRAME void open_panel_step(snug_node *node, const snug_layer *layer, const snug_panel_needs *needs,
                                           uint32_t stretch, snug_panel_params *params, panel_step *step) {
    step->layer = layer;
    step->params = params;
    step->value_bytes = snug_type_bytes(layer->input.tensor.type);
    step->filter.stored = layer->filter;
    snug_look_through(node, SNUG_CODE_DEQUANTIZE, &step->filter.stored);
    const snug_arg *stored = &step->filter.stored;
    bool as_stored = lies_as_stored(stored), real = step->value_bytes > 1;
    bool halved = real ? stored->tensor.type == SNUG_FLOAT16
                       : stored->tensor.type == SNUG_INT4 && stretch % SNUG_NIBBLE_GROUP == 0;
    params->form = as_stored && stored->tensor.type == layer->input.tensor.type ? SNUG_FILTER_PLAIN
                   : as_stored && halved && needs->reads_halved                 ? SNUG_FILTER_HALVED
                                                                                : SNUG_FILTER_DECODED;
    snug_describe_products(layer, &params->product);
    memcpy(params->own, needs->own, sizeof params->own);
}

static uint32_t panel_scratch_budget(const snug_node *node, const snug_layer *layer) {
    if (node->for_speed) return PANEL_SCRATCH_FOR_SPEED;
    return (uint32_t)snug_clamp((int32_t)(layer->input.tensor.bytes / 8 + layer->output.tensor.bytes / 8),
                                LEAST_PANEL_SCRATCH, MOST_PANEL_SCRATCH);
}

static uint32_t round_up_to(uint32_t count, uint32_t unit) { return (count + unit - 1) / unit * unit; }

/* Sizes the fewest equal panels that fit in the budget, and places them in scratch. */
static void size_panels(panel_step *step, const snug_panel_needs *needs, uint32_t depth, bool stages, uint32_t budget) {
    snug_panel_params *params = step->params;
    uint32_t weight_bytes = params->form == SNUG_FILTER_HALVED ? needs->halved_weight_bytes : needs->plain_weight_bytes;
    uint32_t work = needs->channel_bytes + round_up_to(depth, 4) * weight_bytes;
    uint32_t staged = stages || params->form == SNUG_FILTER_DECODED ? depth * step->value_bytes : 0;
    if (params->form == SNUG_FILTER_HALVED) staged /= 2;
    uint32_t most = (work + staged ? budget / (work + staged) : INT16_MAX) / needs->lanes * needs->lanes;
    if (!most) most = needs->lanes;
    uint32_t panels = (params->channels + most - 1) / most;
    uint32_t channels = round_up_to((params->channels + panels - 1) / panels, needs->lanes);
    params->panel_channels = (uint16_t)channels;
    params->staged_at = round_up_to(channels * work, 4);
    params->vectors_at = step->scratch_bytes = round_up_to(params->staged_at + channels * staged, 4);
}

/* Adds room for a batch of vectors, in pairs, and returns how many. */
static uint32_t size_vector_batch(panel_step *step, uint32_t depth, uint32_t vectors, uint32_t budget) {
    uint32_t vector_bytes = depth * step->value_bytes, batch = budget / vector_bytes & ~1u;
    /* A float window is large, and a fused signal has only one to a call. */
    if (batch < 2) batch = step->value_bytes > 1 && step->layer->window.out_width == 1 ? 1 : 2;
    if (batch > vectors) batch = vectors;
    step->scratch_bytes += batch * vector_bytes;
    return batch;
}

static void begin_panel_step(snug_node *node, panel_step *step, snug_kernel_id kernel, uint32_t rows) {
    const snug_layer *layer = step->layer;
    snug_vector scales = layer->filter.tensor.scales;
    step->scales = snug_scales_are_derived(&layer->scales)
                       ? snug_model_bytes(node, scales.data, scales.count * (uint32_t)sizeof(float))
                       : SNUG_ABSENT;
    if (step->params->form == SNUG_FILTER_DECODED)
        snug_open_encoded(node, &layer->filter, layer->input.tensor.type, &step->filter);
    snug_begin_step(node, kernel, rows);
}

/* Adds the operands that follow the input. */
static void use_panel_operands(snug_node *node, const panel_step *step) {
    snug_use_scratch(node, step->scratch_bytes);
    snug_read(node, &step->layer->bias);
    snug_use(node, step->scales);
    if (step->params->form == SNUG_FILTER_DECODED)
        snug_use_encoded(node, &step->filter);
    else
        snug_read(node, &step->filter.stored);
}

static bool end_panel_step(snug_node *node, const panel_step *step, uint32_t params_bytes, uint32_t traits) {
    use_panel_operands(node, step);
    snug_end_step(node, step->params, params_bytes, traits);
    return true;
}

static bool suits_panel_depth(const snug_panel_needs *needs, uint32_t depth) {
    return depth >= needs->least_depth && depth <= DEEPEST_PANEL;
}

static snug_panel_params panel_shape(const snug_layer *layer) {
    uint32_t channels = snug_layer_channels(layer);
    return (snug_panel_params){.depth = layer->filter.tensor.count / channels, .channels = channels};
}

bool snug_emit_pointwise_panels(snug_node *node, const snug_layer *layer, snug_kernel_id kernel,
                                const snug_panel_needs *needs) {
    snug_panel_vectors_params params = {panel_shape(layer), 0};
    uint32_t depth = params.panel.depth, rows = layer->batches == 1 ? 1 : layer->rows;
    if (!suits_panel_depth(needs, depth)) return false;
    params.row_vectors = layer->input.tensor.count / depth / rows;
    panel_step step;
    open_panel_step(node, layer, needs, depth, &params.panel, &step);
    size_panels(&step, needs, depth, false, panel_scratch_budget(node, layer));
    /* A lone vector is taken whole, which must cost no more RAM than the sums that would take it by rows. */
    uint32_t held = step.scratch_bytes + (layer->rows > 1 ? layer->input.tensor.bytes : 0);
    if (layer->batches == 1 && !node->for_speed && held > layer->units * sizeof(float) + LEAST_PANEL_SCRATCH)
        return false;
    begin_panel_step(node, &step, kernel, rows);
    snug_write_rows(node, &layer->output);
    snug_read_rows(node, &layer->input);
    return end_panel_step(node, &step, sizeof params, 0);
}

/* A table of a halved filter by column, row and channel takes the stored one's place. */
static void reorder_stored_filter(snug_node *node, const snug_window *window, snug_arg *stored) {
    const size_t height = window->filter_height, width = window->filter_width;
    const size_t tap_bytes = stored->tensor.bytes / window->out_channels / height / width;
    const uint8_t *from = stored->tensor.data;
    uint8_t *table = snug_new_table(node, stored->tensor.bytes, &stored->ref);
    for (size_t channel = 0; table && channel < window->out_channels; channel++)
        for (size_t y = 0; y < height; y++)
            for (size_t x = 0; x < width; x++, from += tap_bytes)
                memcpy(table + ((channel * width + x) * height + y) * tap_bytes, from, tap_bytes);
}

/* Sizes a step for strips, and returns false if its window has none. A panel is prepared again for each strip. */
static SNUG_OWN_FRAME bool size_panel_strips(snug_node *node, panel_step *step, const snug_panel_needs *needs,
                                             uint32_t budget, snug_panel_window_params *params) {
    enum { FEWEST_WINDOWS = 8 };
    const snug_window *w = &params->window;
    bool is_signal = snug_is_signal(w), halved = params->panel.form == SNUG_FILTER_HALVED;
    uint32_t filter = is_signal ? w->filter_height : w->filter_width, stride = is_signal ? w->stride_y : w->stride_x;
    uint32_t windows = is_signal ? w->out_height : w->out_width;
    if (stride >= filter || (is_signal ? w->dilation_y : w->dilation_x) > 1 || windows < 2 ||
        (halved && w->in_channels % 2))
        return false;
    params->in_strips = true;
    params->reorders = !is_signal && w->filter_height > 1;
    if (params->reorders && halved && snug_repacks_for_free(node) && step->filter.stored.tensor.data) {
        reorder_stored_filter(node, w, &step->filter.stored);
        params->reorders = false;
    }
    size_panels(step, needs, params->panel.depth, params->reorders, budget / 2);
    uint32_t column_bytes = params->panel.depth / filter * step->value_bytes;
    uint32_t most = (uint32_t)snug_max((int32_t)(budget / column_bytes / stride), FEWEST_WINDOWS);
    uint32_t strips = (windows + most - 1) / most;
    params->batch = strips > 1 ? round_up_to((windows + strips - 1) / strips, 2) : windows;
    step->scratch_bytes += ((params->batch - 1) * stride + filter) * column_bytes;
    return true;
}

/* `depth` is the most that one window has. */
static bool emit_swept_panels(snug_node *node, const snug_layer *layer, snug_kernel_id kernel,
                              const snug_panel_needs *needs, uint32_t depth, bool transposed) {
    snug_panel_window_params params;
    memset(&params, 0, sizeof params);
    params.panel.channels = snug_layer_channels(layer);
    params.panel.depth = layer->filter.tensor.count / params.panel.channels;
    params.window = layer->window;
    if (!suits_panel_depth(needs, depth) || snug_has_extra_width(layer->extra)) return false;
    panel_step step;
    open_panel_step(node, layer, needs, depth, &params.panel, &step);
    if (transposed && params.panel.form != SNUG_FILTER_PLAIN) return false;
    /* Windows are gathered again for each panel, so panels get most of the room. */
    uint32_t budget = panel_scratch_budget(node, layer);
    size_panels(&step, needs, depth, transposed && depth > layer->window.in_channels, budget - budget / 4);
    bool regathers = !transposed && params.panel.channels > params.panel.panel_channels;
    if (!regathers || !size_panel_strips(node, &step, needs, budget, &params))
        params.batch = size_vector_batch(&step, depth, layer->rows * layer->window.out_width,
                                         depth > layer->window.in_channels ? budget / 4 : 0);
    begin_panel_step(node, &step, kernel, layer->rows);
    snug_write_rows(node, &layer->output);
    snug_read_reach(node, &layer->input, layer->input_rows, layer->reach);
    return end_panel_step(node, &step, sizeof params, SNUG_FINDS_EACH_ROW);
}

bool snug_emit_window_panels(snug_node *node, const snug_layer *layer, snug_kernel_id kernel,
                             const snug_panel_needs *needs) {
    return emit_swept_panels(node, layer, kernel, needs, layer->filter.tensor.count / snug_layer_channels(layer),
                             false);
}

bool snug_emit_phase_panels(snug_node *node, const snug_layer *layer, snug_kernel_id kernel,
                            const snug_panel_needs *needs) {
    const snug_window *w = &layer->window;
    uint32_t least = (uint32_t)(w->filter_height / w->stride_y) * (w->filter_width / w->stride_x) * w->in_channels;
    uint32_t most = round_up_to(w->filter_height, w->stride_y) / w->stride_y *
                    (round_up_to(w->filter_width, w->stride_x) / w->stride_x) * w->in_channels;
    return suits_panel_depth(needs, least) && emit_swept_panels(node, layer, kernel, needs, most, true);
}

bool snug_emit_vector_panels(snug_node *node, const snug_layer *layer, snug_kernel_id kernel,
                             const snug_panel_needs *needs) {
    /* Taking the vector by rows pays only if it is well above the carry's size. */
    bool accumulates = !node->for_speed && layer->input.tensor.bytes / 2 > layer->units * sizeof(int32_t);
    uint32_t rows = accumulates ? layer->rows : 1;
    snug_panel_vector_params params = {panel_shape(layer), layer->depth / rows};
    if (layer->depth > UINT16_MAX ||
        (layer->input.tensor.type == SNUG_INT8 && layer->scales.source == SNUG_SCALES_TABLE))
        return false;
    panel_step step;
    open_panel_step(node, layer, needs, params.row_values, &params.panel, &step);
    bool decoded = params.panel.form == SNUG_FILTER_DECODED;
    uint32_t channels = decoded || step.value_bytes > 1 ? SNUG_LANES : VECTOR_PANEL_CHANNELS;
    params.panel.panel_channels = (uint16_t)channels;
    params.panel.staged_at = step.scratch_bytes = step.value_bytes > 1 ? 0 : channels * (uint32_t)sizeof(int32_t);
    if (decoded) step.scratch_bytes += channels * (uint32_t)snug_min((int32_t)layer->depth, SNUG_VECTOR_STRETCH);
    begin_panel_step(node, &step, kernel, rows);
    snug_write(node, &layer->output);
    snug_read_rows(node, &layer->input);
    use_panel_operands(node, &step);
    snug_use_carry(node, rows > 1 ? (uint64_t)round_up_to(layer->units, channels) * sizeof(int32_t) : 0);
    snug_end_step(node, &params, sizeof params, 0);
    return true;
}

bool snug_emit_matmul_panels(snug_node *node, const snug_matmul_layer *matmul, snug_kernel_id kernel,
                             const snug_panel_needs *needs) {
    const snug_layer *layer = &matmul->layer;
    const snug_matrices *matrices = &matmul->matrices;
    snug_panel_matmul_params params = {{.depth = matrices->depth, .channels = matrices->units}, *matrices, 0};
    panel_step step;
    open_panel_step(node, layer, needs, matrices->depth, &params.panel, &step);
    if (!suits_panel_depth(needs, matrices->depth) || params.panel.form != SNUG_FILTER_PLAIN) return false;
    uint32_t budget = panel_scratch_budget(node, layer) / 2;
    size_panels(&step, needs, matrices->depth, !matrices->right_transposed, budget);
    if (matrices->left_transposed)
        params.batch = size_vector_batch(&step, matrices->depth, matrices->height, budget / 2);
    begin_panel_step(node, &step, kernel, layer->rows);
    snug_write_rows(node, &layer->output);
    (matrices->left_by_rows ? snug_read_rows : snug_read)(node, &layer->input);
    return end_panel_step(node, &step, sizeof params, 0);
}
