#include "ops/elementwise/elementwise.h"

#include "builder/arguments.h"
#include "builder/backend.h"
#include "kernels/broadcast.h"
#include "kernels/portable/look_up.h"
#include <string.h>

snug_status snug_kernel_for_type(snug_node *node, const snug_arg *arg, const snug_typed_kernel *table,
                                 snug_kernel_id *kernel) {
    while (table->kernel.run && table->type != arg->tensor.type) table++;
    *kernel = table->kernel;
    return kernel->run ? SNUG_OK : snug_refuse_type(node, arg);
}

snug_status snug_require_input_scale(snug_node *node, const snug_arg *input) {
    return input->tensor.scales.count ? SNUG_OK : snug_require_scale(node, input);
}

bool snug_has_quantization(const snug_arg *output, int32_t steps, int32_t zero_point) {
    float ratio = output->tensor.scale * (float)steps;
    return ratio > 0.999f && ratio < 1.001f && output->tensor.zero_point == zero_point;
}

snug_status snug_require_quantization(snug_node *node, const snug_arg *output, int32_t steps, int32_t zero_point) {
    SNUG_SUPPORT(node, snug_has_quantization(output, steps, output->tensor.zero_point),
                 "the output needs a scale of 1/%d, but has a %s one", (int)steps,
                 output->tensor.scale * (float)steps < 1 ? "smaller" : "larger");
    SNUG_SUPPORT(node, output->tensor.zero_point == zero_point, "the output needs a zero point of %d, but has %d",
                 (int)zero_point, (int)output->tensor.zero_point);
    return SNUG_OK;
}

snug_status snug_open_unary(snug_node *node, const snug_typed_kernel *table, snug_unary *unary) {
    snug_fetch_input(node, 0, &unary->input);
    snug_fetch_output(node, 0, &unary->output);
    if (table) SNUG_TRY(snug_kernel_for_type(node, &unary->input, table, &unary->kernel));
    return snug_resolve_shape(node, &unary->output, &unary->input.tensor.shape);
}

snug_status snug_open_same_type(snug_node *node, const snug_typed_kernel *table, snug_unary *unary) {
    SNUG_TRY(snug_open_unary(node, table, unary));
    return snug_require_type(node, &unary->output, unary->input.tensor.type);
}

snug_status snug_require_unary_scales(snug_node *node, const snug_unary *unary) {
    SNUG_TRY(snug_require_input_scale(node, &unary->input));
    return snug_require_scale(node, &unary->output);
}

void snug_begin_unary(snug_node *node, const snug_unary *unary, uint32_t rows) {
    snug_begin_step(node, unary->kernel, rows);
    snug_write_rows(node, &unary->output);
    snug_read_rows(node, &unary->input);
}

bool snug_wants_table(const snug_node *node, const snug_unary *unary, uint32_t table_bytes) {
    enum { SMALL_BESIDE = 64 };
    return node->compiled || node->for_speed || unary->input.tensor.bytes >= SMALL_BESIDE * table_bytes;
}

/* Runs a kernel on every byte, in place. False if it is not defined for them all. */
static bool tabulate_bytes(snug_kernel *kernel, snug_map *map, uint8_t *table) {
    static const snug_ref operands[2] = {SNUG_REGION_HEAD, SNUG_REGION_HEAD};
    for (uint32_t i = 0; i < SNUG_BYTE_VALUES; i++) table[i] = (uint8_t)i;
    map->row_elements = SNUG_BYTE_VALUES;
    return kernel(&(snug_call){.params = map, .operands = operands, .bases = &table, .end_row = 1}) == SNUG_OK;
}

snug_status snug_emit_look_up(snug_node *node, snug_unary *unary, const uint8_t *table) {
    snug_ref table_ref = snug_share_table(node, table, SNUG_BYTE_VALUES);
    snug_map map = {unary->input.tensor.count / unary->input.rows};
    unary->kernel = SNUG_KERNEL(snug_look_up_bytes);
    snug_override_look_up_bytes(node, &map, &unary->kernel);
    snug_begin_unary(node, unary, unary->input.rows);
    snug_use(node, table_ref);
    return snug_end_step(node, &map, sizeof map, SNUG_IN_PLACE);
}

