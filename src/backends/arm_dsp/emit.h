/* What the steps of this back end's layers have in common. */
#ifndef SNUG_BACKENDS_ARM_DSP_EMIT_H
#define SNUG_BACKENDS_ARM_DSP_EMIT_H

#include "backends/arm_dsp/kernels/job.h"
#include "kernels/elements.h"
#include "weights/layer.h"

/* A step's constants. Packed ones are all in `table`. */
typedef struct snug_dsp_constants {
    bool packed;
    snug_ref table;
    snug_ref zero_bias; /* stands in for an absent one */
    snug_ref multipliers;
    snug_scales scales;
    uint32_t multiplier_bytes; /* of scratch */
} snug_dsp_constants;

uint32_t snug_dsp_filter_depth(const snug_layer *layer); /* the weights of one output channel */

/* True for an int8 layer whose filters and channels a snug_dsp_shape can count. */
bool snug_dsp_fits_shape(const snug_layer *layer);

/* True if, as well, each multiplier has a snug_dsp_multiplier. */
bool snug_dsp_takes_layer(const snug_node *node, const snug_layer *layer);

/* Tables of a loaded model are arena, so it packs only small filters, and only those that no plain kernel takes. */
bool snug_dsp_affords_table(const snug_node *node, uint64_t bytes);

snug_dsp_shape snug_dsp_shape_of(const snug_layer *layer, uint32_t depth);

/* The step's rows. A dense layer takes its only vector whole unless that is over twice the size of a carry. */
uint32_t snug_dsp_step_rows(const snug_layer *layer);

uint32_t snug_dsp_row_pixels(const snug_layer *layer);
bool snug_dsp_is_pointwise(const snug_window *w);

/* True if each row of the window is one run of the input, whose values make whole groups of this many. */
static inline bool snug_dsp_has_whole_lines(const snug_window *w, uint32_t group) {
    return w->dilation_x == 1 && (uint32_t)w->filter_width * w->in_channels % group == 0;
}

/* The output columns [*first, *end) whose windows reach neither side of the image. */
void snug_dsp_inner_columns(const snug_window *window, uint16_t *first, uint16_t *end);

static inline snug_dsp_constants snug_dsp_packed_constants(snug_ref table) {
    return (snug_dsp_constants){.packed = true, .table = table};
}
snug_dsp_constants snug_dsp_plain_constants(snug_node *node, const snug_layer *layer);

/* Begins a step with all the operands that job.h lists. A pointwise layer reads its input row for row. */
void snug_dsp_begin_layer(snug_node *node, const snug_layer *layer, snug_kernel_id kernel, bool pointwise,
                          const snug_dsp_constants *constants, uint64_t scratch_bytes);

/* Ends it, with a plain kernel's scales after its parameters. */
void snug_dsp_end_layer(snug_node *node, const snug_dsp_constants *constants, const void *params, uint32_t bytes);
void snug_dsp_end_layer_with(snug_node *node, const void *params, uint32_t bytes, const void *tail,
                             uint32_t tail_bytes);

#endif
