/* See packed.h. A tile is a group of four filters by two pixels, one from each half of the run, or by an odd last pixel.
 *
 * A vector instruction overlaps the next only if they use different units, so loads, multiplications and the rest
 * take turns. To that end a tile is clamped and stored among the first products of the next.
 *
 *   r0 r2 r4 r6, r8 r10 r12 lr   the first and the second pixel's sums; VMLADAV takes only even registers
 *   r1, r3   their outputs       r7, r9   their inputs       r11   the first one's last vector     r5   the stream
 *   q0, q1   their values        q3, q4   their results      q2, q5   from the stream              q6, q7   the clamp */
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

    expect snug_helium_requant.mantissa, snug_helium_requant.bias+16
    expect snug_helium_requant.shift, snug_helium_requant.mantissa+16
    expect snug_helium_requant.size, snug_helium_requant.shift+4

.macro packed_next lanes
    vldrw.32 \lanes, [r5], #16
.endm

.macro packed_store lanes, output, scattered
.if \scattered
    vstrb.32 \lanes, [\output, q5]
.else
    vstrb.32 \lanes, [\output], #4
.endif
.endm

.macro packed_load_last_vectors
    vpstt
    vldrbt.8 q0, [r7]
    vldrbt.8 q1, [r9]
.endm

/* A vector's eight products are cut into five and three, since the way on is decided between those. */
.macro packed_first_five multiply, loads
    packed_next q2
    \multiply r0, q0, q2
.if \loads
    vldrb.8 q1, [r9], #16
.endif
    \multiply r8, q1, q2
    packed_next q2
    \multiply r2, q0, q2
.if \loads
    cmp r7, r11
.endif
    \multiply r10, q1, q2
    packed_next q2
    \multiply r4, q0, q2
.endm

.macro packed_last_three multiply, between:vararg
    \multiply r12, q1, q2
    packed_next q2
    \multiply r6, q0, q2
    \between
    \multiply lr, q1, q2
.endm

/* Ends one vector and begins the next. The flags then say whether that is the tile's last. */
.macro packed_step multiply
    packed_last_three \multiply, vldrb.8 q0, [r7], #16
    packed_first_five vmladava.s8, 1
.endm

/* Ends a tile's last vector and rescales its sums. Leaves the zero point in r4, and says in the flags whether the
 * stream has ended. */
.macro packed_rescale multiply, negatives, scattered
    packed_last_three \multiply, vmov q3[2], q3[0], r0, r4
    packed_next q5
    vmov q3[3], q3[1], r2, r6
    vadd.i32 q3, q3, q5
.if \negatives
    movs r2, #1
.endif
    packed_next q2
    vmov q4[2], q4[0], r8, r12
    vqrdmulh.s32 q3, q3, q2
    vmov q4[3], q4[1], r10, lr
    vadd.i32 q4, q4, q5
.if \negatives
    helium_round_down_negatives q3, r2
.endif
    vldrb.s32 q5, [r5], #4
    vqrdmulh.s32 q4, q4, q2
    vrshl.s32 q3, q3, q5
.if \negatives
    helium_round_down_negatives q4, r2
