/* snug inspect: what a model holds, and whether Snug can run it. */
#include "backends/dispatch.h"
#include "builder/lookup.h"
#include "commands/commands.h"
#include "commands/request.h"
#include "planning/describe.h"
#include "planning/survey.h"
#include "support/json_writer.h"
#include <snug/operators.h>
#include <stdio.h>
#include <string.h>

#define OPERATOR_ADDRESS(name) &snug_op_##name,

/* Signature 0 is the main subgraph. */
static bool loads_signature(snug_build_request request, snug_model *model, uint32_t signature) {
    request.options.signature = signature ? snug_read_signature(model, signature - 1).name : NULL;
    request.skipped_passes = SNUG_ALL_PASSES & ~SNUG_PASS_PACK;
    planned_model planned;
    if (!plan_model(&request, &planned)) return false;
    release(planned.memory);
    return true;
}

static bool loads_every_signature(snug_build_request request, snug_model *model) {
    for (uint32_t i = 0; i <= model->signatures.count; i++)
        if (!loads_signature(request, model, i)) return false;
    return true;
}

/* No node has this operator, so only a load without it shows the need. */
static bool needs_runtime_window(snug_build_request request, snug_model *model) {
    snug_build_request without = request;
    const snug_operator *others[] = {SNUG_OPERATORS(OPERATOR_ADDRESS)};
    without.operators = others;
    without.operator_count = 0;
    for (size_t i = 0; i < snug_all_operator_count; i++)
        if (snug_all_operators[i] != &snug_op_runtime_window) others[without.operator_count++] = snug_all_operators[i];
    for (uint32_t i = 0; i <= model->signatures.count; i++)
        if (!loads_signature(without, model, i) && loads_signature(request, model, i)) return true;
    return false;
}

/* What a narrow operator takes depends on the back end, and one list must serve every target and both plans. */
static bool loads_everywhere(snug_build_request request, snug_model *model) {
    for (snug_backend_id backend = SNUG_PORTABLE; backend < (snug_backend_id)SNUG_BACKEND_COUNT; backend++) {
        if (backend != SNUG_PORTABLE && !snug_describe_backend(backend)->common.conv) continue;
        request.target = (snug_target){backend, sizeof(uint32_t)};
        for (uint32_t goal = SNUG_OPTIMIZE_RAM; goal <= SNUG_OPTIMIZE_SPEED; goal++) {
            request.options.optimize = (snug_optimize)goal;
            if (!loads_every_signature(request, model)) return false;
        }
    }
    return true;
}

static bool has_operator(snug_model *model, uint32_t code) {
    for (uint32_t subgraph = 0; subgraph < model->subgraphs.count; subgraph++) {
        snug_subgraph graph = snug_read_subgraph(model, subgraph);
        for (uint32_t i = 0; i < graph.operators.count; i++) {
            snug_model_operator op;
            snug_read_operator(model, &graph, i, &op);
            if (op.code == code) return true;
        }
    }
    return false;
}

/* A symbol for each of snug_all_operators: that of the narrowest form with which the model still loads. */
static const char **narrowest_symbols(snug_build_request request, snug_model *model) {
#define OPERATOR_SYMBOL(name) "snug_op_" #name,
    static const char *const symbols[] = {SNUG_OPERATORS(OPERATOR_SYMBOL)};
    static const char *const narrow_symbols[] = {SNUG_NARROW_OPERATORS(OPERATOR_SYMBOL)};
    static const snug_operator *const narrow[] = {SNUG_NARROW_OPERATORS(OPERATOR_ADDRESS)};
    const char **chosen = memcpy(allocate(1, sizeof symbols), symbols, sizeof symbols);
    const snug_operator *operators[] = {SNUG_OPERATORS(OPERATOR_ADDRESS)};
    request.operators = operators;
    for (size_t n = 0; n < COUNT_OF(narrow_symbols); n++) {
        size_t full = 0;
        while (operators[full]->code != narrow[n]->code) full++;
        if (operators[full]->is_narrow || !has_operator(model, narrow[n]->code)) continue;
        operators[full] = narrow[n];
        if (loads_everywhere(request, model))
            chosen[full] = narrow_symbols[n];
        else
            operators[full] = snug_all_operators[full];
    }
    return chosen;
}

/* Operators of one kind, over all subgraphs. */
typedef struct operator_kind {
    uint32_t code;
    const char *name;
    const char *symbol; /* NULL if Snug lacks it */
    uint64_t count, macs;
} operator_kind;

