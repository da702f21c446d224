/* See panel_loops.h. */
#include "backends/helium/kernels/assembly.h"

#if SNUG_HAVE_HELIUM
#include "backends/helium/kernels/panel_loops.h"

/* Sets the even bytes of `to` to 0 and the odd ones to 4. */
.macro nibble_shifts to
    vmov.i16 \to, #0x0400
.endm

/* Loads eight bytes of int4 weights as sixteen bytes, each 16 times its weight. */
.macro load_nibbles to, from, shifts
    vldrb.u16 \to, [\from], #8
    vshl.i16 \to, \to, #4
    vshl.u8 \to, \to, \shifts
.endm

open_function snug_helium_unpack_nibbles
    push {lr}
    nibble_shifts q1
    dlstp.8 lr, r2
1:  load_nibbles q0, r1, q1
    vshr.s8 q0, q0, #4
    vstrb.8 q0, [r0], #16
    letp lr, 1b
    pop {pc}
close_function snug_helium_unpack_nibbles

/* Multiplies one filter's weights while it loads the next's, as load_nibbles does. Only low registers can address a
 * load that widens, so the filters are r1, r3, r5 and r7. */
.macro sum_nibble_filter sum, weights, next_filter, next_weights
    vldrb.u16 \next_weights, [\next_filter], #8
    vshl.i16 \next_weights, \next_weights, #4
    vmladava.s8 \sum, q0, \weights
    vshl.u8 \next_weights, \next_weights, q3
    vmladava.s8 \sum, q4, \weights
.endm

open_function snug_helium_sum_nibble_group
    push {r4-r10, lr}
    vpush {d8-d11}
    mov r8, r0
    expect snug_helium_nibble_job.filters, 0
    expect_words 16, snug_helium_nibble_job.values, snug_helium_nibble_job.depth, snug_helium_nibble_job.flip
    expect snug_helium_nibble_job.offset, snug_helium_nibble_job.flip+4
    ldm r1, {r1, r3, r5, r7, r9, r10, r12, lr}
    nibble_shifts q3
    vdup.8 q4, lr
    vdup.8 q5, r12
    .irp sum, r0, r2, r4, r6
    movs \sum, #0
    .endr
    dlstp.8 lr, r10
1:  vldrb.u16 q1, [r1], #8
    vshl.i16 q1, q1, #4
    vldrb.8 q0, [r9], #16
    vshl.u8 q1, q1, q3
    veor q0, q0, q5
    sum_nibble_filter r0, q1, r3, q2
    sum_nibble_filter r2, q2, r5, q1
    sum_nibble_filter r4, q1, r7, q2
    vmladava.s8 r6, q0, q2
    vmladava.s8 r6, q4, q2
    letp lr, 1b
    stm r8, {r0, r2, r4, r6}
    vpop {d8-d11}
    pop {r4-r10, pc}
close_function snug_helium_sum_nibble_group

    .equ OFFSET_TILE, 0    /* the biases, the filters and the first total */
    .equ OFFSET_INPUT_SKIP, 36
    .equ OFFSET_ONE, 44
    .equ OFFSET_FRAME, 48

.macro offset_filter sum, filter
    vldrb.8 q1, [\filter], #16
    vmladava.s8 \sum, q0, q1
.endm

/*   r0 r2 r4 r6   sums       r7 r8 r9 r10   filters       r12   the vector's total       r11   the input
 *   r1   the output       r3   vectors left       r5   the depth
 *   q2, q3   multipliers       q4, q5   the clamp       q6   the zero point       q7   the total's weight */
