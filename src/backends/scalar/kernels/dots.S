/* dots.h for ARMv6-M, at 20 cycles for 4 products. */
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

.macro dots_step
    ldrsb r3, [r1, r0]
    add r3, lr
    add_dot_product r8, r2
    add_dot_product r10, r4
    add_dot_product r11, r5
    add_dot_product r12, r6
    adds r0, #1
.endm

open_function snug_scalar_add_dots
    save_registers
    push {r0}
    expect snug_scalar_dots.sums, 0
    expect_words 16, snug_scalar_dots.input_zero, snug_scalar_dots.filters
    ldmia r0!, {r4-r7}
    mov r8, r4
    mov r10, r5
    mov r11, r6
    mov r12, r7
    ldmia r0!, {r7}
    negs r7, r7
    mov lr, r7
    ldmia r0!, {r4-r6}
    adds r1, r3
    adds r2, r3
    adds r4, r2
    adds r5, r2
    adds r6, r2
    negs r0, r3
    find_entry r7, r3, .Ldots_steps
    mov pc, r7
    four_steps .Ldots_steps, dots_step
    bne .Ldots_steps

    pop {r0}
    mov r4, r8
    mov r5, r10
    mov r6, r11
    mov r7, r12
    stmia r0!, {r4-r7}
    restore_and_return
close_function snug_scalar_add_dots
#endif
