/* Counts instructions with the first CMSDK timer, which runs down at 25 MHz. */
#include "board.h"
#include "registers.h"

enum { TIMER_CONTROL = 0x40000000, TIMER_VALUE = 0x40000004, TIMER_RELOAD = 0x40000008 };

void board_start_counting(void) {
    *device_register(TIMER_RELOAD) = UINT32_MAX;
    *device_register(TIMER_CONTROL) = 1;
    *device_register(TIMER_VALUE) = UINT32_MAX;
}

uint32_t board_instructions(void) { return instructions_in_ticks(UINT32_MAX - *device_register(TIMER_VALUE), 25); }
