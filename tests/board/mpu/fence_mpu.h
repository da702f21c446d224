/* The fence of support/fence.h on a Cortex-M4 or M55, where no sanitizer runs. For each call, the first seven operands
 * are copied so that each lies flush against memory that the MPU forbids, at an end chosen at random. A read or a write
 * past that end is printed, and fails the call with SNUG_ERROR_OVERRUN.
 *
 * Tables and scratch stay 4-aligned, so up to 3 bytes after them escape. State, pooled rows and operands of more than
 * 160 KB stay where they are. */
#ifndef SNUG_TESTS_BOARD_MPU_FENCE_MPU_H
#define SNUG_TESTS_BOARD_MPU_FENCE_MPU_H

/* How many calls have strayed. */
unsigned long count_strays(void);

#endif
