/* See gates.h.
 *
 *   r0 r2 r4 r6   sums       r8 r9 r10 r11   filters       r12   the values       r5   the depth
 *   r1   the gate       r3   units left       r7   biases       q2, q3, q4   the mantissa, and the two shifts */
#include "backends/helium/kernels/assembly.h"

#if SNUG_HAVE_HELIUM
#include "kernels/portable/lstm_blocks.h"

.macro gate_filter sum, filter
    vldrb.8 q1, [\filter], #16
    vmladava.s8 \sum, q0, q1
.endm

/* The frame has what takes a filter to the next group's, whether negative halves need rounding down, and the values. */
open_function snug_helium_weigh_folded
    push {r4-r11, lr}
    vpush {d8-d9}
    expect_words 0, snug_lstm_set.rows.filters, snug_lstm_set.rows.step, snug_lstm_set.rows.depth
    expect_words 12, snug_lstm_set.rows.count, snug_lstm_set.values, snug_lstm_set.biases
    expect_words 24, snug_lstm_set.multiplier.mantissa, snug_lstm_set.multiplier.shift
    ldm r1, {r2, r4-r7, r9-r11}
    mov r1, r0
    mov r8, r2
    mov r3, r6
    mov r12, r7
    mov r7, r9
    vdup.32 q2, r10
    and r0, r11, r11, asr #31
    lsr r2, r11, #31
    vdup.32 q3, r0
    sub r11, r11, r0
    add r0, r5, #15
    vdup.32 q4, r11
    bic r0, r0, #15
    rsb r0, r0, r4, lsl #2
    add r9, r8, r4
    add r10, r9, r4
    add r11, r10, r4
    push {r0, r2, r12}
1:  ldm r7!, {r0, r2, r4, r6}
    dlstp.8 lr, r5
2:  vldrb.8 q0, [r12], #16
    gate_filter r0, r8
    gate_filter r2, r9
    gate_filter r4, r10
    gate_filter r6, r11
    letp lr, 2b
    vmov q0[2], q0[0], r0, r4
    ldrd r0, r4, [sp]
    vmov q0[3], q0[1], r2, r6
    vshl.s32 q0, q0, q4
    add r8, r8, r0
    vqrdmulh.s32 q0, q0, q2
    add r9, r9, r0
    vldrh.s32 q1, [r1]
    helium_round_down_negatives q0, r4
    add r10, r10, r0
    vrshl.s32 q0, q0, q3
    add r11, r11, r0
    vqmovnb.s32 q0, q0
    ldr r12, [sp, #8]
    subs r3, r3, #4
    vqadd.s16 q0, q0, q1
    vstrh.32 q0, [r1], #8
    bgt 1b
    add sp, sp, #12
    vpop {d8-d9}
    pop {r4-r11, pc}
close_function snug_helium_weigh_folded

#endif
