/* See packed.h. A tile is a group of four filters by a pixel from each half of the run, or by an odd last pixel.
 *
 * A vector instruction overlaps the next only if they use different units, so loads, multiplications and the rest
 * take turns. To that end a tile is clamped and stored among the first products of the next.
 *
 *   r0 r2 r4 r6, r8 r10 r12 lr   the first and the second pixel's sums; VMLADAV takes only even registers
 *   r1, r3   their outputs       r7, r9   their inputs       r11   the first one's last vector     r5   the stream
 *   q0, q1   their values        q3, q4   their results      q2, q5   from the stream
 *   q6, q7   the clamp or, in a function that only saturates, the pixels' last vectors */
#include "backends/helium/kernels/assembly.h"

#if SNUG_HAVE_HELIUM

    .equ PACKED_STREAM_END, 0     /* the frame, which is read two words at a time */
    .equ PACKED_ZERO, 4
    .equ PACKED_INPUTS, 8
    .equ PACKED_INPUT_STEP, 16
    .equ PACKED_OUTPUT_STEP, 20
    .equ PACKED_PIXELS, 24        /* those left after the two in hand */
    .equ PACKED_STREAM, 28
    .equ PACKED_FRAME, 32
    .equ PACKED_OWN, 32           /* for shared weights, two more words: the place in the layer's own table */
    .equ PACKED_OWN_START, 36

    expect snug_helium_requant.mantissa, snug_helium_requant.bias+16
    expect snug_helium_requant.shift, snug_helium_requant.mantissa+16
    expect snug_helium_requant.size, snug_helium_requant.shift+4

/* The macros read PACKED_NEGATIVES, PACKED_SCATTERED, PACKED_S16, PACKED_CLAMPS and PACKED_SHARED, which each
 * function sets. */
.macro packed_weights
.if PACKED_S16
    vldrb.s16 q2, [r5], #8
.else
    vldrw.32 q2, [r5], #16
.endif
.endm

.macro packed_dot multiply, sum, values
.if PACKED_S16
    \multiply\().s16 \sum, \values, q2
.else
    \multiply\().s8 \sum, \values, q2
.endif
.endm

/* For int16, a product that is rounded down and then shifted with rounding has been rounded once. */
.macro packed_scale lanes
.if PACKED_S16
    vqdmulh.s32 \lanes, \lanes, q2
.else
    vqrdmulh.s32 \lanes, \lanes, q2
.endif
.endm

.macro packed_offset lanes, zero
.if !PACKED_S16
    vadd.i32 \lanes, \lanes, \zero
.endif
.endm

.macro packed_next lanes, from
    vldrw.32 \lanes, [\from], #16
.endm

.macro packed_store lanes, output
.if PACKED_S16 && PACKED_SCATTERED
    vstrh.32 \lanes, [\output, q5]
.elseif PACKED_S16
    vstrh.32 \lanes, [\output], #8
.elseif PACKED_SCATTERED
    vstrb.32 \lanes, [\output, q5]
.else
    vstrb.32 \lanes, [\output], #4
.endif
.endm

.macro packed_clamp_below lanes
.if PACKED_CLAMPS
    vmax.s32 \lanes, \lanes, q6
.endif
.endm

.macro packed_clamp_above lanes
.if PACKED_CLAMPS
    vmin.s32 \lanes, \lanes, q7
.else
    vqmovnb.s16 \lanes, \lanes
.endif
.endm

.macro packed_finish lanes, zero, output
    packed_offset \lanes, \zero
    packed_clamp_below \lanes
    packed_clamp_above \lanes
    packed_store \lanes, \output
.endm

.macro packed_load_last_vectors first, second
    vpstt
    vldrbt.8 \first, [r7]
    vldrbt.8 \second, [r9]
.endm

/* A vector's eight products are cut into five and three, since the way on is decided between those. */
.macro packed_first_five multiply, first, second, loads
    packed_weights
    packed_dot \multiply, r0, \first
.if \loads
    vldrb.8 \second, [r9], #16
.endif
    packed_dot \multiply, r8, \second
    packed_weights
    packed_dot \multiply, r2, \first
.if \loads
    cmp r7, r11
.endif
    packed_dot \multiply, r10, \second
    packed_weights
    packed_dot \multiply, r4, \first
.endm

.macro packed_last_three multiply, first, second, between:vararg
    packed_dot \multiply, r12, \second
    packed_weights
    packed_dot \multiply, r6, \first
    \between
    packed_dot \multiply, lr, \second
.endm

/* Ends one vector and begins the next. The flags then say whether that is the tile's last. */
.macro packed_step multiply, first, second
    packed_last_three \multiply, \first, \second, vldrb.8 q0, [r7], #16
    packed_first_five vmladava, q0, q1, 1
.endm

/* Ends a tile's last vector and rescales its sums. Leaves the zero point in r4, and says in the flags whether the
 * stream has ended. */
.macro packed_rescale multiply, first, second
    packed_last_three \multiply, \first, \second, vmov q3[2], q3[0], r0, r4
