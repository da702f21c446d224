/* The arena that `snug plan --mode load`, run on the host, gives for each fixture on this board. */
#ifndef SNUG_TESTS_BOARD_HOST_ARENAS_H
#define SNUG_TESTS_BOARD_HOST_ARENAS_H

#include <snug/snug.h>

typedef struct host_arena {
    const char *folder;
    snug_optimize optimize;
    size_t bytes;
} host_arena;

extern const host_arena host_arenas[];
extern const size_t host_arena_count;

#endif
