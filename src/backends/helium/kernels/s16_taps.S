/* See s16_taps.h. Loads, multiplications and additions take turns, so a tap's last addition waits for the next tap.
 *
 *   r0   the output      r1   the list      r2   the job      r4, r5   a tap      r6   bytes after this block
 *   r7   the block       r8   how far the input has moved     r9, r11   the clamp      r10   pixels
 *   q4, q5   the sums of the first half's even and odd channels       q6, q7   those of the second half */
#include "backends/helium/kernels/assembly.h"

#if SNUG_HAVE_HELIUM
#include "backends/helium/kernels/taps.h"

/* A product that is rounded down and then shifted with rounding has been rounded once. */
.macro s16_taps_rescale sums, hand, shifts
    vldrw.32 q0, [r7, #16 * \hand]
    vqdmulh.s32 \sums, \sums, q0
    vldrb.s32 \shifts, [r7, #64 + 4 * \hand]
    vrshl.s32 \sums, \sums, \shifts
.endm

open_function snug_helium_sum_s16_blocks
    push {r4-r11, lr}
    vpush {d8-d15}
    mov r10, r1
    mov r8, r3
    ldr r4, [r2, #snug_helium_tap_job.s16_clamp]
    ldr r3, [r2, #snug_helium_tap_job.pairs]
    ldrsh r9, [r4, #snug_helium_s16_clamp.min]
    ldrsh r11, [r4, #snug_helium_s16_clamp.max]
    lsls r3, r3, #1
    adds r3, r3, #1               /* the taps */
    expect snug_helium_tap_job.channels, snug_helium_tap_job.blocks+4
1:  ldrd r7, r6, [r2, #snug_helium_tap_job.blocks]
    subs r6, r6, #32
2:  ldr r1, [r2, #snug_helium_tap_job.taps]
    vldrw.32 q4, [r7], #64
    vmov.i32 q7, #0
    expect_words 0, snug_helium_tap.input, snug_helium_tap.moves, snug_helium_tap.size
    ldrd r4, r5, [r1], #8
    vldrw.32 q5, [r7, #-48]
    mla r4, r8, r5, r4
    vldrw.32 q6, [r7, #-32]
    dls lr, r3
    vldrw.32 q3, [r7, #-16]
3:  vldrh.16 q0, [r4]
    vadd.i32 q7, q7, q3
    vldrb.s16 q1, [r7], #8
    vmullb.s16 q2, q0, q1
    vldrh.16 q3, [r4, #16]
    vmullt.s16 q0, q0, q1
    vadd.i32 q4, q4, q2
    vldrb.s16 q1, [r7], #8
    vmullb.s16 q2, q3, q1
    vadd.i32 q5, q5, q0
    ldrd r4, r5, [r1], #8
    vmullt.s16 q3, q3, q1
    mla r4, r8, r5, r4
    vadd.i32 q6, q6, q2
    le lr, 3b
    s16_taps_rescale q4, 0, q1
    vadd.i32 q7, q7, q3
    s16_taps_rescale q5, 1, q1
    s16_taps_rescale q6, 2, q1
    vqmovnb.s32 q4, q4
    vqmovnt.s32 q4, q5
    s16_taps_rescale q7, 3, q1
    adds r7, r7, #80
    vqmovnb.s32 q6, q6
    vqmovnt.s32 q6, q7
    vdup.16 q0, r9
    vdup.16 q1, r11
    vmax.s16 q4, q4, q0
    vmin.s16 q4, q4, q1
    vstrh.16 q4, [r0], #16
    vmax.s16 q6, q6, q0
    add r8, r8, #32
    vmin.s16 q6, q6, q1
    subs r6, r6, #32
    vstrh.16 q6, [r0], #16
    bpl 2b
    cmn r6, #32
    bgt 4f
    expect snug_helium_tap_job.output_skip, snug_helium_tap_job.input_skip+4
    ldrd r4, r5, [r2, #snug_helium_tap_job.input_skip]
    subs r10, r10, #1
    add r8, r8, r4
    add r0, r0, r5
    bne 1b
    vpop {d8-d15}
    pop {r4-r11, pc}
4:  add r0, r0, r6                /* back, to overlap */
    add r8, r8, r6
    movs r6, #0
    b 2b
close_function snug_helium_sum_s16_blocks

#endif
