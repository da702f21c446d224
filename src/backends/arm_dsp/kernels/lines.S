/* See lines.h. r0 to r2 are the pointers, r3 is where a loop stops, r4 is the step and r5 to r9 are the terms. */
#include "backends/arm_dsp/kernels/assembly.h"

#if SNUG_HAVE_ARM_DSP
#include "backends/arm_dsp/kernels/lines.h"

/* `four` is a macro that makes four elements and moves the pointers on. `one` makes r10 from r10 and r11. */
.macro dsp_line_function name, four, one
begin_function \name, 0
    expect_words 0, snug_dsp_lines.out, snug_dsp_lines.a, snug_dsp_lines.b, snug_dsp_lines.count, snug_dsp_lines.b_step
    expect_words 20, snug_dsp_lines.lines, snug_dsp_lines.a_gap, snug_dsp_lines.b_gap, snug_dsp_lines.terms
    ldm r0, {r0-r12}
    push {r3, r5-r7}              /* count, lines and the gaps */
    mov r5, r8
    mov r6, r9
    mov r7, r10
    mov r8, r11
    mov r9, r12
1:  bics r3, r3, #3
    beq 3f
    add r3, r3, r0
    .p2align 2
2:  \four
    cmp r0, r3
    bne 2b
3:  ldr r3, [sp]
    ands r10, r3, #3
    bne 5f
4:  ldr r10, [sp, #4]
    ldr r11, [sp, #8]
    ldr r12, [sp, #12]
    add r1, r1, r11
    add r2, r2, r12
    subs r10, r10, #1
    str r10, [sp, #4]
    bne 1b
    return_from_function 16

5:  add r12, r0, r10
6:  ldrsb r10, [r1], #1
    ldrsb r11, [r2]
    add r2, r2, r4, lsr #3
    \one
    strb r10, [r0], #1
    cmp r0, r12
    bne 6b
    b 4b
close_function \name
.endm

.macro dsp_sum_one a=r10, b=r11
    mla \a, \a, r5, r7
    mla \a, \b, r6, \a
    asr \a, \a, r8
    ssat \a, #8, \a
.endm

.macro dsp_sum_four
    ldrsb r10, [r1], #4
    ldrsb r11, [r2]
    ldrsb r12, [r2, #1]
    ldrsb lr, [r2, #2]
    ldrsb r9, [r1, #-3]
    dsp_sum_one
    dsp_sum_one r9, r12
    strb r10, [r0], #4
    strb r9, [r0, #-3]
    ldrsb r10, [r1, #-2]
    ldrsb r9, [r1, #-1]
    ldrsb r12, [r2, #3]
    add r2, r2, r4, lsr #1
    dsp_sum_one r10, lr
    dsp_sum_one r9, r12
    strb r10, [r0, #-2]
    strb r9, [r0, #-1]
.endm

dsp_line_function snug_dsp_sum_lines, dsp_sum_four, dsp_sum_one

.macro dsp_scale_product product
    smmlar \product, \product, r7, \product
    smmlar \product, \product, r8, r9
    ssat \product, #8, \product
.endm

.macro dsp_multiply_one
    add r10, r10, r5
    add r11, r11, r6
    smulbb r10, r10, r11
    dsp_scale_product r10
.endm

/* Even elements are widened first. That leaves no register for all of b, so it is loaded again. */
.macro dsp_multiply_four
    ldr r10, [r1], #4
    ldr r11, [r2]
    sxtab16 r12, r5, r10
    sxtab16 r11, r6, r11
    smulbb lr, r12, r11
    smultt r12, r12, r11
    ldr r11, [r2]
    add r2, r2, r4, lsr #1
    dsp_scale_product lr
    dsp_scale_product r12
    strb lr, [r0], #4
    strb r12, [r0, #-2]
    sxtab16 r10, r5, r10, ror #8
    sxtab16 r11, r6, r11, ror #8
    smulbb lr, r10, r11
    smultt r12, r10, r11
    dsp_scale_product lr
    dsp_scale_product r12
    strb lr, [r0, #-3]
    strb r12, [r0, #-1]
.endm

dsp_line_function snug_dsp_multiply_lines, dsp_multiply_four, dsp_multiply_one

#endif