open_function snug_helium_multiply_offset
    push {r4-r11, lr}
    vpush {d8-d15}
    sub sp, sp, #OFFSET_FRAME
    mov r11, r0
    mov lr, r3
    mov r3, r2
    expect_words 44, snug_helium_offset_job.depth, snug_helium_offset_job.channels, snug_helium_offset_job.total_weight
    expect_words 56, snug_helium_offset_job.mantissas, snug_helium_offset_job.shifts
    add r0, lr, #snug_helium_offset_job.depth
    ldm r0, {r0, r2, r4, r6, r7}
    mov r5, r0
    vctp.32 r2
    vdup.32 q7, r4
    vldrw.32 q2, [r6]
    vldrb.s32 q3, [r7]
    add r0, lr, #snug_helium_offset_job.quant - snug_helium_product.quant
    helium_load_clamp q4, q5, r0, r2
    ldrsb r2, [lr, #snug_helium_offset_job.quant + snug_helium_quant_params.out_zero]
    vdup.32 q6, r2
    expect snug_helium_offset_job.output_step, snug_helium_offset_job.input_step+4
    ldrd r0, r2, [lr, #snug_helium_offset_job.input_step]
    add r4, r5, #15
    bic r4, r4, #15
    subs r0, r0, r4
    movs r4, #1
    strd r0, r2, [sp, #OFFSET_INPUT_SKIP]
    str r4, [sp, #OFFSET_ONE]
    expect snug_helium_offset_job.biases, 0
    expect snug_helium_offset_job.filters, 16
    expect snug_helium_offset_job.first_total, 32
    ldm lr, {r0, r2, r4, r6-r10, r12}
    stm sp, {r0, r2, r4, r6-r10, r12}
1:  dlstp.8 lr, r5
2:  vldrb.8 q0, [r11], #16
    vaddva.s8 r12, q0
    offset_filter r0, r7
    offset_filter r2, r8
    offset_filter r4, r9
    offset_filter r6, r10
    letp lr, 2b
    vmov q0[2], q0[0], r0, r4
    ldrd r7, r8, [sp, #OFFSET_INPUT_SKIP]
    vmov q0[3], q0[1], r2, r6
    vmla.s32 q0, q7, r12
    ldr lr, [sp, #OFFSET_ONE]
    vqrdmulh.s32 q0, q0, q2
    add r11, r11, r7
    helium_round_down_negatives q0, lr
    mov lr, r8
    vrshl.s32 q0, q0, q3
    ldrd r0, r2, [sp, #OFFSET_TILE]
    vadd.i32 q0, q0, q6
    ldrd r4, r6, [sp, #OFFSET_TILE + 8]
    vmax.s32 q0, q0, q4
    ldrd r7, r8, [sp, #OFFSET_TILE + 16]
    vmin.s32 q0, q0, q5
    vpst
    vstrbt.32 q0, [r1]
    add r1, r1, lr
    ldrd r9, r10, [sp, #OFFSET_TILE + 24]
    ldr r12, [sp, #OFFSET_TILE + 32]
    subs r3, r3, #1
    bne 1b
    add sp, sp, #OFFSET_FRAME
    vpop {d8-d15}
    pop {r4-r11, pc}
close_function snug_helium_multiply_offset

#if __ARM_FEATURE_MVE & 2
/* Binutils 2.40 encodes the conversion wrongly for any register but q0. */
.macro half_dots_filter sums, filter
    vldrh.u32 q0, [\filter], #8
    vcvtb.f32.f16 q0, q0
    vfma.f32 \sums, q5, q0
.endm

/* Each filter's lanes are stored four floats apart, so that adding four vectors gives all four sums. */
open_function snug_helium_half_dots
    push {r4-r7, lr}
    vpush {d8-d11}
    ldm r1, {r4-r7}
    .irp sums, q1, q2, q3, q4
    vmov.i32 \sums, #0
    .endr
    dlstp.32 lr, r3
1:  vldrw.32 q5, [r2], #16
    half_dots_filter q1, r4
    half_dots_filter q2, r5
    half_dots_filter q3, r6
    half_dots_filter q4, r7
    letp lr, 1b
    sub sp, sp, #64
    mov r1, sp
    .irp store, vst40.32, vst41.32, vst42.32, vst43.32
    \store {q1, q2, q3, q4}, [r1]
    .endr
    vldrw.32 q0, [r1]
    .irp at, 16, 32, 48
    vldrw.32 q1, [r1, #\at]
    vadd.f32 q0, q0, q1
    .endr
    vstrw.32 q0, [r0]
    add sp, sp, #64
    vpop {d8-d11}
    pop {r4-r7, pc}
close_function snug_helium_half_dots
#endif

#endif
