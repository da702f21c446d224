/* Prints, as a Markdown table, how planning time and memory grow with the size of a random graph. */
#include "load/load.h"
#include "support/graphs.h"
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { GRAPHS = 5, MEMORY_BYTES = 64 << 20 };

static double seconds_to_plan(block model, bool compile, snug_optimize goal, void *memory) {
    snug_build_request request = {.model = model.data,
                                  .model_bytes = model.bytes,
                                  .options = {.optimize = goal},
                                  .operators = snug_all_operators,
                                  .operator_count = snug_all_operator_count,
                                  .target = {SNUG_ARM_DSP, 4},
                                  .compile = compile};
    snug_built built;
    clock_t started = clock();
    if (snug_build(&request, memory, MEMORY_BYTES, &built) != SNUG_OK) exit(EXIT_FAILURE);
    return (double)(clock() - started) / CLOCKS_PER_SEC;
}

int main(void) {
    static const uint32_t sizes[] = {20, 200, 2000};
    block memory = junk_block(MEMORY_BYTES);
    printf("| Operators | Load, speed | Load, least RAM | Compile, least RAM |\n|--:|--:|--:|--:|\n");
    for (size_t size = 0; size < sizeof sizes / sizeof *sizes; size++) {
        double speed = 0, ram = 0, compiled = 0;
        for (uint64_t seed = 1; seed <= GRAPHS; seed++) {
            block model = random_graph(seed, sizes[size]);
            speed += seconds_to_plan(model, false, SNUG_OPTIMIZE_SPEED, memory.data);
            ram += seconds_to_plan(model, false, SNUG_OPTIMIZE_RAM, memory.data);
            compiled += seconds_to_plan(model, true, SNUG_OPTIMIZE_RAM, memory.data);
            free(model.data);
        }
        printf("| %u | %.1f ms | %.1f ms | %.1f ms |\n", sizes[size], 1e3 * speed / GRAPHS, 1e3 * ram / GRAPHS,
               1e3 * compiled / GRAPHS);
    }
    free(memory.data);
    return EXIT_SUCCESS;
}
