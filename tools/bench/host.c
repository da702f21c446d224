#include "bench/host.h"

#include "bench/firmware/inputs.h"
#include <time.h>

enum { LEAST_ROUNDS = 3, NANOSECONDS_TO_SPEND = 300000000, LAYER_LIMIT = 1 << 16 };

typedef struct layer_time {
    uint64_t spent, least;
    uint32_t calls;
} layer_time;

typedef struct layer_clock {
    void *input; /* see bench_hooks */
    layer_time *layers;
    uint32_t layer_count;
    uint64_t started;
} layer_clock;

static uint64_t nanoseconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
}

static void time_step(void *user, const snug_step_event *event) {
    layer_clock *clock = user;
    uint64_t now = nanoseconds_now();
    if (event->finished) {
        clock->layers[event->operator_index].spent += now - clock->started;
        clock->layers[event->operator_index].calls++;
        if (event->operator_index >= clock->layer_count) clock->layer_count = event->operator_index + 1;
    }
    clock->started = now;
}

static bool time_invoke(snug_net *net, const snug_hooks *hooks, uint64_t *least) {
    snug_set_hooks(net, hooks);
    write_bench_inputs(net, hooks);
    uint64_t started = nanoseconds_now();
    snug_status status = snug_invoke(net);
    uint64_t spent = nanoseconds_now() - started;
    snug_set_hooks(net, NULL);
    if (spent < *least) *least = spent;
    return status == SNUG_OK ||
           REFUSE("operator %d failed: %s", (int)snug_failed_operator(net), snug_status_text(status));
}

bool measure_on_host(snug_net *net, json_t **result) {
    layer_clock clock = {.layers = allocate(LAYER_LIMIT, sizeof *clock.layers)};
    snug_hooks plain = bench_hooks(net, &clock.input), hooks = plain;
    hooks.step = time_step;
    if (!clock.input) return REFUSE("there is no memory for input 0");
    bool ran = true;
    uint64_t least = UINT64_MAX, hooked = UINT64_MAX, deadline = nanoseconds_now() + NANOSECONDS_TO_SPEND;
    for (uint32_t round = 0; ran && (round < LEAST_ROUNDS || nanoseconds_now() < deadline); round++) {
        for (uint32_t i = 0; i < clock.layer_count; i++) clock.layers[i] = (layer_time){.least = clock.layers[i].least};
        /* Reading the clock slows an invoke, so the total is timed without the hook. */
        ran = time_invoke(net, &plain, &least) && time_invoke(net, &hooks, &hooked);
        for (layer_time *layer = clock.layers; layer < clock.layers + clock.layer_count; layer++)
            if (layer->calls && (!layer->least || layer->spent < layer->least)) layer->least = layer->spent;
    }
    free(clock.input);
    if (!ran) return false;
    json_t *layers = json_array();
    for (uint32_t i = 0; i < clock.layer_count; i++)
        if (clock.layers[i].calls)
            json_array_append_new(layers, json_pack("{so so so}", "operator", json_count(i), "calls",
                                                    json_count(clock.layers[i].calls), "nanoseconds",
                                                    json_count(clock.layers[i].least)));
    *result = json_pack("{so so so}", "nanoseconds", json_count(least), "arena_bytes",
                        json_count(snug_arena_bytes(net)), "layers", layers);
    return true;
}
