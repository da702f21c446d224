/* The inner loops of two_pixels.h. r0 walks the weights and r1 the list. The left pixel's sums are in r4-r7, and the right
 * one's in r8-r11. */
#include "backends/arm_dsp/kernels/assembly.h"

#if SNUG_HAVE_ARM_DSP
#include "backends/arm_dsp/kernels/two_pixels.h"

    .equ TWO_PIXELS_OUTPUT, 0
    .equ TWO_PIXELS_COUNT, 4
    .equ TWO_PIXELS_OFFSET, 8      /* from every tap */
    .equ TWO_PIXELS_LAST_BLOCK, 12 /* the offset of the left pixel's last block */
    .equ TWO_PIXELS_CHANNELS, 16
    .equ TWO_PIXELS_ZERO, 20
    .equ TWO_PIXELS_WEIGHTS, 24
    .equ TWO_PIXELS_LIST, 28
    .equ TWO_PIXELS_LIST_END, 32
    .equ TWO_PIXELS_FRAME, 36

    expect snug_dsp_tap_pair.size, 16

/* Each adds one channel of two columns, in `values`, times the weights in `word`. The first two columns have only one
 * tap of the right pixel, and the last two only one of the left. */
.macro add_first_columns left, right, values, word
    smlad \left, \values, \word, \left
    smlatb \right, \values, \word, \right
.endm

.macro add_last_columns left, right, values, word
    smlabt \left, \values, \word, \left
    smlad \right, \values, \word, \right
.endm

/* The same as add_first_columns, with the bias in `right`. */
.macro start_columns left, right, values, word
    smlad \left, \values, \word, \right
    smlatb \right, \values, \word, \right
.endm

