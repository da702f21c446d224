/* Runs two compiled models and the one that the argument names, and prints the size of each one's input. */
#include "fast.h"
#include "first_model.h"
#include <stdio.h>

static _Alignas(16) uint8_t arena[1 << 16], model[1 << 16];

static bool invoke_and_print(snug_net *net) {
    return snug_invoke(net) == SNUG_OK && printf("[%zu]", snug_input(net, 0).bytes) > 0;
}

int main(int argc, char **argv) {
    FILE *file = argc == 2 ? fopen(argv[1], "rb") : NULL;
    if (!file) return 2;
    size_t bytes = fread(model, 1, sizeof model, file);
    snug_net *net = NULL;
    return fclose(file) || snug_start(&first_model_program, arena, FIRST_MODEL_ARENA_BYTES, &net) ||
           !invoke_and_print(net) || snug_start(&fast_program, arena, FAST_ARENA_BYTES, &net) ||
           !invoke_and_print(net) || snug_load(model, bytes, NULL, arena, sizeof arena, &net) || !invoke_and_print(net);
}
