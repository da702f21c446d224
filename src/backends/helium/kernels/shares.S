/* See shares.h. */
#include "backends/helium/kernels/assembly.h"

#if SNUG_HAVE_HELIUM

open_function snug_helium_find_shares
    push {r4-r8, lr}
    mov r4, r0
    mov r5, r1
    mov r6, r2
    mvn r0, #127
    dlstp.8 lr, r6
1:  vldrb.8 q0, [r1], #16
    vmaxv.s8 r0, q0
    letp lr, 1b
    rsb r0, r0, #255
    add r7, r3, r0, lsl #2        /* where the weight of an input of 0 is, or would be */

    movs r0, #0
    mov r1, r5
    dlstp.32 lr, r6
2:  vldrb.s32 q0, [r1], #4
    vldrw.u32 q1, [r7, q0, uxtw #2]
    vrshr.u32 q1, q1, #12
    vaddva.u32 r0, q1
    letp lr, 2b

    clz r8, r0                    /* as in snug_reciprocal */
    lsl r0, r0, r8
    bic r0, r0, #0x80000000
    bl snug_one_over_one_plus
    sub r1, r8, #31 - 19 + 31 - 8 /* from a Q31 share of a Q19 sum to 256ths */
    mvn r2, #127
    vmov.i32 q2, #127
    dlstp.32 lr, r6
3:  vldrb.s32 q0, [r5], #4
    vldrw.u32 q1, [r7, q0, uxtw #2]
    vqrdmulh.s32 q1, q1, r0
    vrshl.s32 q1, r1
    vadd.i32 q1, q1, r2
    vmin.s32 q1, q1, q2
    vstrb.32 q1, [r4], #4
    letp lr, 3b
    pop {r4-r8, pc}
close_function snug_helium_find_shares

#endif
