/* See direct.h. A tile is a group of four filters by one pixel, and its loop is predicated to the depth.
 *
 *   r0 r2 r4 r6   sums       r8 r9 r10 r11   filters       r12   the input       r5   the depth */
#include "backends/helium/kernels/assembly.h"

#if SNUG_HAVE_HELIUM

/* How far the loop moves a pointer. */
.macro direct_travel to
    add \to, r5, #15
    bic \to, \to, #15
.endm

.macro direct_each_filter do
    \do r0, r8
    \do r2, r9
    \do r4, r10
    \do r6, r11
.endm

.macro direct_multiply sum, filter
    vldrb.8 q1, [\filter], #16
    vmladava.s8 \sum, q0, q1
.endm

.macro direct_multiply_with_offset sum, filter
    direct_multiply \sum, \filter
    vmladava.s8 \sum, q2, q1
.endm

.macro direct_add_weights sum, filter
    vldrb.8 q1, [\filter], #16
    vaddva.s8 \sum, q1
.endm

.macro direct_clear sum, filter
    movs \sum, #0
.endm

/* The frame, whose first eight words a tile reads in twos. */
    .equ DIRECT_INPUT_SKIP, 0
    .equ DIRECT_OUTPUT_STEP, 4
    .equ DIRECT_ZERO, 8
    .equ DIRECT_ONE, 12
    .equ DIRECT_FILTERS, 16
    .equ DIRECT_GROUP, 32         /* mantissas, output, shifts, pixels, channels left, the filter step and the input */
    .equ DIRECT_FRAME, 60

/* Scalar instructions fill the cycles in which one vector instruction waits for another.
 *   r1   the output, a step early    r3   pixels left    r7   biases    q2, q3   multipliers    q4, q5   the clamp */
