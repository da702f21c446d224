/* The inner loops of taps.h. In each, r1 walks the list, r2 is the offset from every tap, and r4-r7 hold the sums.
 * Loads come in runs of LDR, for the reason that products.S gives. */
#include "backends/arm_dsp/kernels/assembly.h"

#if SNUG_HAVE_ARM_DSP
#include "backends/arm_dsp/kernels/taps.h"

    .equ TAPS_LIST, 0
    .equ TAPS_FIRST, 4 /* the first tap of a packed list, or a plain layer's biases or lanes */
    .equ TAPS_ZERO, 8
    .equ TAPS_OUTPUT, 12
    .equ TAPS_LAST_BLOCK, 16 /* the offset of the pixel's last block */
    .equ TAPS_MULTIPLIER, 20 /* or a plain layer's multipliers */
    .equ TAPS_WEIGHTS, 24    /* or a plain layer's input offsets */
    .equ TAPS_PIXEL_STEP, 28
    .equ TAPS_GAP, 32 /* from the end of one pixel's channels to the start of the next one's */
    .equ TAPS_COUNT, 36
    .equ TAPS_FRAME, 40
    .equ TAPS_ENTRY, 40
    .equ TAPS_LIST_END, 44
    .equ COUNTED_TAPS_FRAME, 48

