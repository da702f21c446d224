/* snug bench: where a model's time goes. */
#include "bench/board.h"
#include "bench/host.h"
#include "bench/tuning.h"
#include "commands/commands.h"
#include "commands/request.h"
#include "planning/hops.h"
#include <stdio.h>

/* Steps carry only their position in a subgraph, so those of called subgraphs count towards the same position here. */
static void name_layers(const surveyed_model *surveyed, const planned_model *planned, const char *edges,
                        json_t *layers) {
    const uint64_t *macs = invoked_macs(surveyed, planned);
    for (size_t i = 0; i < json_array_size(layers); i++) {
        json_t *layer = json_array_get(layers, i);
        uint32_t position = (uint32_t)count_in(layer, "operator");
        bool is_main = position < surveyed->graph.operators.count;
        snug_model_operator op = {0};
        if (is_main) snug_read_operator(surveyed->model, &surveyed->graph, position, &op);
        json_object_set_new(layer, "name",
                            json_text(is_main                 ? snug_operator_name(&op)
                                      : position == SNUG_NONE ? edges
                                                              : "in a subgraph"));
        json_object_set_new(layer, "macs", json_count(is_main ? macs[position] : 0));
    }
}

static void add_milliseconds(json_t *measured, double megahertz) {
    json_object_set_new(measured, "milliseconds", json_real((double)count_in(measured, "cycles") / megahertz / 1000));
}

static const char *milliseconds_text(const json_t *measured) {
    const json_t *milliseconds = json_object_get(measured, "milliseconds");
    return milliseconds ? format_text(" %10.3f", json_real_value(milliseconds)) : "";
}

static void print_layers(const json_t *result, const char *unit) {
    const json_t *layers = json_object_get(result, "layers");
    uint64_t sum = sum_of(layers, unit);
    printf("%8s  %-28s %6s %14s %6s %8s%s\n", "operator", "", "calls", unit, "share", "per MAC",
           json_object_get(result, "milliseconds") ? "         ms" : "");
    buffer untuned = {0};
    for (size_t i = 0; i < json_array_size(layers); i++) {
        const json_t *layer = json_array_get(layers, i);
        double cost = (double)count_in(layer, unit), macs = (double)count_in(layer, "macs");
        const char *position = count_in(layer, "operator") == SNUG_NONE ? "" : with_commas(count_in(layer, "operator"));
        const char *name = printable(text_in(layer, "name"));
        printf("%8s  %-28s %6s %14s %5.1f%% %8s%s\n", position, name, with_commas(count_in(layer, "calls")),
               with_commas(count_in(layer, unit)), sum ? 100 * cost / (double)sum : 0,
               macs > 0 ? format_text("%.3f", cost / macs) : "", milliseconds_text(layer));
        if (text_in(layer, "untuned_because"))
            append_text(&untuned, "  operator %s (%s): %s\n", position, name, text_in(layer, "untuned_because"));
    }
    if (untuned.size) printf("\nOff the tuned path:\n%s", untuned.data);
}

static void print_totals(const json_t *result, const char *unit) {
    const char *core = text_in(result, "cycles_core"), *why_not = text_in(result, "no_cycles_because");
    const json_t *milliseconds = json_object_get(result, "milliseconds");
    printf("\nOne invoke on %s: %s%s %s", text_in(result, "target"), core ? "about " : "",
           with_commas(count_in(result, unit)), unit);
    if (milliseconds) printf(", or %.3f ms", json_real_value(milliseconds));
    if (core) printf(" (%s instructions)", with_commas(count_in(result, "instructions")));
    printf("\nArena: %s bytes\n", with_commas(count_in(result, "arena_bytes")));
    if (!json_object_get(result, "flash_bytes")) return;
    printf("Stack: %s bytes\nRAM:   %s bytes\nFlash: %s bytes\n", with_commas(count_in(result, "stack_bytes")),
           with_commas(count_in(result, "ram_bytes")), with_commas(count_in(result, "flash_bytes")));
    if (core)
        printf(
            "Cycles are estimates for a %s at zero wait states. They leave out flash and cache stalls, so they were\n"
            "within 8%% of published timings without such stalls, and 18%% to 65%% too low with them.\n",
            core);
    else
        printf("Instructions are counted under QEMU; they are not cycles.\n");
    if (why_not) printf("There are no cycles, because %s\n", why_not);
}

static bool bench_compiled(const arguments *given, const snug_build_request *request, const planned_model *planned,
                           json_t **result) {
    if (!measure_on_board(&(compiled_model){.name = "net",
                                            .origin = model_path(given),
                                            .target = given->target,
                                            .planned = planned,
                                            .options = &request->options},
                          result))
        return false;
    json_object_set_new(*result, "ram_bytes",
                        json_count(count_in(*result, "arena_bytes") + count_in(*result, "stack_bytes")));
    return true;
}

static bool bench_loaded(const arguments *given, const snug_build_request *request, json_t **result) {
    snug_net *net;
    return (load_model(request, NULL, &net) && measure_on_host(net, result)) || REFUSE_IN(model_path(given));
}

bool bench_command(const arguments *given) {
    bool on_board = has_board(target_name(given));
    if (given->megahertz > 0 && !has_cycle_estimates(target_name(given)))
        return REFUSE("--mhz needs cycles, which are estimated for the Cortex-M0+, M4 and M55, but not for %s",
                      target_name(given));
    snug_build_request request;
    surveyed_model surveyed;
    planned_model planned;
    json_t *result = NULL;
    if (!make_request(given, on_board, &request)) return false;
    if (!survey_model(&request, &surveyed) || !plan_model(&request, &planned)) return REFUSE_IN(model_path(given));
    if (!(on_board ? bench_compiled(given, &request, &planned, &result) : bench_loaded(given, &request, &result)))
        return false;

    bool has_cycles = json_object_get(result, "cycles");
    const char *unit = has_cycles ? "cycles" : on_board ? "instructions" : "nanoseconds";
    json_t *layers = json_object_get(result, "layers");
    name_layers(&surveyed, &planned, request.options.hop ? "sliding window" : "camera and streams", layers);
    explain_kernels(&surveyed, &planned, request.target.backend, unit, layers);
    json_object_set_new(result, "target", json_string(target_name(given)));
    if (has_cycles && given->megahertz > 0) {
        add_milliseconds(result, given->megahertz);
        for (size_t i = 0; i < json_array_size(layers); i++)
            add_milliseconds(json_array_get(layers, i), given->megahertz);
    }
    if (given->json) {
        print_json(result);
    } else {
        print_layers(result, unit);
        print_totals(result, unit);
        json_decref(result);
    }
    return true;
}
