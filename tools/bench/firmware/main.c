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

/* The last slot is for the steps at the model's edges, which belong to no operator. */
enum { MOST_OPERATORS = 4096, NO_OPERATOR = 0xffff };

static uint32_t slot_of(uint32_t layer) {
    return layer == NO_OPERATOR ? MOST_OPERATORS - 1 : layer < MOST_OPERATORS - 1 ? layer : 0;
}

static uint32_t layer_in(uint32_t slot) { return slot == MOST_OPERATORS - 1 ? NO_OPERATOR : slot; }

typedef struct layer_counts {
    void *input; /* see bench_hooks */
    uint32_t *instructions, *calls;
    uint32_t started;
    FILE *order;
} layer_counts;

static void count_step(void *user, const snug_step_event *event) {
    STOP_CYCLES();
    layer_counts *counts = user;
    uint32_t now = board_instructions(), slot = slot_of(event->operator_index), layer = layer_in(slot);
    if (event->finished) {
        counts->instructions[slot] += now - counts->started;
        counts->calls[slot]++;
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

static void measure_invoke(snug_net *net, const snug_hooks *hooks) {
    /* The executor spends a few instructions on hooks at every call, so a model that needs none gets none. */
    if (!snug_input(net, 0).data || !snug_output(net, 0).data) snug_set_hooks(net, hooks);
    write_bench_inputs(net, hooks);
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
static void measure_layers(snug_net *net, snug_hooks hooks) {
    layer_counts counts = {*(void **)hooks.user, calloc(MOST_OPERATORS, sizeof(uint32_t)),
                           calloc(MOST_OPERATORS, sizeof(uint32_t)), 0, fopen("calls.bin", "wb")};
    check(counts.instructions && counts.calls && counts.order ? SNUG_OK : SNUG_ERROR_ARENA,
          "the board is out of memory");
    hooks.user = &counts;
    hooks.step = count_step;
    snug_set_hooks(net, &hooks);
    write_bench_inputs(net, &hooks);
    board_start_counting();
    check(snug_invoke(net), "");
    snug_set_hooks(net, NULL);
    const char *separator = "";
    printf("\"layers\": [");
    for (unsigned i = 0; i < MOST_OPERATORS; i++) {
        if (!counts.calls[i]) continue;
        printf("%s{\"operator\": %u, \"calls\": %lu, \"instructions\": %lu}", separator, (unsigned)layer_in(i),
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
    void *input;
    snug_hooks hooks = bench_hooks(net, &input);
    check(input ? SNUG_OK : SNUG_ERROR_ARENA, "the board has no memory for input 0");
    printf("{");
    measure_invoke(net, &hooks);
    measure_layers(net, hooks);
    free(input);
    printf("}\n");
    return EXIT_SUCCESS;
}
