/* Reads a fixture's files from the host. */
#ifndef SNUG_TESTS_BOARD_FIXTURE_FILES_H
#define SNUG_TESTS_BOARD_FIXTURE_FILES_H

#include <stdbool.h>
#include <stddef.h>

/* Reads up to `bytes` from position `from`, and returns how many there were. */
size_t read_part(const char *folder, const char *name, size_t from, void *to, size_t bytes);

/* `side` is "in" or "out". False when the file has no such frame. */
bool read_frame(const char *folder, const char *side, unsigned position, size_t frame, void *to, size_t bytes);

#endif
