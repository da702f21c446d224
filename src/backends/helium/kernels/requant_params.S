/* See requant_params.h.
 *
 *   r0   biases       r1   filter scales      r3   sums        r4, r5   what is made, or the output and its zero point
 *   r6   the factor   r7, r8, r9, r10   the ratio's high word, threshold, exponent and rounding       r11   1
 *   q0   mantissas    q1   shifts      q2   sums       q4, q5   the ratio's words       q6, q7   the clamp */
#include "backends/helium/kernels/assembly.h"

#if SNUG_HAVE_HELIUM
#include "backends/helium/kernels/requant_params.h"

/* snug_derive_multiplier in lanes. The rounding needs only the top 30 bits of the product's low word. If it
 * `stores`, the biases are made too, between instructions that could not overlap each other. */
.macro requant_derive stores
    vldrw.32 q0, [r1], #16
    vshl.i32 q1, q0, #1
.if \stores
    vldrw.32 q2, [r0], #16
.endif
    vshl.i32 q0, q0, #8
.if \stores
    vldrw.32 q3, [r3]
.endif
    vorr.i32 q0, #0x80000000
.if \stores
    vmla.s32 q2, q3, r6
.endif
    vshr.u32 q1, q1, #24
.if \stores
    vstrw.32 q2, [r3], #16
.endif
    vmvn.i32 q3, #31              /* a shift is read from one byte, so it must not fall far */
    vptt.u32 cs, q0, r8
    vaddt.i32 q1, q1, r11
    vshrt.u32 q0, q0, #1
    vadd.i32 q1, q1, r9
    vmulh.u32 q2, q0, q4
    vmax.s32 q1, q1, q3
    vmul.i32 q3, q0, r7
.if \stores
    vstrb.32 q1, [r5], #4
.endif
    vhadd.u32 q2, q2, q3
    vmulh.u32 q0, q0, q5
    vhadd.u32 q2, q2, r10
    vshr.u32 q2, q2, #30
    vadd.i32 q0, q0, q2
.endm

.macro requant_apply
    vqrdmulh.s32 q2, q2, q0
    helium_round_down_negatives q2, r11
    vrshl.s32 q2, q2, q1
    helium_offset_and_clamp q2, r5, q6, q7
    vstrb.32 q2, [r4], #4
.endm

.macro requant_loop derived, finishes
    dlstp.32 lr, r2
9:
.if \derived
    requant_derive (1-\finishes)
.endif
.if \finishes || !\derived
    vldrw.32 q2, [r0], #16
    vldrw.32 q3, [r3], #16 * \finishes
    vmla.s32 q2, q3, r6
.endif
.if \finishes
    requant_apply
.else
.if !\derived
    vstrw.32 q2, [r3], #16
    vstrb.32 q1, [r5], #4
.endif
    vstrw.32 q0, [r4], #16
.endif
    letp lr, 9b
.endm

.macro requant_function name, finishes, saved
open_function \name
    push {r4-r11, lr}
    vpush {d8-\saved}
    mov r12, r1
.if \finishes
    expect_words 0, snug_helium_sums.sums, snug_helium_sums.output, snug_helium_sums.quant
.else
    expect snug_helium_requant_lists.sums, 0
    expect_words 4, snug_helium_requant_lists.mantissas, snug_helium_requant_lists.shifts
.endif
    ldm r3, {r3, r4, r5}
.if \finishes
    sub r5, r5, #snug_helium_product.quant /* the quantization parameters, as if they were a product's */
    helium_load_clamp q6, q7, r5, r1
    ldrsb r5, [r5, #snug_helium_product.quant + snug_helium_quant_params.out_zero]
.endif
    expect_words 0, snug_helium_channels.bias, snug_helium_channels.filter_scales
    expect snug_helium_channels.sum_weight, snug_helium_channels.scales+4
    ldrd r10, r6, [r0, #snug_helium_channels.scales]
    ldm r0, {r0, r1}
    cmp r0, #0
    itte eq
    moveq r0, r3                  /* without biases, one multiple of the sums stands in for them */
    subeq r6, r6, #1
    addne r0, r0, r12, lsl #2
    expect snug_helium_scales.threshold, snug_helium_scales.high+4
    ldrd r7, r8, [r10, #snug_helium_scales.high]
    ldrsh r9, [r10, #snug_helium_scales.exponent]
    mov r11, #1
    cbnz r1, 1f
    vdup.32 q0, r7
    vdup.32 q1, r9
    requant_loop 0, \finishes
    b 2f
1:  add r1, r1, r12, lsl #2
    ldr r12, [r10, #snug_helium_scales.low]
    vdup.32 q4, r12
    vdup.32 q5, r7
    ldrh r10, [r10, #snug_helium_scales.nudge]
    orr r10, r10, #0x80000000
    lsr r10, r10, #1
    requant_loop 1, \finishes
2:  vpop {d8-\saved}
    pop {r4-r11, pc}
close_function \name
.endm

requant_function snug_helium_find_requant, 0, d11
requant_function snug_helium_finish_sums, 1, d15

#endif
