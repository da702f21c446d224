/* The loop of nibbles.h. A shift and a mask bring weights n and n + 4 of a word to the tops of its halves.
 *
 *   r0, r0 + r1   the filters       r2   the values, up to r3       r4   their offsets       r5   the mask
 *   r6, r7   4096 times the sums       r8-r11   values n and n + 4 */
#include "backends/arm_dsp/kernels/assembly.h"

#if SNUG_HAVE_ARM_DSP
#include "backends/arm_dsp/kernels/nibbles.h"

/* The eight weights in r12 times the values. */
.macro nibble_filter sum
    and lr, r5, r12, lsl #12
    smlad \sum, lr, r8, \sum
    and lr, r5, r12, lsl #8
    smlad \sum, lr, r9, \sum
    and lr, r5, r12, lsl #4
    smlad \sum, lr, r10, \sum
    and lr, r5, r12
    smlad \sum, lr, r11, \sum
.endm

begin_function snug_dsp_add_nibble_run, 4
    str r0, [sp]
    expect_words 0, snug_dsp_nibble_run.filter, snug_dsp_nibble_run.step, snug_dsp_nibble_run.values
    expect_words 12, snug_dsp_nibble_run.end, snug_dsp_nibble_run.offsets
    ldm r1, {r0-r4}
    mov r5, #0xf000f000
    movs r6, #0
    movs r7, #0
    .p2align 2
1:  ldr.w r11, [r2, #4]
    ldr r10, [r2], #8
    ldr.w r12, [r0, r1]
    pkhbt r9, r10, r11, lsl #16
    pkhtb r11, r11, r10, asr #16
    sxtab16 r8, r4, r9
    sxtab16 r9, r4, r9, ror #8
    sxtab16 r10, r4, r11
    sxtab16 r11, r4, r11, ror #8
    nibble_filter r7
    ldr r12, [r0], #4
    nibble_filter r6
    cmp r2, r3
    bne 1b
    ldr r0, [sp]
    ldrd r2, r3, [r0]
    add r2, r2, r6, asr #12
    add r3, r3, r7, asr #12
    stm r0!, {r2, r3}
    return_from_function 4
close_function snug_dsp_add_nibble_run

#endif
