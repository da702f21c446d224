/* Interrupts a Cortex-M every few hundred instructions, with a handler that spoils all that a handler may. */
#ifndef SNUG_TESTS_BUILDS_INTERRUPTS_H
#define SNUG_TESTS_BUILDS_INTERRUPTS_H

#include <stdint.h>

void start_interrupts(void);
uint32_t interrupt_count(void);

#endif
