/* Prints, as a Markdown table, the time of a token look-up among few and among many buffers. */
#include "support/random.h"
#include "support/tenants.h"
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { LOOK_UPS = 1 << 21, ROUNDS = 5, FEW = 100, BUFFER_BYTES = SNUG_BUFFER_BYTES(PAIR_BYTES, 1) };

/* The best round, over the newest `wanted` tokens. */
static double nanoseconds_to_look_up(snug_tracker *tracker, const snug_token *tokens, size_t count, size_t wanted) {
    double best = 1e9;
    uint64_t seed = 1;
    for (int round = 0; round < ROUNDS; round++) {
        clock_t started = clock();
        snug_buffer_info info;
        for (int i = 0; i < LOOK_UPS; i++)
            if (snug_buffer_describe(tracker, tokens[count - 1 - random_bits(&seed) % wanted], &info))
                exit(EXIT_FAILURE);
        double taken = 1e9 * (double)(clock() - started) / CLOCKS_PER_SEC / LOOK_UPS;
        if (taken < best) best = taken;
    }
    return best;
}

static void measure(const snug_net *net, size_t count) {
    block slots = junk_block(SNUG_TRACKER_BYTES(count)), buffers = junk_block(count * BUFFER_BYTES);
    snug_token *tokens = calloc(count, sizeof *tokens);
    snug_tracker *tracker;
    snug_buffer_descriptor descriptor = {.roles = &(snug_role){.net = net}, .role_count = 1};
    if (!tokens || snug_tracker_create(slots.data, slots.bytes, NULL, &tracker)) exit(EXIT_FAILURE);
    for (size_t i = 0; i < count; i++)
        if (snug_buffer_create(tracker, &descriptor, buffers.data + i * BUFFER_BYTES, BUFFER_BYTES, &tokens[i], NULL))
            exit(EXIT_FAILURE);
    printf("| %zu | %.1f ns | %.1f ns |\n", count, nanoseconds_to_look_up(tracker, tokens, count, FEW),
           nanoseconds_to_look_up(tracker, tokens, count, count));
    free(tokens);
    free(buffers.data);
    free(slots.data);
}

int main(void) {
    static _Alignas(16) uint8_t arena[4096];
    block model = pair_model();
    snug_net *net;
    if (snug_load(model.data, model.bytes, NULL, arena, sizeof arena, &net)) return EXIT_FAILURE;
    printf("| Buffers | Among the newest 100 | Among all, with cache misses |\n|--:|--:|--:|\n");
    measure(net, FEW);
    measure(net, 100000);
    free(model.data);
    return EXIT_SUCCESS;
}
