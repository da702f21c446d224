/* What the Helium assembly files share. They assemble to nothing for other targets. */
#ifndef SNUG_BACKENDS_HELIUM_KERNELS_ASSEMBLY_H
#define SNUG_BACKENDS_HELIUM_KERNELS_ASSEMBLY_H

#include "kernels/backends.h"

/* clang-format off */
#if defined(__ASSEMBLER__) && defined(__linux__)
    .section .note.GNU-stack, "", %progbits
#endif

#if defined(__ASSEMBLER__) && SNUG_HAVE_HELIUM
    .syntax unified
    .thumb

.macro helium_function name
    .section .text.\name, "ax", %progbits
    .global \name
    .type \name, %function
    .p2align 2
\name:
.endm

.macro helium_end name
    .size \name, . - \name
.endm

/* Offsets in a snug_helium_product. */
    .equ PRODUCT_FILTERS, 0
    .equ PRODUCT_REQUANT, 4
    .equ PRODUCT_DEPTH, 8
    .equ PRODUCT_FILTER_STEP, 12
    .equ PRODUCT_INPUT_STEP, 16
    .equ PRODUCT_OUTPUT_STEP, 20
    .equ PRODUCT_CHANNELS, 24
    .equ PRODUCT_IN_ZERO, 28
    .equ PRODUCT_OUT_ZERO, 29
    .equ PRODUCT_MIN, 30
    .equ PRODUCT_MAX, 31

/* VRSHL rounds halves up, and TFLM rounds them away from zero, so negative lanes first lose 1. `one` holds 1. */
.macro helium_round_down_negatives lanes, one
    vqdmlah.s32 \lanes, \lanes, \one
.endm

.macro helium_load_clamp low, high, product, spare
    ldrsb \spare, [\product, #PRODUCT_MIN]
    vdup.32 \low, \spare
    ldrsb \spare, [\product, #PRODUCT_MAX]
    vdup.32 \high, \spare
.endm

.macro helium_offset_and_clamp lanes, zero, low, high
    vadd.i32 \lanes, \lanes, \zero
    vmax.s32 \lanes, \lanes, \low
    vmin.s32 \lanes, \lanes, \high
.endm
#endif
/* clang-format on */

#endif
