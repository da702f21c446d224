#include "bench/cycles.h"

#include "model/model.h"
#include "support/files.h"
#include "support/process.h"

#define PLUGIN "tools/bench/plugin/"

bool build_cycle_plugin(const char *folder) {
    const char *command =
        "cc -O2 -shared -fPIC -o cycles.so " PLUGIN "plugin.c " PLUGIN "pipeline.c " PLUGIN "instruction.c";
    buffer output;
    return run_program(split_words(command), folder, "gcc", &output);
}

const char *cycle_plugin_flags(const char *core) { return format_text("-plugin ./cycles.so,core=%s", core); }

bool add_cycles(const char *folder, const char *core, json_t *result) {
    buffer span_file = present_contents(format_text("%s/cycles.bin", folder));
    buffer call_file = present_contents(format_text("%s/calls.bin", folder));
    const uint64_t *spans = (const void *)span_file.data;
    const uint32_t *operators = (const void *)call_file.data;
    size_t span_count = span_file.size / sizeof *spans, call_count = call_file.size / sizeof *operators;
    if (span_count != 1 + call_count)
        return REFUSE("the plugin timed %zu spans for one invoke and %zu calls", span_count, call_count);

    uint64_t *totals = allocate(UINT16_MAX + 1, sizeof *totals);
    for (size_t call = 0; call < call_count; call++) totals[operators[call]] += spans[1 + call];
    json_t *layers = json_object_get(result, "layers");
    for (size_t i = 0; i < json_array_size(layers); i++) {
        json_t *layer = json_array_get(layers, i);
        json_object_set_new(layer, "cycles", json_count(totals[count_in(layer, "operator")]));
    }
    json_object_set_new(result, "cycles", json_count(spans[0]));
    json_object_set_new(result, "cycles_core", json_string(core));
    return true;
}
