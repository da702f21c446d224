/* What this back end's assembly files share. */
#ifndef SNUG_BACKENDS_ARM_DSP_KERNELS_ASSEMBLY_H
#define SNUG_BACKENDS_ARM_DSP_KERNELS_ASSEMBLY_H

#include "kernels/backends.h"

/* Offsets in snug_dsp_shape and snug_dsp_job, which job.c asserts. */
#define SNUG_DSP_SHAPE_DEPTH 0
#define SNUG_DSP_SHAPE_CHANNELS 2
#define SNUG_DSP_SHAPE_INPUT_ZERO 4
#define SNUG_DSP_SHAPE_OUTPUT_ZERO 5
#define SNUG_DSP_JOB_SHAPE 0
#define SNUG_DSP_JOB_WEIGHTS 4
#define SNUG_DSP_JOB_SCRATCH 8
#define SNUG_DSP_JOB_BIAS 12
#define SNUG_DSP_JOB_MULTIPLIERS 16

#ifdef __ASSEMBLER__
/* clang-format off */
#if defined(__ELF__) && defined(__linux__)
    .section .note.GNU-stack, "", %progbits
#endif

#if SNUG_HAVE_ARM_DSP
    .syntax unified
    .thumb

/* Opens a function that may use every register, and has `frame` bytes at sp. */
.macro begin_function name, frame
    .section .text.\name, "ax", %progbits
    .global \name
    .type \name, %function
    .p2align 2
    .thumb_func
\name:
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

.macro end_function name
    .size \name, . - \name
.endm

/* Leaves in `steps` the address at which to enter a loop at `label`, unrolled `unroll` times, so that its last pass
 * ends after that many steps. `steps` is at least 1. */
.macro loop_entry steps, temp, label, unroll, step_bytes
    rsb \steps, \steps, #0
    and \steps, \steps, #\unroll - 1
    mov \temp, #\step_bytes
    mul \steps, \steps, \temp
    adr.w \temp, \label
    add \steps, \temp
    orr \steps, \steps, #1
.endm

/* Both halves of `offsets` become what takes a stored input to its distance from the zero point. */
.macro load_input_offsets offsets, shape
    ldrsb \offsets, [\shape, #SNUG_DSP_SHAPE_INPUT_ZERO]
    rsb \offsets, \offsets, #0
    pkhbt \offsets, \offsets, \offsets, lsl #16
.endm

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
