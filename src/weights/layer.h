/* A validated convolution, depthwise convolution or dense layer, as back ends receive it. They choose a kernel, lay out
 * its tables and emit its step; they check nothing again. */
#ifndef SNUG_WEIGHTS_LAYER_H
#define SNUG_WEIGHTS_LAYER_H

#include "builder/step.h"
#include "kernels/scales.h"
#include "kernels/window.h"
#include "weights/quantization.h"

typedef struct snug_layer {
    snug_arg input, filter, bias, output; /* the bias may be absent; a folded PAD has been looked through */
    /* Activations and weights are both int8 with symmetric weights and an int32 bias, or int16 and int8 with no zero
     * points and an int32 or int64 bias, or all float32. The filter and bias are plain constants, and nothing is
     * empty. Only such layers reach the emitters `conv_TYPE`, `depthwise_TYPE` and `dense_TYPE`.
     *
     * One filter has no `data`, because it is made at run time: that of an int8 depthwise layer with 16 channels or
     * more and no multiplier, in a model that is loaded for the least RAM. None of its weights is -128. */
    bool plain;
    bool expandable;     /* it would be plain if its constants were not encoded */
    int16_t filter_zero; /* the zero point that counts, which for most layers is none */
    bool wide;           /* int16 sums have 64 bits and go through snug_rescale_wide, rather than 32 and snug_rescale */
    snug_range clamp;
    snug_real_range real_clamp;
    snug_scales scales; /* for snug_layer_multiplier and snug_layer_scales */

    /* The step has `rows` rows, and reads its input, of `input_rows` rows, with this reach. */
    uint32_t rows, input_rows;
    snug_reach reach;

    /* Convolution and depthwise. A depthwise layer's multiplier is out_channels / in_channels. */
    snug_window window;
    snug_extra_width extra; /* none in a plain layer */
    uint32_t groups;

    /* Dense: `batches` vectors of `depth` values each give `units` values. With several batches, each of the `rows`
     * holds batches / rows of them, read and written row for row. With one, the step accumulates: its rows are those of
     * its input, each depth / rows values, its output is written whole, and its sums are its carry. */
    uint32_t batches, depth, units;
} snug_layer;

/* True if a repacked copy of the layer's weights would take the place of the model's, and so cost nothing. */
static inline bool snug_repacks_for_free(const snug_node *node) { return node->compiled && !node->shares_filter; }

/* Emits a layer's step and returns true, or emits nothing and returns false to leave the layer to the next back end. */
typedef bool snug_layer_emitter(snug_node *node, const snug_layer *layer);

/* Whether a back end may choose the kernels that only compiled models use. A device seldom compiles, so unless it is
 * built to, as the board tests are, it does not link them. This is a macro since a function might not be inlined. */
#if defined(SNUG_ALL_TARGETS) || defined(SNUG_PACK_ON_DEVICE)
#define SNUG_PACKS(node) ((node)->compiled)
#else
#define SNUG_PACKS(node) ((void)(node), false)
#endif

/* The one of three emitters that suits a plain layer's activations. */
static inline snug_layer_emitter *snug_emitter_by_type(const snug_layer *layer, snug_layer_emitter *int8,
                                                       snug_layer_emitter *int16, snug_layer_emitter *real) {
    snug_type type = layer->input.tensor.type;
    return type == SNUG_INT8 ? int8 : type == SNUG_INT16 ? int16 : real;
}

/* The offer of builder/backend.h for a plain layer of any type. `kind` is conv, depthwise or dense. */
#define SNUG_OFFER_BY_TYPE(layer, kind) \
    snug_emitter_by_type(layer, snug_offer_##kind##_int8, snug_offer_##kind##_int16, snug_offer_##kind##_float)

/* The multiplier that takes an output channel's sum to the output's scale. */
snug_multiplier snug_layer_multiplier(const snug_node *node, const snug_layer *layer, uint32_t channel);

/* Gives a kernel its multipliers in the way that suits the node: nothing for a filter with one scale, a table when
 * compiled or for speed, and otherwise the model's own scales. Stores the parameters and returns the operand that
 * snug_channel_multiplier takes. Call it before snug_begin_step. */
snug_ref snug_layer_scales(snug_node *node, const snug_layer *layer, snug_scales *scales);

#endif
