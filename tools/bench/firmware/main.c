/* Measures a model on an emulated board and prints one JSON object.
 *
 * With BENCH_COMPILED the model is `net`, as `snug compile` wrote it.
 * Otherwise it loads model.tflite, for speed if a file named `speed` exists. */
#include "board.h"
#include "inputs.h"
#include <stdio.h>
#include <stdlib.h>

#ifdef BENCH_COMPILED
#include "net.h"
#endif

enum { MOST_OPERATORS = 4096, MOST_BYTES = 1 << 20 };

typedef struct layer_counts {
    uint32_t *instructions, *calls;
    uint32_t started;
} layer_counts;

static void count_step(void *user, const snug_step_event *event) {
    layer_counts *counts = user;
    uint32_t now = board_instructions(), layer = event->operator_index < MOST_OPERATORS ? event->operator_index : 0;
    if (event->finished) {
        counts->instructions[layer] += now - counts->started;
        counts->calls[layer]++;
    }
    counts->started = board_instructions();
}

static void check(snug_status status, const char *detail) {
    if (status == SNUG_OK) return;
    printf("%s\n", *detail ? detail : snug_status_text(status));
    exit(EXIT_FAILURE);
}

#ifdef BENCH_COMPILED
static snug_net *open_net(void) {
    static _Alignas(16) uint8_t arena[NET_ARENA_BYTES];
    snug_net *net;
    check(snug_start(&net_program, arena, sizeof arena, &net), "");
    return net;
}
#else
static snug_net *open_net(void) {
    static _Alignas(16) uint8_t model[MOST_BYTES], arena[MOST_BYTES];
    FILE *file = fopen("model.tflite", "rb");
    check(file ? SNUG_OK : SNUG_ERROR_ARGUMENT, "cannot open model.tflite");
    size_t bytes = fread(model, 1, sizeof model, file);
    snug_error error = {0};
    snug_options options = {.error = &error,
                            .optimize = fopen("speed", "rb") ? SNUG_OPTIMIZE_SPEED : SNUG_OPTIMIZE_RAM};
    snug_net *net;
    board_paint_stack();
    board_start_counting();
    snug_status status = snug_load(model, bytes, &options, arena, sizeof arena, &net);
    unsigned long instructions = board_instructions(), stack = board_stack_bytes();
    check(status, error.message);
    printf("\"load_instructions\": %lu, \"load_stack_bytes\": %lu, ", instructions, stack);
    return net;
}
#endif

static void measure_invoke(snug_net *net) {
    write_bench_inputs(net);
    board_paint_stack();
    board_start_counting();
    snug_status status = snug_invoke(net);
    unsigned long instructions = board_instructions(), stack = board_stack_bytes();
    check(status, "");
    printf("\"instructions\": %lu, \"stack_bytes\": %lu, \"arena_bytes\": %lu, ", instructions, stack,
           (unsigned long)snug_arena_bytes(net));
}

/* A second invoke, since the hook would add to the first one's figures. */
static void measure_layers(snug_net *net) {
    layer_counts counts = {calloc(MOST_OPERATORS, sizeof(uint32_t)), calloc(MOST_OPERATORS, sizeof(uint32_t)), 0};
    check(counts.instructions && counts.calls ? SNUG_OK : SNUG_ERROR_ARENA, "the board is out of memory");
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
    free(counts.instructions);
    free(counts.calls);
}

int main(void) {
    printf("{");
    snug_net *net = open_net();
    measure_invoke(net);
    measure_layers(net);
    printf("}\n");
    return EXIT_SUCCESS;
}
