/* Prints the processor time and the arena that each kind of large model takes, at two sizes. Build it for release. */
#include "support/large.h"
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static double milliseconds_since(clock_t start) { return (double)(clock() - start) * 1000 / CLOCKS_PER_SEC; }

static bool measure(large_kind kind, int32_t count, bool keep_tensors, block arena) {
    block model = write_large_model(kind, count);
    snug_error error = {0};
    snug_net *net;
    clock_t start = clock();
    snug_options options = {.error = &error, .keep_tensors = keep_tensors};
    snug_status status = snug_load(model.data, model.bytes, &options, arena.data, arena.bytes, &net);
    double loading = milliseconds_since(start);
    start = clock();
    if (status == SNUG_OK) status = snug_invoke(net);
    printf("%-10s %-5s %6d %10zu %10zu %9.1f %9.1f %s\n", large_name(kind), keep_tensors ? "yes" : "no", count,
           model.bytes, snug_arena_bytes(net), loading, milliseconds_since(start), error.message);
    fflush(stdout);
    free(model.data);
    return status == SNUG_OK;
}

int main(void) {
    block arena = junk_block(64 << 20);
    bool ok = true;
    printf("%-10s %-5s %6s %10s %10s %9s %9s\n", "kind", "kept", "count", "model", "arena", "load ms", "invoke ms");
    for (large_kind kind = 0; kind < LARGE_KINDS; kind++) {
        int32_t most = kind == LARGE_NETWORK ? 5200 : kind == LARGE_VARIABLES ? 16000 : 20000;
        for (int kept = 0; kept < 2; kept++)
            for (int32_t count = most / 10; count <= most; count *= 10) ok &= measure(kind, count, kept, arena);
    }
    free(arena.data);
    return !ok;
}