typedef struct inspection {
    surveyed_model surveyed;
    planned_model planned;
    const char **symbols;
    const char *refusal; /* NULL if the model loads */
    buffer kinds;        /* of operator_kind, in the order of first use */
    word_list unsupported;
    uint64_t macs;
} inspection;

static size_t kind_count(const inspection *seen) { return seen->kinds.size / sizeof(operator_kind); }
static operator_kind *kind_at(const inspection *seen, size_t i) {
    return (operator_kind *)(void *)seen->kinds.data + i;
}

static operator_kind *kind_of(inspection *seen, const snug_model_operator *op) {
    const char *name = snug_builtin_name(op->code) ? snug_operator_name(op) : format_text("built-in %u", op->code);
    for (size_t i = 0; i < kind_count(seen); i++)
        if (kind_at(seen, i)->code == op->code && !strcmp(kind_at(seen, i)->name, name)) return kind_at(seen, i);
    operator_kind *kind = extend(&seen->kinds, sizeof *kind);
    *kind = (operator_kind){.code = op->code, .name = name};
    const snug_operator *found = snug_find_operator(snug_all_operators, snug_all_operator_count, op);
    for (size_t i = 0; found && i < snug_all_operator_count; i++)
        if (snug_all_operators[i] == found) kind->symbol = seen->symbols[i];
    if (!kind->symbol) add_word(&seen->unsupported, name);
    return kind;
}

static void count_operators(inspection *seen) {
    snug_model *model = seen->surveyed.model;
    for (uint32_t subgraph = 0; subgraph < model->subgraphs.count; subgraph++) {
        snug_subgraph graph = snug_read_subgraph(model, subgraph);
        for (uint32_t i = 0; i < graph.operators.count; i++) {
            snug_model_operator op;
            snug_read_operator(model, &graph, i, &op);
            operator_kind *kind = kind_of(seen, &op);
            uint64_t macs = count_macs(model, &graph, &op);
            kind->count++;
            kind->macs += macs;
            seen->macs += macs;
        }
    }
    /* Tensors that are compressed in place need this operator, though no node has it. */
    if (model->compression.count)
        kind_of(seen, &(snug_model_operator){.code = SNUG_CODE_CUSTOM, .custom_name = SNUG_DECODE_NAME});
}

/* Inputs, then outputs. A model that loads has resolved shapes, where the file may have placeholders. */
static snug_tensor visible_tensor(const inspection *seen, uint32_t position) {
    const snug_subgraph *graph = &seen->surveyed.graph;
    if (!seen->refusal) return planned_tensor(seen->planned.built.program, position);
    int32_t index = position < graph->inputs.count ? snug_int_at(graph->inputs, position)
                                                   : snug_int_at(graph->outputs, position - graph->inputs.count);
    return declared_tensor(&seen->surveyed, (uint32_t)index);
}

static void put_signature_tensors(json_writer *json, const char *key, snug_model *model, snug_vector tensors) {
    open_array(json, key);
    for (uint32_t i = 0; i < tensors.count; i++) {
        uint32_t index = 0;
        open_object(json, NULL);
        put_text(json, "name", snug_signature_tensor(model, tensors, i, &index));
        put_count(json, "index", index);
        close_value(json);
    }
    close_value(json);
}

static void put_signatures(json_writer *json, snug_model *model) {
    open_array(json, "signatures");
    for (uint32_t i = 0; i < model->signatures.count; i++) {
        snug_model_signature signature = snug_read_signature(model, i);
        open_object(json, NULL);
        put_text(json, "name", signature.name);
        put_count(json, "subgraph", signature.subgraph);
        put_signature_tensors(json, "inputs", model, signature.inputs);
        put_signature_tensors(json, "outputs", model, signature.outputs);
        close_value(json);
    }
    close_value(json);
}

static void put_tensors(json_writer *json, const char *key, const inspection *seen, uint32_t first, uint32_t count) {
    open_array(json, key);
    for (uint32_t i = first; i < first + count; i++) {
        snug_tensor tensor = visible_tensor(seen, i);
        put_tensor(json, &tensor);
    }
    close_value(json);
}

