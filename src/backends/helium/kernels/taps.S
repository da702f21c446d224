/* See taps.h. Helium cannot accumulate products lane by lane, so two taps' products are added in 16 bits, where they
 * just fit, and only then widened. The even channels pair taps 0 and 1, and the odd ones taps 1 and 2, so that one
 * register holds all that waits for a partner.
 *
 * A vector instruction overlaps the next only if they use different units, so loads, multiplications and the rest
 * take turns. To that end a block is narrowed and stored while the next one begins; before the first, whatever
 * the registers hold is stored where the first will be.
 *
 *   r7   the block       r11   2^15       q0, q1   a tap's input and the waiting products, by turns
 *   q2   weights         q3    a pair's products       q4 to q7   the sums of channels 4i, 4i + 1, 4i + 2 and 4i + 3 */
#include "backends/helium/kernels/assembly.h"

#if SNUG_HAVE_HELIUM
#include "backends/helium/kernels/taps.h"

    .equ TAPS_WHOLE, 0
    .equ TAPS_PARTIAL, 1
    .equ TAPS_SPREAD, 2
    .equ TAPS_3X3, 3

    .equ TAPS_REQUANT_BYTES, 80   /* mantissas and shifts */

/* r12 points at a spread block's channels. */
.macro taps_load_input kind, lanes, address, spare
.if \kind == TAPS_WHOLE
    vldrb.8 \lanes, [\address]
.elseif \kind == TAPS_PARTIAL
    vpst
    vldrbt.8 \lanes, [\address]
.elseif \kind == TAPS_SPREAD
    vldrw.32 \spare, [r12]
    vldrb.u8 \lanes, [\address, \spare]
.else
    vldrb.8 \lanes, [\address], #16
.endif
.endm

.macro taps_store kind, output
.if \kind == TAPS_PARTIAL || \kind == TAPS_SPREAD
    vpst
    vstrbt.8 q2, [\output]
.else
    vstrb.8 q2, [\output]
.endif
.endm

.macro taps_read_list kind
.if \kind != TAPS_3X3
    expect_words 0, snug_helium_tap.input, snug_helium_tap.moves, snug_helium_tap.size
    ldrd r4, r5, [r1], #8
.endif
.endm

.macro taps_move kind
.if \kind != TAPS_3X3
    mla r4, r8, r5, r4
.endif
.endm

