/* The copying loops of im2col.h, one for each class of length. Loads overlap rather than pass the end of a piece. */
#include "backends/arm_dsp/kernels/assembly.h"

#if SNUG_HAVE_ARM_DSP
#include "backends/arm_dsp/kernels/im2col.h"

/* Each of these copies r5 bytes, less what its caller has taken off, from r8 to r0. */
.macro copy_up_to_3 /* r12 is half of r5, which is one short */
    ldrb r9, [r8]
    ldrb r10, [r8, r12]
    ldrb r11, [r8, r5]
    strb r9, [r0]
    strb r10, [r0, r12]
    strb r11, [r0, r5]
.endm

.macro copy_up_to_8 /* r5 is four short */
    ldr r9, [r8]
    ldr r10, [r8, r5]
    str r9, [r0]
    str r10, [r0, r5]
.endm

.macro copy_up_to_12 /* r5 is four short */
    ldr r11, [r8, #4]
    copy_up_to_8
    str r11, [r0, #4]
.endm

.macro copy_any /* r5 is four short */
    ldr r9, [r8, r5]
    str r9, [r0, r5]
    mov r12, r0
    subs lr, r5, #5
3:  ldr r9, [r8], #4
    ldr r10, [r8], #4
    subs lr, #8
    str r9, [r12], #4
    str r10, [r12], #4
    bhs 3b
    cmn lr, #4
    itt ge
    ldrge r9, [r8]
    strge r9, [r12]
.endm

.macro copy_aligned_sixteens /* r0 advances, so r6 is r5 short */
    add lr, r8, r5
3:  ldm r8!, {r9-r12}
    stm r0!, {r9-r12}
    cmp r8, lr
    bne 3b
.endm

/* r2 walks the lines up to r3, r4 is the offset in them, and r7 counts pixels. */
.macro copy_each_piece copy
1:  ldr r8, [r2], #4
    add r8, r4
    \copy
    add r0, r6
    cmp r2, r3
    bne 1b
    expect_words 0, snug_dsp_im2col.lines, snug_dsp_im2col.offset_step, snug_dsp_im2col.skip
    ldm r1, {r2, r9, r10}
    add r4, r9
    add r0, r10
    subs r7, #1
    bne 1b
    return_from_function 0
.endm

begin_function snug_dsp_copy_im2col, 0
    mov r7, r2
    ldr r2, [r1, #snug_dsp_im2col.lines]
    expect snug_dsp_im2col.offset, snug_dsp_im2col.lines_end+4
    ldrd r3, r4, [r1, #snug_dsp_im2col.lines_end]
    expect snug_dsp_im2col.line_step, snug_dsp_im2col.bytes+4
    ldrd r5, r6, [r1, #snug_dsp_im2col.bytes]
    tst r5, #15
    beq .Lsixteens
.Lunaligned:
    subs r5, #4
    blo .Lup_to_3
    cmp r5, #4
    bls .Lup_to_8
    cmp r5, #8
    bhi .Lany
    copy_each_piece copy_up_to_12
.Lup_to_8:
    copy_each_piece copy_up_to_8
.Lup_to_3:
    adds r5, #3
    lsr r12, r5, #1
    copy_each_piece copy_up_to_3
.Lany:
    copy_each_piece copy_any
.Lsixteens:
    ldr r8, [r1, #snug_dsp_im2col.unit]
    orr r8, r0
    mov r10, r2
2:  ldr r9, [r10], #4
    orr r8, r9
    cmp r10, r3
    bne 2b
    tst r8, #3
    bne .Lunaligned
    subs r6, r5
    copy_each_piece copy_aligned_sixteens
close_function snug_dsp_copy_im2col

#endif
