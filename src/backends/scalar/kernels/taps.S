/* snug_scalar_sum_aligned_taps, four channels at a time. A tap takes 29 cycles if the input's zero point is -128, as it
 * is after a ReLU, and otherwise 32. */
#include "backends/scalar/kernels/target.h"

#if SNUG_HAVE_ARMV6M
#include "backends/scalar/kernels/assembly.h"
#include "backends/scalar/kernels/taps.h"

/* r0 the tap     r2 weights                                  r8, r10 to r12 the sums
 * r1 input       r3 the zero point, or every byte's sign     lr the taps' end */

    .equ .Ltaps_output, snug_scalar_taps.size
    .equ .Ltaps_pixels, .Ltaps_output + 4
    .equ .Ltaps_channel, .Ltaps_pixels + 4
    .equ .Ltaps_done, .Ltaps_channel + 4 /* channels of this pixel */
    .equ .Ltaps_frame, .Ltaps_done + 4

.macro add_tap_product sum, raised
    .ifeq \raised
    subs r6, r3
    .endif
    muls r6, r7
    add \sum, r6
.endm

.macro add_outer_tap_products low_sum, high_sum, raised
    .if \raised
    uxtb r6, r4
    .else
    sxtb r6, r4
    .endif
    sxtb r7, r5
    add_tap_product \low_sum, \raised
    .if \raised
    lsrs r6, r4, #24
    .else
    asrs r6, r4, #24
    .endif
    asrs r7, r5, #24
    add_tap_product \high_sum, \raised
.endm

.macro sum_tap_words raised
1:  expect_words 0, snug_scalar_tap.value, snug_scalar_tap.weight, snug_scalar_tap.size
    ldmia r0!, {r4, r5}
    ldr r4, [r1, r4]
    ldr r5, [r2, r5]
    .if \raised
    eors r4, r3
    .endif
    add_outer_tap_products r8, r12, \raised
    rev16 r4, r4
    rev16 r5, r5
    add_outer_tap_products r10, r11, \raised
    cmp r0, lr
    bne 1b
.endm

open_function snug_scalar_sum_aligned_taps
    expect snug_scalar_taps.limits, 0
    save_registers
    copy_job_to_frame snug_scalar_taps.size, .Ltaps_frame
    str r1, [sp, #.Ltaps_output]
    str r2, [sp, #.Ltaps_pixels]
    ldr r3, [sp, #snug_scalar_taps.taps_end]
    mov lr, r3
    ldr r3, [sp, #snug_scalar_taps.input_zero]
    adds r3, #128
    bne .Ltaps_pixel
    movs r3, #128
    lsls r4, r3, #8
    orrs r3, r4
    lsls r4, r3, #16
    orrs r3, r4
    str r3, [sp, #snug_scalar_taps.input_zero]

.Ltaps_pixel:
    ldr r0, [sp, #snug_scalar_taps.channels]
    movs r4, #0
.Ltaps_block:
    str r0, [sp, #.Ltaps_channel]
    str r4, [sp, #.Ltaps_done]
    ldr r0, [sp, #snug_scalar_taps.taps]
    ldr r1, [sp, #snug_scalar_taps.input]
    ldr r2, [sp, #snug_scalar_taps.weights]
    ldr r3, [sp, #snug_scalar_taps.input_zero]
    adds r1, r4
    adds r2, r4
    movs r4, #0
    .irp sum, r8, r10, r11, r12
    mov \sum, r4
    .endr
    cmn r3, r3 /* only the signs overflow */
    bvs 2f
    sum_tap_words 0
    b 3f
2:  sum_tap_words 1

3:  ldr r0, [sp, #.Ltaps_channel]
    ldr r1, [sp, #.Ltaps_output]
    .irp sum, r8, r10, r11, r12
    load_channel
    add r3, \sum
    finish_sum r3, r2
    strb r3, [r1, r6]
    .endr
    ldr r4, [sp, #.Ltaps_done]
    ldr r5, [sp, #snug_scalar_taps.count]
    adds r4, #4
    cmp r4, r5
    beq 4f
    b .Ltaps_block

4:  ldr r2, [sp, #snug_scalar_taps.output_step]
    adds r1, r2
    str r1, [sp, #.Ltaps_output]
    ldr r1, [sp, #snug_scalar_taps.input]
    ldr r2, [sp, #snug_scalar_taps.input_step]
    adds r1, r2
    str r1, [sp, #snug_scalar_taps.input]
    ldr r2, [sp, #.Ltaps_pixels]
    subs r2, #1
    beq 5f
    str r2, [sp, #.Ltaps_pixels]
    b .Ltaps_pixel
5:  add sp, #.Ltaps_frame
    restore_and_return
close_function snug_scalar_sum_aligned_taps
#endif
