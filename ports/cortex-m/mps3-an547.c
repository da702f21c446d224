/* Counts instructions with the system counter, which runs at 32 MHz. */
#include "board.h"
#include "registers.h"

enum { COUNTER_CONTROL = 0x58100000, COUNTER_VALUE = 0x58101000 };

static uint32_t ticks_at_start;

void board_start_counting(void) {
    *device_register(COUNTER_CONTROL) = 1;
    ticks_at_start = *device_register(COUNTER_VALUE);
}

uint32_t board_instructions(void) {
    return instructions_in_ticks(*device_register(COUNTER_VALUE) - ticks_at_start, 32);
}
