/* The loop of packed_sums.h.
 *
 *   r0   the sums       r1   the groups       lr   the values, up to r12       r8-r11   a group of weights
 *   r5, r7   the even filters' sums       r4, r6   those, plus 256 times the odd filters' */
#include "backends/arm_dsp/kernels/assembly.h"

#if SNUG_HAVE_ARM_DSP
#include "backends/arm_dsp/kernels/packed_sums.h"

    .equ SUMS_FIRST_VALUES, 0
    .equ SUMS_LATER_VALUES_AT, 4
    .equ SUMS_END, 8
    .equ SUMS_ENTRY, 12
    .equ SUMS_FRAME, 16

    expect snug_dsp_sum_group.size, 16

/* Single loads follow one another in a cycle each. `values` is the address of the group's values. */
.macro sum_packed_group start0, start2, values:vararg
    ldr.w r2, \values
    ldr.w r9, [r1, #4]
    ldr.w r10, [r1, #8]
    ldr.w r11, [r1, #12]
    ldr r8, [r1], #16
    sxtb16 r3, r2, ror #8
    sxtb16 r2, r2
    smlad r4, r8, r2, \start0
    smlad r6, r9, r2, \start2
    smlad r4, r10, r3, r4
    smlad r6, r11, r3, r6
    .irp word, r8, r9, r10, r11
    sxtb16 \word, \word
    .endr
    smlad r5, r8, r2, r5
    smlad r7, r9, r2, r7
    smlad r5, r10, r3, r5
    smlad r7, r11, r3, r7
.endm

.macro sum_packed_step
    sum_packed_group r4, r6, [lr], #4
.endm

begin_function snug_dsp_sum_packed, SUMS_FRAME
    expect_words 0, snug_dsp_packed_shape.depth, snug_dsp_packed_shape.count
    ldrd r8, r6, [r3]
    add r6, r0, r6, lsl #2
    add r12, r2, r8
    ldr r4, [r2]
    sub r8, #1
    and r5, r8, #3
    adds r5, #1
    add r5, r2
    adr.w r7, .Lpacked_sums_made
    orr r7, #1
    lsrs r8, #2
    beq 1f
    loop_entry r8, r3, .Lpacked_sums_loop, 8
    mov r7, r8
1:  stm sp, {r4-r7}
2:  ldr r5, [r0]
    ldr r7, [r0, #8]
    ldr lr, [sp, #SUMS_LATER_VALUES_AT]
    sum_packed_group r5, r7, [sp, #SUMS_FIRST_VALUES]
    ldr pc, [sp, #SUMS_ENTRY]
    unrolled .Lpacked_sums_loop, sum_packed_step
    cmp lr, r12
    bne .Lpacked_sums_loop
.Lpacked_sums_made:
    landing_pad
    ldr r2, [r0, #4]
    ldr r3, [r0, #12]
    ldr r9, [sp, #SUMS_END]
    subs r4, r5
    subs r6, r7
    add r8, r3, r6, asr #8
    add r6, r2, r4, asr #8
    stm r0!, {r5-r8}
    cmp r0, r9
    blo 2b
    return_from_function SUMS_FRAME
close_function snug_dsp_sum_packed

#endif
