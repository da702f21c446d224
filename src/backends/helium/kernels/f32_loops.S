/* See f32_loops.h. */
#include "backends/helium/kernels/assembly.h"

#if SNUG_HAVE_HELIUM && (__ARM_FEATURE_MVE & 2)
#include "backends/helium/kernels/f32_loops.h"

/* NaN is neither greater nor less than a limit. */
.macro f32_clamp lanes, low, high
    vpt.f32 gt, \low, \lanes
    vmovt \lanes, \low
    vpt.f32 gt, \lanes, \high
    vmovt \lanes, \high
.endm

/* A vector holds four channels' sums, and is multiplied by one value of a pixel, so nothing is added across lanes.
 * The weights for that value are gathered from four filters. The loops take two values at a time, after an odd first.
 *
 *   r0 to r3   the pixels of a tile       r4 to r11   two values of each       r12   the job
 *   q0 to q3   their sums                 q4, q5      weights                  q6    their addresses */
    .equ F32_INPUT, 0             /* the frame: where the tile is, and the pixels and channels from there on */
    .equ F32_OUTPUT, 4
    .equ F32_PIXELS, 8
    .equ F32_CHANNEL, 12
    .equ F32_FRAME, 16

    .equ F32_MINUS_ZERO, 0x80000000 /* times zero, it leaves any sum as it was */

