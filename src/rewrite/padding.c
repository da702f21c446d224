/* A PAD of an image's height and width with its zero point is left to the convolutions that read it, which treat the
 * borders as their own padding. */
#include "builder/rules.h"
#include "ops/movement/pad.h"
#include "rewrite/pattern.h"
#include "weights/quantization.h"

static bool match_padding(snug_node *node, snug_match *match) {
    (void)match;
    snug_pad_node pad;
    if ((node->source.code != SNUG_CODE_PAD && node->source.code != SNUG_CODE_PADV2) ||
        snug_open_pad(node, &pad) != SNUG_OK || !pad.by_default || !(pad.output.absorbed & SNUG_ABSORBS_PADDING))
        return false;
    const snug_model_tensor *input = &pad.input.tensor, *output = &pad.output.tensor;
    if (input->shape.rank != 4 || !input->count || output->count == input->count) return false;
    if (!snug_same_quantization(input, output) || (snug_type_bytes(input->type) > 1 && input->zero_point)) return false;
    for (int32_t axis = 0; axis < 4; axis++) {
        int32_t widest = axis == 1 || axis == 2 ? UINT8_MAX : 0;
        if (pad.borders[axis].before > widest || pad.borders[axis].after > widest) return false;
    }
    return true;
}

const snug_rule snug_rule_padding = {
    .id = SNUG_RULE_ID(padding), .match = match_padding, .emit = snug_leave_to_readers};
