#include "ops/movement/borders.h"

#include "builder/move.h"
#include <string.h>

snug_status snug_read_borders(snug_node *node, uint32_t position, int32_t axes, snug_border *borders) {
    int32_t widths[2 * SNUG_MAX_RANK];
    SNUG_TRY(snug_read_ints(node, position, 2 * axes, widths));
    for (const int32_t *pair = widths; axes--; pair += 2) {
        SNUG_REQUIRE(node, pair[0] >= 0 && pair[1] >= 0, "a border of %d and %d is negative", (int)pair[0],
                     (int)pair[1]);
        *borders++ = (snug_border){pair[0], pair[1]};
    }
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

snug_status snug_open_pad(snug_node *node, snug_pad_node *pad) {
    *pad = (snug_pad_node){.input = snug_node_input(node, 0)};
    snug_arg value = snug_node_input(node, 2);
    SNUG_TRY(snug_resolve_padded_output(node, &pad->input, pad->borders, &pad->output));
    if (value.present) SNUG_TRY(snug_require_scalar(node, &value, pad->input.tensor.type));
    pad->by_default = pads_as_by_default(&value, &pad->output);
    return SNUG_OK;
}
