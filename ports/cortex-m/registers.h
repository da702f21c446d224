#ifndef SNUG_PORTS_CORTEX_M_REGISTERS_H
#define SNUG_PORTS_CORTEX_M_REGISTERS_H

#include <stdint.h>

static inline volatile uint32_t *device_register(uintptr_t address) { return (volatile uint32_t *)address; }

/* The emulator gives each instruction 128 ns (-icount shift=7), so any timer counts instructions. */
static inline uint32_t instructions_in_ticks(uint32_t ticks, uint32_t timer_megahertz) {
    uint32_t ticks_per_thousand = 128 * timer_megahertz;
    return (uint32_t)(((uint64_t)ticks * 1000 + ticks_per_thousand / 2) / ticks_per_thousand);
}

#endif
