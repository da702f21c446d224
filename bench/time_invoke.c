/* Prints the nanoseconds that the fastest invoke took, of as many as fit in a given time. bench/host.py runs it. */
#include "support/files.h"
#include "support/memory.h"
#include <snug/snug.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MODEL = 1, INPUTS, OPTIMIZE, SECONDS, ARGUMENT_COUNT };
enum { ARENA_BYTES = 1 << 27 };

static double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* `inputs` holds every input's bytes, end to end. */
static bool write_inputs(snug_net *net, const buffer *inputs) {
    size_t at = 0;
    for (size_t i = 0; i < snug_input_count(net); i++) {
        snug_tensor input = snug_input(net, i);
        if (input.bytes <= inputs->size && at <= inputs->size - input.bytes)
            memcpy(input.data, inputs->data + at, input.bytes);
        at += input.bytes;
    }
    return at == inputs->size || REFUSE("the inputs have %zu bytes, but the model takes %zu", inputs->size, at);
}

static bool print_fastest_invoke(char **arguments) {
    static _Alignas(16) char arena[ARENA_BYTES];
    buffer model = {0}, inputs = {0};
    if (!read_file(arguments[MODEL], &model) || !read_file(arguments[INPUTS], &inputs)) return false;
    snug_error error;
    snug_options options = {.error = &error,
                            .optimize = strcmp(arguments[OPTIMIZE], "speed") ? SNUG_OPTIMIZE_RAM : SNUG_OPTIMIZE_SPEED};
    snug_net *net;
    if (snug_load(model.data, model.size, &options, arena, sizeof arena, &net)) return REFUSE("%s", error.message);

    double fastest = 0, deadline = seconds_now() + strtod(arguments[SECONDS], NULL);
    for (int run = 0; run < 2 || seconds_now() < deadline; run++) {
        if (!write_inputs(net, &inputs)) return false;
        double start = seconds_now();
        snug_status status = snug_invoke(net);
        double taken = seconds_now() - start;
        if (status != SNUG_OK) return REFUSE("%s", snug_status_text(status));
        if (!run || taken < fastest) fastest = taken;
    }
    printf("%.0f\n", 1e9 * fastest);
    return true;
}

int main(int count, char **arguments) {
    bool timed = count == ARGUMENT_COUNT ? print_fastest_invoke(arguments)
                                         : REFUSE("usage: bench_invoke MODEL INPUTS ram|speed SECONDS");
    if (!timed) fprintf(stderr, "%s\n", failure_message());
    release_everything();
    return timed ? EXIT_SUCCESS : EXIT_FAILURE;
}
