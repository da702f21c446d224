/* What the Helium assembly files share, beside the conventions in kernels/thumb.h. They assemble to nothing for
 * other targets. */
#ifndef SNUG_BACKENDS_HELIUM_KERNELS_ASSEMBLY_H
#define SNUG_BACKENDS_HELIUM_KERNELS_ASSEMBLY_H

#include "backends/helium/kernels/target.h"

/* clang-format off */
#if defined(__ASSEMBLER__) && defined(__linux__)
    .section .note.GNU-stack, "", %progbits
#endif

#if defined(__ASSEMBLER__) && SNUG_HAVE_HELIUM
#include "backends/helium/kernels/product.h"
#include "kernels/thumb.h"

/* VRSHL rounds halves up, and TFLM rounds them away from zero, so negative lanes first lose 1. `one` holds 1. */
.macro helium_round_down_negatives lanes, one
    vqdmlah.s32 \lanes, \lanes, \one
.endm

.macro helium_load_clamp low, high, product, spare
    ldrsb \spare, [\product, #snug_helium_product.quant + snug_helium_quant_params.min]
    vdup.32 \low, \spare
    ldrsb \spare, [\product, #snug_helium_product.quant + snug_helium_quant_params.max]
    vdup.32 \high, \spare
.endm

/* Points r9 to r11 at the filters after r8's, of which there are `left` in all. */
.macro helium_four_filters step, left
    add r9, r8, \step
    add r10, r9, \step
    add r11, r10, \step
    cmp \left, #4
    bhs 9f
    mov r11, r8
    cmp \left, #2
    itt ls
    movls r10, r8
    cmpls \left, #1
    it ls
    movls r9, r8
9:
.endm

.macro helium_offset_and_clamp lanes, zero, low, high
    vadd.i32 \lanes, \lanes, \zero
    vmax.s32 \lanes, \lanes, \low
    vmin.s32 \lanes, \lanes, \high
.endm
#endif
/* clang-format on */

#endif
