/* RESIZE_NEAREST_NEIGHBOR and RESIZE_BILINEAR. */
#include "kernels/portable/resize.h"
#include "builder/backend.h"
#include "builder/move.h"

#include <snug/operators.h>

typedef struct resize_mapping {
    snug_resize_params params;
    snug_tap_finder *find_tap;
} resize_mapping;

static snug_byte_span span_behind_resize(const void *context, snug_byte_span output) {
    const resize_mapping *mapping = context;
    const snug_resize_params *p = &mapping->params;
    uint32_t first = output.first / p->pixel_bytes, last = output.end / p->pixel_bytes - 1;
    uint32_t first_line = first / p->x.output, last_line = last / p->x.output;
    uint32_t top = first_line / p->y.output * p->y.input + mapping->find_tap(p, p->y, first_line % p->y.output).low;
    uint32_t bottom = last_line / p->y.output * p->y.input + mapping->find_tap(p, p->y, last_line % p->y.output).high;
    uint32_t left = 0, right = p->x.input - 1u;
    if (first_line == last_line) {
        left = mapping->find_tap(p, p->x, first % p->x.output).low;
        right = mapping->find_tap(p, p->x, last % p->x.output).high;
    }
    return (snug_byte_span){(top * p->x.input + left) * p->pixel_bytes,
                            (bottom * p->x.input + right + 1) * p->pixel_bytes};
}

static snug_status resolve_resize_axis(snug_node *node, int32_t input, int32_t output, snug_resize_axis *axis) {
    SNUG_REQUIRE(node, input > 0 && output > 0, "extent %d cannot be resized to %d", (int)input, (int)output);
    if (input > UINT16_MAX || output > UINT16_MAX)
        return snug_refuse(node, SNUG_ERROR_LIMIT, "resizing %d to %d passes the limit of %d", (int)input, (int)output,
                           UINT16_MAX);
    *axis = (snug_resize_axis){(uint16_t)input, (uint16_t)output};
    return SNUG_OK;
}

static uint32_t row_bytes_in_whole_pixels(const snug_arg *image, uint32_t pixel_bytes) {
    uint32_t row_bytes = image->tensor.bytes / image->rows;
    return row_bytes % pixel_bytes ? image->tensor.bytes : row_bytes;
}

enum { NEAREST_ALIGN_CORNERS_SLOT = 0, BILINEAR_ALIGN_CORNERS_SLOT = 2 };

/* `options_slot` is that of align_corners, which half_pixel_centers follows. */
static snug_status emit_resize(snug_node *node, const snug_arg *input, uint32_t options_slot, snug_kernel_id kernel,
                               snug_tap_finder *find_tap) {
    resize_mapping mapping = {{.align_corners = snug_field_u8(&node->source.options, options_slot, 0) != 0,
                               .half_pixel_centers = snug_field_u8(&node->source.options, options_slot + 1, 0) != 0},
                              find_tap};
    snug_resize_params *params = &mapping.params;
    SNUG_REQUIRE(node,
                 node->op->code != SNUG_CODE_RESIZE_BILINEAR || !params->align_corners || !params->half_pixel_centers,
                 "align_corners and half_pixel_centers exclude each other");
    snug_shape shape = input->tensor.shape;
    snug_arg output;
    SNUG_TRY(snug_require_rank(node, input, 4));
    SNUG_TRY(snug_read_ints(node, 1, 2, &shape.dims[1]));
    SNUG_TRY(resolve_resize_axis(node, input->tensor.shape.dims[1], shape.dims[1], &params->y));
    SNUG_TRY(resolve_resize_axis(node, input->tensor.shape.dims[2], shape.dims[2], &params->x));
    SNUG_TRY(snug_moved_output(node, 0, input, &shape, &output));
    if (!output.tensor.count) return snug_empty_output(node, &output);
    if (snug_same_shape(&shape, &input->tensor.shape) && !(params->align_corners && params->half_pixel_centers))
        return snug_forward(node, input, &output);

    params->pixel_bytes = (uint32_t)shape.dims[3] * snug_element_bytes(input);
    params->move = (snug_move){row_bytes_in_whole_pixels(&output, params->pixel_bytes),
                               row_bytes_in_whole_pixels(input, params->pixel_bytes)};
    uint32_t rows = output.tensor.bytes / params->move.output_row_bytes;
    snug_begin_step(node, kernel, rows);
    snug_write_rows(node, &output);
    snug_read_spans(node, input, &params->move, rows, span_behind_resize, &mapping);
    return snug_end_step(node, params, sizeof *params, SNUG_FINDS_EACH_ROW);
}

static snug_status prepare_resize_nearest(snug_node *node) {
    snug_arg input = snug_node_input(node, 0);
    return emit_resize(node, &input, NEAREST_ALIGN_CORNERS_SLOT, SNUG_KERNEL(snug_resize_nearest), snug_nearest_tap);
}

static snug_status prepare_resize_bilinear(snug_node *node) {
    snug_arg input = snug_node_input(node, 0);
    switch (input.tensor.type) {
    case SNUG_FLOAT32:
        return emit_resize(node, &input, BILINEAR_ALIGN_CORNERS_SLOT, SNUG_KERNEL(snug_resize_bilinear_f32),
                           snug_real_tap);
    case SNUG_UINT8:
        return emit_resize(node, &input, BILINEAR_ALIGN_CORNERS_SLOT, SNUG_KERNEL(snug_resize_bilinear_u8),
                           snug_real_tap);
    case SNUG_INT8: {
        snug_kernel_id kernel = SNUG_KERNEL(snug_resize_bilinear_s8);
        snug_override_resize_bilinear_s8(node, NULL, &kernel);
        return emit_resize(node, &input, BILINEAR_ALIGN_CORNERS_SLOT, kernel, snug_q10_tap);
    }
    case SNUG_INT16:
        return emit_resize(node, &input, BILINEAR_ALIGN_CORNERS_SLOT, SNUG_KERNEL(snug_resize_bilinear_s16),
                           snug_q10_tap);
    default: return snug_refuse_type(node, &input);
    }
}

const snug_operator snug_op_resize_nearest_neighbor = {.prepare = prepare_resize_nearest,
                                                       .code = SNUG_CODE_RESIZE_NEAREST_NEIGHBOR,
                                                       .options = SNUG_OPTIONS_RESIZE_NEAREST_NEIGHBOR,
                                                       .min_inputs = 2,
                                                       .max_inputs = 2,
                                                       .outputs = 1,
                                                       .convert = snug_convert_outputs};
const snug_operator snug_op_resize_bilinear = {.prepare = prepare_resize_bilinear,
                                               .code = SNUG_CODE_RESIZE_BILINEAR,
                                               .options = SNUG_OPTIONS_RESIZE_BILINEAR,
                                               .min_inputs = 2,
                                               .max_inputs = 2,
                                               .outputs = 1,
                                               .convert = snug_convert_outputs};