open_function snug_helium_multiply_direct
    push {r4-r11, lr}
    vpush {d8-d11}
    helium_load_clamp q4, q5, r3, r4
    mov r12, r0
    mov r9, r3
    mov r3, r2
    expect snug_helium_product.requant, snug_helium_product.filters+4
    ldrd r8, r7, [r9, #snug_helium_product.filters]
    expect snug_helium_product.filter_step, snug_helium_product.depth+4
    ldrd r5, r6, [r9, #snug_helium_product.depth]
    ldr r4, [r9, #snug_helium_product.channels]
    adds r2, r4, #3
    bic r2, r2, #3
    add r0, r7, r2, lsl #2
    add r2, r7, r2, lsl #3
    ldr r10, [r9, #snug_helium_product.output_step]
    sub r1, r1, r10
    push {r0-r4, r6, r12}
    mov lr, sp
    sub sp, sp, #16
    mov r10, #1
    ldrsb r11, [r9, #snug_helium_product.quant + snug_helium_quant_params.out_zero]
    strd r11, r10, [sp, #-8]!
    expect snug_helium_product.output_step, snug_helium_product.input_step+4
    ldrd r9, r10, [r9, #snug_helium_product.input_step]
    direct_travel r11
    sub r9, r9, r11
    push {r9, r10}
1:  helium_four_filters r6, r4
    vldrw.32 q2, [r0], #16
    strd r8, r9, [sp, #DIRECT_FILTERS]
    vldrb.s32 q3, [r2], #4
    strd r10, r11, [sp, #DIRECT_FILTERS + 8]
    vctp.32 r4
    stm lr, {r0-r4}
    ldm r7, {r0, r2, r4, r6}
2:  dlstp.8 lr, r5
3:  vldrb.8 q0, [r12], #16
    direct_each_filter direct_multiply
    letp lr, 3b
    ldrd r8, r9, [sp, #DIRECT_FILTERS]
    vmov q0[2], q0[0], r0, r4
    vmov q0[3], q0[1], r2, r6
    ldrd r4, r6, [sp, #DIRECT_ZERO]
    vqrdmulh.s32 q0, q0, q2
    ldrd r0, r2, [sp, #DIRECT_INPUT_SKIP]
    helium_round_down_negatives q0, r6
    add r12, r12, r0
    vrshl.s32 q0, q0, q3
    add r1, r1, r2
    vadd.i32 q0, q0, r4
    ldrd r10, r11, [sp, #DIRECT_FILTERS + 8]
    vmax.s32 q0, q0, q4
    ldrd r0, r2, [r7]
    vmin.s32 q0, q0, q5
    ldrd r4, r6, [r7, #8]
    vpst
    vstrbt.32 q0, [r1]
    subs r3, r3, #1
    bne 2b
    add lr, sp, #DIRECT_GROUP
    ldm lr, {r0-r4, r6, r12}
    adds r1, r1, #4
    adds r7, r7, #16
    add r8, r11, r6
    subs r4, r4, #4
    bgt 1b
    add sp, sp, #DIRECT_FRAME
    vpop {d8-d11}
    pop {r4-r11, pc}
close_function snug_helium_multiply_direct

/*   r1   where the group's sums go       r3   channels left       r7   the filter step */
.macro direct_begin_scan
    push {r4-r11, lr}
    ldr r8, [r1, #snug_helium_product.filters]
    expect snug_helium_product.filter_step, snug_helium_product.depth+4
    ldrd r5, r7, [r1, #snug_helium_product.depth]
    ldr r3, [r1, #snug_helium_product.channels]
    mov r1, r0
.endm

open_function snug_helium_sum_filters
    direct_begin_scan
    direct_travel r12
    sub r12, r7, r12
1:  helium_four_filters r7, r3
    direct_each_filter direct_clear
    dlstp.8 lr, r5
2:  direct_each_filter direct_add_weights
    letp lr, 2b
    stm r1!, {r0, r2, r4, r6}
    add r8, r11, r12
    subs r3, r3, #4
    bgt 1b
    pop {r4-r11, pc}
close_function snug_helium_sum_filters

/* Unsigned, a weight with its low seven bits flipped is 127 less the weight. */
.macro direct_multiply_unsigned sum, filter
    vldrb.8 q1, [\filter], #16
    veor q1, q1, q2
    vmladava.u8 \sum, q0, q1
.endm

/* If `unsigned`, takes only the last r12 values, and q3 flips the top bit of each. */
.macro direct_accumulate_groups unsigned, multiply
    direct_begin_scan
.if \unsigned
    sub r0, r5, r12
    add r8, r8, r0
    add r2, r2, r0
    mov r5, r12
.endif
    direct_travel r0
    subs r0, r7, r0
    push {r0, r2}
    mov r12, r2
2:  ldrd r0, r2, [r1]
    ldrd r4, r6, [r1, #8]
    helium_four_filters r7, r3
    dlstp.8 lr, r5
3:  vldrb.8 q0, [r12], #16
.if \unsigned
    veor q0, q0, q3
.endif
    direct_each_filter \multiply
    letp lr, 3b
    strd r0, r2, [r1], #16
    ldrd r0, r12, [sp]
    strd r4, r6, [r1, #-8]
    add r8, r11, r0
    subs r3, r3, #4
    bgt 2b
    add sp, sp, #8
    pop {r4-r11, pc}
.endm

.macro direct_multiply_held sum, values, filter, at
    vldrb.8 q1, [\filter, #\at]
    veor q1, q1, q2
    vmladava.u8 \sum, \values, q1
.endm

.macro direct_multiply_all_held sum, filter
    direct_multiply_held \sum, q4, \filter, 0
    direct_multiply_held \sum, q5, \filter, 16
    direct_multiply_held \sum, q6, \filter, 32
    direct_multiply_held \sum, q7, \filter, 48
.endm

/* x - zero is x + q2, which takes a second product. */
open_function snug_helium_accumulate
    mov r12, r3
    ldrsb r3, [r1, #snug_helium_product.quant + snug_helium_quant_params.in_zero]
    rsbs r3, r3, #0
    bne 4f
    direct_accumulate_groups 0, direct_multiply
4:  cmp r3, #128
    beq 5f
    vdup.8 q2, r3
    direct_accumulate_groups 0, direct_multiply_with_offset

/* For a zero point of -128, as after a ReLU, it is an unsigned byte, and one product will do. Each sum first loses 127
 * times the total of those bytes. Then four vectors of them at a time are held, and meet two filters a round.
 *   r3   the rounds      r5, r9   two filters      r7   the step between them      r8   values      r12   those left */
5:  push {r4-r11, lr}
    mov r5, r12
    expect snug_helium_product.filter_step, snug_helium_product.depth+4
    ldrd r12, r7, [r1, #snug_helium_product.depth]
    vmov.i8 q3, #0x80
    ldr r3, [r1, #snug_helium_product.channels]
    vmov.i8 q2, #0x7f
    ldr r10, [r1, #snug_helium_product.filters]
    mov r8, r2
    movs r4, #0
    dlstp.8 lr, r12
6:  vldrb.8 q0, [r8], #16
    veor q0, q0, q3
    vaddva.u8 r4, q0
    letp lr, 6b
    mov r11, r0
    sub r4, r4, r4, lsl #7
    cbz r5, 1f
    vdup.32 q0, r4
    dlstp.32 lr, r3
6:  vstrw.32 q0, [r11], #16
    letp lr, 6b
    b 9f
1:  dlstp.32 lr, r3
6:  vldrw.32 q0, [r11]
    vadd.i32 q0, q0, r4
    vstrw.32 q0, [r11], #16
    letp lr, 6b
9:  lsrs r3, r3, #1
    bcs 8f
    cmp r12, #64
    blo 8f
    vpush {d8-d15}
    mov r8, r2
7:  .irp values, q4, q5, q6, q7
    vldrb.8 \values, [r8], #16
    veor \values, \values, q3
    .endr
    mov r5, r10
    mov r11, r0
    dls lr, r3
6:  ldrd r4, r6, [r11]
    direct_multiply_all_held r4, r5
    add r9, r5, r7
    direct_multiply_all_held r6, r9
    add r5, r9, r7
    strd r4, r6, [r11], #8
    le lr, 6b
    add r10, r10, #64
    sub r12, r12, #64
    cmp r12, #64
    bhs 7b
    vpop {d8-d15}
8:  pop {r4-r11, lr}
    cmp r12, #0
    it eq
    bxeq lr
    direct_accumulate_groups 1, direct_multiply_unsigned
close_function snug_helium_accumulate

/* Only low registers can address a load that widens, so here the filters are r1, r3, r5 and r7. */
.macro direct_multiply_s16 sum, filter
    vldrb.s16 q1, [\filter], #8
    vmladava.s16 \sum, q0, q1
.endm

open_function snug_helium_accumulate_s16
    push {r4-r8, lr}
    mov r8, r0
    mov r12, r2
    mov lr, r3
    ldm r1, {r1, r3, r5, r7}
    ldm r8, {r0, r2, r4, r6}
    dlstp.16 lr, lr
1:  vldrh.16 q0, [r12], #16
    direct_multiply_s16 r0, r1
    direct_multiply_s16 r2, r3
    direct_multiply_s16 r4, r5
    direct_multiply_s16 r6, r7
    letp lr, 1b
    stm r8, {r0, r2, r4, r6}
    pop {r4-r8, pc}
close_function snug_helium_accumulate_s16

#endif
