/* snug inspect: what a model holds, and whether Snug can run it. */
#include "builder/lookup.h"
#include "commands/commands.h"
#include "commands/request.h"
#include "planning/describe.h"
#include "planning/survey.h"
#include "support/json.h"
#include <snug/operators.h>
#include <string.h>

static bool loads_every_signature(snug_build_request request, snug_model *model) {
    for (uint32_t i = 0; i <= model->signatures.count; i++) {
        request.options.signature = i ? snug_read_signature(model, i - 1).name : NULL;
        planned_model planned;
        if (!plan_model(&request, &planned)) return false;
        release(planned.memory);
    }
    return true;
}

/* A symbol for each of snug_all_operators. It is that of the narrow form if the model still loads with that. */
static const char **narrowest_symbols(snug_build_request request, snug_model *model) {
#define OPERATOR_SYMBOL(name) "snug_op_" #name,
#define OPERATOR_ADDRESS(name) &snug_op_##name,
    static const char *const symbols[] = {SNUG_OPERATORS(OPERATOR_SYMBOL)};
    static const char *const narrow_symbols[] = {SNUG_INT8_OPERATORS(OPERATOR_SYMBOL)};
    static const snug_operator *const narrow[] = {SNUG_INT8_OPERATORS(OPERATOR_ADDRESS)};
    const char **chosen = memcpy(allocate(1, sizeof symbols), symbols, sizeof symbols);
    const snug_operator *operators[] = {SNUG_OPERATORS(OPERATOR_ADDRESS)};
    request.operators = operators;
    request.skipped_passes = SNUG_ALL_PASSES & ~SNUG_PASS_PACK;
    for (size_t n = 0; n < COUNT_OF(narrow); n++) {
        size_t full = 0;
        while (operators[full]->code != narrow[n]->code) full++;
        operators[full] = narrow[n];
        if (loads_every_signature(request, model))
            chosen[full] = narrow_symbols[n];
        else
            operators[full] = snug_all_operators[full];
    }
    return chosen;
}

/* Operators of one kind, over all subgraphs. */
static void count_operator(json_t *kinds, const char *const *symbols, const snug_model_operator *op, uint32_t count,
                           uint64_t macs) {
    bool is_custom = op->code == SNUG_CODE_CUSTOM;
    const char *name = snug_builtin_name(op->code) ? snug_operator_name(op) : format_text("built-in %u", op->code);
    const char *key = format_text("%u %s", op->code, printable(name));
    json_t *kind = json_object_get(kinds, key);
    if (!kind) {
        const snug_operator *found = snug_find_operator(snug_all_operators, snug_all_operator_count, op);
        const char *symbol = NULL;
        for (size_t i = 0; found && i < snug_all_operator_count; i++)
            if (snug_all_operators[i] == found) symbol = symbols[i];
        kind = json_pack("{so sb ss? si si}", "name", json_text(name), "custom", is_custom, "symbol", symbol, "count",
                         0, "macs", 0);
        json_object_set_new(kinds, key, kind);
    }
    json_object_set_new(kind, "count", json_count(count_in(kind, "count") + count));
    json_object_set_new(kind, "macs", json_count(count_in(kind, "macs") + macs));
}

static void report_operators(snug_model *model, const char *const *symbols, json_t *report) {
    json_t *kinds = json_object(), *operators = json_array(), *unsupported = json_array(), *kind = NULL;
    for (uint32_t subgraph = 0; subgraph < model->subgraphs.count; subgraph++) {
        snug_subgraph graph = snug_read_subgraph(model, subgraph);
        for (uint32_t i = 0; i < graph.operators.count; i++) {
            snug_model_operator op;
            snug_read_operator(model, &graph, i, &op);
            count_operator(kinds, symbols, &op, 1, count_macs(model, &graph, &op));
        }
    }
    /* Tensors that are compressed in place need this operator, though no node has it. */
    if (model->compression.count)
        count_operator(kinds, symbols,
                       &(snug_model_operator){.code = SNUG_CODE_CUSTOM, .custom_name = SNUG_DECODE_NAME}, 0, 0);
    uint64_t macs = 0;
    const char *key = NULL;
    json_object_foreach(kinds, key, kind) {
        json_array_append(operators, kind);
        if (!text_in(kind, "symbol")) json_array_append(unsupported, json_object_get(kind, "name"));
        macs += count_in(kind, "macs");
    }
    json_decref(kinds);
    json_object_update_new(
        report, json_pack("{so so so}", "operators", operators, "macs", json_count(macs), "unsupported", unsupported));
}

static json_t *signature_names(snug_model *model, snug_vector tensors) {
    json_t *names = json_array();
    for (uint32_t i = 0; i < tensors.count; i++) {
        uint32_t index = 0;
        const char *name = snug_signature_tensor(model, tensors, i, &index);
        json_array_append_new(names, json_pack("{so so}", "name", json_text(name), "index", json_count(index)));
    }
    return names;
}