/* Stores the block before, and multiplies the first tap. `between` fills a cycle in which no vector could start. */
.macro taps_begin kind, address, zero, output, between:vararg
    vldrw.32 q5, [r7, #16]
    taps_read_list \kind
    vqmovnb.s32 q2, q4
    vldrw.32 q7, [r7, #48]
    taps_move \kind
    vqmovnt.s32 q2, q6
    taps_load_input \kind, q0, \address, q1
    vqadd.s16 q3, q3, \zero
    vldrw.32 q1, [r7, #64]
    vqadd.s16 q2, q2, \zero
    vldrw.32 q4, [r7], #80
    vqmovnb.s16 q2, q2
    vldrw.32 q6, [r7, #-48]
    vqmovnt.s16 q2, q3
    taps_read_list \kind
    vmullt.s8 q3, q0, q1
    \between
    vmullb.s8 q0, q0, q1
    taps_store \kind, \output
.endm

/* Widens the pair in q3 into the sums of its even and odd lanes, where multiplying by 2^15 takes the top half. Then
 * completes the next pair with one half of a tap's products, and leaves the other half waiting. */
.macro taps_next kind, address, even, odd, lanes, waiting, completes, waits, between:vararg
    vqdmlah.s32 \odd, q3, r11
    taps_load_input \kind, \lanes, \address, q2
    vmovlb.s16 q3, q3
    vldrw.32 q2, [r7], #16
    vadd.i32 \even, \even, q3
    taps_read_list \kind
    \completes q3, \lanes, q2
    \between
    \waits \lanes, \lanes, q2
    vadd.i16 q3, q3, \waiting
.endm

.macro taps_odd kind, address, between:vararg
    taps_next \kind, \address, q5, q7, q1, q0, vmullb.s8, vmullt.s8, \between
.endm

.macro taps_even kind, address, between:vararg
    taps_next \kind, \address, q4, q6, q0, q1, vmullt.s8, vmullb.s8, \between
.endm

/* Widens what is left and rescales the sums. The odd channels end in q3, and the even ones in q4 and q6. r12 must say
 * whether there are negatives by the end of `between`, which may change r11. */
.macro taps_rescale between:vararg
    vqdmlah.s32 q7, q3, r11
    vmovlb.s16 q3, q3
    vqdmlah.s32 q6, q0, r11
    vadd.i32 q5, q5, q3
    vldrw.32 q1, [r7, #48]
    vmovlb.s16 q0, q0
    \between
    vqrdmulh.s32 q7, q7, q1
    vldrw.32 q2, [r7, #16]
    vadd.i32 q4, q4, q0
    vqrdmulh.s32 q5, q5, q2
    vldrb.s32 q1, [r7, #76]
    helium_round_down_negatives q7, r12
    vldrb.s32 q2, [r7, #68]
    helium_round_down_negatives q5, r12
    vrshl.s32 q7, q7, q1
    vldrw.32 q0, [r7, #32]
    vrshl.s32 q5, q5, q2
    vqrdmulh.s32 q6, q6, q0
    vldrw.32 q0, [r7], #TAPS_REQUANT_BYTES
    vqmovnb.s32 q3, q5
    vqrdmulh.s32 q4, q4, q0
    vqmovnt.s32 q3, q7
    helium_round_down_negatives q6, r12
    vldrb.s32 q1, [r7, #-8]
    helium_round_down_negatives q4, r12
    vrshl.s32 q6, q6, q1
    vldrb.s32 q2, [r7, #-16]
    vrshl.s32 q4, q4, q2
.endm

/* Stores the last block, and returns. */
.macro taps_end kind, zero, output
    vqmovnb.s32 q2, q4
    vqmovnt.s32 q2, q6
    vqadd.s16 q3, q3, \zero
    vqadd.s16 q2, q2, \zero
    vqmovnb.s16 q2, q2
    vqmovnt.s16 q2, q3
    taps_store \kind, \output
    vpop {d8-d15}
    pop {r4-r11, pc}
.endm

/*   r0   the output      r1   the list      r2   the job      r3   the output of the block before      r4, r5   a tap
 *   r6   channels after this block      r8   how far the input has moved      r9   the zero point      r10   pixels */
.macro taps_sum name, kind
open_function \name
    push {r4-r11, lr}
    vpush {d8-d15}
    mov r10, r1
    mov r8, r3
    mov r3, r0
    mov r11, #1 << 15
    expect snug_helium_tap_job.negatives, snug_helium_tap_job.out_zero+4
    ldrd r9, r12, [r2, #snug_helium_tap_job.out_zero]
    expect snug_helium_tap_job.channels, snug_helium_tap_job.blocks+4
1:  ldrd r7, r6, [r2, #snug_helium_tap_job.blocks]
.if \kind != TAPS_WHOLE
    vctp.8 r6
.endif
    subs r6, r6, #16
    expect snug_helium_tap_job.pairs, snug_helium_tap_job.taps+4
2:  ldrd r1, lr, [r2, #snug_helium_tap_job.taps]
.if \kind == TAPS_SPREAD
    mov r12, r7
    adds r7, r7, #16
.endif
    taps_begin \kind, r4, r9, r3, taps_move \kind
    wls lr, lr, 4f
3:  taps_odd \kind, r4, taps_move \kind
    taps_even \kind, r4, taps_move \kind
    le lr, 3b
4:
.if \kind == TAPS_SPREAD
    ldr r12, [r2, #snug_helium_tap_job.negatives]
.endif
    taps_rescale
    mov r3, r0
    adds r0, r0, #16
.if \kind != TAPS_SPREAD
    add r8, r8, #16
.endif
.if \kind != TAPS_PARTIAL
    subs r6, r6, #16
    bpl 2b
    cmn r6, #16
    bgt 5f
.endif
    expect snug_helium_tap_job.output_skip, snug_helium_tap_job.input_skip+4
    ldrd r4, r5, [r2, #snug_helium_tap_job.input_skip]
    subs r10, r10, #1
    add r8, r8, r4
    add r0, r0, r5
    bne 1b
    taps_end \kind, r9, r3
.if \kind != TAPS_PARTIAL
5:  add r0, r0, r6                /* back, to overlap */
.if \kind != TAPS_SPREAD
    add r8, r8, r6
.endif
    movs r6, #0
    b 2b
.endif
close_function \name
.endm

taps_sum snug_helium_sum_whole_blocks, TAPS_WHOLE
taps_sum snug_helium_sum_partial_block, TAPS_PARTIAL
taps_sum snug_helium_sum_spread_blocks, TAPS_SPREAD

/* The frame of the 3x3 loop is a copy of its job, and then these. */
    .equ TAPS_RUN_END, snug_helium_3x3_job.size /* outputs, at which the taps must be aimed anew */
    .equ TAPS_FLOW_END, TAPS_RUN_END + 4        /* the same, or 0 if pixels do not follow on without a skip */
    .equ TAPS_COLUMN, TAPS_RUN_END + 8          /* of the next run */
    .equ TAPS_ROW_END, TAPS_RUN_END + 12
    .equ TAPS_3X3_FRAME, TAPS_RUN_END + 16

.macro taps_add_to_all operation
    .irp tap, r0, r1, r2, r3, r4, r5, r6, r8, r9
    \operation \tap, \tap, r12
    .endr
.endm

.macro taps_pad_column top, middle, bottom
    cmp r7, r12
    blo 9f
    ldr \top, [sp, #snug_helium_3x3_job.padding]
    mov \middle, \top
    mov \bottom, \top
9:
.endm

/*   r0 to r6, r8, r9   the taps    r10   the output    lr   that of the block before    r11   also the zero point */
open_function snug_helium_sum_3x3_row
    push {r4-r11, lr}
    vpush {d8-d15}
    sub sp, sp, #TAPS_3X3_FRAME
    mov r10, r0
    .irp at, 0, 16, 32, 48, 64
    vldrw.32 q0, [r2, #\at]
    vstrw.32 q0, [sp, #\at]
    .endr
    expect snug_helium_3x3_job.size, 80
    strd r3, r1, [sp, #TAPS_COLUMN]
    mov lr, r0

1:  ldrd r7, r0, [sp, #TAPS_COLUMN]
    expect snug_helium_3x3_job.clear_pixels, snug_helium_3x3_job.clear_column+4
    ldrd r1, r2, [sp, #snug_helium_3x3_job.clear_column]
    cmp r10, r0
    beq 6f
    expect snug_helium_3x3_job.output_step, snug_helium_3x3_job.input_step+4
    ldrd r3, r4, [sp, #snug_helium_3x3_job.input_step]
    cmp r7, r1
    it ne
    movne r2, #1
    expect snug_helium_3x3_job.output_skip, snug_helium_3x3_job.input_skip+4
    ldrd r0, r1, [sp, #snug_helium_3x3_job.input_skip]
    mla r4, r2, r4, r10
    mla r3, r2, r3, r7
    orrs r0, r0, r1
    csel r0, r4, zr, eq
    strd r4, r0, [sp, #TAPS_RUN_END]
    str r3, [sp, #TAPS_COLUMN]
    expect snug_helium_3x3_job.row_bytes, snug_helium_3x3_job.tap_step+4
    ldrd r11, r12, [sp, #snug_helium_3x3_job.tap_step]
    ldrd r0, r2, [sp, #snug_helium_3x3_job.rows]
    ldrd r3, r5, [sp, #snug_helium_3x3_job.rows + snug_helium_tap.size]
    ldrd r6, r9, [sp, #snug_helium_3x3_job.rows + 2 * snug_helium_tap.size]
    mla r0, r2, r7, r0
    mla r3, r5, r7, r3
    mla r6, r9, r7, r6
    mla r1, r2, r11, r0
    mla r4, r5, r11, r3
    mla r8, r9, r11, r6
    mla r2, r2, r11, r1
    mla r5, r5, r11, r4
    mla r9, r9, r11, r8
    taps_pad_column r0, r3, r6
    add r7, r7, r11
    taps_pad_column r1, r4, r8
    add r7, r7, r11
    taps_pad_column r2, r5, r9
    expect snug_helium_3x3_job.blocks, snug_helium_3x3_job.out_zero+4
    ldrd r11, r7, [sp, #snug_helium_3x3_job.out_zero]

2:  taps_begin TAPS_3X3, r0, r11, lr, mov.w r11, #32768
    taps_odd TAPS_3X3, r1, mov lr, r10
    taps_even TAPS_3X3, r2, add r10, r10, #16
    taps_odd TAPS_3X3, r3
    taps_even TAPS_3X3, r4
    taps_odd TAPS_3X3, r5
    taps_even TAPS_3X3, r6, ldr r12, [sp, #snug_helium_3x3_job.last_stop]
    taps_odd TAPS_3X3, r8, sub r12, r12, #TAPS_REQUANT_BYTES
    taps_even TAPS_3X3, r9, cmp r7, r12
    expect snug_helium_3x3_job.out_zero, snug_helium_3x3_job.negatives+4
    taps_rescale ldrd r12, r11, [sp, #snug_helium_3x3_job.negatives]
    blo 2b
    ldr r12, [sp, #TAPS_FLOW_END]
    beq 5f
    cmp r10, r12
    ldr r7, [sp, #snug_helium_3x3_job.blocks]
    blo 2b
    ldrd r12, r7, [sp, #snug_helium_3x3_job.input_skip]
    add r10, r10, r7
    ldr r7, [sp, #TAPS_RUN_END]
    cmp r10, r7
    beq 1b
    ldr r7, [sp, #snug_helium_3x3_job.blocks]
    taps_add_to_all add
    b 2b
5:  ldr r12, [sp, #snug_helium_3x3_job.overlap]
    sub r10, r10, r12
    taps_add_to_all sub
    b 2b
6:  add sp, sp, #TAPS_3X3_FRAME
    taps_end TAPS_3X3, r11, lr
close_function snug_helium_sum_3x3_row

/* Between channels in order in memory and every fourth channel in a register. */
.macro taps_interleave transfer, address
    \transfer\()0.32 {q0, q1, q2, q3}, [\address]
    \transfer\()1.32 {q0, q1, q2, q3}, [\address]
    \transfer\()2.32 {q0, q1, q2, q3}, [\address]
    \transfer\()3.32 {q0, q1, q2, q3}, [\address]
.endm

/* The sums of even and of odd channels fit in 16 bits. */
open_function snug_helium_pack_taps
    push {r4, lr}
    expect_words 0, snug_helium_strided_copy.bytes, snug_helium_strided_copy.from_step
    ldrd r3, r12, [r3]
    vctp.8 r3
    vmov.i8 q2, #0
    add r4, r0, #64
    vmov.i8 q3, #0
    orr r3, r2, #1
    add r3, r4, r3, lsl #4
    vstrw.32 q2, [r3, #-16]
    dls lr, r2
1:  vpst
    vldrbt.8 q0, [r1]
    vmovlb.s8 q1, q0
    vstrw.32 q0, [r4], #16
    vadd.i16 q2, q2, q1
    add r1, r1, r12
    vmovlt.s8 q1, q0
    vadd.i16 q3, q3, q1
    le lr, 1b
    vmovlb.s16 q0, q2
    vmovlb.s16 q1, q3
    vmovlt.s16 q2, q2
    vmovlt.s16 q3, q3
    taps_interleave vst4, r0
    pop {r4, pc}
close_function snug_helium_pack_taps

.macro taps_deal_words address
    taps_interleave vld4, \address
    .irp hand, 0, 1, 2, 3
    vstrw.32 q\hand, [\address, #16 * \hand]
    .endr
.endm

open_function snug_helium_deal_requant
    taps_deal_words r0
    taps_deal_words r1
    vldrw.32 q0, [r1, #64]
    vstrb.32 q0, [r1, #64]
    .irp hand, 1, 2, 3
    vshr.u32 q0, q0, #8
    vstrb.32 q0, [r1, #64 + 4 * \hand]
    .endr
    bx lr
close_function snug_helium_deal_requant

#endif
