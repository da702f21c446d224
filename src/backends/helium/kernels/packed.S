/* See packed.h. A tile is a group of four filters by two pixels, or by one for an odd last pixel.
 *
 *   r0 r2 r4 r6, r8 r10 r12 lr   the first and the second pixel's sums; VMLADAV takes only even registers
 *   r1, r3   their outputs       r7, r9   their inputs       r5   the stream       r11   rounds of the loop left
 *   q0, q1   their values        q2       weights or requantization parameters   q3, q4   the clamp */
#include "backends/helium/kernels/assembly.h"

#if SNUG_HAVE_HELIUM

/* The frame. A tile starts with its first eight words in r0, r2, r7, r9, r10, r11, r12 and lr. */
    .equ PACKED_TAILS, 0          /* each pixel's last vector */
    .equ PACKED_INPUTS, 8
    .equ PACKED_ZERO, 16
    .equ PACKED_ROUNDS, 20
    .equ PACKED_STREAM_END, 24
    .equ PACKED_ONE, 28
    .equ PACKED_ENTRY, 32         /* where in the loop a tile's second vector is multiplied */
    .equ PACKED_ADVANCES, 36      /* of the inputs and of the outputs, from one pair of pixels to the next */
    .equ PACKED_STREAM, 44
    .equ PACKED_OUTPUT_END, 48
    .equ PACKED_FRAME, 52

    .equ PACKED_UNROLL_BITS, 2
    .equ PACKED_UNROLL, 1 << PACKED_UNROLL_BITS

/* Loads and multiplications overlap, so they alternate where they can. */
.macro packed_filter multiply, pair, first_sum, second_sum, loads_second=0
    vldrw.32 q2, [r5], #16
    \multiply \first_sum, q0, q2
.if \pair
.if \loads_second
    vldrb.8 q1, [r9], #16
.endif
    \multiply \second_sum, q1, q2
.endif
.endm

.macro packed_vector multiply, pair, loads_second
    packed_filter \multiply, \pair, r0, r8, \loads_second
    packed_filter \multiply, \pair, r2, r10
    packed_filter \multiply, \pair, r4, r12
    packed_filter \multiply, \pair, r6, lr
.endm

.macro packed_step pair
    vldrb.8 q0, [r7], #16
    packed_vector vmladava.s8, \pair, 1
.endm

.macro packed_store lanes, output, scattered
    helium_offset_and_clamp \lanes, r10, q3, q4
.if \scattered
    vstrb.32 \lanes, [\output, q2]
.else
    vstrb.32 \lanes, [\output], #4
.endif
.endm

.macro packed_reload
    ldm sp, {r0, r2, r7, r9, r10, r11, r12, lr}
.endm

/* Runs every group over one or two pixels, from label 1. Label 4 first finds the way into the unrolled loop. */
.macro packed_tiles loop, pair, negatives, scattered
4:  packed_reload
    adr r4, 3f
    subs r6, r0, r7
    beq 5f
    adr r4, \loop
    rsb r6, r6, #0
    ubfx r6, r6, #4, #PACKED_UNROLL_BITS
    unrolled_step_bytes r8, \loop, PACKED_UNROLL
    mla r4, r6, r8, r4
5:  adds r4, #1
    str r4, [sp, #PACKED_ENTRY]
1:
.if \pair
    vpstt
    vldrbt.8 q0, [r0]
    vldrbt.8 q1, [r2]
.else
    vpst
    vldrbt.8 q0, [r0]
.endif
    packed_vector vmladav.s8, \pair, 0
    ldr pc, [sp, #PACKED_ENTRY]
    unrolled \loop, packed_step \pair
    subs r11, r11, #1
    bne.w \loop
3:  landing_pad
    vmov q0[2], q0[0], r0, r4
    vmov q0[3], q0[1], r2, r6
.if \pair
    vmov q1[2], q1[0], r8, r12
    vmov q1[3], q1[1], r10, lr
.endif
    expect snug_helium_requant.mantissa, snug_helium_requant.bias+16
    expect snug_helium_requant.shift, snug_helium_requant.mantissa+16
    expect snug_helium_requant.size, snug_helium_requant.shift+4
    vldrw.32 q2, [r5], #16
    vadd.i32 q0, q0, q2
.if \pair
    vadd.i32 q1, q1, q2
.endif
    vldrw.32 q2, [r5], #16
    vqrdmulh.s32 q0, q0, q2
    packed_reload
.if \pair
    vqrdmulh.s32 q1, q1, q2
.endif
    vldrb.s32 q2, [r5], #4
.if \negatives
    helium_round_down_negatives q0, lr
.endif
    vrshl.s32 q0, q0, q2
.if \pair
.if \negatives
    helium_round_down_negatives q1, lr
.endif
    vrshl.s32 q1, q1, q2
.endif
.if \scattered
    vldrh.u32 q2, [r5], #8
.endif
    packed_store q0, r1, \scattered
.if \pair
    packed_store q1, r3, \scattered
.endif
    cmp r5, r12
    bne 1b
.endm

.macro packed_multiply name, negatives, scattered
open_function \name
    push {r4-r11, lr}
    vpush {d8-d9}
    helium_load_clamp q3, q4, r3, r4
    expect snug_helium_product.output_step, snug_helium_product.input_step+4
    ldrd r5, r6, [r3, #snug_helium_product.input_step]
    ldr r8, [r3, #snug_helium_product.filters]
    mla r9, r2, r6, r1
    lsl r4, r5, #1
    lsl r7, r6, #\scattered       /* outputs that are stored in order have already moved on by one pixel */
    push {r4, r7, r8, r9}
    expect snug_helium_product.filter_step, snug_helium_product.depth+4
    ldrd r4, r12, [r3, #snug_helium_product.depth]
    add r12, r12, r8
    ldrsb r10, [r3, #snug_helium_product.quant + snug_helium_quant_params.out_zero]
    subs r2, r4, #1
    bic r2, r2, #15               /* the bytes before the last vector */
    subs r4, r4, r2
    vctp.8 r4
    add r11, r2, #16 * (PACKED_UNROLL - 1)
    lsr r11, r11, #4 + PACKED_UNROLL_BITS
    mov lr, #1
    mov r7, r0
    add r0, r7, r2
    adds r2, r0, r5
    adds r3, r1, r6
    cmp r3, r9
    add r9, r7, r5
    sub sp, sp, #4
    push {r0, r2, r7, r9, r10, r11, r12, lr}
    mov r5, r8
    bhs 6f

    packed_tiles .L\name\()_pairs, 1, \negatives, \scattered
    ldrd r4, r6, [sp, #PACKED_ADVANCES]
    add r0, r0, r4
    add r2, r2, r4
    add r7, r7, r4
    add r9, r9, r4
    stm sp, {r0, r2, r7, r9}
    add r1, r1, r6
    add r3, r3, r6
    ldrd r5, r6, [sp, #PACKED_STREAM]
    cmp r3, r6
    blo 1b
    cmp r1, r6
    bhs 7f

6:  packed_tiles .L\name\()_single, 0, \negatives, \scattered
7:  add sp, sp, #PACKED_FRAME
    vpop {d8-d9}
    pop {r4-r11, pc}
close_function \name
.endm

packed_multiply snug_helium_multiply_packed, 1, 0
packed_multiply snug_helium_multiply_rectified, 0, 0
packed_multiply snug_helium_multiply_scattered, 1, 1

#endif
