/* Loads the model on standard input in several wrong ways, and prints how each load ends. */
#include "snug.h"
#include <stdio.h>

static _Alignas(16) uint8_t model[1 << 16], arena[1 << 16];

static void report(snug_status status, const snug_error *error) {
    printf("%d %d %zu: %s\n", (int)status, (int)error->status, error->needed_bytes, error->message);
}

int main(void) {
    size_t bytes = fread(model, 1, sizeof model, stdin);
    snug_error error;
    snug_options options = {.error = &error, .optimize = SNUG_OPTIMIZE_SPEED};
    snug_net *net;
    report(snug_load(model, bytes, &options, arena, sizeof arena, &net), &error);
    report(snug_load(model, bytes, &options, arena, snug_arena_bytes(net) - 16, &net), &error);
    report(snug_load(model, bytes, &options, arena, 256, &net), &error);
    report(snug_load(model, bytes / 2, &options, arena, sizeof arena, &net), &error);
    report(snug_load_with(NULL, 0, model, bytes, &options, arena, sizeof arena, &net), &error);
    options.budget_bytes = 64;
    report(snug_load(model, bytes, &options, arena, sizeof arena, &net), &error);
    return 0;
}
