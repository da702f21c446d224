/* The inner loops of dots.h. */
#include "backends/arm_dsp/kernels/assembly.h"

#if SNUG_HAVE_ARM_DSP
#include "backends/arm_dsp/kernels/dots.h"

/* Each leaves the next group of values in r8 and r9; r11 holds the input offsets. */
.macro load_group_s8
    ldr r9, [r1], #4
    sxtab16 r8, r11, r9
    sxtab16 r9, r11, r9, ror #8
.endm

.macro load_group_s16
    ldr r9, [r1, #4]
    ldr r0, [r1], #8
    pkhbt r8, r0, r9, lsl #16
    pkhtb r9, r9, r0, asr #16
.endm

/* The group times the four weights in `word`. */
.macro dot_filter sum, word
    sxtb16 r0, \word
    sxtb16 \word, \word, ror #8
    smlad \sum, r0, r8, \sum
    smlad \sum, \word, r9, \sum
.endm

/* r1 walks the input; the filters are at r2, r2 + r3, r10 and r10 + r3, and their sums in r4-r7. Loads come in runs,
 * for the reason that products.S gives. */
.macro dot_step load_group
    ldr.w r12, [r2, r3]
    ldr lr, [r2], #4
    \load_group
    dot_filter r5, r12
    dot_filter r4, lr
    ldr.w r12, [r10, r3]
    ldr lr, [r10], #4
    dot_filter r7, r12
    dot_filter r6, lr
.endm

/* The input ends at the address that the frame has at `end`. */
.macro dot_loop label, load_group, end
    unrolled \label, dot_step \load_group
    ldr r0, [sp, #\end]
    cmp r1, r0
    bne \label
.endm

.macro define_group_dots name, load_group, group_shift
begin_function \name, 8
    add r12, r1, r3, lsl #\group_shift
    str r0, [sp]
    str r12, [sp, #4]
    expect snug_dsp_dots.sums, 0
    expect_words 16, snug_dsp_dots.step, snug_dsp_dots.leap, snug_dsp_dots.input_zero
    ldm r0, {r4-r8, r10, r11}
    mov r12, r3
    mov r3, r8
    add r10, r2
    rsb r11, r11, #0
    pkhbt r11, r11, r11, lsl #16
    loop_entry r12, lr, .L\name, 4
    bx r12
    dot_loop .L\name, \load_group, 4
    ldr r0, [sp]
    stm r0!, {r4-r7}
    return_from_function 8
close_function \name
.endm

define_group_dots snug_dsp_add_group_dots, load_group_s8, 2
define_group_dots snug_dsp_add_group_dots_s16, load_group_s16, 3

    .equ BLOCKS_OUTPUT, 0
    .equ BLOCKS_MULTIPLIERS, 4
    .equ BLOCKS_MULTIPLIER_STEP, 8
    .equ BLOCKS_ZERO, 12
    .equ BLOCKS_BIAS, 16
    .equ BLOCKS_BIAS_END, 20
    .equ BLOCKS_ENTRY, 24
    .equ BLOCKS_INPUT_END, 28
    .equ BLOCKS_FRAME, 32

.macro store_dot sum
    ldrd r10, lr, [r8]
    add r8, r9
    requantize \sum, r10, lr, r12, 1
    strb \sum, [r1], #1
.endm

begin_function snug_dsp_plain_blocks, BLOCKS_FRAME
    ldr r12, [r0, #snug_dsp_job.shape]
    expect snug_dsp_job.multipliers, snug_dsp_job.bias+4
    ldrd r8, r4, [r0, #snug_dsp_job.bias]
    mov r5, r3
    ldrsb r6, [r12, #snug_dsp_shape.output_zero]
    ldrh r9, [r12, #snug_dsp_shape.channels]
    bic r9, #3
    add r9, r8, r9, lsl #2
    ldrh r3, [r12, #snug_dsp_shape.depth]
    lsr r10, r3, #2
    loop_entry r10, lr, .Lplain_block_loop, 4
    stm sp, {r2, r4-r6, r8-r10}
    load_input_offsets r11, r12
    ldr r2, [r0, #snug_dsp_job.weights]
    add r1, r3
    str r1, [sp, #BLOCKS_INPUT_END]
    mov r0, r1
1:  ldm r8!, {r4-r7}
    str r8, [sp, #BLOCKS_BIAS]
    subs r1, r0, r3
    add r10, r2, r3, lsl #1
    ldr pc, [sp, #BLOCKS_ENTRY]
    dot_loop .Lplain_block_loop, load_group_s8, BLOCKS_INPUT_END
    add r2, r10, r3
    ldm sp, {r1, r8, r9, r12}
    store_dot r4
    store_dot r5
    store_dot r6
    store_dot r7
    strd r1, r8, [sp, #BLOCKS_OUTPUT]
    ldrd r8, r9, [sp, #BLOCKS_BIAS]
    cmp r8, r9
    bne 1b
    return_from_function BLOCKS_FRAME
close_function snug_dsp_plain_blocks

#endif
