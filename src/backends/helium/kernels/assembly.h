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

.macro helium_offset_and_clamp lanes, zero, low, high
    vadd.i32 \lanes, \lanes, \zero
    vmax.s32 \lanes, \lanes, \low
    vmin.s32 \lanes, \lanes, \high
.endm
#endif
/* clang-format on */

#endif
