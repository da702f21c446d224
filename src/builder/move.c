#include "builder/move.h"

#include "builder/backend.h"
#include "builder/heads.h"
#include "kernels/fixed.h"

snug_status snug_moved_output(snug_node *node, uint32_t position, const snug_arg *input, const snug_shape *shape,
                              snug_arg *output) {
    snug_fetch_output(node, position, output);
    if (!snug_element_bytes(input) || input->tensor.type == SNUG_RESOURCE) return snug_refuse_type(node, input);
    SNUG_TRY(snug_require_type(node, output, input->tensor.type));
    return snug_resolve_shape(node, output, shape);
}

snug_status snug_empty_output(snug_node *node, const snug_arg *output) {
    snug_constant_output(node, output);
    return snug_node_status(node);
}

snug_status snug_emit_fill(snug_node *node, const snug_arg *output, const snug_arg *value) {
    if (!output->tensor.count) return snug_empty_output(node, output);
    snug_fill_params params = {output->tensor.bytes / output->rows, snug_element_bytes(output)};
    snug_begin_step(node, SNUG_KERNEL(snug_fill), output->rows);
    snug_write_rows(node, output);
    snug_read(node, value);
    return snug_end_step(node, &params, sizeof params, 0);
}

uint32_t snug_moved_rows(const snug_arg *input, const snug_arg *output) {
    const snug_shape *from = &input->tensor.shape, *to = &output->tensor.shape;
    uint32_t outer = 1;
    for (int32_t i = 0, o = 0; i < from->rank && o < to->rank;) {
        if (from->dims[i] == to->dims[o]) {
            outer *= (uint32_t)from->dims[i++];
            o++;
        } else if (from->dims[i] == 1) {
            i++;
        } else if (to->dims[o] == 1) {
            o++;
        } else {
            break;
        }
    }
    return input->rows > 1 && outer % input->rows == 0 ? input->rows : output->rows;
}

typedef struct span_mapping {
    const snug_move *move;
    snug_span_source *source;
    const void *context;
} span_mapping;

static void rows_behind_span(const void *context, uint32_t row, int32_t *first, int32_t *end) {
    const span_mapping *mapping = context;
    uint32_t output_bytes = mapping->move->output_row_bytes, input_bytes = mapping->move->input_row_bytes;
    snug_byte_span span =
        mapping->source(mapping->context, (snug_byte_span){row * output_bytes, (row + 1) * output_bytes});
    *first = *end = 0;
    if (span.first >= span.end) return;
    *first = (int32_t)(span.first / input_bytes);
    *end = (int32_t)((span.end - 1) / input_bytes + 1);
}

/* The slope is the input rows that are read over the rows that read them. A step's record holds only a small divisor,
 * so a large one gives way to one with many factors. */
static snug_reach fit_span_reach(const span_mapping *mapping, uint32_t rows) {
    enum { ROUND_DIVISOR = 240 };
    uint32_t first_row = rows, end_row = 0;
    int32_t lowest = INT32_MAX, highest = 0;
    for (uint32_t row = 0; row < rows; row++) {
        int32_t first, end;
        rows_behind_span(mapping, row, &first, &end);
        if (first == end) continue;
        if (row < first_row) first_row = row;
        end_row = row + 1;
        if (first < lowest) lowest = first;
        if (end > highest) highest = end;
    }
    if (!end_row) return SNUG_ROW_FOR_ROW;
    uint32_t stride = (uint32_t)(highest - lowest), divisor = end_row - first_row;
    if (divisor > ROUND_DIVISOR) {
        stride = (stride * ROUND_DIVISOR + divisor / 2) / divisor;
        divisor = ROUND_DIVISOR;
    }
    return snug_fit_reach(stride, divisor, rows, rows_behind_span, mapping);
}

