/* Moves aligned memory. */
#ifndef SNUG_BASE_SLIDE_H
#define SNUG_BASE_SLIDE_H

#include <stdint.h>

/* memmove for 16-aligned blocks of a multiple of 16 bytes. Embedded C libraries often move upwards a byte at a time. */
void snug_slide(void *to, const void *from, uint32_t bytes);

#endif
