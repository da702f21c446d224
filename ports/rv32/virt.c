/* Counts instructions with the processor's own counter. Start-up and fault reports are picolibc's. */
#include "board.h"

static uint32_t retired_at_start;

static uint32_t instructions_retired(void) {
    uint32_t count;
    __asm__ volatile("rdinstret %0" : "=r"(count));
    return count;
}

void board_start_counting(void) { retired_at_start = instructions_retired(); }

uint32_t board_instructions(void) { return instructions_retired() - retired_at_start; }
