/* Holds the most stack that any fixture takes to load and to invoke to what docs/reliability.md says. */
#include <stdio.h>
#include <string.h>

#include "board.h"
#include "expect.h"
#include "fixture_files.h"
#include "host_arenas.h"

enum { LOAD_STACK_BYTES = 3072, INVOKE_STACK_BYTES = 1023 };

static _Alignas(16) uint8_t arena[1 << 20];
static _Alignas(16) uint8_t model[1 << 19];

typedef struct deepest {
    const char *phase;
    uint32_t bytes;
} deepest;

static void note_depth(deepest *deepest, uint32_t bytes, const host_arena *fixture) {
    if (bytes <= deepest->bytes) return;
    deepest->bytes = bytes;
    printf("%s: %lu bytes for %s\n", deepest->phase, (unsigned long)bytes, strrchr(fixture->folder, '/') + 1);
}

int main(void) {
    deepest load = {"load", 0}, invoke = {"invoke", 0};
    for (const host_arena *fixture = host_arenas; fixture != host_arenas + host_arena_count; fixture++) {
        size_t model_bytes = read_part(fixture->folder, "model.tflite", 0, model, sizeof model);
        snug_error error;
        snug_options options = {.error = &error, .optimize = fixture->optimize};
        snug_net *net;
        board_paint_stack();
        snug_status status = snug_load(model, model_bytes, &options, arena, fixture->bytes, &net);
        note_depth(&load, board_stack_bytes(), fixture);
        expect_equal("status of the load", status, SNUG_OK);

        for (unsigned i = 0; i < snug_input_count(net); i++)
            read_frame(fixture->folder, "in", i, 0, snug_input(net, i).data, snug_input(net, i).bytes);
        board_paint_stack();
        status = snug_invoke(net);
        note_depth(&invoke, board_stack_bytes(), fixture);
        expect_equal("status of the invoke", status, SNUG_OK);
    }
    expect_between("stack to load", load.bytes, 1, LOAD_STACK_BYTES);
    expect_between("stack to invoke", invoke.bytes, 1, INVOKE_STACK_BYTES);
    return 0;
}
