/* See strided_copy.h. */
#include "backends/helium/kernels/assembly.h"

#if SNUG_HAVE_HELIUM
#include "backends/helium/kernels/strided_copy.h"

open_function snug_helium_copy_strided
    push {r4, r5, lr}
    expect_words 0, snug_helium_strided_copy.bytes, snug_helium_strided_copy.from_step, snug_helium_strided_copy.to_step
    ldm r3, {r3, r4, r5}
    cmp r3, r4
    it eq
    cmpeq r3, r5
    itt eq
    muleq r3, r2, r3              /* pieces that touch are one */
    moveq r2, #1
    cmp r3, #16
    bhi 2f
    vctp.8 r3
    dls lr, r2
1:  vpstt
    vldrbt.8 q0, [r1]
    vstrbt.8 q0, [r0]
    add r1, r1, r4
    add r0, r0, r5
    le lr, 1b
    pop {r4, r5, pc}

2:  cmp r2, #4
    blo 5f
    push {r6, r7}
    subs r3, r3, #16              /* many pieces go a column of vectors at a time, from the last, which may overlap */
6:  adds r6, r1, r3
    adds r7, r0, r3
    dls lr, r2
7:  vldrb.8 q0, [r6]
    add r6, r6, r4
    vstrb.8 q0, [r7]
    add r7, r7, r5
    le lr, 7b
    subs r3, r3, #1
    bic r3, r3, #15
    bpl 6b
    pop {r6, r7}
    pop {r4, r5, pc}

5:  add r12, r3, #15
    bic r12, r12, #15
    sub r4, r4, r12
    sub r5, r5, r12
3:  dlstp.8 lr, r3
4:  vldrb.8 q0, [r1], #16
    vstrb.8 q0, [r0], #16
    letp lr, 4b
    add r1, r1, r4
    add r0, r0, r5
    subs r2, r2, #1
    bne 3b
    pop {r4, r5, pc}
close_function snug_helium_copy_strided

.macro strided_scatter_vector
    vpstt
    vldrbt.8 q0, [r1]
    vstrbt.8 q0, [r0, q1]
.endm

open_function snug_helium_scatter_strided
    vldrb.8 q1, [r2]
    expect_words 0, snug_helium_strided_copy.bytes, snug_helium_strided_copy.from_step, snug_helium_strided_copy.to_step
    ldm r3, {r2, r3, r12}
    subs r2, r2, r3
    ble 2f
    vctp.8 r3
1:  strided_scatter_vector
    add r1, r1, r3
    add r0, r0, r12
    subs r2, r2, r3
    bgt 1b
2:  add r2, r2, r3
    vctp.8 r2
    strided_scatter_vector
    bx lr
close_function snug_helium_scatter_strided

open_function snug_helium_copy
    mov r12, lr
    wlstp.8 lr, r2, 2f
1:  vldrb.8 q0, [r1], #16
    vstrb.8 q0, [r0], #16
    letp lr, 1b
2:  return_to r12
close_function snug_helium_copy

open_function snug_helium_fill
    mov r12, lr
    vdup.8 q0, r1
    wlstp.8 lr, r2, 2f
1:  vstrb.8 q0, [r0], #16
    letp lr, 1b
2:  return_to r12
close_function snug_helium_fill

open_function snug_helium_clamp_bytes
    mov r12, lr
    vdup.8 q1, r1
    vdup.8 q2, r2
    wlstp.8 lr, r3, 2f
1:  vldrb.8 q0, [r0]
    vmax.s8 q0, q0, q1
    vmin.s8 q0, q0, q2
    vstrb.8 q0, [r0], #16
    letp lr, 1b
2:  return_to r12
close_function snug_helium_clamp_bytes

#endif
