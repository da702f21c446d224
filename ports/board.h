/* What an emulated board offers a program, beside stdio, the host's files and an exit status through semihosting.
 * A processor fault prints where it happened and exits with a non-zero status. */
#ifndef SNUG_PORTS_BOARD_H
#define SNUG_PORTS_BOARD_H

#include <stdint.h>

/* Instructions since board_start_counting, for up to a billion. They are not cycles. */
void board_start_counting(void);
uint32_t board_instructions(void);

/* The most stack that has been used below the caller of board_paint_stack, for up to 64 KB. */
void board_paint_stack(void);
uint32_t board_stack_bytes(void);

#endif
