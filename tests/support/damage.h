/* Seeded damage to a .tflite file. */
#ifndef SNUG_TESTS_SUPPORT_DAMAGE_H
#define SNUG_TESTS_SUPPORT_DAMAGE_H

#include <stddef.h>
#include <stdint.h>

/* Both take 4-aligned bytes, and return their new size. */

/* Flips bits, overwrites words or cuts the file short, as a bad link or bad flash would. */
size_t damage_bytes(uint8_t *bytes, size_t size, uint64_t *seed);

/* Changes one thing that the model means and leaves a sound FlatBuffer, so that the damage gets as far as the operators
 * and the planner. New tables and vectors go at the end, within `capacity`. */
size_t damage_meaning(uint8_t *bytes, size_t size, size_t capacity, uint64_t *seed);

#endif
