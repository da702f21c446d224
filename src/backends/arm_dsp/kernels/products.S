/* The inner loops of products.h.
 *
 * On a Cortex-M4 a run of n single loads takes n + 1 cycles, while each LDRD takes 3 and each LDM one more than its
 * words. So the loops load with LDR, in as few runs as the registers allow. */
#include "backends/arm_dsp/kernels/assembly.h"

#if SNUG_HAVE_ARM_DSP
#include "backends/arm_dsp/kernels/products.h"

/* The packed loops read a block as one stream of words. */
    expect snug_dsp_block_head.size, 8
    expect snug_dsp_block_group.size, 16
    expect snug_dsp_block_tail.multipliers, snug_dsp_block_tail.odd_bias+8
    expect snug_dsp_block_tail.size, 40

    .equ SINGLE_FIRST_GROUP, 0
    .equ SINGLE_SECOND_GROUP_AT, 4
    .equ SINGLE_ZERO, 8
    .equ SINGLE_LAST_BLOCK, 12
    .equ SINGLE_ENTRY, 16
    .equ SINGLE_JOB, 20
    .equ SINGLE_COUNT, 24
    .equ SINGLE_TOTAL, 28 /* of the vector's groups, for raised weights */
    .equ SINGLE_TABLES, 32 /* two words, for shared weights */

.macro load_four_words
    ldr r5, [r0, #4]
    ldr r6, [r0, #8]
    ldr r7, [r0, #12]
    ldr r4, [r0], #16
.endm

/* The group of values in r2 times the packed weights in r4-r7. */
.macro packed_single_group extend, start0, start2
    sxtb16 r3, r2, ror #8
    sxtb16 r2, r2
    smlad r8, r4, r2, \start0
    smlad r10, r5, r2, \start2
    smlad r8, r6, r3, r8
    smlad r10, r7, r3, r10
    \extend r4, r4
    \extend r5, r5
    \extend r6, r6
    \extend r7, r7
    smlad r9, r4, r2, r9
    smlad r11, r5, r2, r11
    smlad r9, r6, r3, r9
    smlad r11, r7, r3, r11
.endm

.macro packed_single_step extend
    load_four_words
    ldr r2, [r1], #4
    packed_single_group \extend, r8, r10
.endm

/* Totals the group in r2 and those from r1 up to r12, as unsigned bytes less 128 each. */
.macro total_groups
    movs r3, #0
    movs r4, #0
1:  eor r2, #0x80808080
    usada8 r4, r2, r3, r4
    sub r4, #4 * 128
    cmp r1, r12
    itt ne
    ldrne r2, [r1], #4
    bne 1b
    str r4, [sp, #SINGLE_TOTAL]
.endm

.macro store_single sum, excess, power, signed
    requantize \sum, \excess, \power, r3, \signed
    strb \sum, [lr], #1
.endm

/* Stores a block by the multipliers in r4-r7 and at r0, and compares lr with the last block. */
.macro store_single_block signed
    store_single r9, r4, r5, \signed
    store_single r8, r6, r7, \signed
    ldr r2, [sp, #SINGLE_LAST_BLOCK]
    load_four_words
    store_single r11, r4, r5, \signed
    store_single r10, r6, r7, \signed
    cmp lr, r2
.endm

/* One pixel by four channels, with no scratch: r0 walks the weights, r1 the input up to r12, and lr the output. */
.macro define_packed_singles name, raised, shared, extend, frame
begin_function \name, \frame
    strd r0, r3, [sp, #SINGLE_JOB]
    mov r12, r1
    mov lr, r2
    ldr r4, [r0, #snug_dsp_job.shape]
    ldrsb r5, [r4, #snug_dsp_shape.output_zero]
    ldrh r9, [r4, #snug_dsp_shape.depth]
    str r5, [sp, #SINGLE_ZERO]
    sub r9, #1
    lsr r9, #2
    set_entry SINGLE_ENTRY, .L\name\()_loop, 8, .L\name\()_sums
    .if \shared
2:  ldr r5, [r0, #snug_dsp_job.shape]
    first_block 1, SINGLE_TABLES
    mov r4, r5
    .else
    expect snug_dsp_job.weights, snug_dsp_job.shape+4
2:  ldrd r4, r0, [r0, #snug_dsp_job.shape]
    .endif
    ldrh r5, [r4, #snug_dsp_shape.depth]
    ldrh r6, [r4, #snug_dsp_shape.channels]
    ldr r2, [r12]
    add r6, lr
    subs r6, #4
    str r6, [sp, #SINGLE_LAST_BLOCK]
    subs r1, r5, #1
    and r1, #3
    adds r1, #1
    add r1, r12
    strd r2, r1, [sp, #SINGLE_FIRST_GROUP]
    add r12, r5
    .if \raised
    total_groups
    .endif
3:  ldr r2, [sp, #SINGLE_FIRST_GROUP]
    ldr r1, [sp, #SINGLE_SECOND_GROUP_AT]
    ldr r11, [r0, #4]
    ldr r9, [r0], #8
    enter_groups \shared, SINGLE_TABLES
    load_four_words
    packed_single_group \extend, r9, r11
    ldr pc, [sp, #SINGLE_ENTRY]
    unrolled .L\name\()_loop, packed_single_step \extend
    cmp r1, r12
    bne .L\name\()_loop
.L\name\()_sums:
    landing_pad
    leave_groups \shared, SINGLE_TABLES
    ldr r3, [sp, #SINGLE_ZERO]
    ldr r2, [r0, #4]
    ldr r1, [r0], #8
    load_four_words
    separate_odd_channel r8, r9, r1
    separate_odd_channel r10, r11, r2
    .if \raised
    ldr r1, [sp, #SINGLE_TOTAL]
    sub r9, r9, r1, lsl #7
    sub r11, r11, r1, lsl #7
    .endif
    cmn r3, #128
    bne 4f
    store_single_block 0
    bls 3b
    b 5f
4:  store_single_block 1
    bls 3b
5:  sub r3, lr, r2
    cmp r3, #4
    itt ne
    movne lr, r2
    bne 3b
    ldrd r0, r3, [sp, #SINGLE_JOB]
    subs r3, #1
    str r3, [sp, #SINGLE_COUNT]
    bne 2b
    return_from_function \frame
close_function \name
.endm

define_packed_singles snug_dsp_packed_singles, 0, 0, sxtb16, 28
define_packed_singles snug_dsp_raised_singles, 1, 0, uxtb16, 32
define_packed_singles snug_dsp_shared_packed_singles, 0, 1, sxtb16, 40
define_packed_singles snug_dsp_shared_raised_singles, 1, 1, uxtb16, 40

#endif
