/* The inner loops of taps.h. In each, r1 walks the list, r2 is the offset from every tap, and r4-r7 hold the sums. */
#include "backends/arm_dsp/kernels/assembly.h"

#if SNUG_HAVE_ARM_DSP
#include "backends/arm_dsp/kernels/taps.h"

    .equ TAPS_LIST, 0
    .equ TAPS_FIRST, 4 /* the first tap of a packed list, or a plain layer's biases */
    .equ TAPS_ZERO, 8
    .equ TAPS_OUTPUT, 12
    .equ TAPS_LAST_BLOCK, 16 /* the offset of the pixel's last block */
    .equ TAPS_MULTIPLIER, 20 /* or a plain layer's multipliers */
    .equ TAPS_WEIGHTS, 24    /* or a plain layer's input offsets */
    .equ TAPS_PIXEL_STEP, 28
    .equ TAPS_GAP, 32 /* from the end of one pixel's channels to the start of the next one's */
    .equ TAPS_COUNT, 36
    .equ TAPS_FRAME, 40

/* Fills the frame, and leaves its first two words in r1 and r3. */
.macro open_taps plain
    ldr r12, [r0, #snug_dsp_job.shape]
    ldrh r11, [r12, #snug_dsp_shape.depth]
    ldrsb r4, [r12, #snug_dsp_shape.output_zero]
    mov r5, r1
    sub r6, r11, #4
    mov r9, r3
    sub r10, r3, r11
    ldr r1, [r0, #snug_dsp_job.scratch]
    .if \plain
    expect snug_dsp_job.multipliers, snug_dsp_job.bias+4
    ldrd r3, r7, [r0, #snug_dsp_job.bias]
    load_input_offsets r8, r12
    .else
    ldr r3, [r1], #4
    ldrh r7, [r12, #snug_dsp_shape.channels]
    udiv r7, r7, r11
    ldr r8, [r0, #snug_dsp_job.weights]
    .endif
    mov r11, r2
    stm sp, {r1, r3-r11}
    movs r2, #0
.endm

/* Stores the sums at lr, by the multipliers at `multipliers`; r12 is the zero point. */
.macro store_block multipliers, signed, spaced
    ldm \multipliers!, {r8-r11}
    requantize r4, r8, r9, r12, \signed
    requantize r5, r10, r11, r12, \signed
    ldm \multipliers!, {r8-r11}
    requantize r6, r8, r9, r12, \signed
    requantize r7, r10, r11, r12, \signed
    .if \spaced
    ldrd r8, r9, [sp, #TAPS_LAST_BLOCK]
    strb r4, [lr]
    strb r5, [lr, r9]
    add lr, lr, r9, lsl #1
    strb r6, [lr]
    strb r7, [lr, r9]
    add lr, lr, r9, lsl #1
    .else
    ldr r8, [sp, #TAPS_LAST_BLOCK]
    strb r5, [lr, #1]
    strb r6, [lr, #2]
    strb r7, [lr, #3]
    strb r4, [lr], #4
    .endif
    str lr, [sp, #TAPS_OUTPUT]
    adds r2, #4
    cmp r2, r8
.endm

/* After the block that passed r8, goes to `overlap` with the channels to go back by in r10, or on to the next pixel. */
.macro next_pixel pixel, overlap
    sub r10, r2, r8
    cmp r10, #4
    bne \overlap
    add r4, sp, #TAPS_PIXEL_STEP
    ldm r4, {r4-r6}
    add r8, r4
    add r2, r5
    subs r6, #1
    str r8, [sp, #TAPS_LAST_BLOCK]
    str r6, [sp, #TAPS_COUNT]
    bne \pixel
    return_from_function TAPS_FRAME
.endm

/* The tap at r3 times the head of a block. */
.macro packed_first_tap
    ldr r3, [r3, r2]
    expect snug_dsp_tap_head.weights, snug_dsp_tap_head.bias+16
    expect snug_dsp_tap_head.size, 24
    ldm r0!, {r4-r9}
    sxtb16 r12, r3
    sxtb16 r3, r3, ror #8
    smlabb r4, r12, r8, r4
    smlabt r5, r3, r8, r5
    smlatb r6, r12, r9, r6
    smlatt r7, r3, r9, r7
.endm

/* The taps at r3 and lr, transposed so that each word holds one channel of both. */
.macro packed_tap_pair
    ldr r3, [r3, r2]
    ldr lr, [lr, r2]
    expect snug_dsp_tap_pair.size, 16
    ldm r0!, {r8-r11}
    pkhbt r12, r3, lr, lsl #16
    pkhtb lr, lr, r3, asr #16
    sxtb16 r3, r12
    sxtb16 r12, r12, ror #8
    smlad r4, r3, r8, r4
    smlad r5, r12, r9, r5
    sxtb16 r3, lr
    sxtb16 lr, lr, ror #8
    smlad r6, r3, r10, r6
    smlad r7, lr, r11, r7
.endm

begin_function snug_dsp_packed_nine_taps, TAPS_FRAME
    open_taps 0
1:  ldr r0, [sp, #TAPS_WEIGHTS]
2:  packed_first_tap
    .rept 4
    ldrd r3, lr, [r1], #8
    packed_tap_pair
    .endr
    ldm sp, {r1, r3, r12, lr}
    cmn r12, #128
    bne 4f
    store_block r0, 0, 0
    bls 2b
3:  next_pixel 1b, 5f
4:  store_block r0, 1, 0
    bls 2b
    b 3b
5:  mov r2, r8
    sub lr, r10
    str lr, [sp, #TAPS_OUTPUT]
    b 2b
close_function snug_dsp_packed_nine_taps

begin_function snug_dsp_packed_taps, TAPS_FRAME
    open_taps 0
1:  ldr r0, [sp, #TAPS_WEIGHTS]
2:  packed_first_tap
3:  .rept 2
    ldrd r3, lr, [r1], #8
    cbz r3, 4f
    packed_tap_pair
    .endr
    b 3b
4:  ldm sp, {r1, r3, r12, lr}
    store_block r0, 1, 1
    bls 2b
    next_pixel 1b, 5f
5:  mov r2, r8
    mls lr, r10, r9, lr
    str lr, [sp, #TAPS_OUTPUT]
    b 2b
close_function snug_dsp_packed_taps

/* The input at r3 times the weights at lr, for the channels from r0 on; r12 holds the input offsets. */
.macro plain_tap
    ldr r3, [r3, r2]
    ldr lr, [lr, r0]
    sxtab16 r8, r12, r3
    sxtab16 r3, r12, r3, ror #8
    sxtb16 r9, lr
    sxtb16 lr, lr, ror #8
    smlabb r4, r8, r9, r4
    smlabb r5, r3, lr, r5
    smlatt r6, r8, r9, r6
    smlatt r7, r3, lr, r7
.endm

begin_function snug_dsp_plain_taps, TAPS_FRAME
    open_taps 1
1:  movs r0, #0
2:  add r3, r3, r0, lsl #2
    ldm r3, {r4-r7}
    ldr r12, [sp, #TAPS_WEIGHTS]
3:  .rept 3
    ldrd r3, lr, [r1], #8
    cbz r3, 4f
    plain_tap
    .endr
    b 3b
4:  ldr r8, [sp, #TAPS_MULTIPLIER]
    ldrd r12, lr, [sp, #TAPS_ZERO]
    add r3, r8, r0, lsl #3
    adds r0, #4
    store_block r3, 1, 0
    ldrd r1, r3, [sp, #TAPS_LIST]
    bls 2b
    next_pixel 1b, 5f
5:  mov r2, r8
    sub r0, r10
    sub lr, r10
    str lr, [sp, #TAPS_OUTPUT]
    b 2b
close_function snug_dsp_plain_taps

#endif
