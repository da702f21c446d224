/* dots.h for ARMv6-M, at 20 cycles for 4 products, or 16 from columns. */
#include "backends/scalar/kernels/target.h"

#if SNUG_HAVE_ARMV6M
#include "backends/scalar/kernels/assembly.h"
#include "backends/scalar/kernels/dots.h"

/* r0 an index that rises to zero     r2, r4 to r6 the filters' ends     r8, r10 to r12 the sums
 * r1 the values' end                 lr the zero point, negated */

.macro add_dot_product sum, filter
    ldrsb r7, [\filter, r0]
    muls r7, r3
    add \sum, r7
.endm

.macro add_dot_products
    add_dot_product r8, r2
    add_dot_product r10, r4
    add_dot_product r11, r5
    add_dot_product r12, r6
    adds r0, #1
.endm

.macro dots_step
    ldrsb r3, [r1, r0]
    add r3, lr
    add_dot_products
.endm

.macro dots_step_s16
    lsls r3, r0, #1
    ldrsh r3, [r1, r3]
    add_dot_products
.endm

/* Leaves r0 after the sums. */
.macro load_dot_sums
    save_registers
    push {r0}
    expect snug_scalar_dots.sums, 0
    ldmia r0!, {r4-r7}
    mov r8, r4
    mov r10, r5
    mov r11, r6
    mov r12, r7
.endm

.macro sum_dots_and_return loop, step
    adds r1, r3
    negs r3, r3
    find_entry r7, r0, r3, \loop
    movs r0, r3
    mov pc, r7
    four_steps \loop, \step
    bne \loop

    pop {r0}
    mov r4, r8
    mov r5, r10
    mov r6, r11
    mov r7, r12
    stmia r0!, {r4-r7}
    restore_and_return
.endm

.macro load_dot_filters
    expect_words 16, snug_scalar_dots.input_zero, snug_scalar_dots.filters
    ldmia r0!, {r7}
    negs r7, r7
    mov lr, r7
    ldmia r0!, {r4-r6}
    adds r2, r3
    adds r4, r2
    adds r5, r2
    adds r6, r2
.endm

open_function snug_scalar_add_dots
    load_dot_sums
    load_dot_filters
    sum_dots_and_return .Ldots_steps, dots_step
close_function snug_scalar_add_dots

open_function snug_scalar_add_dots_s16
    load_dot_sums
    load_dot_filters
    adds r1, r3
    sum_dots_and_return .Ldots_steps_s16, dots_step_s16
close_function snug_scalar_add_dots_s16

.macro add_column_product sum, shift
    asrs r7, r4, #\shift
    muls r7, r3
    add \sum, r7
.endm

.macro columns_step
    ldrsb r3, [r1, r0]
    ldmia r2!, {r4}
    add_column_product r12, 24
    add_column_product r11, 16
    add_column_product r10, 8
    muls r4, r3
    add r8, r4
    adds r0, #1
.endm

open_function snug_scalar_add_columns
    load_dot_sums
    sum_dots_and_return .Lcolumns_steps, columns_step
close_function snug_scalar_add_columns
#endif
