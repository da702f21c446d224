/* products.h for ARMv6-M. A pair takes 25 cycles for 8 products, and a single 20 for 4. */
#include "backends/scalar/kernels/target.h"

#if SNUG_HAVE_ARMV6M
#include "backends/scalar/kernels/assembly.h"
#include "backends/scalar/kernels/products.h"

/* r0 values      r8  their end         r11 the channel
 * r1 weights     r10 the loop's entry  lr  the channels' end      r12 the sum */

    /* The outputs take the place of fields that are read only at the start. */
    .equ .Lfirst_output, snug_scalar_products.count
    .equ .Lsecond_output, snug_scalar_products.depth

.macro start_products loop
    expect snug_scalar_products.limits, 0
    save_registers
    copy_job_to_frame snug_scalar_products.size, snug_scalar_products.size
    ldr r3, [sp, #snug_scalar_products.channels]
    ldr r4, [sp, #snug_scalar_products.count]
    movs r5, #snug_scalar_channel.size
    muls r4, r5
    adds r4, r3
    mov r11, r3
    mov lr, r4
    ldr r0, [sp, #snug_scalar_products.values]
    ldr r3, [sp, #snug_scalar_products.depth]
    lsls r4, r3, #2
    adds r4, r0
    mov r8, r4
    lsrs r3, r3, #2
    negs r3, r3
    find_entry r4, r5, r3, \loop
    mov r10, r4
    str r1, [sp, #.Lfirst_output]
    str r2, [sp, #.Lsecond_output]
    ldr r1, [sp, #snug_scalar_products.weights]
    enter_products
.endm

.macro enter_products
    movs r2, #0
    mov r12, r2
    mov pc, r10
.endm

.macro continue_products
    cmp r11, lr
    beq 1f
    ldr r0, [sp, #snug_scalar_products.values]
    enter_products
1:  add sp, #snug_scalar_products.size
    restore_and_return
.endm

/* r2 sums the second pixel's shares. The carry repays what a negative first share borrowed. */
.macro part_two_products
    adds r6, r7
    add r12, r6
    asrs r6, r6, #16
    adcs r2, r6
.endm

.macro pair_step
    ldmia r1!, {r4}
    ldmia r0!, {r6, r7}
    sxtb r5, r4
    muls r6, r5
    rev16 r3, r4
    sxtb r5, r3
    muls r7, r5
    part_two_products
    ldmia r0!, {r6, r7}
    asrs r3, r3, #24
    muls r6, r3
    asrs r4, r4, #24
    muls r7, r4
    part_two_products
.endm

open_function snug_scalar_multiply_pair
    start_products .Lpair_steps
    four_steps .Lpair_steps, pair_step
    cmp r0, r8
    bne .Lpair_steps

    mov r0, r11
    load_channel
    mov r11, r0
    lsls r6, r2, #16
    subs r0, r3, r6
    add r0, r12
    adds r2, r3
    finish_sum r0, r3
    ldr r7, [sp, #.Lfirst_output]
    strb r0, [r7, r6]
    finish_sum r2, r3
    ldr r7, [sp, #.Lsecond_output]
    strb r2, [r7, r6]
    continue_products
close_function snug_scalar_multiply_pair

.macro add_single_product value
    muls \value, r2
    add r12, \value
.endm

.macro single_step
    ldmia r1!, {r3}
    ldmia r0!, {r4-r7}
    sxtb r2, r3
    add_single_product r4
    asrs r2, r3, #24
    add_single_product r7
    rev16 r3, r3
    sxtb r2, r3
    add_single_product r5
    asrs r2, r3, #24
    add_single_product r6
.endm

open_function snug_scalar_multiply_single
    start_products .Lsingle_steps
    four_steps .Lsingle_steps, single_step
    cmp r0, r8
    bne .Lsingle_steps

    mov r0, r11
    load_channel
    mov r11, r0
    add r3, r12
    finish_sum r3, r2
    ldr r7, [sp, #.Lfirst_output]
    strb r3, [r7, r6]
    continue_products
close_function snug_scalar_multiply_single
#endif
