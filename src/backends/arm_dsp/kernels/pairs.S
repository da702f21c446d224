/* The inner loops of pairs.h. Loads come in runs of LDR, for the reason that products.S gives. */
#include "backends/arm_dsp/kernels/assembly.h"

#if SNUG_HAVE_ARM_DSP
#include "backends/arm_dsp/kernels/pairs.h"

/* The packed loops read a block as one stream of words. */
    expect snug_dsp_block_head.size, 8
    expect snug_dsp_block_group.size, 16
    expect snug_dsp_block_tail.multipliers, snug_dsp_block_tail.odd_bias+8
    expect snug_dsp_block_tail.size, 40

/* The frame of every loop for pairs. */
    .equ PAIR_OUTPUT, 0
    .equ PAIR_CHANNELS, 4
    .equ PAIR_ZERO, 8
    .equ PAIR_JOB, 12
    .equ PAIR_COUNT, 16
    .equ PAIR_LAST_BLOCK, 20 /* where the first pixel's last block of outputs starts */
    .equ PAIR_ENTRY, 24
    .equ PAIR_VALUES, 28
    .equ PAIR_VALUES_END, 32
/* Then, for lean pairs: */
    .equ PAIR_SECOND_GROUP, 36
    .equ PAIR_DEPTH, 40
    .equ LEAN_PAIR_FRAME, 44
/* Or, for those that widen: */
    .equ PAIR_PIECES, 36
    .equ PAIR_OFFSET, 40
    .equ PACKED_PAIR_FRAME, 44
    .equ PAIR_BIAS, 44
    .equ PAIR_MULTIPLIERS, 48
    .equ PLAIN_PAIR_FRAME, 52
/* Shared weights add two words to a lean or a packed frame. */
    .equ PAIR_TABLES, 44
    .equ SHARED_PAIR_FRAME, 52

/* No two widened values make this word, so it marks their end. */
    .equ WIDE_END_MARK, 0x40000000

