#include "ops/movement/borders.h"

#include "builder/move.h"
#include <string.h>

snug_status snug_read_borders(snug_node *node, uint32_t position, int32_t axes, snug_border *borders) {
    _Static_assert(sizeof(snug_border) == 2 * sizeof(int32_t), "borders are read as the model lists them");
    SNUG_TRY(snug_read_ints(node, position, 2 * axes, (void *)borders));
    for (; axes--; borders++)
        SNUG_REQUIRE(node, borders->before >= 0 && borders->after >= 0, "a border of %d and %d is negative",
                     (int)borders->before, (int)borders->after);
    return SNUG_OK;
}

snug_status snug_resolve_padded_output(snug_node *node, const snug_arg *input, snug_border *borders, snug_arg *output) {
    snug_shape shape = input->tensor.shape;
    SNUG_TRY(snug_read_borders(node, 1, shape.rank, borders));
    for (int32_t axis = 0; axis < shape.rank; axis++)
        shape.dims[axis] = snug_extent((int64_t)shape.dims[axis] + borders[axis].before + borders[axis].after);
    return snug_moved_output(node, 0, input, &shape, output);
}

uint8_t snug_padding_byte(const snug_arg *output) {
    return snug_element_bytes(output) == 1 && output->tensor.type != SNUG_BOOL ? (uint8_t)output->tensor.zero_point : 0;
}

static bool pads_as_by_default(const snug_arg *value, const snug_arg *output) {
    const uint8_t usual[sizeof(int64_t)] = {snug_padding_byte(output)};
    return !value->present || (value->tensor.data && !memcmp(value->tensor.data, usual, value->tensor.bytes));
}

static SNUG_OWN_FRAME snug_status read_pad_value(snug_node *node, snug_pad_node *pad) {
    snug_arg value;
    snug_fetch_input(node, 2, &value);
    if (value.present) SNUG_TRY(snug_require_scalar(node, &value, pad->input.tensor.type));
    pad->by_default = pads_as_by_default(&value, &pad->output);
    return SNUG_OK;
}

snug_status snug_open_pad(snug_node *node, snug_pad_node *pad) {
    memset(pad, 0, sizeof *pad);
    snug_fetch_input(node, 0, &pad->input);
    SNUG_TRY(snug_resolve_padded_output(node, &pad->input, pad->borders, &pad->output));
    return read_pad_value(node, pad);
}
