/* Measures `net`, as `snug compile` wrote it, on an emulated board, and prints one JSON object.
 *
 * For the plugin that estimates cycles it marks one whole invoke, and then each kernel call of another. It lists those
 * calls' operators in calls.bin, as uint32_ts. */
#include "board.h"
#include "inputs.h"
#include "net.h"
#include <stdio.h>
#include <stdlib.h>

/* Instructions that do nothing, and that no compiler emits. */
#ifdef __arm__
#define START_CYCLES() __asm__ volatile("mov r9, r9" ::: "memory")
#define STOP_CYCLES() __asm__ volatile("mov r10, r10" ::: "memory")
#else
#define START_CYCLES()
#define STOP_CYCLES()
#endif

enum { MOST_OPERATORS = 4096 };

typedef struct layer_counts {
    uint32_t *instructions, *calls;
    uint32_t started;
    FILE *order;
} layer_counts;

static void count_step(void *user, const snug_step_event *event) {
    STOP_CYCLES();
    layer_counts *counts = user;
    uint32_t now = board_instructions(), layer = event->operator_index < MOST_OPERATORS ? event->operator_index : 0;
    if (event->finished) {
        counts->instructions[layer] += now - counts->started;
        counts->calls[layer]++;
        fwrite(&layer, sizeof layer, 1, counts->order);
        return;
    }
    counts->started = board_instructions();
    START_CYCLES();
}

static void check(snug_status status, const char *detail) {
    if (status == SNUG_OK) return;
    printf("%s\n", *detail ? detail : snug_status_text(status));
    exit(EXIT_FAILURE);
}

static void measure_invoke(snug_net *net) {
    write_bench_inputs(net);
    board_paint_stack();
    board_start_counting();
    START_CYCLES();
    snug_status status = snug_invoke(net);
    STOP_CYCLES();
    unsigned long instructions = board_instructions(), stack = board_stack_bytes();
    check(status, "");
    printf("\"instructions\": %lu, \"stack_bytes\": %lu, \"arena_bytes\": %lu, ", instructions, stack,
           (unsigned long)snug_arena_bytes(net));
}

/* A second invoke, since the hook would add to the first one's figures. */
static void measure_layers(snug_net *net) {
    layer_counts counts = {calloc(MOST_OPERATORS, sizeof(uint32_t)), calloc(MOST_OPERATORS, sizeof(uint32_t)), 0,
                           fopen("calls.bin", "wb")};
    check(counts.instructions && counts.calls && counts.order ? SNUG_OK : SNUG_ERROR_ARENA,
          "the board is out of memory");
    snug_hooks hooks = {.user = &counts, .step = count_step};
    snug_set_hooks(net, &hooks);
    write_bench_inputs(net);
    board_start_counting();
    check(snug_invoke(net), "");
    snug_set_hooks(net, NULL);
    const char *separator = "";
    printf("\"layers\": [");
    for (unsigned i = 0; i < MOST_OPERATORS; i++) {
        if (!counts.calls[i]) continue;
        printf("%s{\"operator\": %u, \"calls\": %lu, \"instructions\": %lu}", separator, i,
               (unsigned long)counts.calls[i], (unsigned long)counts.instructions[i]);
        separator = ", ";
    }
    printf("]");
    fclose(counts.order);
    free(counts.instructions);
    free(counts.calls);
}

int main(void) {
    static _Alignas(16) uint8_t arena[NET_ARENA_BYTES];
    snug_net *net;
    check(snug_start(&net_program, arena, sizeof arena, &net), "");
    printf("{");
    measure_invoke(net);
    measure_layers(net);
    printf("}\n");
    return EXIT_SUCCESS;
}