void snug_read_spans(snug_node *node, const snug_arg *input, const snug_move *move, uint32_t rows,
                     snug_span_source *source, const void *context) {
    uint32_t input_rows = input->tensor.bytes ? input->tensor.bytes / move->input_row_bytes : 1;
    if (input_rows > 1 && !input->tensor.data) {
        snug_reach reach = fit_span_reach(&(span_mapping){move, source, context}, rows);
        if (reach.extent < input_rows) {
            snug_read_reach(node, input, input_rows, reach);
            return;
        }
    }
    snug_read(node, input);
}

typedef struct run_survey {
    const void *params;
    snug_run_finder *find;
    uint32_t runs_per_row; /* bounds the effort: a row with more may read anything */
    uint32_t input_bytes;
} run_survey;

static snug_byte_span survey_runs(const void *context, snug_byte_span output) {
    const run_survey *survey = context;
    snug_byte_span read = {UINT32_MAX, 0};
    for (uint32_t runs = 0; output.first < output.end; runs++) {
        if (runs == survey->runs_per_row) return (snug_byte_span){0, survey->input_bytes};
        snug_block_run run = survey->find(survey->params, NULL, output.first);
        snug_clip_run(&run, output.end - output.first);
        output.first += run.bytes * run.count;
        if (run.from < 0) continue;
        int32_t last = run.from + (int32_t)(run.count - 1) * run.stride;
        uint32_t first = (uint32_t)snug_min(run.from, last), end = (uint32_t)snug_max(run.from, last) + run.bytes;
        if (first < read.first) read.first = first;
        if (end > read.end) read.end = end;
    }
    return read;
}

static void begin_moved_rows(snug_node *node, snug_kernel_id kernel, const snug_arg *input, const snug_arg *output,
                             snug_move *params, uint32_t rows) {
    *params = (snug_move){output->tensor.bytes / rows, input->tensor.bytes / input->rows};
    snug_begin_step(node, kernel, rows);
    snug_write_rows(node, output);
}

static void read_found_runs(snug_node *node, const snug_arg *input, const snug_move *params, uint32_t rows,
                            snug_run_finder *find) {
    enum { SURVEYED_RUNS = 1 << 19 };
    snug_read_spans(node, input, params, rows, survey_runs,
                    &(run_survey){params, find, SURVEYED_RUNS / rows, input->tensor.bytes});
}

void snug_begin_move(snug_node *node, snug_kernel_id kernel, const snug_arg *input, const snug_arg *output,
                     snug_move *params, snug_run_finder *find) {
    uint32_t rows = find ? snug_moved_rows(input, output) : output->rows;
    begin_moved_rows(node, kernel, input, output, params, rows);
    if (find)
        read_found_runs(node, input, params, rows, find);
    else
        snug_read(node, input);
}

snug_status snug_describe_listed_axes(snug_node *node, const snug_arg *input, snug_listed_axes *described) {
    snug_arg list = snug_node_input(node, 1);
    const snug_shape *shape = &input->tensor.shape;
    *described = (snug_listed_axes){.listed = list.tensor.count,
                                    .rank = (uint8_t)shape->rank,
                                    .element_bytes = (uint8_t)snug_element_bytes(input),
                                    .index_bytes = (uint16_t)snug_element_bytes(&list)};
    for (int32_t axis = 0; axis < shape->rank; axis++) described->extents[axis] = (uint32_t)shape->dims[axis];
    return snug_require_indices(node, &list);
}

snug_walk snug_plain_walk(const snug_shape *shape) {
    snug_walk walk = {.rank = shape->rank};
    for (int32_t axis = 0; axis < shape->rank; axis++)
        walk.axes[axis] =
            (snug_strided_axis){(uint32_t)shape->dims[axis], (int32_t)snug_shape_span(shape, axis + 1, shape->rank)};
    return walk;
}

void snug_narrow_walk(snug_walk *walk, int32_t axis, int32_t first, int32_t extent, int32_t step) {
    snug_strided_axis *narrowed = &walk->axes[axis];
    if (extent > 0) walk->start += first * narrowed->stride;
    if (extent > 1) narrowed->stride *= step;
    narrowed->extent = (uint32_t)extent;
}

