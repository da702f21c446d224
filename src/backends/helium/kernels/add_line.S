/* See add_line.h. q3 to q6 hold the struct's first four fields, and r3 to r12 those after its count. */
#include "backends/helium/kernels/assembly.h"

#if SNUG_HAVE_HELIUM
#include "backends/helium/kernels/add_line.h"

.macro helium_add_function name, load, store, bytes
open_function \name
    push {r4-r11, lr}
    vpush {d8-d13}
    expect_words 0, snug_helium_addition.widening, snug_helium_addition.min, snug_helium_addition.max
    expect_words 12, snug_helium_addition.major_offset, snug_helium_addition.count
    ldm r3!, {r4-r7, lr}
    push {lr}
    vdup.32 q3, r4
    vdup.32 q4, r5
    vdup.32 q5, r6
    vdup.32 q6, r7
    expect_words 20, snug_helium_addition.major_step, snug_helium_addition.minor_step, snug_helium_addition.minor_offset
    expect_words 32, snug_helium_addition.minor_mantissa, snug_helium_addition.minor_shift, snug_helium_addition.one
    expect_words 44, snug_helium_addition.major_weight, snug_helium_addition.output_mantissa
    expect_words 52, snug_helium_addition.output_shift, snug_helium_addition.output_zero_point
    ldm r3, {r3-r12}
    lsr lr, lr, #3
    wls lr, lr, 2f

    /* The second vector trails the first so that neighbours use different pipes. Each VQDMLAH takes 1 from negative
     * lanes, so that the shift after it rounds halves away from zero. */
1:  \load q0, [r2]
    add r2, r2, r4
    vmlas.u32 q0, q3, r5
    \load q2, [r2]
    vqrdmulh.s32 q0, q0, r6
    add r2, r2, r4
    vqdmlah.s32 q0, q0, r8
    \load q1, [r1]
    vmlas.u32 q2, q3, r5
    vrshl.s32 q0, r7
    vqrdmulh.s32 q2, q2, r6
    vadd.i32 q0, q0, q6
    vmla.u32 q0, q1, r9
    add r1, r1, r3
    vqdmlah.s32 q2, q2, r8
    \load q1, [r1]
    vqrdmulh.s32 q0, q0, r10
    vrshl.s32 q2, r7
    vqdmlah.s32 q0, q0, r8
    vadd.i32 q2, q2, q6
    vmla.u32 q2, q1, r9
    vrshl.s32 q0, r11
    vqrdmulh.s32 q2, q2, r10
    vadd.i32 q0, q0, r12
    vqdmlah.s32 q2, q2, r8
    vmax.s32 q0, q0, q4
    add r1, r1, r3
    vrshl.s32 q2, r11
    vmin.s32 q0, q0, q5
    \store q0, [r0], #\bytes
    vadd.i32 q2, q2, r12
    vmax.s32 q2, q2, q4
    vmin.s32 q2, q2, q5
    \store q2, [r0], #\bytes
    le lr, 1b

2:  pop {lr}
    and lr, lr, #7
    wlstp.32 lr, lr, 4f
3:  \load q0, [r2]
    vmlas.u32 q0, q3, r5
    \load q1, [r1]
    vqrdmulh.s32 q0, q0, r6
    add r2, r2, r4
    vqdmlah.s32 q0, q0, r8
    add r1, r1, r3
    vrshl.s32 q0, r7
    vadd.i32 q0, q0, q6
    vmla.u32 q0, q1, r9
    vqrdmulh.s32 q0, q0, r10
    vqdmlah.s32 q0, q0, r8
    vrshl.s32 q0, r11
    vadd.i32 q0, q0, r12
    vmax.s32 q0, q0, q4
    vmin.s32 q0, q0, q5
    \store q0, [r0], #\bytes
    letp lr, 3b
4:  vpop {d8-d13}
    pop {r4-r11, pc}
close_function \name
.endm

helium_add_function snug_helium_add_line_s8, vldrb.s32, vstrb.32, 4
helium_add_function snug_helium_add_line_s16, vldrh.s32, vstrh.32, 8

#endif
