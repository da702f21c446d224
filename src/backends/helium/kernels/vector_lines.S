/* See vector_lines.h. r0 to r11 hold the struct's first words in order, and q3 to q5 its last three terms. */
#include "backends/helium/kernels/assembly.h"

#if SNUG_HAVE_HELIUM
#include "backends/helium/kernels/vector_lines.h"

/* `eight` and `four` are macros that make so many elements. The second leaves r2 where it was. */
.macro helium_lines_function name, eight, four
open_function \name
    push {r4-r11, lr}
    vpush {d8-d11}
    add r1, r0, #snug_dsp_lines.terms + 16
    ldm r1, {r1-r3}
    vdup.32 q3, r1
    vdup.32 q4, r2
    vdup.32 q5, r3
    expect_words 0, snug_dsp_lines.out, snug_dsp_lines.a, snug_dsp_lines.b, snug_dsp_lines.count, snug_dsp_lines.b_step
    expect_words 20, snug_dsp_lines.lines, snug_dsp_lines.a_gap, snug_dsp_lines.b_gap, snug_dsp_lines.terms
    ldm r0, {r0-r11}
    rsb r12, r3, #0
    and r12, r12, #3              /* how far the last vector passes the end of a line */
    sub r6, r6, r12
    cbz r4, 1f
    sub r7, r7, r12
1:  lsr lr, r3, #3
    wls lr, lr, 3f
2:  \eight
    le lr, 2b
3:  ands lr, r3, #7
    beq 5f
    dlstp.32 lr, lr
4:  \four
    add r2, r2, r4, lsr #1
    letp lr, 4b
    sub r0, r0, r12
5:  add r1, r1, r6
    add r2, r2, r7
    subs r5, r5, #1
    bne 1b
    vpop {d8-d11}
    pop {r4-r11, pc}
close_function \name
.endm

/* In the macros for eight, the second vector trails the first so that neighbours use different pipes. */
.macro helium_sum_eight
    vldrb.s32 q0, [r1], #4
    vmlas.u32 q0, q3, r8
    vldrb.s32 q1, [r2]
    vmla.u32 q0, q1, r9
    vldrb.s32 q2, [r1], #4
    vqdmulh.s32 q0, q0, r10
    vldrb.s32 q1, [r2, #4]
    vmlas.u32 q2, q3, r8
    vmax.s32 q0, q0, q4
    vmla.u32 q2, q1, r9
    vmin.s32 q0, q0, q5
    vqdmulh.s32 q2, q2, r10
    vstrb.32 q0, [r0], #4
    vmax.s32 q2, q2, q4
    add r2, r2, r4
    vmin.s32 q2, q2, q5
    vstrb.32 q2, [r0], #4
.endm

.macro helium_sum_four
    vldrb.s32 q0, [r1], #4
    vmlas.u32 q0, q3, r8
    vldrb.s32 q1, [r2]
    vmla.u32 q0, q1, r9
    vqdmulh.s32 q0, q0, r10
    vmax.s32 q0, q0, q4
    vmin.s32 q0, q0, q5
    vstrb.32 q0, [r0], #4
.endm

helium_lines_function snug_helium_sum_lines, helium_sum_eight, helium_sum_four

.macro helium_multiply_eight
    vldrb.s32 q0, [r1], #4
    vadd.i32 q0, q0, r8
    vldrb.s32 q1, [r2]
    vadd.i32 q1, q1, r9
    vmul.i32 q0, q0, q1
    vldrb.s32 q2, [r1], #4
    vadd.i32 q2, q2, r8
    vldrb.s32 q1, [r2, #4]
    vqrdmulh.s32 q0, q0, r10
    vadd.i32 q1, q1, r9
    vqrdmlash.s32 q0, q3, r11
    add r2, r2, r4
    vmul.i32 q2, q2, q1
    vmax.s32 q0, q0, q4
    vqrdmulh.s32 q2, q2, r10
    vmin.s32 q0, q0, q5
    vqrdmlash.s32 q2, q3, r11
    vstrb.32 q0, [r0], #4
    vmax.s32 q2, q2, q4
    vmin.s32 q2, q2, q5
    vstrb.32 q2, [r0], #4
.endm

.macro helium_multiply_four
    vldrb.s32 q0, [r1], #4
    vadd.i32 q0, q0, r8
    vldrb.s32 q1, [r2]
    vadd.i32 q1, q1, r9
    vmul.i32 q0, q0, q1
    vqrdmulh.s32 q0, q0, r10
    vqrdmlash.s32 q0, q3, r11
    vmax.s32 q0, q0, q4
    vmin.s32 q0, q0, q5
    vstrb.32 q0, [r0], #4
.endm

helium_lines_function snug_helium_multiply_lines, helium_multiply_eight, helium_multiply_four

#endif