/* Turns a walk into as few axes as will do, in bytes. Returns how many: none if it reads one block. */
static uint32_t merge_walk_axes(const snug_walk *walk, uint32_t element_bytes, snug_strided_params *params) {
    uint32_t rank = 0;
    params->start = walk->start * (int32_t)element_bytes;
    params->block_bytes = element_bytes;
    params->axes[0] = (snug_strided_axis){1, 0};
    for (int32_t axis = walk->rank; axis--;) {
        uint32_t extent = walk->axes[axis].extent;
        if (extent == 1) continue;
        int32_t stride = walk->axes[axis].stride * (int32_t)element_bytes;
        snug_strided_axis *inner = &params->axes[rank ? rank - 1 : 0];
        if (!rank && stride == (int32_t)params->block_bytes)
            params->block_bytes *= extent;
        else if (rank && stride == inner->stride * (int32_t)inner->extent)
            inner->extent *= extent;
        else
            params->axes[rank++] = (snug_strided_axis){extent, stride};
    }
    return rank;
}

/* Begins the step that copies an output, and returns its rows; or makes the output without one, and returns 0. */
static SNUG_OWN_FRAME uint32_t begin_strided_copy(snug_node *node, const snug_arg *input, uint32_t position,
                                                  snug_strided_params *params, uint32_t rank) {
    snug_arg output;
    snug_fetch_output(node, position, &output);
    if (!rank && output.tensor.bytes == input->tensor.bytes) {
        snug_forward(node, input, &output);
        return 0;
    }
    if (!rank && snug_forward_slice(node, input, &output, (uint32_t)params->start)) return 0;
#ifdef SNUG_ALL_TARGETS
    if (rank == 2 && snug_split_heads_in_place(node, input, &output, params)) return 0;
#endif
    snug_kernel_id kernel = SNUG_KERNEL(snug_copy_strided);
    snug_override_copy_strided(node, NULL, &kernel);
    uint32_t rows = snug_moved_rows(input, &output);
    begin_moved_rows(node, kernel, input, &output, &params->move, rows);
    return rows;
}

static SNUG_OWN_FRAME snug_status copy_by_walk(snug_node *node, const snug_arg *input, const snug_walk *walk,
                                               uint32_t position) {
    snug_strided_params params;
    uint32_t rank = merge_walk_axes(walk, snug_element_bytes(input), &params);
    uint32_t rows = begin_strided_copy(node, input, position, &params, rank);
    if (!rows) return snug_node_status(node);
    read_found_runs(node, input, &params.move, rows, snug_find_strided_run);
    if (!rank && !input->tensor.data && !input->tensor.is_variable) snug_declare_slice(node, (uint32_t)params.start);
    return snug_end_step(node, &params, SNUG_BYTES_UP_TO(params, axes, rank ? rank : 1), SNUG_FINDS_EACH_ROW);
}

SNUG_OWN_FRAME bool snug_open_walked_output(snug_node *node, const snug_arg *input, uint32_t position,
                                            const snug_shape *shape) {
    snug_arg output;
    if (snug_moved_output(node, position, input, shape, &output) != SNUG_OK) return false;
    if (!output.tensor.count) snug_empty_output(node, &output);
    return output.tensor.count != 0;
}

static SNUG_OWN_FRAME bool open_as_declared(snug_node *node, const snug_arg *input, uint32_t position,
                                            const snug_shape *shape) {
    snug_shape declared = snug_shape_as_declared(node, position, shape);
    return snug_open_walked_output(node, input, position, &declared);
}

snug_status snug_emit_walk(snug_node *node, const snug_arg *input, snug_walk *walk, uint32_t position,
                           const snug_shape *shape) {
    if (node->take_walk) return node->take_walk(node, input, walk, position, shape);
    return open_as_declared(node, input, position, shape) ? copy_by_walk(node, input, walk, position)
                                                          : snug_node_status(node);
}
