/* Lays out the tables of packed kernels: see backends/arm_dsp/kernels/products.h and taps.h. */
#ifndef SNUG_BACKENDS_ARM_DSP_PACKING_H
#define SNUG_BACKENDS_ARM_DSP_PACKING_H

#include "backends/arm_dsp/kernels/job.h"
#include "weights/filters.h"

/* The part of a layer's weights that is packed. Without a list, it is the first so many. */
typedef struct snug_dsp_selection {
    uint32_t channels, depth; /* at least four of each; values past a filter's own have weights of zero */
    const uint16_t *kept_channels, *kept_values;
} snug_dsp_selection;

typedef enum snug_dsp_form { SNUG_DSP_PLAIN, SNUG_DSP_PACKED, SNUG_DSP_RAISED } snug_dsp_form;

/* The best form that the weights allow: plain if some channel's sum is too large to share a word. */
snug_dsp_form snug_dsp_best_form(const snug_node *node, const snug_layer *layer, const snug_dsp_selection *selection);
uint64_t snug_dsp_product_table_bytes(const snug_dsp_selection *selection);
snug_ref snug_dsp_pack_products(snug_node *node, const snug_layer *layer, const snug_dsp_selection *selection,
                                snug_dsp_form form);

/* Leaves only the groups in a table of products that was just made, and returns a table of its heads and tails. */
snug_ref snug_dsp_share_products(snug_node *node, const snug_dsp_shape *shape, snug_ref *table);

/* A depthwise layer's table is this long for each unit of its depth multiplier. */
uint64_t snug_dsp_tap_pass_bytes(const snug_window *window);
snug_ref snug_dsp_pack_taps(snug_node *node, const snug_layer *layer);

/* The table of two_pixels.h, for a layer with no depth multiplier. */
snug_ref snug_dsp_pack_two_pixel_taps(snug_node *node, const snug_layer *layer);

#endif