.endif
    ldrd r0, r4, [sp, #PACKED_STREAM_END]
    vrshl.s32 q4, q4, q5
.if \scattered
    vldrh.u32 q5, [r5], #8
.endif
    cmp r5, r0
.endm

/* Stores a tile, and makes the next one's first five products. Pixels that are not `deep` stay in q0 and q1. */
.macro packed_store_and_begin deep, scattered
    packed_next q2
    vadd.i32 q3, q3, r4
.if \deep
    vpsttt
    vldrbt.8 q0, [r7]
    vmladavt.s8 r0, q0, q2
    vldrbt.8 q1, [r9]
.else
    vmladav.s8 r0, q0, q2
.endif
    vadd.i32 q4, q4, r4
    vmladav.s8 r8, q1, q2
    packed_next q2
    vmax.s32 q3, q3, q6
    vmladav.s8 r2, q0, q2
    vmin.s32 q3, q3, q7
    vmladav.s8 r10, q1, q2
    packed_next q2
    vmax.s32 q4, q4, q6
    packed_store q3, r1, \scattered
    vmin.s32 q4, q4, q7
.if \deep
    ldrd r7, r9, [sp, #PACKED_INPUTS]
.endif
    vmladav.s8 r4, q0, q2
    packed_store q4, r3, \scattered
.endm

/* Moves on to the next two pixels, while a tile is still to be stored. The flags are negative if there are not two. */
.macro packed_advance deep, scattered
    ldrd r10, r12, [sp, #PACKED_INPUT_STEP]
    ldrd r2, r5, [sp, #PACKED_PIXELS]
.if \deep
    ldrd r6, r8, [sp, #PACKED_INPUTS]
    add r11, r11, r10
    add r6, r6, r10
    add r8, r8, r10
    strd r6, r8, [sp, #PACKED_INPUTS]
.endif
    add r7, r7, r10
    add r9, r9, r10
.if \scattered
    vsub.i32 q5, q5, r12
    add r1, r1, r12
    add r3, r3, r12
.endif
    subs r2, r2, #2
    str r2, [sp, #PACKED_PIXELS]
.endm

/* Runs every group over the pixel whose last vector is at r9, and stores at r3.
 *   r1   its first vector     r8   the zero point     r10   1     r11   the stream's end     r12   the other vectors */
.macro packed_single negatives, scattered
    ldrd r11, r8, [sp, #PACKED_STREAM_END]
    mov r10, #1
    sub r1, r9, r12
    lsr r12, r12, #4
    vpst
    vldrbt.8 q1, [r9]
    .irp sum, r0, r2, r4, r6
    packed_next q2
    vmladav.s8 \sum, q1, q2
    .endr
    b 2f
1:  packed_next q2
    vadd.i32 q3, q3, r8
    vmladav.s8 r0, q1, q2
    packed_next q2
    vmax.s32 q3, q3, q6
    vmladav.s8 r2, q1, q2
    packed_next q2
    vmin.s32 q3, q3, q7
    vmladav.s8 r4, q1, q2
    packed_next q2
    vmladav.s8 r6, q1, q2
    packed_store q3, r3, \scattered
2:  wls lr, r12, 4f
    mov r7, r1
3:  vldrb.8 q0, [r7], #16
    .irp sum, r0, r2, r4, r6
    packed_next q2
    vmladava.s8 \sum, q0, q2
    .endr
    le lr, 3b
4:  packed_next q5
    vmov q3[2], q3[0], r0, r4
    packed_next q2
    vmov q3[3], q3[1], r2, r6
    vadd.i32 q3, q3, q5
    vqrdmulh.s32 q3, q3, q2
    vldrb.s32 q4, [r5], #4
.if \negatives
    helium_round_down_negatives q3, r10
.endif
.if \scattered
    vldrh.u32 q5, [r5], #8
.endif
    vrshl.s32 q3, q3, q4
    cmp r5, r11
    bne 1b
    helium_offset_and_clamp q3, r8, q6, q7
    packed_store q3, r3, \scattered
.endm

.macro packed_multiply name, negatives, scattered
open_function \name
    push {r4-r11, lr}
    vpush {d8-d15}
    expect snug_helium_product.filter_step, snug_helium_product.depth+4
    ldrd r8, r4, [r3, #snug_helium_product.depth]
    ldr r5, [r3, #snug_helium_product.filters]
    helium_load_clamp q6, q7, r3, r6
    ldrsb r6, [r3, #snug_helium_product.quant + snug_helium_quant_params.out_zero]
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
    packed_load_last_vectors
    packed_first_five vmladav.s8, 0
    beq 6f
    ldrd r7, r9, [sp, #PACKED_INPUTS]
    b 4f

1:  packed_advance 1, \scattered
    bpl 3f
    sub r12, r11, r6
    b 8f
2:  packed_rescale vmladava.s8, \negatives, \scattered
    beq 1b
3:  packed_store_and_begin 1, \scattered
4:  packed_step vmladav.s8
    beq 2b
5:  .rept 3
    packed_step vmladava.s8
    beq 2b
    .endr
    packed_step vmladava.s8
    bne 5b
    b 2b

7:  packed_load_last_vectors      /* pixels of one vector */
9:  packed_store_and_begin 0, \scattered
6:  packed_rescale vmladav.s8, \negatives, \scattered
    bne 9b
    packed_advance 0, \scattered
    bpl 7b
    mov r12, #0

8:  helium_offset_and_clamp q3, r4, q6, q7
    packed_store q3, r1, \scattered
    helium_offset_and_clamp q4, r4, q6, q7
    packed_store q4, r3, \scattered
    lsls r2, r2, #31
    beq .L\name\()_end
.L\name\()_single:
    packed_single \negatives, \scattered
.L\name\()_end:
    add sp, sp, #PACKED_FRAME
    vpop {d8-d15}
    pop {r4-r11, pc}
close_function \name
.endm

packed_multiply snug_helium_multiply_packed, 1, 0
packed_multiply snug_helium_multiply_rectified, 0, 0
packed_multiply snug_helium_multiply_scattered, 1, 1

#endif
