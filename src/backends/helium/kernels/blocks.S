/* See blocks.h. */
#include "backends/helium/kernels/assembly.h"

#if SNUG_HAVE_HELIUM
#include "backends/helium/kernels/blocks.h"

/* Four blocks of one element at a time. The offsets are words, so a stride may be of any size and sign. */
.macro helium_copy_elements load, store
    movs r2, #0
    vidup.u32 q2, r2, #1
    vmul.i32 q1, q2, r5
    lsls r5, r5, #2
    vmul.i32 q2, q2, r4
    lsls r4, r4, #2
    dlstp.32 lr, r3
1:  \load q0, [r1, q1]
    add r1, r1, r5
    \store q0, [r0, q2]
    add r0, r0, r4
    letp lr, 1b
    pop {r4, r5, pc}
.endm

open_function snug_helium_copy_blocks
    push {r4, r5, lr}
    expect_words 0, snug_blocks.bytes, snug_blocks.count, snug_blocks.to_stride, snug_blocks.from_stride
    ldm r2, {r2-r5}
    cmp r2, #1
    bne 2f
    helium_copy_elements vldrb.u32, vstrb.32

2:  cmp r2, #16
    bhi 5f
    cmp r2, #4
    bne 3f
    orr r12, r0, r1
    orr lr, r4, r5
    orr r12, r12, lr
    tst r12, #3
    bne 3f
    helium_copy_elements vldrw.u32, vstrw.32

3:  vctp.8 r2
    dls lr, r3
4:  vpstt
    vldrbt.8 q0, [r1]
    vstrbt.8 q0, [r0]
    add r1, r1, r5
    add r0, r0, r4
    le lr, 4b
    pop {r4, r5, pc}

5:  add r12, r2, #15
    bic r12, r12, #15
    sub r4, r4, r12
    sub r5, r5, r12
6:  dlstp.8 lr, r2
7:  vldrb.8 q0, [r1], #16
    vstrb.8 q0, [r0], #16
    letp lr, 7b
    add r1, r1, r5
    add r0, r0, r4
    subs r3, r3, #1
    bne 6b
    pop {r4, r5, pc}
close_function snug_helium_copy_blocks

#endif