static void put_operators(json_writer *json, const inspection *seen) {
    open_array(json, "operators");
    for (size_t i = 0; i < kind_count(seen); i++) {
        const operator_kind *kind = kind_at(seen, i);
        open_object(json, NULL);
        put_text(json, "name", kind->name);
        put_truth(json, "custom", kind->code == SNUG_CODE_CUSTOM);
        put_text(json, "symbol", kind->symbol);
        put_count(json, "count", kind->count);
        put_count(json, "macs", kind->macs);
        close_value(json);
    }
    close_value(json);
    put_count(json, "macs", seen->macs);
    open_array(json, "unsupported");
    for (size_t i = 0; i < seen->unsupported.count; i++) put_text(json, NULL, seen->unsupported.words[i]);
    close_value(json);
}

static void print_inspection_json(const inspection *seen) {
    snug_model *model = seen->surveyed.model;
    const snug_subgraph *graph = &seen->surveyed.graph;
    json_writer json = {0};
    open_object(&json, NULL);
    put_count(&json, "model_bytes", model->file.size);
    put_count(&json, "subgraphs", model->subgraphs.count);
    put_tensors(&json, "inputs", seen, 0, graph->inputs.count);
    put_tensors(&json, "outputs", seen, graph->inputs.count, graph->outputs.count);
    put_signatures(&json, model);
    put_truth(&json, "loads", !seen->refusal);
    put_text(&json, "refusal", seen->refusal);
    put_operators(&json, seen);
    close_value(&json);
    fputs(json.text.data, stdout);
}

static const char *joined(const word_list *names) {
    buffer text = {0};
    for (size_t i = 0; i < names->count; i++) append_text(&text, "%s%s", i ? ", " : "", printable(names->words[i]));
    return text_of(&text);
}

static const char *signature_names(snug_model *model, snug_vector tensors) {
    word_list names = {0};
    for (uint32_t i = 0, index = 0; i < tensors.count; i++)
        add_word(&names, snug_signature_tensor(model, tensors, i, &index));
    return joined(&names);
}

static void print_operators(const inspection *seen) {
    buffer symbols = {0};
    printf("\n  %-30s %7s %15s\n", "Operator", "count", "MACs");
    for (size_t i = 0; i < kind_count(seen); i++) {
        const operator_kind *kind = kind_at(seen, i);
        printf("  %-30s %7s %15s%s\n", printable(kind->name), with_commas(kind->count), with_commas(kind->macs),
               kind->symbol ? "" : "  unsupported");
        if (kind->symbol) append_text(&symbols, "    &%s,\n", kind->symbol);
    }
    printf("  %-30s %23s\n", "Total", with_commas(seen->macs));
    if (symbols.size)
        printf("\nFor snug_load_with:\n  static const snug_operator *const operators[] = {\n%s  };\n", symbols.data);
    if (seen->unsupported.count)
        printf("\nUnsupported operators: %s\n", joined(&seen->unsupported));
    else if (seen->refusal)
        printf("\nSnug refuses this model: %s\n", seen->refusal);
    else
        printf("\nSnug runs this model; snug plan gives its arena.\n");
}

static void print_inspection(const char *path, const inspection *seen) {
    snug_model *model = seen->surveyed.model;
    const snug_subgraph *graph = &seen->surveyed.graph;
    printf("%s: %s bytes, %u subgraph%s\n\n", printable(path), with_commas(model->file.size), model->subgraphs.count,
           plural(model->subgraphs.count));
    for (uint32_t i = 0; i < graph->inputs.count + graph->outputs.count; i++) {
        snug_tensor tensor = visible_tensor(seen, i);
        printf("%s\n", placed_tensor_text(&tensor, i, graph->inputs.count));
    }
    for (uint32_t i = 0; i < model->signatures.count; i++) {
        snug_model_signature signature = snug_read_signature(model, i);
        printf("Signature '%s': (%s) -> (%s)\n", printable(signature.name), signature_names(model, signature.inputs),
               signature_names(model, signature.outputs));
    }
    print_operators(seen);
}

bool inspect_command(const arguments *given) {
    snug_build_request request;
    inspection seen = {0};
    if (!make_request(given, false, &request)) return false;
    if (!survey_model(&request, &seen.surveyed)) return REFUSE_IN(model_path(given));
    if (!plan_model(&request, &seen.planned)) seen.refusal = failure_message();
    seen.symbols = narrowest_symbols(request, seen.surveyed.model);
    count_operators(&seen);
    if (needs_runtime_window(request, seen.surveyed.model))
        kind_of(&seen,
                &(snug_model_operator){.code = SNUG_CODE_CUSTOM, .custom_name = snug_op_runtime_window.custom_name});
    if (given->json)
        print_inspection_json(&seen);
    else
        print_inspection(model_path(given), &seen);
    return true;
}
