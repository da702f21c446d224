/* The inner loop of wide.h. A tile is both filters by two vectors, or by one for an odd last vector.
 *
 *   r0   the filters       r1, r1 + r3   the vectors       r2   the input offsets       r8-r11   a group of weights
 *   r5, r7   the first vector's sums       r4, r6   the second's */
#include "backends/arm_dsp/kernels/assembly.h"

#if SNUG_HAVE_ARM_DSP
#include "backends/arm_dsp/kernels/wide.h"

    .equ WIDE_OUTPUTS, 0  /* both, then their step */
    .equ WIDE_COUNT, 12
    .equ WIDE_ADVANCE, 16 /* from the end of a vector to the start of the next but one */
    .equ WIDE_FILTERS, 20
    .equ WIDE_OVERLAP, 24
    .equ WIDE_ZERO, 28
    .equ WIDE_END, 32     /* of the groups */
    .equ WIDE_ENTRY, 36
    .equ WIDE_FRAME, 40

    expect snug_dsp_wide_group.size, 16

/* The four values in r12 times the group. */
.macro wide_vector sum0, sum1, start0, start1
    sxtab16 lr, r2, r12
    sxtab16 r12, r2, r12, ror #8
    smlad \sum0, lr, r8, \start0
    smlad \sum1, lr, r10, \start1
    smlad \sum0, r12, r9, \sum0
    smlad \sum1, r12, r11, \sum1
.endm

/* Single loads follow one another in a cycle each. */
.macro wide_load_group
    ldr.w r9, [r0, #4]
    ldr.w r10, [r0, #8]
    ldr.w r11, [r0, #12]
    ldr r8, [r0], #16
.endm

.macro wide_pair_step start0, start1
    wide_load_group
    ldr.w r12, [r1, r3]
    wide_vector r4, r6, \start0, \start1
    ldr r12, [r1], #4
    wide_vector r5, r7, r5, r7
.endm

begin_function snug_dsp_multiply_wide, WIDE_FRAME
    expect snug_dsp_wide_job.outputs, 0
    expect_words 8, snug_dsp_wide_job.output_step, snug_dsp_wide_job.count, snug_dsp_wide_job.depth
    expect_words 20, snug_dsp_wide_job.filters, snug_dsp_wide_job.input_zero, snug_dsp_wide_job.output_zero
    ldr r3, [r0, #snug_dsp_wide_job.input_step]
    ldm r0, {r0, r4-r10}
    rsb r2, r9, #0
    pkhbt r2, r2, r2, lsl #16
    rsb r9, r7, #0
    and r9, #3
    subs r12, r7, #1
    rsb r7, r7, r3, lsl #1
    lsrs r12, #2                  /* the groups after the first */
    add r11, r8, r12, lsl #4
    add r11, #8 + 16
    adr.w lr, .Lwide_pair_sums
    orr lr, #1
    beq 1f
    loop_entry r12, lr, .Lwide_pair_loop, 4
    mov lr, r12
1:  stm sp, {r0, r4-r11, lr}
    cmp r6, #1
    beq .Lwide_single

.Lwide_pair:
    ldr r0, [sp, #WIDE_FILTERS]
    ldr r4, [sp, #WIDE_OVERLAP]
    ldm r0!, {r5, r7-r11}
    ldr.w r12, [r1, r3]
    sxtab16 lr, r2, r12
    sxtab16 r6, r2, r12, ror #8
    ldr r12, [r1], #4
    subs r1, r4
    smlad r4, lr, r8, r5
    smlad lr, lr, r10, r7
    smlad r4, r6, r9, r4
    smlad r6, r6, r11, lr
    wide_vector r5, r7, r5, r7
    ldr pc, [sp, #WIDE_ENTRY]
    unrolled .Lwide_pair_loop, wide_pair_step r4, r6
    ldr r12, [sp, #WIDE_END]
    cmp r0, r12
    bne .Lwide_pair_loop
.Lwide_pair_sums:
    landing_pad
    ldm r0, {r8-r11}
    ldr lr, [sp, #WIDE_ZERO]
    requantize r5, r8, r9, lr, 1
    requantize r4, r8, r9, lr, 1
    requantize r7, r10, r11, lr, 1
    requantize r6, r10, r11, lr, 1
    ldm sp, {r8-r12}
    strb r5, [r8]
    strb r7, [r9]
    strb r4, [r8, r10]
    strb r6, [r9, r10]
    add r8, r8, r10, lsl #1
    add r9, r9, r10, lsl #1
    add r1, r12
    sub r11, #2
    str r8, [sp, #WIDE_OUTPUTS]
    str r9, [sp, #WIDE_OUTPUTS + 4]
    str r11, [sp, #WIDE_COUNT]
    cmp r11, #1
    bhi .Lwide_pair
    bne 3f

.Lwide_single:
    ldrd r0, r4, [sp, #WIDE_FILTERS]
    ldr r3, [sp, #WIDE_END]
    ldm r0!, {r5, r7-r11}
    ldr r12, [r1], #4
    subs r1, r4
    b 2f
1:  wide_load_group
    ldr r12, [r1], #4
2:  wide_vector r5, r7, r5, r7
    cmp r0, r3
    bne 1b
    ldm r0, {r8-r11}
    ldr lr, [sp, #WIDE_ZERO]
    ldrd r0, r1, [sp, #WIDE_OUTPUTS]
    requantize r5, r8, r9, lr, 1
    requantize r7, r10, r11, lr, 1
    strb r5, [r0]
    strb r7, [r1]
3:  return_from_function WIDE_FRAME
close_function snug_dsp_multiply_wide

#endif
