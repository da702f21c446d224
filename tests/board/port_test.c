/* The board's meters read true, and the host's files can be read. */
#include <stdio.h>

#include "board.h"
#include "expect.h"

enum { LOOP_TURNS = 100000, FRAME_BYTES = 1000 };

/* Two instructions a turn. */
static void spin(uint32_t turns) {
#ifdef __riscv
    __asm__ volatile("1: addi %0, %0, -1\n bnez %0, 1b" : "+r"(turns));
#else
    __asm__ volatile(".syntax unified\n 1: subs %0, #1\n bne 1b" : "+l"(turns) : : "cc");
#endif
}

__attribute__((noinline)) static void use_stack(void) {
    volatile char frame[FRAME_BYTES];
    for (size_t i = 0; i < sizeof frame; i++) frame[i] = 0;
}

int main(void) {
    for (int round = 0; round < 2; round++) {
        board_start_counting();
        spin(LOOP_TURNS);
        expect_between("instructions", board_instructions(), 2 * LOOP_TURNS, 2 * LOOP_TURNS + 30);
    }

    board_paint_stack();
    use_stack();
    expect_between("stack bytes", board_stack_bytes(), FRAME_BYTES, FRAME_BYTES + 64);

    FILE *file = fopen(SNUG_SOURCE_DIR "/tests/board/port_test.c", "rb");
    expect_equal("first byte of this file", file ? (unsigned long)fgetc(file) : 0, '/');
    return fclose(file);
}