/* Fills the first five words of the frame from the arguments, and leaves the depth in r9. */
.macro open_pairs
    ldr r4, [r0, #snug_dsp_job.shape]
    ldr r7, [r0, #snug_dsp_job.scratch]
    ldrh r9, [r4, #snug_dsp_shape.depth]
    ldrh r5, [r4, #snug_dsp_shape.channels]
    ldrsb r6, [r4, #snug_dsp_shape.output_zero]
    str r2, [sp, #PAIR_OUTPUT]
    str r5, [sp, #PAIR_CHANNELS]
    str r6, [sp, #PAIR_ZERO]
    str r0, [sp, #PAIR_JOB]
    str r3, [sp, #PAIR_COUNT]
.endm

/* Fills all that widening needs, and leaves the number of groups in r9. A group has 2^group_shift bytes in a vector,
 * and 2^wide_shift in scratch. */
.macro open_widened_pairs group_shift, wide_shift=4
    open_pairs
    ldr r2, [r1, #snug_dsp_pieces.offset]
    str r1, [sp, #PAIR_PIECES]
    str r2, [sp, #PAIR_OFFSET]
    str r7, [sp, #PAIR_VALUES]
    add r9, #(1 << \group_shift) - 1
    lsr r9, #\group_shift
    add r7, r7, r9, lsl #\wide_shift
    str r7, [sp, #PAIR_VALUES_END]
.endm

/* Each widens a group of the vectors at r2 and r2 + r3 into r4-r7: values 0 and 2 of each, then values 1 and 3. */
.macro widen_stored
    ldr r5, [r2, r3]
    ldr r4, [r2], #4
    sxtb16 r6, r4, ror #8
    sxtb16 r7, r5, ror #8
    sxtb16 r4, r4
    sxtb16 r5, r5
.endm

.macro widen_offset /* r10 holds the input offsets */
    ldr r5, [r2, r3]
    ldr r4, [r2], #4
    sxtab16 r6, r10, r4, ror #8
    sxtab16 r7, r10, r5, ror #8
    sxtab16 r4, r10, r4
    sxtab16 r5, r10, r5
.endm

.macro widen_s16
    ldr r4, [r2, r3]
    ldr r10, [r2], #4
    ldr r7, [r2, r3]
    ldr r6, [r2], #4
    pkhbt r5, r4, r7, lsl #16
    pkhtb r7, r7, r4, asr #16
    pkhbt r4, r10, r6, lsl #16
    pkhtb r6, r6, r10, asr #16
.endm

/* Or leaves in r4 values 0 and 2 of both, still as bytes, and in r5 values 1 and 3. */
.macro zip_stored
    ldr r5, [r2, r3]
    ldr r4, [r2], #4
    eor r6, r5, r4, lsr #8
    and r6, #0x00ff00ff
    eors r5, r6
    eor r4, r4, r6, lsl #8
.endm

.macro store_wide_group words
    str r5, [r1, #4]
    .if \words > 2
    str r6, [r1, #8]
    str r7, [r1, #12]
    .endif
    str r4, [r1], #4 * \words
    cmp r2, r8
.endm

/* Leaves a group of padding in r4-r7. */
.macro pad_wide_group plain, words
    .if \plain
    movs r4, #0
    .else
    ldr r4, [sp, #PAIR_JOB]
    ldr r4, [r4, #snug_dsp_job.shape]
    ldrsb r4, [r4, #snug_dsp_shape.input_zero]
    .if \words == 2
    bfi r4, r4, #8, #8
    .endif
    pkhbt r4, r4, r4, lsl #16
    .endif
    mov r5, r4
    mov r6, r4
    mov r7, r4
.endm

/* Widens the next two vectors, and leaves their end in r1. A piece's first two groups overlap by lr bytes. Plain
 * filters have weights for the overlap, so its values are cleared. */
.macro widen_pair widen, plain, value_bytes, block_bytes, words=4
    ldr r0, [sp, #PAIR_PIECES]
    ldr r4, [sp, #PAIR_OUTPUT]
    ldr r5, [sp, #PAIR_CHANNELS]
    ldr r1, [sp, #PAIR_VALUES]
    ldr r12, [sp, #PAIR_VALUES_END]
    ldr r11, [sp, #PAIR_OFFSET]
    ldr r3, [r0, #snug_dsp_pieces.step]
    ldr r9, [r0, #snug_dsp_pieces.bytes]
    ldr r0, [r0, #snug_dsp_pieces.lines]
    add r4, r5
    subs r4, #\block_bytes
    str r4, [sp, #PAIR_LAST_BLOCK]
    add r4, r11, r3, lsl #1
    str r4, [sp, #PAIR_OFFSET]
    rsb lr, r9, #0
    and lr, #4 * \value_bytes - 1
1:  ldr r2, [r0], #4
    cbnz r2, 6f
    pad_wide_group \plain, \words
    mov r8, r9
5:  adds r2, #4 * \value_bytes
    store_wide_group \words
    bne 5b
    b 3f
6:  add r2, r11
    add r8, r2, r9
    \widen
    .if \plain
    cmp lr, #0
    beq 4f
    uxth r6, r6
    uxth r7, r7
    cmp lr, #2 * \value_bytes
    blo 4f
    uxth r4, r4
    uxth r5, r5
    beq 4f
    movs r6, #0
    movs r7, #0
4:
    .endif
    sub r2, lr
    store_wide_group \words
    beq 3f
2:  \widen
    store_wide_group \words
    beq 3f
    \widen
    store_wide_group \words
    bne 2b
3:  cmp r1, r12
    bne 1b
.endm

/* Goes on to the next pair, with r1 just past the first pixel's outputs. */
.macro next_pair label
    ldr r3, [sp, #PAIR_CHANNELS]
    ldr r2, [sp, #PAIR_COUNT]
    add r1, r3
    str r1, [sp, #PAIR_OUTPUT]
    subs r2, #1
    str r2, [sp, #PAIR_COUNT]
    bne \label
.endm

/* Two values of two pixels, in r2 and r3, times one word of packed weights. */
.macro packed_pair_word word, both0, both1, even0, even1, start0, start1, start2, start3
    smlad \both0, \word, r2, \start0
    smlad \both1, \word, r3, \start1
    sxtb16 \word, \word
    smlad \even0, \word, r2, \start2
    smlad \even1, \word, r3, \start3
.endm

/* Packed pairs sum a block's first two channels in r6-r9, and the others in r10-lr. Both start from a head's bias. */
.macro add_low_channels word, first=0
    .if \first
    packed_pair_word \word, r6, r7, r8, r9, r9, r9, r9, r9
    .else
    packed_pair_word \word, r6, r7, r8, r9, r6, r7, r8, r9
    .endif
.endm

.macro add_high_channels word, first=0
    .if \first
    packed_pair_word \word, r10, r11, r12, lr, lr, lr, lr, lr
    .else
    packed_pair_word \word, r10, r11, r12, lr, r10, r11, r12, lr
    .endif
.endm

.macro requantize_pair first, second, excess, power, signed
    requantize \first, \excess, \power, r3, \signed
    requantize \second, \excess, \power, r3, \signed
.endm

/* Stores a block at r1 and r2, by the multipliers in r4 and r5 and after r0, and compares r1 with the last block. */
.macro store_packed_pair_block signed
    requantize_pair r8, r9, r4, r5, \signed
    strb r9, [r2]
    strb r8, [r1], #4
    ldr r4, [r0, #8]
    ldr r5, [r0, #12]
    ldr r8, [r0, #16]
    ldr r9, [r0, #20]
    requantize_pair r6, r7, r4, r5, \signed
    requantize_pair r12, lr, r8, r9, \signed
    strb r6, [r1, #-3]
    strb r7, [r2, #1]
    strb r12, [r1, #-2]
    strb lr, [r2, #2]
    ldr r6, [sp, #PAIR_LAST_BLOCK]
    ldr r4, [r0, #24]
    ldr r5, [r0, #28]
    adds r0, #32
    requantize_pair r10, r11, r4, r5, \signed
    strb r10, [r1, #-1]
    strb r11, [r2, #3]
    cmp r1, r6
.endm

/* Ends a block, with its odd biases in r4 and r5 and the zero point in r3. Goes on to the next block or pair. */
.macro finish_packed_pairs block, pair, frame
    separate_odd_channel r6, r8, r4
    separate_odd_channel r7, r9, r4
    separate_odd_channel r10, r12, r5
    separate_odd_channel r11, lr, r5
    ldr r1, [sp, #PAIR_OUTPUT]
    ldr r2, [sp, #PAIR_CHANNELS]
    ldr r4, [r0]
    ldr r5, [r0, #4]
    add r2, r1
    cmn r3, #128
    bne 2f
    store_packed_pair_block 0
    bls \block
    b 1f
2:  store_packed_pair_block 1
    bls \block
1:  subs r3, r1, r6
    cmp r3, #4
    bne 3f
    next_pair \pair
    return_from_function \frame
3:  mov r1, r6
    b \block
.endm

.macro load_packed_pair_step
    ldr r3, [r1, #4]
    ldr r5, [r0, #4]
    ldr r2, [r1], #8
    ldr r4, [r0], #8
.endm

/* A step loads for the next. So the last one loads the odd biases, and the mark and zero point that end the values. */
.macro packed_pair_step first=0
    add_low_channels r4, \first
    add_high_channels r5, \first
    load_packed_pair_step
.endm

/* With shared weights, it has loaded two words of the next block instead. */
.macro reload_odd_biases shared
    .if \shared
    subs r0, #8
    leave_groups 1, PAIR_TABLES
    ldr r5, [r0, #4]
    ldr r4, [r0], #8
    .endif
.endm

/* Two pixels by four channels: r0 walks the weights and r1 the widened values. */
.macro define_packed_pairs name, shared, frame
begin_function \name, \frame
    open_widened_pairs 2
    lsl r9, #1
    sub r9, #1
    loop_entry r9, r4, .L\name\()_pair_loop, 8
    str r9, [sp, #PAIR_ENTRY]
.L\name\()_pair:
    widen_pair widen_stored, 0, 1, 4
    mov r2, #WIDE_END_MARK
    str r2, [r1]
    ldr r0, [sp, #PAIR_JOB]
    ldr r3, [sp, #PAIR_ZERO]
    first_block \shared, PAIR_TABLES
    ldr r2, [sp, #PAIR_OUTPUT]
    str r3, [r1, #4]
    mov r1, r2
.L\name\()_pair_block:
    str r1, [sp, #PAIR_OUTPUT]
    ldr r1, [sp, #PAIR_VALUES]
    ldr lr, [r0, #4]
    ldr r9, [r0], #8
    enter_groups \shared, PAIR_TABLES
    load_packed_pair_step
    packed_pair_step 1
    ldr pc, [sp, #PAIR_ENTRY]
    unrolled .L\name\()_pair_loop, packed_pair_step
    cmp r2, #WIDE_END_MARK
    bne .L\name\()_pair_loop
    reload_odd_biases \shared
    finish_packed_pairs .L\name\()_pair_block, .L\name\()_pair, \frame
close_function \name
.endm

define_packed_pairs snug_dsp_packed_pairs, 0, PACKED_PAIR_FRAME
define_packed_pairs snug_dsp_shared_packed_pairs, 1, SHARED_PAIR_FRAME

.macro load_zipped_pair_step
    ldr r5, [r0, #4]
    ldr r2, [r1], #4
    ldr r4, [r0], #8
.endm

.macro zipped_pair_step first=0
    sxtb16 r3, r2, ror #8
    sxtb16 r2, r2
    add_low_channels r4, \first
    add_high_channels r5, \first
    load_zipped_pair_step
.endm

/* The same with zipped values, which only the zero point follows. */
.macro define_zipped_pairs name, shared, frame
begin_function \name, \frame
    open_widened_pairs 2, 3
    lsl r9, #1
    sub r9, #1
    loop_entry r9, r4, .L\name\()_pair_loop, 8
    str r9, [sp, #PAIR_ENTRY]
.L\name\()_pair:
    widen_pair zip_stored, 0, 1, 4, 2
    ldr r0, [sp, #PAIR_JOB]
    ldr r3, [sp, #PAIR_ZERO]
    first_block \shared, PAIR_TABLES
    str r3, [r1]
    ldr r1, [sp, #PAIR_OUTPUT]
.L\name\()_pair_block:
    str r1, [sp, #PAIR_OUTPUT]
    ldr r1, [sp, #PAIR_VALUES]
    ldr lr, [r0, #4]
    ldr r9, [r0], #8
    enter_groups \shared, PAIR_TABLES
    load_zipped_pair_step
    zipped_pair_step 1
    ldr pc, [sp, #PAIR_ENTRY]
    unrolled .L\name\()_pair_loop, zipped_pair_step
    ldr r3, [sp, #PAIR_VALUES_END]
    cmp r1, r3
    bls .L\name\()_pair_loop
    mov r3, r2
    reload_odd_biases \shared
    finish_packed_pairs .L\name\()_pair_block, .L\name\()_pair, \frame
close_function \name
.endm

define_zipped_pairs snug_dsp_zipped_pairs, 0, PACKED_PAIR_FRAME
define_zipped_pairs snug_dsp_shared_zipped_pairs, 1, SHARED_PAIR_FRAME

/* With no register to spare, a group of values is loaded once for its even half and again for its odd half. */
.macro lean_pair_group first=0
    ldr r4, [r0], #16
    ldr r2, [r1]
    ldr r3, [r1, r5]
    sxtb16 r2, r2
    sxtb16 r3, r3
    add_low_channels r4, \first
    ldr r4, [r0, #-12]
    add_high_channels r4, \first
    ldr r4, [r0, #-8]
    ldr r3, [r1, r5]
    ldr r2, [r1], #4
    sxtb16 r2, r2, ror #8
    sxtb16 r3, r3, ror #8
    add_low_channels r4
    .if \first
    ldr r1, [sp, #PAIR_SECOND_GROUP]
    .endif
    ldr r4, [r0, #-4]
    add_high_channels r4
.endm

/* Two pixels by four channels: r0 walks the weights, and r1 and r1 + r5 the vectors. */
.macro define_lean_pairs name, shared, frame
begin_function \name, \frame
    open_pairs
    str r9, [sp, #PAIR_DEPTH]
    sub r1, r9
    str r1, [sp, #PAIR_VALUES_END]
    sub r9, #1
    lsr r9, #2
    set_entry PAIR_ENTRY, .L\name\()_pair_loop, 4, .L\name\()_pair_sums
.L\name\()_pair:
    ldr r0, [sp, #PAIR_JOB]
    ldr r1, [sp, #PAIR_OUTPUT]
    ldr r2, [sp, #PAIR_CHANNELS]
    ldr r3, [sp, #PAIR_VALUES_END]
    ldr r5, [sp, #PAIR_DEPTH]
    first_block \shared, PAIR_TABLES
    add r2, r1
    subs r2, #4
    str r2, [sp, #PAIR_LAST_BLOCK]
    add r3, r5
    str r3, [sp, #PAIR_VALUES]
    subs r2, r5, #1
    and r2, #3
    adds r2, #1
    add r2, r3
    str r2, [sp, #PAIR_SECOND_GROUP]
    add r3, r5
    str r3, [sp, #PAIR_VALUES_END]
.L\name\()_pair_block:
    str r1, [sp, #PAIR_OUTPUT]
    ldr r1, [sp, #PAIR_VALUES]
    ldr r5, [sp, #PAIR_DEPTH]
    ldr lr, [r0, #4]
    ldr r9, [r0], #8
    enter_groups \shared, PAIR_TABLES
    lean_pair_group 1
    ldr pc, [sp, #PAIR_ENTRY]
    unrolled .L\name\()_pair_loop, lean_pair_group
    ldr r2, [sp, #PAIR_VALUES_END]
    cmp r1, r2
    bne .L\name\()_pair_loop
.L\name\()_pair_sums:
    landing_pad
    leave_groups \shared, PAIR_TABLES
    ldr r3, [sp, #PAIR_ZERO]
    ldr r5, [r0, #4]
    ldr r4, [r0], #8
    finish_packed_pairs .L\name\()_pair_block, .L\name\()_pair, \frame
close_function \name
.endm

define_lean_pairs snug_dsp_lean_pairs, 0, LEAN_PAIR_FRAME
define_lean_pairs snug_dsp_shared_lean_pairs, 1, SHARED_PAIR_FRAME

/* The group of two pixels in r4-r7 times four weights. */
.macro plain_pair_filter word, sum0, sum1, start0
    sxtb16 lr, \word
    sxtb16 \word, \word, ror #8
    smlad \sum0, lr, r4, \start0
    smlad \sum1, lr, r5, \sum1
    smlad \sum0, \word, r6, \sum0
    smlad \sum1, \word, r7, \sum1
.endm

.macro plain_pair_group start0=r8, start2=r10
    ldr r2, [r0, r3]
    ldr r12, [r0], #4
    ldr r5, [r1, #4]
    ldr r6, [r1, #8]
    ldr r7, [r1, #12]
    ldr r4, [r1], #16
    plain_pair_filter r12, r8, r9, \start0
    plain_pair_filter r2, r10, r11, \start2
.endm

/* Two pixels by two channels, summed in r8-r11 from r9 and r11: r0 and r0 + r3 walk the filters, and r1 the widened
 * values. Leaves r0 at the next two filters. */
.macro sum_plain_pair_block name
    plain_pair_group r9, r11
    negs r2, r3
    and r2, #3
    subs r0, r2
    ldr pc, [sp, #PAIR_ENTRY]
    unrolled .L\name\()_loop, plain_pair_group
    ldr r2, [sp, #PAIR_VALUES_END]
    cmp r1, r2
    bne .L\name\()_loop
.L\name\()_sums:
    landing_pad
    add r0, r3
.endm

begin_function snug_dsp_plain_pairs, PLAIN_PAIR_FRAME
    open_widened_pairs 2
    sub r9, #1
    set_entry PAIR_ENTRY, .Lplain_pair_loop, 8, .Lplain_pair_sums
.Lplain_pair:
    ldr r0, [sp, #PAIR_JOB]
    ldr r0, [r0, #snug_dsp_job.shape]
    load_input_offsets r10, r0
    widen_pair widen_offset, 1, 1, 2
    ldr r0, [sp, #PAIR_JOB]
    ldr r1, [sp, #PAIR_OUTPUT]
    ldr r3, [r0, #snug_dsp_job.shape]
    ldr r2, [r0, #snug_dsp_job.bias]
    ldr r12, [r0, #snug_dsp_job.multipliers]
    ldr r0, [r0, #snug_dsp_job.weights]
    ldrh r3, [r3, #snug_dsp_shape.depth]
.Lplain_pair_block: /* with the biases at r2, the multipliers at r12 and the outputs at r1 */
    str r1, [sp, #PAIR_OUTPUT]
    str r12, [sp, #PAIR_MULTIPLIERS]
    ldr r1, [sp, #PAIR_VALUES]
    ldr r11, [r2, #4]
    ldr r9, [r2], #8
    str r2, [sp, #PAIR_BIAS]
    sum_plain_pair_block plain_pair
    ldr r12, [sp, #PAIR_MULTIPLIERS]
    ldr r1, [sp, #PAIR_OUTPUT]
    ldr r2, [sp, #PAIR_CHANNELS]
    ldr lr, [sp, #PAIR_ZERO]
    ldr r5, [r12, #4]
    ldr r6, [r12, #8]
    ldr r7, [r12, #12]
    ldr r4, [r12], #16
    add r2, r1
    requantize r8, r4, r5, lr, 1
    requantize r9, r4, r5, lr, 1
    requantize r10, r6, r7, lr, 1
    requantize r11, r6, r7, lr, 1
    strb r9, [r2]
    strb r11, [r2, #1]
    strb r10, [r1, #1]
    strb r8, [r1], #2
    ldr r2, [sp, #PAIR_BIAS]
    ldr r5, [sp, #PAIR_LAST_BLOCK]
    subs r5, r1, r5
    bls .Lplain_pair_block
    cmp r5, #2
    beq 1f
    subs r0, r3
    subs r1, #1
    subs r2, #4
    sub r12, #8
    b .Lplain_pair_block
1:  next_pair .Lplain_pair
    return_from_function PLAIN_PAIR_FRAME
close_function snug_dsp_plain_pairs

    expect_words 0, snug_dsp_lane.start, snug_dsp_lane.start+4, snug_dsp_lane.weight, snug_dsp_lane.bits
    expect snug_dsp_lane.size, 16

/* Scales a channel of both pixels by the lane at r12, which advances, and stores it `at` bytes after r1 and r2. */
.macro store_s16_pair first, second, at
    ldm r12!, {r4-r7}
    subs r7, #32
    mov lr, r5
    smlal r4, lr, \first, r6
    ldr r4, [r12, #-snug_dsp_lane.size]
    smlal r4, r5, \second, r6
    asr lr, r7
    asrs r5, r7
    ssat lr, #16, lr
    ssat r5, #16, r5
    strh lr, [r1, #\at]
    strh r5, [r2, #\at]
.endm

begin_function snug_dsp_s16_pairs, PLAIN_PAIR_FRAME
    open_widened_pairs 3
    sub r9, #1
    set_entry PAIR_ENTRY, .Ls16_pair_loop, 8, .Ls16_pair_sums
.Ls16_pair:
    widen_pair widen_s16, 1, 2, 4
    ldr r0, [sp, #PAIR_JOB]
    ldr r1, [sp, #PAIR_OUTPUT]
    ldr r3, [r0, #snug_dsp_job.shape]
    ldr r12, [r0, #snug_dsp_job.lanes]
    ldr r0, [r0, #snug_dsp_job.weights]
    ldrh r3, [r3, #snug_dsp_shape.depth]
    lsrs r3, #1
.Ls16_pair_block: /* with the lanes at r12 and the outputs at r1 */
    str r1, [sp, #PAIR_OUTPUT]
    str r12, [sp, #PAIR_MULTIPLIERS]
    mov r9, #0
    mov r11, #0
    ldr r1, [sp, #PAIR_VALUES]
    sum_plain_pair_block s16_pair
    ldr r12, [sp, #PAIR_MULTIPLIERS]
    ldr r1, [sp, #PAIR_OUTPUT]
    ldr r2, [sp, #PAIR_CHANNELS]
    add r2, r1
    store_s16_pair r8, r9, 0
    store_s16_pair r10, r11, 2
    adds r1, #4
    ldr r5, [sp, #PAIR_LAST_BLOCK]
    subs r5, r1, r5
    bls .Ls16_pair_block
    cmp r5, #4
    beq 1f
    subs r0, r3
    subs r1, #2
    sub r12, #snug_dsp_lane.size
    b .Ls16_pair_block
1:  next_pair .Ls16_pair
    return_from_function PLAIN_PAIR_FRAME
close_function snug_dsp_s16_pairs

#endif