/* Fills the frame up to the count, and leaves the job in r0. */
.macro open_taps plain, spaced=0, block_bytes=4
    ldr r12, [r0, #snug_dsp_job.shape]
    ldrh r11, [r12, #snug_dsp_shape.depth]
    ldrsb r4, [r12, #snug_dsp_shape.output_zero]
    mov r5, r1
    sub r6, r11, #\block_bytes
    mov r9, r3
    sub r10, r3, r11
    ldr r1, [r0, #snug_dsp_job.scratch]
    .if \plain
    expect snug_dsp_job.multipliers, snug_dsp_job.bias+4
    ldrd r3, r7, [r0, #snug_dsp_job.bias]
    load_input_offsets r8, r12
    .else
    ldr r8, [r0, #snug_dsp_job.weights]
    ldr r3, [r1], #4
    .endif
    .if \spaced
    ldrh r7, [r12, #snug_dsp_shape.channels]
    udiv r7, r7, r11
    .endif
    mov r11, r2
    stm sp, {r1, r3-r11}
    movs r2, #0
.endm

.macro load_two_multipliers from
    ldr r9, [\from, #4]
    ldr r10, [\from, #8]
    ldr r11, [\from, #12]
    ldr r8, [\from], #16
.endm

/* Loads the first two multipliers at `from`, the zero point into r12, and the output's address into lr. */
.macro load_tap_multipliers from
    ldr r12, [sp, #TAPS_ZERO]
    ldr lr, [sp, #TAPS_OUTPUT]
    load_two_multipliers \from
.endm

/* Stores the sums after load_tap_multipliers, and compares the next offset with the last block's, in r1. */
.macro store_block from, signed, spaced
    requantize r4, r8, r9, r12, \signed
    requantize r5, r10, r11, r12, \signed
    ldr r1, [sp, #TAPS_LAST_BLOCK]
    load_two_multipliers \from
    requantize r6, r8, r9, r12, \signed
    requantize r7, r10, r11, r12, \signed
    .if \spaced
    ldr r9, [sp, #TAPS_MULTIPLIER]
    strb r5, [lr, r9]
    strb r4, [lr]
    add lr, lr, r9, lsl #1
    strb r6, [lr]
    strb r7, [lr, r9]
    add lr, lr, r9, lsl #1
    .else
    strb r5, [lr, #1]
    strb r6, [lr, #2]
    strb r7, [lr, #3]
    strb r4, [lr], #4
    .endif
    str lr, [sp, #TAPS_OUTPUT]
    adds r2, #4
    cmp r2, r1
.endm

/* After the block that passed r1, goes to `overlap` with the bytes to go back by in r10, or on to the next pixel. */
.macro next_pixel pixel, overlap, frame, block_bytes=4
    sub r10, r2, r1
    cmp r10, #\block_bytes
    bne \overlap
    ldr r4, [sp, #TAPS_PIXEL_STEP]
    ldr r5, [sp, #TAPS_GAP]
    ldr r6, [sp, #TAPS_COUNT]
    add r1, r4
    add r2, r5
    subs r6, #1
    str r1, [sp, #TAPS_LAST_BLOCK]
    str r6, [sp, #TAPS_COUNT]
    bne \pixel
    return_from_function \frame
.endm

/* Starts a block from its head and its first tap. */
.macro packed_first_tap
    expect snug_dsp_tap_head.weights, snug_dsp_tap_head.bias+16
    expect snug_dsp_tap_head.size, 24
    ldr r3, [sp, #TAPS_FIRST]
    ldr r1, [sp, #TAPS_LIST]
    ldr r5, [r0, #4]
    ldr r6, [r0, #8]
    ldr r7, [r0, #12]
    ldr r8, [r0, #16]
    ldr r9, [r0, #20]
    ldr r3, [r3, r2]
    ldr r4, [r0], #24
    sxtb16 r12, r3
    sxtb16 r3, r3, ror #8
    smlabb r4, r12, r8, r4
    smlabt r5, r3, r8, r5
    smlatb r6, r12, r9, r6
    smlatt r7, r3, r9, r7
.endm

/* The next two taps, transposed so that each word holds one channel of both. */
.macro packed_tap_pair
    expect snug_dsp_tap_pair.size, 16
    ldr lr, [r1, #4]
    ldr r3, [r1], #8
    ldr r9, [r0, #4]
    ldr r10, [r0, #8]
    ldr r11, [r0, #12]
    ldr r3, [r3, r2]
    ldr lr, [lr, r2]
    ldr r8, [r0], #16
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

.macro fixed_tap_pairs count
    .rept \count
    packed_tap_pair
    .endr
.endm

.macro counted_tap_pairs name
    ldr pc, [sp, #TAPS_ENTRY]
    unrolled .L\name\()_loop, packed_tap_pair
    ldr r3, [sp, #TAPS_LIST_END]
    cmp r1, r3
    bne .L\name\()_loop
.L\name\()_sums:
    landing_pad
.endm

/* The loops over pixels and blocks. `pairs` is the macro that adds a block's pairs of taps. */
.macro packed_blocks frame, spaced, pairs:vararg
1:  ldr r0, [sp, #TAPS_WEIGHTS]
2:  packed_first_tap
    \pairs
    load_tap_multipliers r0
    cmn r12, #128
    bne 4f
    store_block r0, 0, \spaced
    bls 2b
3:  next_pixel 1b, 5f, \frame
4:  store_block r0, 1, \spaced
    bls 2b
    b 3b
5:  mov r2, r1
    .if \spaced
    mls lr, r10, r9, lr
    .else
    sub lr, r10
    .endif
    str lr, [sp, #TAPS_OUTPUT]
    b 2b
.endm

.macro define_fixed_taps name, pairs
begin_function \name, TAPS_FRAME
    open_taps 0
    packed_blocks TAPS_FRAME, 0, fixed_tap_pairs \pairs
close_function \name
.endm

.macro define_counted_taps name, spaced
begin_function \name, COUNTED_TAPS_FRAME
    open_taps 0, \spaced
    ldr r9, [r0, #snug_dsp_job.tap_pairs]
    add r1, r1, r9, lsl #3
    str r1, [sp, #TAPS_LIST_END]
    set_entry TAPS_ENTRY, .L\name\()_loop, 4, .L\name\()_sums
    packed_blocks COUNTED_TAPS_FRAME, \spaced, counted_tap_pairs \name
close_function \name
.endm

define_fixed_taps snug_dsp_packed_three_taps, 1
define_fixed_taps snug_dsp_packed_nine_taps, 4
define_counted_taps snug_dsp_packed_taps, 0
define_counted_taps snug_dsp_spaced_taps, 1

/* The input at r3 times the weights at r11, for the channels from r0 on; r12 holds the input offsets. It loads the
 * next tap's addresses in the same run. */
.macro plain_tap
    ldr r10, [r3, r2]
    ldr lr, [r11, r0]
    ldr r11, [r1, #4]
    ldr r3, [r1], #8
    sxtab16 r8, r12, r10
    sxtab16 r10, r12, r10, ror #8
    sxtb16 r9, lr
    sxtb16 lr, lr, ror #8
    smlabb r4, r8, r9, r4
    smlabb r5, r10, lr, r5
    smlatt r6, r8, r9, r6
    smlatt r7, r10, lr, r7
.endm

begin_function snug_dsp_plain_taps, TAPS_FRAME
    open_taps 1
1:  movs r0, #0
2:  ldr r7, [sp, #TAPS_FIRST]
    ldr r1, [sp, #TAPS_LIST]
    ldr r12, [sp, #TAPS_WEIGHTS]
    add r7, r7, r0, lsl #2
    ldr r11, [r1, #4]
    ldr r3, [r1], #8
    ldr r4, [r7]
    ldr r5, [r7, #4]
    ldr r6, [r7, #8]
    ldr r7, [r7, #12]
    cmp r3, #0
    beq 4f
3:  .rept 2
    plain_tap
    cbz r3, 4f
    .endr
    plain_tap
    cmp r3, #0
    bne 3b
4:  ldr r3, [sp, #TAPS_MULTIPLIER]
    add r3, r3, r0, lsl #3
    adds r0, #4
    load_tap_multipliers r3
    store_block r3, 1, 0
    bls 2b
    next_pixel 1b, 5f, TAPS_FRAME
5:  mov r2, r1
    sub r0, r10
    sub lr, r10
    str lr, [sp, #TAPS_OUTPUT]
    b 2b
close_function snug_dsp_plain_taps

/* As plain_tap, for 16-bit values. */
.macro s16_tap
    add r3, r2
    ldr lr, [r11, r0]
    ldr r11, [r1, #4]
    ldr r8, [r3]
    ldr r10, [r3, #4]
    ldr r3, [r1], #8
    sxtb16 r9, lr
    sxtb16 lr, lr, ror #8
    smlabb r4, r8, r9, r4
    smlatb r5, r8, lr, r5
    smlabt r6, r10, r9, r6
    smlatt r7, r10, lr, r7
.endm

    expect_words 0, snug_dsp_lane.start, snug_dsp_lane.start+4, snug_dsp_lane.weight, snug_dsp_lane.bits

/* Scales a sum by the lane at r3, and stores it at lr. Both advance. */
.macro store_s16_tap_sum sum
    expect snug_dsp_lane.size, 16
    ldm r3!, {r8-r11}
    smlal r8, r9, \sum, r10
    sub r11, #32
    asr r9, r11
    ssat r9, #16, r9
    strh r9, [lr], #2
.endm

begin_function snug_dsp_s16_lane_taps, TAPS_FRAME
    expect snug_dsp_job.lanes, snug_dsp_job.bias
    open_taps 1, 0, 8
1:  movs r0, #0
2:  ldr r1, [sp, #TAPS_LIST]
    movs r4, #0
    movs r5, #0
    movs r6, #0
    movs r7, #0
    ldr r11, [r1, #4]
    ldr r3, [r1], #8
    cmp r3, #0
    beq 4f
3:  .rept 2
    s16_tap
    cbz r3, 4f
    .endr
    s16_tap
    cmp r3, #0
    bne 3b
4:  ldr r3, [sp, #TAPS_FIRST]
    ldr lr, [sp, #TAPS_OUTPUT]
    ldr r1, [sp, #TAPS_LAST_BLOCK]
    add r3, r3, r0, lsl #4
    adds r0, #4
    .irp sum, r4, r5, r6, r7
    store_s16_tap_sum \sum
    .endr
    str lr, [sp, #TAPS_OUTPUT]
    adds r2, #8
    cmp r2, r1
    bls 2b
    next_pixel 1b, 5f, TAPS_FRAME, 8
5:  mov r2, r1
    sub r0, r0, r10, lsr #1
    sub lr, r10
    str lr, [sp, #TAPS_OUTPUT]
    b 2b
close_function snug_dsp_s16_lane_taps

#endif