/* Transposes the next two columns into r12 and r3, and loads the first of `words` words of weights into lr. */
.macro load_columns words
    ldr r12, [sp, #TWO_PIXELS_OFFSET]
    ldr r3, [r1, #4]
    ldr r2, [r1], #8
    ldr lr, [r0], #4 * \words
    ldr r3, [r3, r12]
    ldr r2, [r2, r12]
    pkhbt r12, r2, r3, lsl #16
    pkhtb r3, r3, r2, asr #16
.endm

.macro outer_columns add
    load_columns 4
    sxtb16 r2, r12
    \add r4, r8, r2, lr
    sxtb16 r12, r12, ror #8
    ldr lr, [r0, #-12]
    ldr r2, [r0, #-8]
    \add r5, r9, r12, lr
    sxtb16 r12, r3
    \add r6, r10, r12, r2
    sxtb16 r3, r3, ror #8
    ldr r2, [r0, #-4]
    \add r7, r11, r3, r2
.endm

/* Columns 2 and 3 meet weights 1 and 2 in the right pixel, and weights 2 and 3 in the left. */
.macro middle_columns
    load_columns 8
    sxtb16 r2, r12
    smlad r8, r2, lr, r8
    ldr lr, [r0, #-16]
    smlad r4, r2, lr, r4
    sxtb16 r12, r12, ror #8
    ldr r2, [r0, #-28]
    ldr lr, [r0, #-12]
    smlad r9, r12, r2, r9
    smlad r5, r12, lr, r5
    sxtb16 r12, r3
    ldr r2, [r0, #-24]
    ldr lr, [r0, #-8]
    smlad r10, r12, r2, r10
    smlad r6, r12, lr, r6
    sxtb16 r3, r3, ror #8
    ldr r2, [r0, #-20]
    ldr lr, [r0, #-4]
    smlad r11, r3, r2, r11
    smlad r7, r3, lr, r7
.endm

.macro three_by_three_rows
    outer_columns start_columns
    outer_columns add_last_columns
    .rept 2
    outer_columns add_first_columns
    outer_columns add_last_columns
    .endr
.endm

.macro five_wide_rows
    mov r4, r8
    mov r5, r9
    mov r6, r10
    mov r7, r11
6:  outer_columns add_first_columns
    middle_columns
    outer_columns add_last_columns
    ldr r2, [sp, #TWO_PIXELS_LIST_END]
    cmp r1, r2
    bne 6b
.endm

.macro requantize_two_pixels left, right, excess, power, signed
    requantize \left, \excess, \power, r3, \signed
    requantize \right, \excess, \power, r3, \signed
.endm

/* Stores a block at r1 and r2, by the multipliers in r12 and lr and after r0. Compares the next offset, in r5, with the
 * last block's, in r9. */
.macro store_two_pixels signed
    requantize_two_pixels r4, r8, r12, lr, \signed
    strb r8, [r2]
    strb r4, [r1], #4
    ldr r12, [r0, #8]
    ldr lr, [r0, #12]
    ldr r4, [r0, #16]
    ldr r8, [r0, #20]
    requantize_two_pixels r5, r9, r12, lr, \signed
    requantize_two_pixels r6, r10, r4, r8, \signed
    strb r5, [r1, #-3]
    strb r9, [r2, #1]
    strb r6, [r1, #-2]
    strb r10, [r2, #2]
    ldr r5, [sp, #TWO_PIXELS_OFFSET]
    ldr r9, [sp, #TWO_PIXELS_LAST_BLOCK]
    ldr r4, [r0, #24]
    ldr r6, [r0, #28]
    adds r0, #32
    requantize_two_pixels r7, r11, r4, r6, \signed
    strb r7, [r1, #-1]
    strb r11, [r2, #3]
    adds r5, #4
    cmp r5, r9
.endm

.macro define_two_pixels name, rows
begin_function \name, TWO_PIXELS_FRAME
    ldr r12, [r0, #snug_dsp_job.shape]
    ldr r8, [r0, #snug_dsp_job.weights]
    ldr r9, [r0, #snug_dsp_job.scratch]
    ldr r10, [r0, #snug_dsp_job.tap_pairs]
    ldrh r6, [r12, #snug_dsp_shape.channels]
    ldrsb r7, [r12, #snug_dsp_shape.output_zero]
    add r10, r9, r10, lsl #3
    subs r5, r6, #4
    stm sp, {r1, r2, r4-r10}
    movs r5, #0
1:  ldr r0, [sp, #TWO_PIXELS_WEIGHTS]
2:  str r5, [sp, #TWO_PIXELS_OFFSET]
    str r1, [sp, #TWO_PIXELS_OUTPUT]
    ldr r1, [sp, #TWO_PIXELS_LIST]
    ldr r9, [r0, #4]
    ldr r10, [r0, #8]
    ldr r11, [r0, #12]
    ldr r8, [r0], #16
    \rows
    ldr r1, [sp, #TWO_PIXELS_OUTPUT]
    ldr r2, [sp, #TWO_PIXELS_CHANNELS]
    ldr r3, [sp, #TWO_PIXELS_ZERO]
    ldr r12, [r0]
    ldr lr, [r0, #4]
    add r2, r1
    cmn r3, #128
    bne 4f
    store_two_pixels 0
    bls 2b
3:  sub r10, r5, r9
    cmp r10, #4
    bne 5f
    ldr r4, [sp, #TWO_PIXELS_CHANNELS]
    ldr r6, [sp, #TWO_PIXELS_COUNT]
    add r1, r4
    add r5, r4
    add r9, r9, r4, lsl #1
    subs r6, #2
    str r9, [sp, #TWO_PIXELS_LAST_BLOCK]
    str r6, [sp, #TWO_PIXELS_COUNT]
    bne 1b
    return_from_function TWO_PIXELS_FRAME
4:  store_two_pixels 1
    bls 2b
    b 3b
5:  mov r5, r9 /* the last block overlaps the one before it */
    sub r1, r10
    b 2b
close_function \name
.endm

define_two_pixels snug_dsp_three_by_three_two_pixels, three_by_three_rows
define_two_pixels snug_dsp_five_wide_two_pixels, five_wide_rows

#endif
