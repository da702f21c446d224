/* Layers whose filters cannot be laid out beforehand, because they are encoded, made at run time, or used in parts.
 *
 * Such a layer runs a panel at a time: the filters of a few output channels are brought into scratch, and multiplied by
 * all of the call's vectors. Walking the layer is the same for every processor, and is here and in panel_*.h. A back
 * end brings only a snug_panel_loops, and has a kernel for each walk that passes them on. */
#ifndef SNUG_KERNELS_PORTABLE_PANEL_H
#define SNUG_KERNELS_PORTABLE_PANEL_H

#include "kernels/portable/filter_rows.h"

/* The bias may be absent. Scales are the model's own, and absent if the filter has only one. A decoded filter is the
 * operands of decode.h. */
enum {
    SNUG_PANEL_OUTPUT,
    SNUG_PANEL_INPUT,
    SNUG_PANEL_SCRATCH,
    SNUG_PANEL_BIAS,
    SNUG_PANEL_SCALES,
    SNUG_PANEL_FILTER,
};

/* How a filter reaches the loops. */
enum {
    SNUG_FILTER_PLAIN,  /* as weights of the values' own type */
    SNUG_FILTER_HALVED, /* as it is stored, in half that width: int4 or float16 */
    SNUG_FILTER_DECODED /* as plain weights, which snug_decode has put in scratch */
};

/* Scratch holds the loops' work, then any staged filters, then any gathered vectors. */
typedef struct snug_panel_params {
    snug_product_params product;
    uint32_t depth, channels; /* of the whole filter */
    uint16_t panel_channels, form;
    uint32_t staged_at, vectors_at;
    uint32_t own[4]; /* the back end's */
} snug_panel_params;

typedef struct snug_panel {
    const snug_panel_params *params;
    const void *bias;
    const float *scales;
    uint8_t *work;
    snug_filter_rows rows;
    uint32_t first;                   /* channel */
    uint32_t input_step, output_step; /* bytes from one vector to the next */
} snug_panel;

/* Pieces of `bytes`, which is at least 1, that start a step apart in the source and in the copy. */
typedef struct snug_strides {
    uint32_t bytes, from_step, to_step;
} snug_strides;

/* `count` is at least 1. */
typedef void snug_strided_copier(void *to, const void *from, uint32_t count, const snug_strides *strides);
snug_strided_copier snug_copy_pieces;

typedef struct snug_panel_loops {
    /* Works out whatever `multiply` needs of a new panel. NULL if that is nothing. */
    void (*prepare)(const snug_panel *panel);
    /* Makes the panel's channels for `count` vectors, at least one. `output` is at its first channel. */
    void (*multiply)(const snug_panel *panel, const void *input, void *output, uint32_t count);
    /* Narrows finished outputs to the layer's range. NULL unless `multiply` only saturates them. */
    void (*narrow)(int8_t *values, uint32_t count, int32_t min, int32_t max);
    snug_strided_copier *copy;
    uint32_t value_bytes;
} snug_panel_loops;

/* For a call whose parameters start with a snug_panel_params. It leaves the rows' filters and the input's step. */
void snug_open_panel(const snug_call *call, uint32_t value_bytes, snug_panel *panel);

/* Moves to the panel that starts at channel `first`, and returns false if there is none. */
static inline bool snug_place_panel(snug_panel *panel, uint32_t first) {
    uint32_t left = panel->params->channels - first, most = panel->params->panel_channels;
    panel->first = first;
    panel->rows.count = left < most ? left : most;
    return left != 0;
}

static inline bool snug_next_panel(snug_panel *panel) {
    return snug_place_panel(panel, panel->first + panel->rows.count);
}

static inline void snug_prepare_panel(const snug_panel_loops *loops, const snug_panel *panel) {
    if (loops->prepare) loops->prepare(panel);
}

/* Ends a call, whose outputs are these bytes. */
static inline void snug_close_panels(const snug_panel_loops *loops, const snug_panel *panel, void *output,
                                     uint32_t bytes) {
    const snug_product_params *product = &panel->params->product;
    if (loops->narrow && product->max - product->min != UINT8_MAX)
        loops->narrow(output, bytes, product->min, product->max);
}

#endif