.macro f32_gather weights
    vldrw.32 \weights, [q6, #4]!
.endm

/* Starts q0 at the biases and aims q6, for the channel in r4. Leaves the depth in r5. */
.macro f32_begin_group
    expect snug_helium_f32_job.channels, snug_helium_f32_job.depth+4
    ldrd r5, r6, [r12, #snug_helium_f32_job.depth]
    expect snug_helium_f32_job.filter_step, snug_helium_f32_job.filters+4
    ldrd r8, r9, [r12, #snug_helium_f32_job.filters]
    ldr r7, [r12, #snug_helium_f32_job.biases]
    vidup.u32 q6, r4, #1
    subs r4, r4, #4
    subs r10, r6, r4
    vctp.32 r10
    vdup.32 q5, r4
    vmov.i32 q0, #0
    vpsel q6, q6, q5              /* a lane with no filter repeats the first */
    sub r8, r8, #4
    vmul.i32 q6, q6, r9
    cbz r7, 9f
    add r7, r7, r4, lsl #2
    vpst
    vldrwt.32 q0, [r7]
9:  vadd.i32 q6, q6, r8
.endm

/* Loads the clamp into q4 and q5, the group's output into r5, the step to the next pixel's into r6, and the channels
 * from the group on into r7. Moves r4 on to the next group. */
.macro f32_end_group
    expect snug_helium_f32_job.max, snug_helium_f32_job.min+4
    ldrd r8, r9, [r12, #snug_helium_f32_job.min]
    ldr r4, [sp, #F32_CHANNEL]
    ldr r5, [sp, #F32_OUTPUT]
    vdup.32 q4, r8
    ldr r7, [r12, #snug_helium_f32_job.channels]
    vdup.32 q5, r9
    ldr r6, [r12, #snug_helium_f32_job.output_step]
    add r5, r5, r4, lsl #2
    subs r7, r7, r4
    adds r4, r4, #4
.endm

.macro f32_store sums
    f32_clamp \sums, q4, q5
    vctp.32 r7
    vpst
    vstrwt.32 \sums, [r5]
    add r5, r5, r6
.endm

/* Leaves the pixels that remain in r2. */
.macro f32_next_pixels bits
    ldm sp, {r0-r2}
    ldr r4, [r12, #snug_helium_f32_job.input_step]
    add r1, r1, r6, lsl #\bits
    add r0, r0, r4, lsl #\bits
    subs r2, r2, #1 << \bits
    stm sp, {r0-r2}
.endm

open_function snug_helium_multiply_f32
    push {r4-r11, lr}
    vpush {d8-d15}
    push {r0-r3}
    mov r12, r3
1:  movs r4, #0
    cmp r2, #4
    blo 5f
2:  str r4, [sp, #F32_CHANNEL]
    f32_begin_group
    ldr r0, [sp, #F32_INPUT]
    ldr r4, [r12, #snug_helium_f32_job.input_step]
    vmov q1, q0
    adds r1, r0, r4
    vmov q2, q0
    adds r2, r1, r4
    vmov q3, q0
    adds r3, r2, r4
    lsrs lr, r5, #1
    vmov.i32 q5, #0
    mov r9, #F32_MINUS_ZERO
    mov r11, #F32_MINUS_ZERO
    bcc 3f
    f32_gather q5
    ldr r5, [r0], #4
    ldr r7, [r1], #4
    vfma.f32 q0, q5, r5
    ldr r9, [r2], #4
    vfma.f32 q1, q5, r7
    ldr r11, [r3], #4
3:  wls lr, lr, 8f
4:  ldrd r4, r5, [r0], #8
    vfma.f32 q2, q5, r9           /* these two are left over from the round before */
    f32_gather q4
    vfma.f32 q3, q5, r11
    ldrd r6, r7, [r1], #8
    vfma.f32 q0, q4, r4
    f32_gather q5
    vfma.f32 q1, q4, r6
    ldrd r8, r9, [r2], #8
    vfma.f32 q0, q5, r5
    ldrd r10, r11, [r3], #8
    vfma.f32 q1, q5, r7
    vfma.f32 q2, q4, r8
    vfma.f32 q3, q4, r10
    le lr, 4b
8:  vfma.f32 q2, q5, r9
    vfma.f32 q3, q5, r11
    f32_end_group
    f32_store q0
    f32_store q1
    f32_store q2
    f32_store q3
    cmp r7, #4
    bhi 2b
    f32_next_pixels 2
    bne 1b
    b 7f

/*   r0   a lone pixel, at r10     r1   its output     r3   biases     r7   channels left     r9   four filters' bytes
 *   r11  the depth       q1, q2   the clamp       q3   the group's filters       q7   the last filter */
5:  ldrd r10, r1, [sp, #F32_INPUT]
    ldrd r8, r9, [r12, #snug_helium_f32_job.filters]
    ldrd r11, r7, [r12, #snug_helium_f32_job.depth]
    vidup.u32 q3, r4, #1
    ldrd r4, r5, [r12, #snug_helium_f32_job.min]
    sub r8, r8, #4
    vmul.i32 q3, q3, r9
    subs r6, r7, #1
    vdup.32 q1, r4
    mla r6, r6, r9, r8
    vdup.32 q2, r5
    ldr r3, [r12, #snug_helium_f32_job.biases]
    vadd.i32 q3, q3, r8
    lsl r9, r9, #2
    vdup.32 q7, r6
0:  vmin.u32 q6, q3, q7
    mov r0, r10
    vmov.i32 q0, #0
    vctp.32 r7
    vmov.i32 q5, #0
    cbz r3, 9f
    vpst
    vldrwt.32 q0, [r3], #16
9:  vadd.i32 q3, q3, r9
    mov.w r5, #F32_MINUS_ZERO
    lsrs lr, r11, #1
    bcc 3f
    f32_gather q5
    ldr r5, [r0], #4
3:  wls lr, lr, 8f
6:  f32_gather q4
    vfma.f32 q0, q5, r5
    ldrd r4, r5, [r0], #8
    f32_gather q5
    vfma.f32 q0, q4, r4
    le lr, 6b
8:  vfma.f32 q0, q5, r5
    f32_clamp q0, q1, q2
    vctp.32 r7
    vpst
    vstrwt.32 q0, [r1], #16
    subs r7, r7, #4
    bgt 0b
    ldr r6, [r12, #snug_helium_f32_job.output_step]
    f32_next_pixels 0
    bne 1b
7:  add sp, sp, #F32_FRAME
    vpop {d8-d15}
    pop {r4-r11, pc}
close_function snug_helium_multiply_f32

.macro f32_accumulate sums, filter
    vldrw.32 q5, [\filter], #16
    vfma.f32 \sums, q4, q5
.endm

/* Each filter has a vector of partial sums, so that weights are read in order.
 *   r8 to r11   four filters       r4   the step between them       r3   channels left       r5   the depth */
open_function snug_helium_accumulate_f32
    push {r4-r11, lr}
    vpush {d8-d11}
    expect_words 0, snug_helium_f32_job.filters, snug_helium_f32_job.filter_step, snug_helium_f32_job.depth
    expect snug_helium_f32_job.channels, snug_helium_f32_job.depth+4
    ldrd r5, r3, [r1, #snug_helium_f32_job.depth]
    ldrd r1, r4, [r1, #snug_helium_f32_job.filters]
1:  vmov.i32 q0, #0
    mov r8, r1
    vmov.i32 q1, #0
    add r1, r1, r4, lsl #2
    vmov.i32 q2, #0
    mov r12, r2
    vmov.i32 q3, #0
    helium_four_filters r4, r3
    .p2align 2
    dlstp.32 lr, r5
2:  vldrw.32 q4, [r12], #16
    f32_accumulate q0, r8
    f32_accumulate q1, r9
    f32_accumulate q2, r10
    f32_accumulate q3, r11
    letp lr, 2b
    vctp.32 r3
    vpst
    vldrwt.32 q4, [r0]
    vadd.f32 s0, s0, s1
    vadd.f32 s2, s2, s3
    vadd.f32 s4, s4, s5
    vadd.f32 s6, s6, s7
    vadd.f32 s8, s8, s9
    vadd.f32 s10, s10, s11
    vadd.f32 s12, s12, s13
    vadd.f32 s14, s14, s15
    vadd.f32 s0, s0, s2
    vadd.f32 s1, s4, s6
    vadd.f32 s2, s8, s10
    vadd.f32 s3, s12, s14
    subs r3, r3, #4
    vadd.f32 q4, q4, q0
    vpst
    vstrwt.32 q4, [r0], #16
    bgt 1b
    vpop {d8-d11}
    pop {r4-r11, pc}
close_function snug_helium_accumulate_f32

open_function snug_helium_multiply_add_f32
    mov r12, lr
    dlstp.32 lr, r3
1:  vldrw.32 q0, [r0]
    vldrw.32 q1, [r1], #16
    vldrw.32 q2, [r2], #16
    vfma.f32 q0, q1, q2
    vstrw.32 q0, [r0], #16
    letp lr, 1b
    return_to r12
close_function snug_helium_multiply_add_f32

open_function snug_helium_scale_add_f32
    mov r12, lr
    ldr r1, [r1]
    dlstp.32 lr, r3
1:  vldrw.32 q0, [r0]
    vldrw.32 q2, [r2], #16
    vfma.f32 q0, q2, r1
    vstrw.32 q0, [r0], #16
    letp lr, 1b
    return_to r12
close_function snug_helium_scale_add_f32

open_function snug_helium_clamp_f32
    ldrd r3, r12, [r3]
    vdup.32 q1, r3
    vdup.32 q2, r12
    mov r12, lr
    dlstp.32 lr, r2
1:  vldrw.32 q0, [r1], #16
    f32_clamp q0, q1, q2
    vstrw.32 q0, [r0], #16
    letp lr, 1b
    return_to r12
close_function snug_helium_clamp_f32

#endif
