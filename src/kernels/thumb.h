/* The conventions of all Thumb-2 assembly. Include it only where the target is Arm.
 *
 * - A function lies between `open_function` and `close_function`. It has no literal pool, since its section is marked
 *   execute-only.
 * - A struct's fields are named as in kernels/layout.h. A load of several fields has an `expect_words` before it.
 * - A loop that is entered part of the way through is made by `unrolled`, and the assembler measures its steps.
 * - Any other target of an indirect jump starts with `landing_pad`. Return with `bx lr`, `pop` or `return_to`.
 * - Nothing is kept below sp, where an interrupt would overwrite it. */
#ifndef SNUG_KERNELS_THUMB_H
#define SNUG_KERNELS_THUMB_H

#ifdef __ASSEMBLER__
/* clang-format off */
    .syntax unified
    .thumb

#ifdef __ARM_FEATURE_BTI_DEFAULT /* scripts/amalgamate repeats this for the single file */
    .set .Lhas_landing_pads, 1
#endif

.ifndef .Lhas_thumb_macros /* the single file has them once for each back end */
    .equ .Lhas_thumb_macros, 1

/* BTI, by its encoding, which older assemblers have no name for. */
.macro landing_pad
    .ifdef .Lhas_landing_pads
    .inst.w 0xf3af800f
    .endif
.endm

/* Under branch protection, BX with any other register than lr needs a landing pad. */
.macro return_to address
    .ifdef .Lhas_landing_pads
    mov lr, \address
    bx lr
    .else
    bx \address
    .endif
.endm

/* The section is allocated, executable and SHF_ARM_PURECODE. */
.macro open_function name
    .section .text.\name, "0x20000006", %progbits
    .global \name
    .type \name, %function
    .p2align 2
    .thumb_func
\name:
    landing_pad
.endm

.macro close_function name
    .size \name, . - \name
.endm

.macro expect value, wanted
    .if (\value) != (\wanted)
    .error "a struct is not laid out as this code reads it"
    .endif
.endm

/* Stops the build unless the fields are consecutive words, of which the first is at `offset`. */
.macro expect_words offset, fields:vararg
    .set .Lnext_word, \offset
    .irp field, \fields
    expect \field, .Lnext_word
    .set .Lnext_word, .Lnext_word + 4
    .endr
.endm

/* Leaves in `to` the code bytes of one step of the `unrolled` loop at `label`, which comes later and has this many
 * steps. The number is a power of two, so that a mask finds the step to enter at. */
.macro unrolled_step_bytes to, label, steps
    .if (\steps) & ((\steps) - 1)
    .error "an unrolled loop's steps must be a power of two"
    .endif
    .equ \label\()_steps, \steps
    mov.w \to, #(\label\()_end - \label) / (\steps)
.endm

/* Repeats `step`, a macro with its arguments. A jump may enter at any repetition. */
.macro unrolled label, step:vararg
    .p2align 2
\label:
    .rept \label\()_steps
    landing_pad
    \step
    .endr
\label\()_end:
.endm

    .ifdef .Lhas_landing_pads
    .eabi_attribute 52, 1 /* Tag_BTI_extension: only instructions that older cores ignore */
    .eabi_attribute 74, 1 /* Tag_BTI_use */
    .endif
.endif
/* clang-format on */
#endif

#endif
