/* Measures stack use by filling the unused stack with a pattern, and later finding where it was disturbed. */
#include "board.h"

#define STACK_PAINT 0x5ac3e17bU
enum { PAINTED_WORDS = 16384 };

static volatile uint32_t *painted_top;

/* Built with optimization, this has no frame of its own, so the stack pointer is the caller's. */
void board_paint_stack(void) {
    volatile uint32_t *top;
#ifdef __riscv
    __asm__ volatile("mv %0, sp" : "=r"(top));
#else
    __asm__ volatile("mov %0, sp" : "=r"(top));
#endif
    painted_top = top;
    for (volatile uint32_t *word = top - PAINTED_WORDS; word != top; word++) *word = STACK_PAINT;
}

uint32_t board_stack_bytes(void) {
    const volatile uint32_t *deepest = painted_top - PAINTED_WORDS;
    while (deepest != painted_top && *deepest == STACK_PAINT) deepest++;
    return (uint32_t)(painted_top - deepest) * sizeof *deepest;
}
