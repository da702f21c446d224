/* The inner loops of products.h. */
#include "backends/arm_dsp/kernels/assembly.h"

#if SNUG_HAVE_ARM_DSP
#include "backends/arm_dsp/kernels/products.h"

/* The packed loops read a block as one stream of words. */
    expect snug_dsp_block_head.size, 8
    expect snug_dsp_block_group.size, 16
    expect snug_dsp_block_tail.multipliers, snug_dsp_block_tail.odd_bias+8
    expect snug_dsp_block_tail.size, 40

/* The frame of both pair loops. */
    .equ PAIR_OUTPUT, 0
    .equ PAIR_CHANNELS, 4
    .equ PAIR_ZERO, 8
    .equ PAIR_WIDE, 12
    .equ PAIR_LAST_BLOCK, 16 /* where the first pixel's last block of outputs starts */
    .equ PAIR_WIDE_END, 20
    .equ PAIR_ENTRY, 24
    .equ PAIR_JOB, 28
    .equ PAIR_INPUT, 32
    .equ PAIR_COUNT, 36
    .equ PACKED_PAIR_FRAME, 40
    .equ PAIR_BIAS, 40
    .equ PAIR_MULTIPLIERS, 44
    .equ PLAIN_PAIR_FRAME, 48

/* Fills the frame from the arguments, except for the loop's entry, and leaves the number of groups in r9. */
.macro open_pairs
    strd r0, r1, [sp, #PAIR_JOB]
    str r3, [sp, #PAIR_COUNT]
    ldr r4, [r0, #snug_dsp_job.shape]
    ldrh r9, [r4, #snug_dsp_shape.depth]
    ldrh r5, [r4, #snug_dsp_shape.channels]
    ldrsb r6, [r4, #snug_dsp_shape.output_zero]
    ldr r7, [r0, #snug_dsp_job.scratch]
    stm sp, {r2, r5, r6, r7}
    add r9, #3
    lsr r9, #2
    add r7, r7, r9, lsl #4
    str r7, [sp, #PAIR_WIDE_END]
.endm

/* Widens a group of the vectors at r2 and r2 + r3 into r4-r7: values 0 and 2 of each, then values 1 and 3 of each. */
.macro widen_group plain
    ldr r5, [r2, r3]
    ldr r4, [r2], #4
    .if \plain
    sxtab16 r6, r10, r4, ror #8
    sxtab16 r7, r10, r5, ror #8
    sxtab16 r4, r10, r4
    sxtab16 r5, r10, r5
    .else
    sxtb16 r6, r4, ror #8
    sxtb16 r7, r5, ror #8
    sxtb16 r4, r4
    sxtb16 r5, r5
    .endif
.endm

/* Widens the next two vectors. Leaves the job in r0, the depth in r3, and the lanes that overlap in lr. */
.macro widen_pair plain, block_channels
    ldrd r0, r2, [sp, #PAIR_JOB]
    ldm sp, {r4, r5, r6, r8}
    add r4, r5
    subs r4, #\block_channels
    str r4, [sp, #PAIR_LAST_BLOCK]
    ldr r12, [sp, #PAIR_WIDE_END]
    ldr r1, [r0, #snug_dsp_job.shape]
    ldrh r3, [r1, #snug_dsp_shape.depth]
    .if \plain
    load_input_offsets r10, r1
    .endif
    widen_group \plain
    negs r1, r3
    ands lr, r1, #3
    .if \plain
    beq 1f
    mov r1, #-1 /* the extra lanes have weights, so their values must be zero */
    lsl r9, lr, #3
    lsr r1, r9
    sxtb16 r9, r1
    sxtb16 r1, r1, ror #8
    and r4, r9
    and r5, r9
    and r6, r1
    and r7, r1
1:
    .endif
    sub r2, lr
    stm r8!, {r4-r7}
    cmp r8, r12
    beq 3f
2:  widen_group \plain
    stm r8!, {r4-r7}
    cmp r8, r12
    beq 3f
    widen_group \plain
    stm r8!, {r4-r7}
    cmp r8, r12
    bne 2b
3:  add r2, r3
    str r2, [sp, #PAIR_INPUT]
.endm

/* Goes on to the next pair, with r1 just past the first pixel's outputs and r12 the number of channels. */
.macro next_pair label
    add r1, r12
    str r1, [sp, #PAIR_OUTPUT]
    ldr r2, [sp, #PAIR_COUNT]
    subs r2, #1
    str r2, [sp, #PAIR_COUNT]
    bne \label
.endm

/* Stores a channel of both pixels at r1, which advances, and r1 + r12; lr is the zero point. */
.macro store_channel_pair first, second, excess, power, signed
    requantize \first, \excess, \power, lr, \signed
    requantize \second, \excess, \power, lr, \signed
    strb \second, [r1, r12]
    strb \first, [r1], #1
.endm

/* Two values of two pixels, in r2 and r3, times one word of packed weights. */
.macro packed_pair_word word, both0, both1, even0, even1, start0, start1, start2, start3
    smlad \both0, \word, r2, \start0
    smlad \both1, \word, r3, \start1
    sxtb16 \word, \word
    smlad \even0, \word, r2, \start2
    smlad \even1, \word, r3, \start3
.endm

.macro packed_pair_step
    ldrd r2, r3, [r1], #8
    ldrd r12, lr, [r0], #8
    packed_pair_word r12, r4, r5, r6, r7, r4, r5, r6, r7
    packed_pair_word lr, r8, r9, r10, r11, r8, r9, r10, r11
.endm

/* An even channel's bias is in both sums, so it cancels. */
.macro separate_odd_channel both, even, bias
    sub \both, \even
    add \both, \bias, \both, asr #8
.endm

.macro store_packed_pair_block signed
    ldrd r2, r3, [r0], #8
    store_channel_pair r6, r7, r2, r3, \signed
    ldm r0!, {r2, r3, r6, r7}
    store_channel_pair r4, r5, r2, r3, \signed
    store_channel_pair r10, r11, r6, r7, \signed
    ldrd r2, r3, [r0], #8
    store_channel_pair r8, r9, r2, r3, \signed
    ldr r2, [sp, #PAIR_LAST_BLOCK]
    cmp r1, r2
    bls .Lpacked_pair_block
.endm

/* Two pixels by four channels: r0 walks the weights and r1 the widened values, and r4-r11 hold the sums. */
begin_function snug_dsp_packed_pairs, PACKED_PAIR_FRAME
    open_pairs
    lsl r9, #1
    sub r9, #1
    loop_entry r9, r4, .Lpacked_pair_loop, 16
    str r9, [sp, #PAIR_ENTRY]
.Lpacked_pair:
    widen_pair 0, 4
    ldr r0, [r0, #snug_dsp_job.weights]
    ldr r1, [sp, #PAIR_OUTPUT]
.Lpacked_pair_block:
    str r1, [sp, #PAIR_OUTPUT]
    ldr r1, [sp, #PAIR_WIDE]
    ldm r0!, {r7, r11, r12, lr}
    ldrd r2, r3, [r1], #8
    packed_pair_word r12, r4, r5, r6, r7, r7, r7, r7, r7
    packed_pair_word lr, r8, r9, r10, r11, r11, r11, r11, r11
    ldr pc, [sp, #PAIR_ENTRY]
    unrolled .Lpacked_pair_loop, packed_pair_step
    ldr r2, [sp, #PAIR_WIDE_END]
    cmp r1, r2
    bne .Lpacked_pair_loop

    ldrd r2, r3, [r0], #8
    separate_odd_channel r4, r6, r2
    separate_odd_channel r5, r7, r2
    separate_odd_channel r8, r10, r3
    separate_odd_channel r9, r11, r3
    ldm sp, {r1, r12, lr}
    cmn lr, #128
    bne 2f
    store_packed_pair_block 0
1:  subs r3, r1, r2
    cmp r3, #4
    bne 3f
    next_pair .Lpacked_pair
    return_from_function PACKED_PAIR_FRAME
2:  store_packed_pair_block 1
    b 1b
3:  mov r1, r2
    b .Lpacked_pair_block
close_function snug_dsp_packed_pairs

    .equ SINGLE_FIRST_GROUP, 0
    .equ SINGLE_SECOND_GROUP_AT, 4
    .equ SINGLE_ZERO, 8
    .equ SINGLE_LAST_BLOCK, 12
    .equ SINGLE_ENTRY, 16
    .equ SINGLE_JOB, 20
    .equ SINGLE_COUNT, 24
    .equ SINGLE_TOTAL, 28 /* of the vector's groups, for raised weights */

/* The group of values in r2 times the packed weights in r8-r11. */
.macro packed_single_group extend, start0, start2
    sxtb16 r3, r2, ror #8
    sxtb16 r2, r2
    smlad r4, r8, r2, \start0
    smlad r6, r9, r2, \start2
    smlad r4, r10, r3, r4
    smlad r6, r11, r3, r6
    \extend r8, r8
    \extend r9, r9
    \extend r10, r10
    \extend r11, r11
    smlad r5, r8, r2, r5
    smlad r7, r9, r2, r7
    smlad r5, r10, r3, r5
    smlad r7, r11, r3, r7
.endm

.macro packed_single_step extend
    ldr r2, [r1], #4
    ldm r0!, {r8-r11}
    packed_single_group \extend, r4, r6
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

.macro store_single sum, excess, power
    requantize \sum, \excess, \power, r3, 1
    strb \sum, [lr], #1
.endm

/* One pixel by four channels, with no scratch: r0 walks the weights, r1 the input up to r12, and lr the output. */
.macro define_packed_singles name, raised, extend, frame
begin_function \name, \frame
    strd r0, r3, [sp, #SINGLE_JOB]
    mov r12, r1
    mov lr, r2
    ldr r4, [r0, #snug_dsp_job.shape]
    ldrsb r5, [r4, #snug_dsp_shape.output_zero]
    str r5, [sp, #SINGLE_ZERO]
    ldrh r5, [r4, #snug_dsp_shape.depth]
    adr.w r6, .L\name\()_sums
    orr r6, #1
    subs r5, #1
    lsrs r5, #2
    beq 1f
    loop_entry r5, r4, .L\name\()_loop, 8
    mov r6, r5
1:  str r6, [sp, #SINGLE_ENTRY]
    expect snug_dsp_job.weights, snug_dsp_job.shape+4
2:  ldrd r4, r0, [r0, #snug_dsp_job.shape]
    ldrh r5, [r4, #snug_dsp_shape.depth]
    ldrh r6, [r4, #snug_dsp_shape.channels]
    add r6, lr
    subs r6, #4
    str r6, [sp, #SINGLE_LAST_BLOCK]
    ldr r2, [r12]
    subs r1, r5, #1
    and r1, #3
    adds r1, #1
    add r1, r12
    strd r2, r1, [sp, #SINGLE_FIRST_GROUP]
    add r12, r5
    .if \raised
    total_groups
    .endif
3:  ldrd r2, r1, [sp, #SINGLE_FIRST_GROUP]
    ldm r0!, {r5, r7, r8-r11}
    packed_single_group \extend, r5, r7
    ldr pc, [sp, #SINGLE_ENTRY]
    unrolled .L\name\()_loop, packed_single_step \extend
    cmp r1, r12
    bne .L\name\()_loop
.L\name\()_sums:
    landing_pad
    ldm r0!, {r1, r2, r8-r11}
    separate_odd_channel r4, r5, r1
    separate_odd_channel r6, r7, r2
    .if \raised
    ldr r1, [sp, #SINGLE_TOTAL]
    sub r5, r5, r1, lsl #7
    sub r7, r7, r1, lsl #7
    .endif
    ldrd r3, r2, [sp, #SINGLE_ZERO]
    store_single r5, r8, r9
    store_single r4, r10, r11
    ldm r0!, {r8-r11}
    store_single r7, r8, r9
    store_single r6, r10, r11
    cmp lr, r2
    bls 3b
    sub r3, lr, r2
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

define_packed_singles snug_dsp_packed_singles, 0, sxtb16, 28
define_packed_singles snug_dsp_raised_singles, 1, uxtb16, 32

/* The group of two pixels in r8-r11 times the four weights in r12. */
.macro plain_pair_filter sum0, sum1, start0, start1
    sxtb16 lr, r12
    sxtb16 r12, r12, ror #8
    smlad \sum0, lr, r8, \start0
    smlad \sum1, lr, r9, \start1
    smlad \sum0, r12, r10, \sum0
    smlad \sum1, r12, r11, \sum1
.endm

.macro plain_pair_group start0, start2
    ldm r1!, {r8-r11}
    ldr.w r12, [r0, r3]
    plain_pair_filter r6, r7, \start2, r7
    ldr r12, [r0], #4
    plain_pair_filter r4, r5, \start0, r5
.endm

/* Two pixels by two channels: r0 and r0 + r3 walk the filters, and r1 the widened values up to r2. */
begin_function snug_dsp_plain_pairs, PLAIN_PAIR_FRAME
    open_pairs
    adr.w r6, .Lplain_pair_sums
    orr r6, #1
    subs r9, #1
    beq 1f
    loop_entry r9, r4, .Lplain_pair_loop, 8
    mov r6, r9
1:  str r6, [sp, #PAIR_ENTRY]
.Lplain_pair:
    widen_pair 1, 2
    expect snug_dsp_job.multipliers, snug_dsp_job.bias+4
    ldrd r2, r4, [r0, #snug_dsp_job.bias]
    ldr r0, [r0, #snug_dsp_job.weights]
    ldr r1, [sp, #PAIR_OUTPUT]
.Lplain_pair_block: /* with the biases at r2, the multipliers at r4 and the outputs at r1 */
    str r1, [sp, #PAIR_OUTPUT]
    ldrd r5, r7, [r2], #8
    strd r2, r4, [sp, #PAIR_BIAS]
    ldr r1, [sp, #PAIR_WIDE]
    plain_pair_group r5, r7
    negs r2, r3
    and r2, #3
    subs r0, r2
    ldr r2, [sp, #PAIR_WIDE_END]
    ldr pc, [sp, #PAIR_ENTRY]
    unrolled .Lplain_pair_loop, plain_pair_group r4, r6
    cmp r1, r2
    bne .Lplain_pair_loop
.Lplain_pair_sums:
    landing_pad
    add r0, r3
    ldr r2, [sp, #PAIR_MULTIPLIERS]
    ldm r2!, {r8-r11}
    ldm sp, {r1, r12, lr}
    store_channel_pair r4, r5, r8, r9, 1
    store_channel_pair r6, r7, r10, r11, 1
    mov r4, r2
    ldr r2, [sp, #PAIR_BIAS]
    ldr r5, [sp, #PAIR_LAST_BLOCK]
    subs r5, r1, r5
    bls .Lplain_pair_block
    cmp r5, #2
    beq 1f
    subs r0, r3
    subs r1, #1
    subs r2, #4
    subs r4, #8
    b .Lplain_pair_block
1:  next_pair .Lplain_pair
    return_from_function PLAIN_PAIR_FRAME
close_function snug_dsp_plain_pairs

#endif