/* False if the kernel fails for some byte. */
static SNUG_OWN_FRAME bool emit_as_table(snug_node *node, snug_unary *unary, snug_map *map) {
    uint8_t table[SNUG_BYTE_VALUES];
    if (!tabulate_bytes(unary->kernel.run, map, table)) return false;
    snug_emit_look_up(node, unary, table);
    return true;
}

snug_status snug_emit_map(snug_node *node, snug_unary *unary, snug_map *map, uint32_t params_bytes) {
    snug_type from = unary->input.tensor.type;
    if ((from == SNUG_INT8 || from == SNUG_UINT8) && snug_type_bytes(unary->output.tensor.type) == 1 &&
        snug_wants_table(node, unary, SNUG_BYTE_VALUES) && emit_as_table(node, unary, map))
        return snug_node_status(node);
    map->row_elements = unary->input.tensor.count / unary->input.rows;
    snug_begin_unary(node, unary, unary->input.rows);
    return snug_end_step(node, map, params_bytes, SNUG_IN_PLACE);
}

void snug_begin_vectors(snug_node *node, const snug_unary *unary, snug_vectors *vectors) {
    const snug_shape *shape = &unary->input.tensor.shape;
    uint32_t rows = snug_common_rows(unary->input.rows, snug_shape_span(shape, 0, shape->rank - 1));
    *vectors = (snug_vectors){unary->input.tensor.count / rows, (uint32_t)shape->dims[shape->rank - 1]};
    snug_begin_unary(node, unary, rows);
}

snug_status snug_emit_vectors(snug_node *node, const snug_unary *unary, snug_vectors *vectors, uint32_t params_bytes) {
    SNUG_REQUIRE(node, unary->input.tensor.shape.rank >= 1, "the input is a scalar, but needs a rank of at least 1");
    snug_begin_vectors(node, unary, vectors);
    return snug_end_step(node, vectors, params_bytes, SNUG_IN_PLACE);
}

snug_status snug_open_binary(snug_node *node, uint32_t position, const snug_typed_kernel *table, snug_binary *binary) {
    snug_fetch_input(node, position, &binary->inputs[0]);
    snug_fetch_input(node, position + 1, &binary->inputs[1]);
    snug_fetch_output(node, 0, &binary->output);
    binary->condition = NULL;
    SNUG_TRY(snug_kernel_for_type(node, &binary->inputs[0], table, &binary->kernel));
    return snug_require_type(node, &binary->inputs[1], binary->inputs[0].tensor.type);
}

snug_status snug_require_binary_scales(snug_node *node, const snug_binary *binary) {
    SNUG_TRY(snug_require_input_scale(node, &binary->inputs[0]));
    SNUG_TRY(snug_require_input_scale(node, &binary->inputs[1]));
    return snug_require_scale(node, &binary->output);
}

bool snug_put_larger_scale_first(snug_binary *binary) {
    if (!(binary->inputs[0].tensor.scale < binary->inputs[1].tensor.scale)) return false;
    snug_arg first = binary->inputs[0];
    binary->inputs[0] = binary->inputs[1];
    binary->inputs[1] = first;
    return true;
}

static snug_status resolve_broadcast_shape(snug_node *node, const snug_arg *const *inputs, uint32_t count,
                                           snug_arg *output) {
    snug_shape shape = {0};
    for (uint32_t k = 0; k < count; k++) shape.rank = snug_max(shape.rank, inputs[k]->tensor.shape.rank);
    for (int32_t axis = 0; axis < shape.rank; axis++) {
        shape.dims[axis] = 1;
        for (uint32_t k = 0; k < count; k++) {
            int32_t extent = (int32_t)snug_extent_from_last(&inputs[k]->tensor.shape, shape.rank - 1 - axis);
            if (extent == 1) continue;
            SNUG_REQUIRE(node, shape.dims[axis] == 1 || shape.dims[axis] == extent,
                         "extents %d and %d of axis %d cannot be broadcast together", (int)shape.dims[axis],
                         (int)extent, (int)axis);
            shape.dims[axis] = extent;
        }
    }
    return snug_resolve_shape(node, output, &shape);
}

