/* See taps.h. Helium cannot accumulate products lane by lane, so two taps' products are added in 16 bits, where they
 * just fit, and only then widened.
 *
 *   r0   the output       r1   taps       r2   the job       r3   the block       r8   how far the input has moved
 *   r9   channels left    r10  2^15       r11  pixels left   r12  pairs, or a spread block's channels
 *   q4 to q7   the sums of channels 4i, 4i + 1, 4i + 2 and 4i + 3 */
#include "backends/helium/kernels/assembly.h"

#if SNUG_HAVE_HELIUM
#include "backends/helium/kernels/taps.h"

    .equ TAPS_WHOLE, 0
    .equ TAPS_PARTIAL, 1
    .equ TAPS_SPREAD, 2

/* q2 holds a spread block's channels. */
.macro taps_load_input kind, lanes, address
.if \kind == TAPS_WHOLE
    vldrb.8 \lanes, [\address]
.elseif \kind == TAPS_PARTIAL
    vldrbt.8 \lanes, [\address]
.else
    vldrb.u8 \lanes, [\address, q2]
.endif
.endm

/* Adds 16-bit products to the sums of their even and their odd lanes. Multiplying by 2^15 takes the top half. */
.macro taps_widen products, even, odd
    vqdmlah.s32 \odd, \products, r10
    vmovlb.s16 \products, \products
    vadd.i32 \even, \even, \products
.endm

/* Between channels in order in memory and every fourth channel in a register. */
.macro taps_interleave transfer, a, b, c, d, address
    \transfer\()0.32 {\a, \b, \c, \d}, [\address]
    \transfer\()1.32 {\a, \b, \c, \d}, [\address]
    \transfer\()2.32 {\a, \b, \c, \d}, [\address]
    \transfer\()3.32 {\a, \b, \c, \d}, [\address]!
.endm

/* A shift is read from the low byte of its lane. */
.macro taps_shift_next sums
    vshr.u32 q0, q0, #8
    vrshl.s32 \sums, \sums, q0
.endm

.macro taps_sum name, kind
open_function \name
    push {r4-r11, lr}
    vpush {d8-d15}
    mov r11, r1
    mov r8, r3
    mov r10, #1 << 15
    ldr r1, [r2, #snug_helium_tap_job.taps]
    ldr r12, [r2, #snug_helium_tap_job.pairs]
    expect snug_helium_tap_job.channels, snug_helium_tap_job.blocks+4
1:  ldrd r3, r9, [r2, #snug_helium_tap_job.blocks]
2:
.if \kind != TAPS_WHOLE
    vctp.8 r9
.endif
.if \kind == TAPS_SPREAD
    mov r12, r3
    vldrw.32 q2, [r3], #16
.endif
    taps_interleave vld4, q4, q5, q6, q7, r3
    expect_words 0, snug_helium_tap.input, snug_helium_tap.moves, snug_helium_tap.size
    ldrd r4, r5, [r1], #8
    mla r4, r8, r5, r4
.if \kind == TAPS_PARTIAL
    vpst
.endif
    taps_load_input \kind, q0, r4
    vldrw.32 q2, [r3], #16
    vmullb.s8 q3, q0, q2
    vmullt.s8 q0, q0, q2
    taps_widen q3, q4, q6
    taps_widen q0, q5, q7
.if \kind == TAPS_SPREAD
    ldr lr, [r2, #snug_helium_tap_job.pairs]
    wls lr, lr, 4f
3:  vldrw.32 q2, [r12]
.else
    wls lr, r12, 4f
3:
.endif
    ldm r1!, {r4-r7}
    mla r4, r8, r5, r4
    mla r6, r8, r7, r6
.if \kind == TAPS_PARTIAL
    vpstt
.endif
    taps_load_input \kind, q0, r4
.if \kind != TAPS_WHOLE
    taps_load_input \kind, q1, r6
.endif
    vldrw.32 q2, [r3], #32
    vmullb.s8 q3, q0, q2
.if \kind == TAPS_WHOLE
    taps_load_input \kind, q1, r6 /* here it overlaps a multiplication */
.endif
    vmullt.s8 q0, q0, q2
    vldrw.32 q2, [r3, #-16]
    vmullb.s8 q2, q1, q2
    vadd.i16 q3, q3, q2
    vldrw.32 q2, [r3, #-16]       /* again, for want of a ninth register */
    vmullt.s8 q2, q1, q2
    vadd.i16 q0, q0, q2
    taps_widen q3, q4, q6
    taps_widen q0, q5, q7
    le lr, 3b

4:  taps_interleave vld4, q0, q1, q2, q3, r3
    vqrdmulh.s32 q4, q4, q0
    vldrw.32 q0, [r3], #16
    vqrdmulh.s32 q5, q5, q1
    expect_words 0, snug_helium_tap_job.taps, snug_helium_tap_job.negatives, snug_helium_tap_job.out_zero
    expect_words 12, snug_helium_tap_job.clamp, snug_helium_tap_job.block_skip
    ldm r2, {r1, r4-r7}
    vqrdmulh.s32 q6, q6, q2
    vqrdmulh.s32 q7, q7, q3
    cbz r4, 5f
    helium_round_down_negatives q4, r4
    helium_round_down_negatives q5, r4
    helium_round_down_negatives q6, r4
    helium_round_down_negatives q7, r4
5:  vrshl.s32 q4, q4, q0
    taps_shift_next q5
    taps_shift_next q6
    taps_shift_next q7
    vqmovnb.s32 q4, q4
    vqmovnt.s32 q4, q6
    vqmovnb.s32 q5, q5
    vqmovnt.s32 q5, q7
    vqadd.s16 q4, q4, r5
    vqadd.s16 q5, q5, r5
    vqmovnb.s16 q4, q4
    vqmovnt.s16 q4, q5
    cbz r6, 6f
    vdup.8 q0, r6
    lsrs r6, r6, #8
    vmax.s8 q4, q4, q0
    vdup.8 q0, r6
    vmin.s8 q4, q4, q0
6:
.if \kind == TAPS_WHOLE
    vstrb.8 q4, [r0], #16
.else
    vpst
    vstrbt.8 q4, [r0], #16
.endif
.if \kind == TAPS_PARTIAL
    add r3, r3, r7
.endif
.if \kind != TAPS_SPREAD
    add r8, r8, #16
.endif
    subs r9, r9, #16
    bgt 2b
    expect snug_helium_tap_job.output_skip, snug_helium_tap_job.input_skip+4
    ldrd r4, r5, [r2, #snug_helium_tap_job.input_skip]
    add r8, r8, r4
    add r0, r0, r5
    subs r11, r11, #1
    bne 1b
    vpop {d8-d15}
    pop {r4-r11, pc}
close_function \name
.endm

taps_sum snug_helium_sum_whole_blocks, TAPS_WHOLE
taps_sum snug_helium_sum_partial_blocks, TAPS_PARTIAL
taps_sum snug_helium_sum_spread_blocks, TAPS_SPREAD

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
    taps_interleave vst4, q0, q1, q2, q3, r0
    pop {r4, pc}
close_function snug_helium_pack_taps

#endif
