/* COMPLEX_ABS, REAL and IMAG. */
#include "kernels/portable/complex.h"
#include "ops/elementwise/elementwise.h"

static snug_status emit_real_of_complex(snug_node *node, snug_kernel_id kernel) {
    snug_unary unary;
    SNUG_TRY(snug_open_unary(node, NULL, &unary));
    if (unary.input.tensor.type != SNUG_COMPLEX64) return snug_refuse_type(node, &unary.input);
    SNUG_TRY(snug_require_type(node, &unary.output, SNUG_FLOAT32));
    snug_map map = {unary.input.tensor.count / unary.input.rows};
    unary.kernel = kernel;
    snug_begin_unary(node, &unary, unary.input.rows);
    return snug_end_step(node, &map, sizeof map, 0);
}

static snug_status prepare_complex_abs(snug_node *node) {
    return emit_real_of_complex(node, SNUG_KERNEL(snug_magnitude_c64));
}

static snug_status prepare_real(snug_node *node) { return emit_real_of_complex(node, SNUG_KERNEL(snug_real_part_c64)); }

static snug_status prepare_imag(snug_node *node) {
    return emit_real_of_complex(node, SNUG_KERNEL(snug_imaginary_part_c64));
}

const snug_operator snug_op_complex_abs = {SNUG_TAKES(1, COMPLEX_ABS, prepare_complex_abs)};
const snug_operator snug_op_real = {SNUG_TAKES(1, REAL, prepare_real)};
const snug_operator snug_op_imag = {SNUG_TAKES(1, IMAG, prepare_imag)};
