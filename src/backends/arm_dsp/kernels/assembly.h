/* What this back end's assembly files share, beside the conventions in kernels/thumb.h. */
#ifndef SNUG_BACKENDS_ARM_DSP_KERNELS_ASSEMBLY_H
#define SNUG_BACKENDS_ARM_DSP_KERNELS_ASSEMBLY_H

#include "backends/arm_dsp/kernels/target.h"

#ifdef __ASSEMBLER__
/* clang-format off */
#if defined(__ELF__) && defined(__linux__)
    .section .note.GNU-stack, "", %progbits
#endif

#if SNUG_HAVE_ARM_DSP
#include "backends/arm_dsp/kernels/job.h"
#include "kernels/thumb.h"

/* Opens a function that may use every register, and has `frame` bytes at sp. */
.macro begin_function name, frame
    open_function \name
    push {r4-r11, lr}
    .if \frame
    sub sp, #\frame
    .endif
.endm

.macro return_from_function frame
    .if \frame
    add sp, #\frame
    .endif
    pop {r4-r11, pc}
.endm

/* Leaves in `steps` the address at which to enter the `unrolled` loop at `label`, of `unroll` steps, so that its last
 * pass ends after that many steps. `steps` is at least 1. */
.macro loop_entry steps, temp, label, unroll
    rsb \steps, \steps, #0
    and \steps, \steps, #\unroll - 1
    unrolled_step_bytes \temp, \label, \unroll
    mul \steps, \steps, \temp
    adr.w \temp, \label
    add \steps, \temp
    orr \steps, \steps, #1
.endm

/* Stores at sp + `slot` the entry of an `unrolled` loop for r9 steps, or `sums` if that is none. It uses r4 and r6. */
.macro set_entry slot, label, unroll, sums
    adr.w r6, \sums
    orr r6, #1
    cmp r9, #0
    beq 9f
    loop_entry r9, r4, \label, \unroll
    mov r6, r9
9:  str r6, [sp, #\slot]
.endm

/* Both halves of `offsets` become what takes a stored input to its distance from the zero point. */
.macro load_input_offsets offsets, shape
    ldrsb \offsets, [\shape, #snug_dsp_shape.input_zero]
    rsb \offsets, \offsets, #0
    pkhbt \offsets, \offsets, \offsets, lsl #16
.endm

/* Shared loops walk two tables with r0: see products.h. The frame has its place in the weights at `slots`, and in the
 * layer's own table a word later. This takes r0 from the job to the first head, and uses r4. */
.macro first_block shared, slots
    .if \shared
    ldr r4, [r0, #snug_dsp_job.weights]
    ldr r0, [r0, #snug_dsp_job.own]
    str r4, [sp, #\slots]
    .else
    ldr r0, [r0, #snug_dsp_job.weights]
    .endif
.endm

.macro enter_groups shared, slots
    .if \shared
    str r0, [sp, #\slots + 4]
    ldr r0, [sp, #\slots]
    .endif
.endm

.macro leave_groups shared, slots
    .if \shared
    str r0, [sp, #\slots]
    ldr r0, [sp, #\slots + 4]
    .endif
.endm

/* For packed weights: see products.h. An even channel's bias is in both sums, so it cancels. */
.macro separate_odd_channel both, even, bias
    sub \both, \even
    add \both, \bias, \both, asr #8
.endm

    expect_words 0, snug_dsp_multiplier.excess, snug_dsp_multiplier.power, snug_dsp_multiplier.size

/* Takes a sum to int8 by a snug_dsp_multiplier. Negative halves round away from zero only if `signed`, which is
 * needless when the zero point is -128: those results saturate. */
.macro requantize sum, excess, power, zero, signed
    smmlar \sum, \sum, \excess, \sum
    .if \signed
    add \sum, \sum, \sum, asr #31
    .endif
    smmlsr \sum, \sum, \power, \zero
    ssat \sum, #8, \sum
.endm
#endif
/* clang-format on */
#endif

#endif