.if PACKED_SHARED
    ldr r0, [sp, #PACKED_OWN]
    packed_rescale_by r0
    str r0, [sp, #PACKED_OWN]
    ldrd r0, r4, [sp, #PACKED_STREAM_END]
.else
    packed_rescale_by r5
.endif
    cmp r5, r0
.endm

.macro packed_rescale_by from
    packed_next q5, \from
    vmov q3[3], q3[1], r2, r6
    vadd.i32 q3, q3, q5
.if PACKED_NEGATIVES
    movs r2, #1
.endif
    packed_next q2, \from
    vmov q4[2], q4[0], r8, r12
    packed_scale q3
    vmov q4[3], q4[1], r10, lr
    vadd.i32 q4, q4, q5
.if PACKED_NEGATIVES
    helium_round_down_negatives q3, r2
.endif
    vldrb.s32 q5, [\from], #4
    packed_scale q4
    vrshl.s32 q3, q3, q5
.if PACKED_NEGATIVES
    helium_round_down_negatives q4, r2
.endif
.if !PACKED_SHARED
    ldrd r0, r4, [sp, #PACKED_STREAM_END]
.endif
    vrshl.s32 q4, q4, q5
.if PACKED_SCATTERED
    vldrh.u32 q5, [\from], #8
.endif
.endm

/* Stores a tile, and makes the next one's first five products. The last vectors stay in their registers, unless those
 * are also the ones for the rest of `deep` pixels. */
.macro packed_store_and_begin deep, first, second
    packed_weights
    packed_offset q3, r4
.if \deep && PACKED_CLAMPS
    vpsttt
    vldrbt.8 \first, [r7]
    packed_dot vmladavt, r0, \first
    vldrbt.8 \second, [r9]
.else
    packed_dot vmladav, r0, \first
.endif
.if \deep && !PACKED_CLAMPS
    ldrd r7, r9, [sp, #PACKED_INPUTS]
.else
    packed_offset q4, r4
.endif
    packed_dot vmladav, r8, \second
    packed_weights
.if \deep && !PACKED_CLAMPS
    packed_offset q4, r4
.endif
    packed_clamp_below q3
    packed_dot vmladav, r2, \first
    packed_clamp_above q3
    packed_dot vmladav, r10, \second
    packed_weights
.if PACKED_CLAMPS
    packed_clamp_below q4
    packed_store q3, r1
    packed_clamp_above q4
.else
    packed_clamp_above q4
    packed_store q3, r1
.endif
.if \deep && PACKED_CLAMPS
    ldrd r7, r9, [sp, #PACKED_INPUTS]
.endif
    packed_dot vmladav, r4, \first
    packed_store q4, r3
.endm

/* Moves on to the next two pixels, while a tile is still to be stored. The flags are negative if there are not two. */
.macro packed_advance deep
    ldrd r10, r12, [sp, #PACKED_INPUT_STEP]
    ldrd r2, r5, [sp, #PACKED_PIXELS]
.if PACKED_SHARED
    ldr r0, [sp, #PACKED_OWN_START]
    str r0, [sp, #PACKED_OWN]
.endif
.if \deep
    ldrd r6, r8, [sp, #PACKED_INPUTS]
    add r11, r11, r10
    add r6, r6, r10
    add r8, r8, r10
    strd r6, r8, [sp, #PACKED_INPUTS]
.endif
    add r7, r7, r10
    add r9, r9, r10
.if PACKED_SCATTERED
    vsub.i32 q5, q5, r12
    add r1, r1, r12
    add r3, r3, r12
.endif
    subs r2, r2, #2
    str r2, [sp, #PACKED_PIXELS]
.endm

.macro packed_rescale_single_by from
    packed_next q5, \from
    vmov q3[2], q3[0], r0, r4
    packed_next q2, \from
    vmov q3[3], q3[1], r2, r6
    vadd.i32 q3, q3, q5
    packed_scale q3
    vldrb.s32 q4, [\from], #4
.if PACKED_NEGATIVES
    helium_round_down_negatives q3, r10
.endif
.if PACKED_SCATTERED
    vldrh.u32 q5, [\from], #8
.endif
    vrshl.s32 q3, q3, q4
.endm

/* Runs every group over the pixel whose last vector is at r9, and stores at r3.
 * Then r9 walks a shared layer's own table.
 *   r1   its first vector     r8   the zero point     r10   1     r11   the stream's end     r12   the other vectors */
.macro packed_single
    ldrd r11, r8, [sp, #PACKED_STREAM_END]
    mov r10, #1
    sub r1, r9, r12
    lsr r12, r12, #4
    vpst
    vldrbt.8 q1, [r9]
.if PACKED_SHARED
    ldr r9, [sp, #PACKED_OWN_START]
.endif
    .irp sum, r0, r2, r4, r6
    packed_weights
    packed_dot vmladav, \sum, q1
    .endr
    b 2f
1:  packed_weights
    packed_offset q3, r8
    packed_dot vmladav, r0, q1
    packed_weights
    packed_clamp_below q3
    packed_dot vmladav, r2, q1
    packed_weights
    packed_clamp_above q3
    packed_dot vmladav, r4, q1
    packed_weights
    packed_dot vmladav, r6, q1
    packed_store q3, r3
2:  wls lr, r12, 4f
    mov r7, r1
3:  vldrb.8 q0, [r7], #16
    .irp sum, r0, r2, r4, r6
    packed_weights
    packed_dot vmladava, \sum, q0
    .endr
    le lr, 3b
4:
.if PACKED_SHARED
    mov r7, r9                    /* a load that widens needs a low register */
    packed_rescale_single_by r7
    mov r9, r7
.else
    packed_rescale_single_by r5
.endif
    cmp r5, r11
    bne 1b
    packed_finish q3, r8, r3
.endm

/* `first` and `second` are the registers of the last vectors. */
.macro packed_multiply name, negatives, scattered, s16, shared, first, second
    .set PACKED_SHARED, \shared
    .set PACKED_NEGATIVES, \negatives
    .set PACKED_SCATTERED, \scattered
    .set PACKED_S16, \s16
    .set PACKED_CLAMPS, \s16 || \scattered
open_function \name
    push {r4-r11, lr}
    vpush {d8-d15}
.if PACKED_SHARED
    ldr r4, [r3, #snug_helium_product.own]
    strd r4, r4, [sp, #-8]!
.endif
    expect snug_helium_product.filter_step, snug_helium_product.depth+4
    ldrd r8, r4, [r3, #snug_helium_product.depth]
    ldr r5, [r3, #snug_helium_product.filters]
.if PACKED_S16
    ldrsh r6, [r3, #snug_helium_product.s16_clamp + snug_helium_s16_clamp.min]
    ldrsh r7, [r3, #snug_helium_product.s16_clamp + snug_helium_s16_clamp.max]
    vdup.32 q6, r6
    vdup.32 q7, r7
.else
.if PACKED_CLAMPS
    helium_load_clamp q6, q7, r3, r6
.endif
    ldrsb r6, [r3, #snug_helium_product.quant + snug_helium_quant_params.out_zero]
.endif
    expect snug_helium_product.output_step, snug_helium_product.input_step+4
    ldrd r10, lr, [r3, #snug_helium_product.input_step]
    add r4, r4, r5
    sub r12, r8, #1
    bic r12, r12, #15             /* the bytes before the last vector */
    sub r8, r8, r12
    vctp.8 r8
    lsrs r3, r2, #1
    mla r9, r3, r10, r0
    mla r3, r3, lr, r1
    mov r7, r0
    subs r2, r2, #2
    push {r2, r5}
    push {r4, r6, r7, r9, r10, lr}
    add r9, r9, r12
    bmi .L\name\()_single
    add r7, r7, r12
    mov r11, r7
    cmp r12, #0
    packed_load_last_vectors \first, \second
    packed_first_five vmladav, \first, \second, 0
    beq 6f
    ldrd r7, r9, [sp, #PACKED_INPUTS]
    b 4f

1:  packed_advance 1
.if PACKED_CLAMPS
    bpl 3f
.else
    bmi 0f
    packed_load_last_vectors \first, \second
    b 3f
.endif
0:  sub r12, r11, r6
    b 8f
2:  packed_rescale vmladava, q0, q1
    beq 1b
3:  packed_store_and_begin 1, \first, \second
4:  packed_step vmladav, \first, \second
    beq 2b
5:  .rept 3
    packed_step vmladava, q0, q1
    beq 2b
    .endr
    packed_step vmladava, q0, q1
    bne 5b
    b 2b

7:  packed_load_last_vectors \first, \second /* pixels of one vector */
9:  packed_store_and_begin 0, \first, \second
6:  packed_rescale vmladav, \first, \second
    bne 9b
    packed_advance 0
    bpl 7b
    mov r12, #0

8:  packed_finish q3, r4, r1
    packed_finish q4, r4, r3
    lsls r2, r2, #31
    beq .L\name\()_end
.L\name\()_single:
    packed_single
.L\name\()_end:
    add sp, sp, #PACKED_FRAME + 8 * PACKED_SHARED
    vpop {d8-d15}
    pop {r4-r11, pc}
close_function \name
.endm

packed_multiply snug_helium_multiply_packed, 1, 0, 0, 0, q6, q7
packed_multiply snug_helium_multiply_rectified, 0, 0, 0, 0, q6, q7
packed_multiply snug_helium_multiply_scattered, 1, 1, 0, 0, q0, q1
packed_multiply snug_helium_multiply_packed_s16, 0, 0, 1, 0, q0, q1
packed_multiply snug_helium_multiply_scattered_s16, 0, 1, 1, 0, q0, q1

packed_multiply snug_helium_multiply_packed_shared, 1, 0, 0, 1, q6, q7
packed_multiply snug_helium_multiply_rectified_shared, 0, 0, 0, 1, q6, q7
packed_multiply snug_helium_multiply_scattered_shared, 1, 1, 0, 1, q0, q1
packed_multiply snug_helium_multiply_packed_s16_shared, 0, 0, 1, 1, q0, q1
packed_multiply snug_helium_multiply_scattered_s16_shared, 0, 1, 1, 1, q0, q1

#endif
