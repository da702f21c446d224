/* Every fixture loads and gives the right outputs in exactly the arena that the host reported, and not in less. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "expect.h"
#include "fixture_files.h"
#include "fixture_frames.h"
#include "host_arenas.h"

enum { MEMORY_BYTES = 1 << 20, FILE_BYTES = 1 << 19, GUARD_BYTES = 256, JUNK = 0xa5 };

static _Alignas(16) uint8_t memory[MEMORY_BYTES];
static _Alignas(16) uint8_t model_space[4 + FILE_BYTES];

static void check_fixture(const host_arena *planned) {
    uint8_t *model = model_space + 4, *arena = memory + GUARD_BYTES; /* a model need only be 4-aligned */
    size_t model_bytes = read_part(planned->folder, "model.tflite", 0, model, FILE_BYTES);
    expect_between("arena bytes", planned->bytes, 16, MEMORY_BYTES - 2 * GUARD_BYTES);
    memset(memory, JUNK, planned->bytes + 2 * GUARD_BYTES);

    snug_error error = {0};
    snug_options options = {.error = &error, .optimize = planned->optimize};
    snug_net *net;
    expect_equal("status with 16 bytes less", snug_load(model, model_bytes, &options, arena, planned->bytes - 16, &net),
                 SNUG_ERROR_ARENA);
    expect_equal("bytes asked for", error.needed_bytes, planned->bytes);
    expect_equal("status of the load", snug_load(model, model_bytes, &options, arena, planned->bytes, &net), SNUG_OK);
    expect_equal("bytes used", snug_arena_bytes(net), planned->bytes);

    expect_fixture_outputs(planned->folder, net);
    for (size_t i = 0; i < GUARD_BYTES; i++) {
        expect_equal("byte before the arena", memory[i], JUNK);
        expect_equal("byte after the arena", arena[planned->bytes + i], JUNK);
    }
}

int main(void) {
    for (const host_arena *planned = host_arenas; planned != host_arenas + host_arena_count; planned++) {
        printf("%s in %lu bytes\n", strrchr(planned->folder, '/') + 1, (unsigned long)planned->bytes);
        check_fixture(planned);
    }
    return 0;
}
