/* Macros for the ARMv6-M inner loops. Each keeps a copy of its job, which starts with its limits, at sp. */
#ifndef SNUG_BACKENDS_SCALAR_KERNELS_ASSEMBLY_H
#define SNUG_BACKENDS_SCALAR_KERNELS_ASSEMBLY_H

#include "backends/scalar/kernels/channels.h"
#include "kernels/thumb.h"

#ifdef __ASSEMBLER__
/* clang-format off */
.macro save_registers
    push {r4-r7, lr}
    mov r4, r8
    mov r5, r10
    mov r6, r11
    push {r4-r6}
.endm

.macro restore_and_return
    pop {r4-r6}
    mov r8, r4
    mov r10, r5
    mov r11, r6
    pop {r4-r7, pc}
.endm

/* Makes a frame, and copies to its start the job at r0. Keeps r1 and r2. */
.macro copy_job_to_frame job_bytes, frame_bytes
    sub sp, #\frame_bytes
    mov r3, sp
    .rept (\job_bytes) / 16
    ldmia r0!, {r4-r7}
    stmia r3!, {r4-r7}
    .endr
    .rept ((\job_bytes) & 15) / 4
    ldmia r0!, {r4}
    stmia r3!, {r4}
    .endr
.endm

/* Leaves in r3 to r5 the bias, mantissa and placement of the channel at r0, and moves on. A shift by the placement
 * takes only its lowest byte, which is the channel's shift. Its upper half is the channel's position. */
.macro load_channel
    expect_words 0, snug_scalar_channel.bias, snug_scalar_channel.mantissa, snug_scalar_channel.shift
    expect snug_scalar_channel.position, snug_scalar_channel.size - 2
    ldmia r0!, {r3-r5}
.endm

/* snug_multiply_q31_by_halves of the halves in `high` and r6 with r4, into `high`. The carry does the rounding. */
.macro multiply_halves high, spare, shift_right
    uxth r7, r4
    movs \spare, r7
    muls r7, r6
    lsrs r7, r7, #16
    muls \spare, \high
    adds r7, \spare
    lsrs \spare, r4, #16
    muls r6, \spare
    adds r6, r7
    muls \high, \spare
    adds \high, \high
    \shift_right r6, r6, #15
    adcs \high, r6
.endm

/* snug_scalar_finish of a sum that has its bias, for the channel in r4 and r5. Leaves the position in r6, and changes
 * r7 and `spare`. */
.macro finish_sum sum, spare
    uxth r6, \sum
    asrs \sum, \sum, #16
    bpl 91f
    ldr r7, [sp, #snug_scalar_limits.min]
    ldr \spare, [sp, #snug_scalar_limits.zero]
    cmp r7, \spare
    beq 92f
    multiply_halves \sum, \spare, asrs
    ldr r6, [sp, #snug_scalar_limits.zero]
    subs \sum, #1
    asrs \sum, r5
    adcs \sum, r6
    ldr r7, [sp, #snug_scalar_limits.min]
    cmp \sum, r7
    bge 93f
    b 92f
91: multiply_halves \sum, \spare, lsrs
    ldr r6, [sp, #snug_scalar_limits.zero]
    lsrs \sum, r5
    adcs \sum, r6
    ldr r7, [sp, #snug_scalar_limits.max]
    cmp \sum, r7
    ble 93f
92: movs \sum, r7
93: lsrs r6, r5, #16
.endm

/* Leaves in `to` the place at which to enter a `four_steps` loop that comes later, given its steps in all, negated. */
.macro find_entry to, spare, negated_steps, label
    adr \to, \label\()_end
    adr \spare, \label
    subs \to, \spare
    lsls \spare, \negated_steps, #30
    lsrs \spare, \spare, #30
    muls \to, \spare
    lsrs \to, \to, #2
    adr \spare, \label
    adds \to, \spare
.endm

.macro four_steps label, step
    .p2align 2
\label:
    .rept 4
    \step
    .endr
\label\()_end:
.endm
/* clang-format on */
#endif

#endif