static json_t *signatures_json(snug_model *model) {
    json_t *signatures = json_array();
    for (uint32_t i = 0; i < model->signatures.count; i++) {
        snug_model_signature signature = snug_read_signature(model, i);
        json_array_append_new(signatures, json_pack("{so so so so}", "name", json_text(signature.name), "subgraph",
                                                    json_count(signature.subgraph), "inputs",
                                                    signature_names(model, signature.inputs), "outputs",
                                                    signature_names(model, signature.outputs)));
    }
    return signatures;
}

typedef struct inspection {
    surveyed_model surveyed;
    planned_model planned;
    const char **symbols;
    const char *refusal; /* NULL if the model loads */
} inspection;

/* Inputs, then outputs. A model that loads has resolved shapes, where the file may have placeholders. */
static snug_tensor visible_tensor(const inspection *seen, uint32_t position) {
    const snug_subgraph *graph = &seen->surveyed.graph;
    if (!seen->refusal) return planned_tensor(seen->planned.built.program, position);
    int32_t index = position < graph->inputs.count ? snug_int_at(graph->inputs, position)
                                                   : snug_int_at(graph->outputs, position - graph->inputs.count);
    return declared_tensor(&seen->surveyed, (uint32_t)index);
}

static json_t *inspection_json(const inspection *seen) {
    snug_model *model = seen->surveyed.model;
    const snug_subgraph *graph = &seen->surveyed.graph;
    json_t *inputs = json_array(), *outputs = json_array();
    for (uint32_t i = 0; i < graph->inputs.count + graph->outputs.count; i++) {
        snug_tensor tensor = visible_tensor(seen, i);
        json_array_append_new(i < graph->inputs.count ? inputs : outputs, tensor_json(&tensor));
    }
    json_t *report = json_pack("{so so so so so sb ss?}", "model_bytes", json_count(model->file.size), "subgraphs",
                               json_count(model->subgraphs.count), "inputs", inputs, "outputs", outputs, "signatures",
                               signatures_json(model), "loads", !seen->refusal, "refusal", seen->refusal);
    report_operators(model, seen->symbols, report);
    return report;
}

static const char *joined_names(const json_t *entries) {
    buffer names = {0};
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const json_t *entry = json_array_get(entries, i);
        const char *name = json_is_string(entry) ? json_string_value(entry) : text_in(entry, "name");
        append_text(&names, "%s%s", i ? ", " : "", printable(name));
    }
    return text_of(&names);
}

static void print_operators(const json_t *report) {
    const json_t *operators = json_object_get(report, "operators"),
                 *unsupported = json_object_get(report, "unsupported");
    buffer symbols = {0};
    printf("\n  %-30s %7s %15s\n", "Operator", "count", "MACs");
    for (size_t i = 0; i < json_array_size(operators); i++) {
        const json_t *kind = json_array_get(operators, i);
        const char *symbol = text_in(kind, "symbol");
        printf("  %-30s %7s %15s%s\n", printable(text_in(kind, "name")), with_commas(count_in(kind, "count")),
               with_commas(count_in(kind, "macs")), symbol ? "" : "  unsupported");
        if (symbol) append_text(&symbols, "    &%s,\n", symbol);
    }
    printf("  %-30s %23s\n", "Total", with_commas(count_in(report, "macs")));
    if (symbols.size)
        printf("\nFor snug_load_with:\n  static const snug_operator *const operators[] = {\n%s  };\n", symbols.data);
    if (json_array_size(unsupported))
        printf("\nUnsupported operators: %s\n", joined_names(unsupported));
    else if (text_in(report, "refusal"))
        printf("\nSnug refuses this model: %s\n", text_in(report, "refusal"));
    else
        printf("\nSnug runs this model; snug plan gives its arena.\n");
}

static void print_inspection(const char *path, const inspection *seen, const json_t *report) {
    const snug_subgraph *graph = &seen->surveyed.graph;
    printf("%s: %s bytes, %u subgraph%s\n\n", printable(path), with_commas(seen->surveyed.model->file.size),
           seen->surveyed.model->subgraphs.count, plural(seen->surveyed.model->subgraphs.count));
    for (uint32_t i = 0; i < graph->inputs.count + graph->outputs.count; i++) {
        snug_tensor tensor = visible_tensor(seen, i);
        printf("%s\n", placed_tensor_text(&tensor, i, graph->inputs.count));
    }
    const json_t *signatures = json_object_get(report, "signatures");
    for (size_t i = 0; i < json_array_size(signatures); i++) {
        const json_t *signature = json_array_get(signatures, i);
        printf("Signature '%s': (%s) -> (%s)\n", printable(text_in(signature, "name")),
               joined_names(json_object_get(signature, "inputs")), joined_names(json_object_get(signature, "outputs")));
    }
    print_operators(report);
}

bool inspect_command(const arguments *given) {
    snug_build_request request;
    inspection seen = {0};
    if (!make_request(given, false, &request)) return false;
    if (!survey_model(&request, &seen.surveyed)) return REFUSE_IN(model_path(given));
    if (!plan_model(&request, &seen.planned)) seen.refusal = failure_message();
    seen.symbols = narrowest_symbols(request, seen.surveyed.model);
    json_t *report = inspection_json(&seen);
    if (given->json)
        print_json(json_incref(report));
    else
        print_inspection(model_path(given), &seen, report);
    json_decref(report);
    return true;
}
