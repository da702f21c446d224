#include "running/dump.h"

#include "formats/npy.h"
#include "support/files.h"
#include <string.h>

typedef struct dump_maker {
    const char *folder;
    const snug_subgraph *graph;
    const recorded_tensor **waiting; /* by index in the subgraph; NULL once written */
    json_t *list;
} dump_maker;

static json_t *output_position(const snug_subgraph *graph, int32_t index) {
    for (uint32_t i = 0; i < graph->outputs.count; i++)
        if (snug_int_at(graph->outputs, i) == index) return json_count(i);
    return json_null();
}

/* `op` is NULL for tensors that no operator makes. */
static bool dump_tensors(dump_maker *maker, snug_vector indices, const snug_model_operator *op, uint32_t position) {
    for (uint32_t i = 0; i < indices.count; i++) {
        int32_t index = snug_int_at(indices, i);
        const recorded_tensor *recorded = index < 0 ? NULL : maker->waiting[index];
        if (!recorded) continue;
        maker->waiting[index] = NULL;
        const char *file = format_text("%d_%.80s.npy", index, restricted_to(recorded->tensor.name, "-"));
        json_t *entry = tensor_json(&recorded->tensor);
        json_object_update_new(entry, json_pack("{ss so so? so?}", "file", file, "output",
                                                output_position(maker->graph, index), "operator",
                                                op ? json_text(snug_operator_name(op)) : NULL, "operator_index",
                                                op ? json_count(position) : NULL));
        json_array_append_new(maker->list, entry);
        array values = frames_as_array(&recorded->tensor, recorded->bytes.data, recorded->frames);
        buffer contents = {0};
        const char *path = format_text("%s/%s", maker->folder, file);
        if (!write_npy(&values, &contents)) return REFUSE_IN(path);
        /* A dump's own input file may be run again into the same folder, as it does not change. */
        if (!stage_changed_file(path, &contents)) return false;
    }
    return true;
}

bool stage_dump(const char *folder, const surveyed_model *surveyed, const recorded_tensor *tensors, size_t count) {
    const char *list_path = format_text("%s/" DUMP_LIST, folder);
    buffer present = present_contents(list_path);
    if (present.size && !parse_dump_list(present.data, present.size, &(dump_list){0}))
        return REFUSE("will not overwrite %s: snug did not write it; dump somewhere else, or delete it", list_path);
    const snug_subgraph *graph = &surveyed->graph;
    dump_maker maker = {folder, graph, allocate(graph->tensors.count, sizeof(recorded_tensor *)), json_array()};
    for (size_t i = 0; i < count; i++)
        if (tensors[i].tensor.type != SNUG_RESOURCE && tensors[i].frames)
            maker.waiting[tensors[i].tensor.index] = &tensors[i];
    bool ok = stage_folder(folder) && dump_tensors(&maker, graph->inputs, NULL, 0);
    for (uint32_t i = 0; ok && i < graph->operators.count; i++) {
        snug_model_operator op;
        snug_read_operator(surveyed->model, graph, i, &op);
        ok = dump_tensors(&maker, op.outputs, &op, i);
    }
    ok = ok && dump_tensors(&maker, graph->outputs, NULL, 0);
    buffer text =
        json_to_text(json_pack("{so so}", "outputs", json_count(graph->outputs.count), "tensors", maker.list));
    return ok && stage_file(list_path, &text);
}

static int position_or_none(const json_t *value) {
    json_int_t position = json_is_integer(value) ? json_integer_value(value) : -1;
    return position >= 0 && position <= SNUG_MAX_COUNT ? (int)position : -1;
}

static bool read_entry(json_t *entry, dumped_tensor *tensor) {
    json_error_t error;
    if (json_unpack_ex(entry, &error, 0, "{ss ss si sF si}", "name", &tensor->name, "file", &tensor->file, "index",
                       &tensor->index, "scale", &tensor->scale, "zero_point", &tensor->zero_point))
        return REFUSE("%s", error.text);
    if (strchr(tensor->file, '/')) return REFUSE("expected a file in the dump's folder, but got '%s'", tensor->file);
    const char *operator_name = text_in(entry, "operator");
    tensor->name = format_text("%s", tensor->name);
    tensor->file = format_text("%s", tensor->file);
    tensor->operator_name = format_text("%s", operator_name ? operator_name : "");
    tensor->operator_index = position_or_none(json_object_get(entry, "operator_index"));
    tensor->output = position_or_none(json_object_get(entry, "output"));
    return true;
}

bool parse_dump_list(const void *bytes, size_t size, dump_list *list) {
    json_error_t error;
    json_t *root = json_loadb(bytes, size, 0, &error);
    if (!root) return REFUSE("line %d: %s", error.line, error.text);
    json_t *entries = json_object_get(root, "tensors");
    int outputs = position_or_none(json_object_get(root, "outputs"));
    dumped_tensor *tensors = allocate(json_array_size(entries), sizeof *tensors);
    *list = (dump_list){tensors, json_array_size(entries), (size_t)outputs};
    bool ok = (json_is_array(entries) && outputs >= 0) || REFUSE("expected a list that snug run --dump wrote");
    for (size_t i = 0; ok && i < list->count; i++)
        ok = read_entry(json_array_get(entries, i), &tensors[i]) || REFUSE_IN(format_text("tensor %zu", i));
    json_decref(root);
    return ok;
}