/* Describes the output's axes as snug_broadcast does, merging neighbours along which the same inputs are repeated. */
static uint8_t merge_broadcast_axes(const snug_arg *const *inputs, uint32_t count, const snug_arg *output,
                                    uint32_t *axes) {
    uint8_t merged = 0;
    for (int32_t back = 0; back < output->tensor.shape.rank && output->tensor.count; back++) {
        uint32_t extent = snug_extent_from_last(&output->tensor.shape, back), repeated = 0;
        if (extent == 1) continue;
        for (uint32_t k = 0; k < count; k++)
            repeated |= (uint32_t)(snug_extent_from_last(&inputs[k]->tensor.shape, back) == 1) << k;
        if (merged && axes[merged - 1] >> SNUG_EXTENT_BITS == repeated) extent *= axes[--merged] & SNUG_EXTENT_MASK;
        axes[merged++] = repeated << SNUG_EXTENT_BITS | extent;
    }
    /* An outermost axis that every input has goes without saying. */
    return merged && axes[merged - 1] <= SNUG_EXTENT_MASK ? (uint8_t)(merged - 1) : merged;
}

/* True if the rows fall within the leading axes that the input shares with the output. */
static bool shares_rows(const snug_arg *input, const snug_arg *output, uint32_t rows) {
    uint32_t shared = 1;
    for (int32_t back = output->tensor.shape.rank - 1; back >= 0; back--) {
        if (snug_extent_from_last(&input->tensor.shape, back) != snug_extent_from_last(&output->tensor.shape, back))
            break;
        shared *= snug_extent_from_last(&input->tensor.shape, back);
    }
    return shared % rows == 0;
}

static uint32_t broadcast_rows(const snug_arg *const *inputs, uint32_t count, const snug_arg *output) {
    for (uint32_t k = 0; k < count; k++)
        if (!inputs[k]->tensor.data && inputs[k]->tensor.count == output->tensor.count) return inputs[k]->rows;
    return output->rows;
}

snug_status snug_emit_binary(snug_node *node, snug_binary *binary, snug_type output_type, const void *params,
                             uint32_t params_bytes) {
    enum { MAX_PARAMS_WORDS = 8, LAYOUT_WORDS = sizeof(snug_broadcast) / 4 };
    const snug_arg *inputs[] = {&binary->inputs[0], &binary->inputs[1], binary->condition};
    uint32_t count = binary->condition ? 3 : 2;
    snug_arg *output = &binary->output;
    SNUG_TRY(snug_require_type(node, output, output_type));
    SNUG_TRY(resolve_broadcast_shape(node, inputs, count, output));

    uint32_t words[MAX_PARAMS_WORDS + LAYOUT_WORDS + SNUG_MAX_RANK], *axes = words + params_bytes / 4 + LAYOUT_WORDS;
    uint32_t rows = broadcast_rows(inputs, count, output);
    snug_broadcast layout = {.row_elements = output->tensor.count / rows,
                             .widths = (uint16_t)snug_type_bytes(output_type),
                             .axis_count = merge_broadcast_axes(inputs, count, output, axes)};
    snug_begin_step(node, binary->kernel, rows);
    snug_write_rows(node, output);
    for (uint32_t k = 0; k < count; k++) {
        layout.widths |= (uint16_t)(snug_type_bytes(inputs[k]->tensor.type) << 4 * (1 + k));
        if (shares_rows(inputs[k], output, rows)) {
            layout.by_rows |= (uint8_t)(1u << k);
            snug_read_rows(node, inputs[k]);
        } else {
            snug_read(node, inputs[k]);
        }
    }
    if (params_bytes) memcpy(words, params, params_bytes);
    memcpy(axes - LAYOUT_WORDS, &layout, sizeof layout);
    /* A repeated input of wider elements can have the output's size by chance, and must not be overwritten. */
    bool in_place = layout.axis_count == 0 || inputs[0]->tensor.type == output_type;
    return snug_end_step(node, words, params_bytes + 4u * (LAYOUT_WORDS + layout.axis_count),
                         in_place ? SNUG_IN_PLACE : 0);
}
