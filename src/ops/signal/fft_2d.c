/* RFFT2D, which is also how the converter writes a transform of vectors: as one of matrices with one line. */
#include "kernels/portable/fft_2d.h"
#include "builder/move.h"
#include "kernels/elementary.h"
#include "kernels/portable/complex.h"
#include "ops/signal/fft.h"

#include <snug/operators.h>

static snug_ref make_whole_turn(snug_node *node, uint32_t length) {
    snug_ref ref = SNUG_ABSENT;
    snug_complex *turns = snug_new_table(node, (uint64_t)length * sizeof *turns, &ref);
    for (uint32_t k = 0; turns && k < length; k++) {
        double angle = 2 * SNUG_FFT_PI * k / length;
        turns[k] = (snug_complex){(float)snug_cosine(angle), (float)-snug_sine(angle)};
    }
    return ref;
}

typedef struct fft_2d_job {
    snug_arg input, output;
    snug_fft_2d_params params;
    uint32_t rows;
} fft_2d_job;

static SNUG_OWN_FRAME snug_status resolve_fft_2d(snug_node *node, fft_2d_job *job) {
    snug_fetch_input(node, 0, &job->input);
    snug_fetch_output(node, 0, &job->output);
    if (job->input.tensor.type != SNUG_FLOAT32) return snug_refuse_type(node, &job->input);
    SNUG_TRY(snug_require_type(node, &job->output, SNUG_COMPLEX64));
    snug_shape shape = job->input.tensor.shape;
    SNUG_REQUIRE(node, shape.rank >= 2, "its input has rank %d; expected at least 2", (int)shape.rank);
    int32_t *matrix = shape.dims + shape.rank - 2, lengths[2];
    SNUG_TRY(snug_read_ints(node, 1, 2, lengths));
    for (uint32_t axis = 0; axis < 2; axis++)
        SNUG_SUPPORT(node, lengths[axis] >= 1 && lengths[axis] <= SNUG_FFT_MAX_LENGTH,
                     "it has a length of %d; expected 1 to %d", (int)lengths[axis], SNUG_FFT_MAX_LENGTH);
    uint32_t matrices = snug_shape_span(&shape, 0, shape.rank - 2);
    job->rows = snug_common_rows(job->input.rows, matrices);
    job->params = (snug_fft_2d_params){.line = {.length = (uint32_t)lengths[1],
                                                .samples = (uint32_t)snug_min(matrix[1], lengths[1]),
                                                .quarter_wave = lengths[1] % 4 == 0},
                                       .matrices = matrices / job->rows,
                                       .in_height = (uint32_t)matrix[0],
                                       .in_width = (uint32_t)matrix[1],
                                       .height = (uint32_t)lengths[0]};
    matrix[0] = lengths[0];
    matrix[1] = lengths[1] / 2 + 1;
    return snug_resolve_shape(node, &job->output, &shape);
}

static snug_status emit_fft_lines(snug_node *node, const fft_2d_job *job, const snug_arg *lines) {
    const snug_fft_params *line = &job->params.line;
    bool is_quick = snug_is_quick_fft_length(line->length);
    snug_ref table = is_quick ? snug_make_twiddles(node, SNUG_FLOAT32, line) : make_whole_turn(node, line->length);
    snug_begin_step(node, is_quick ? SNUG_KERNEL(snug_fft_lines_f32) : SNUG_KERNEL(snug_fft_any_lines_f32), job->rows);
    snug_write_rows(node, lines);
    snug_read_rows(node, &job->input);
    snug_use(node, table);
    if (!is_quick) snug_use_scratch(node, 2 * sizeof(snug_complex) * line->length);
    return snug_end_step(node, &job->params, sizeof job->params, 0);
}

static SNUG_OWN_FRAME snug_status emit_fft_both_ways(snug_node *node, const fft_2d_job *job) {
    snug_arg lines = snug_new_temporary(node, SNUG_COMPLEX64, &job->output.tensor.shape);
    SNUG_TRY(emit_fft_lines(node, job, &lines));
    snug_ref table = make_whole_turn(node, job->params.height);
    snug_begin_step(node, SNUG_KERNEL(snug_fft_columns_c64), job->rows);
    snug_write_rows(node, &job->output);
    snug_read_rows(node, &lines);
    snug_use(node, table);
    snug_use_scratch(node, 2 * sizeof(snug_complex) * job->params.height);
    return snug_end_step(node, &job->params, sizeof job->params, SNUG_IN_PLACE);
}

static snug_status prepare_rfft2d(snug_node *node) {
    static const snug_arg zeros = {.present = false};
    fft_2d_job job;
    SNUG_TRY(resolve_fft_2d(node, &job));
    if (!job.input.tensor.count) return snug_emit_fill(node, &job.output, &zeros);
    return job.params.height == 1 ? emit_fft_lines(node, &job, &job.output) : emit_fft_both_ways(node, &job);
}

const snug_operator snug_op_rfft2d = {
    .prepare = prepare_rfft2d, .code = SNUG_CODE_RFFT2D, .min_inputs = 2, .max_inputs = 2, .outputs = 1};
