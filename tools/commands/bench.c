/* snug bench: where a model's time or instructions go. */
#include "bench/board.h"
#include "bench/host.h"
#include "commands/commands.h"
#include "commands/request.h"
#include "planning/survey.h"
#include <stdio.h>

/* Steps carry only their position in a subgraph, so those of called subgraphs count towards the same position here. */
static void name_layers(const surveyed_model *surveyed, json_t *layers) {
    for (size_t i = 0; i < json_array_size(layers); i++) {
        json_t *layer = json_array_get(layers, i);
        uint32_t position = (uint32_t)count_in(layer, "operator");
        bool is_main = position < surveyed->graph.operators.count;
        snug_model_operator op = {0};
        if (is_main) snug_read_operator(surveyed->model, &surveyed->graph, position, &op);
        json_object_set_new(layer, "name", json_text(is_main ? snug_operator_name(&op) : "in a subgraph"));
        json_object_set_new(layer, "macs",
                            json_count(is_main ? count_macs(surveyed->model, &surveyed->graph, &op) : 0));
    }
}

static void print_bench(const json_t *result, const char *unit) {
    const json_t *layers = json_object_get(result, "layers");
    uint64_t sum = 0;
    for (size_t i = 0; i < json_array_size(layers); i++) sum += count_in(json_array_get(layers, i), unit);
    printf("%8s  %-28s %6s %14s %6s %8s\n", "operator", "", "calls", unit, "share", "per MAC");
    for (size_t i = 0; i < json_array_size(layers); i++) {
        const json_t *layer = json_array_get(layers, i);
        double cost = (double)count_in(layer, unit), macs = (double)count_in(layer, "macs");
        printf("%8s  %-28s %6s %14s %5.1f%% %8s\n", with_commas(count_in(layer, "operator")),
               printable(text_in(layer, "name")), with_commas(count_in(layer, "calls")),
               with_commas(count_in(layer, unit)), sum ? 100 * cost / (double)sum : 0,
               macs > 0 ? format_text("%.3f", cost / macs) : "");
    }
    printf("\nOne invoke on %s: %s %s\nArena: %s bytes\n", text_in(result, "target"),
           with_commas(count_in(result, unit)), unit, with_commas(count_in(result, "arena_bytes")));
    if (!json_object_get(result, "flash_bytes")) return;
    printf("Stack: %s bytes\nRAM:   %s bytes\nFlash: %s bytes\nInstructions are counted under QEMU; they are not "
           "cycles.\n",
           with_commas(count_in(result, "stack_bytes")), with_commas(count_in(result, "ram_bytes")),
           with_commas(count_in(result, "flash_bytes")));
}

static bool bench_compiled(const arguments *given, const snug_build_request *request, json_t **result) {
    planned_model planned;
    if (!plan_model(request, &planned)) return REFUSE_IN(model_path(given));
    if (!measure_on_board(&(compiled_model){"net", model_path(given), given->target, &planned, &request->options, NULL},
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
    snug_build_request request;
    surveyed_model surveyed;
    json_t *result = NULL;
    if (!make_request(given, on_board, &request)) return false;
    if (!survey_model(&request, &surveyed)) return REFUSE_IN(model_path(given));
    if (!(on_board ? bench_compiled : bench_loaded)(given, &request, &result)) return false;
    name_layers(&surveyed, json_object_get(result, "layers"));
    json_object_set_new(result, "target", json_string(target_name(given)));
    if (given->json) {
        print_json(result);
    } else {
        print_bench(result, on_board ? "instructions" : "nanoseconds");
        json_decref(result);
    }
    return true;
}
