/* Counts instructions with the nRF51's first timer, at 16 MHz. */
#include "board.h"
#include "registers.h"

enum {
    TIMER_START = 0x40008000,
    TIMER_CLEAR = 0x4000800c,
    TIMER_CAPTURE = 0x40008040,
    TIMER_WIDTH = 0x40008508,
    TIMER_CAPTURED = 0x40008540,
    WIDTH_32_BITS = 3
};

void board_start_counting(void) {
    *device_register(TIMER_WIDTH) = WIDTH_32_BITS;
    *device_register(TIMER_START) = 1;
    *device_register(TIMER_CLEAR) = 1;
}

uint32_t board_instructions(void) {
    *device_register(TIMER_CAPTURE) = 1;
    return instructions_in_ticks(*device_register(TIMER_CAPTURED), 16);
}
