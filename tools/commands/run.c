/* snug run: feeds files to a model on this machine. */
#include "commands/commands.h"
#include "commands/feeding.h"
#include "commands/request.h"
#include "formats/lines.h"
#include "planning/describe.h"
#include "running/dump.h"
#include "support/files.h"
#include <string.h>

enum { DEFAULT_TOP = 5 };

typedef struct model_run {
    const arguments *given;
    surveyed_model surveyed;
    snug_net *net;
    size_t input_count, output_count, recorded_count;
    input_frames *inputs;
    recorded_tensor *recorded; /* in the order of snug_tensor_at */
    size_t frame, frame_count;
    char *streamed_output; /* where the rows of output 0 are gathered, if it is streamed */
    class_options classes;
} model_run;

static const recorded_tensor *output_of(const model_run *run, size_t position) {
    return &run->recorded[run->input_count + position];
}

static bool check_file_count(const char *side, const recorded_tensor *tensors, size_t count, size_t given) {
    buffer names = {0};
    for (size_t i = 0; i < count; i++) append_text(&names, "%s%s", i ? ", " : " for ", tensor_text(&tensors[i].tensor));
    return given == count || REFUSE("expected %zu --%s%s, but got %zu", count, side, text_of(&names), given);
}

static bool read_inputs(model_run *run) {
    const arguments *given = run->given;
    if (!check_file_count("input", run->recorded, run->input_count, given->inputs.count)) return false;
    run->inputs = allocate(run->input_count, sizeof *run->inputs);
    const frontend *front;
    if (!open_frontend(given, run->net, &front)) return false;
    input_options options = given->input;
    options.frame_count = given->frames.value;
    options.model = &run->surveyed;
    const char *counted_by = given->frames.given ? "--frames" : NULL;
    run->frame_count = given->frames.given ? given->frames.value : 1;
    for (size_t i = 0; i < run->input_count; i++) {
        const char *path = given->inputs.words[i];
        input_frames *input = &run->inputs[i];
        buffer contents;
        options.camera = i ? NULL : given->options.camera;
        if (!read_file(path, &contents) ||
            !decode_through(i ? NULL : front, path, &contents, &run->recorded[i].tensor, &options, input))
            return false;
        run->classes.expected = run->classes.expected || input->is_image;
        if (!input->count || (given->frames.given && input->count == 1)) continue;
        if (counted_by && input->count != run->frame_count)
            return REFUSE("%s: expected %zu frame%s to match %s, but got %zu", path, run->frame_count,
                          plural(run->frame_count), counted_by, input->count);
        if (!counted_by) counted_by = path;
        run->frame_count = input->count;
    }
    return true;
}

static bool read_labels(model_run *run) {
    const char *path = run->given->labels;
    word_list *labels = &run->classes.labels;
    buffer contents, counts = {0};
    if (!read_file(path, &contents)) return false;
    if (!parse_lines(contents.data, contents.size, labels)) return REFUSE_IN(path);
    for (size_t i = 0; i < run->output_count; i++) {
        size_t count = class_count(&output_of(run, i)->tensor);
        if (count && count == labels->count) return true;
        if (count) append_text(&counts, "%s%zu", counts.size ? " or " : "", count);
    }
    if (!counts.size)
        return REFUSE("--labels needs an output that is a vector of class scores, but the model has none");
    return REFUSE("%s: expected %s labels, one to a line, but got %zu", path, counts.data, labels->count);
}

static const char *current_input(const model_run *run, size_t position) {
    const input_frames *input = &run->inputs[position];
    return text_of(&input->bytes) + (input->count > 1 ? run->frame * run->recorded[position].tensor.bytes : 0);
}

static bool supply_rows(void *user, uint32_t first_row, uint32_t row_count, void *rows, size_t bytes) {
    memcpy(rows, current_input(user, 0) + (row_count ? bytes / row_count * first_row : 0), bytes);
    return true;
}

static bool gather_rows(void *user, uint32_t first_row, uint32_t row_count, const void *rows, size_t bytes) {
    memcpy(((model_run *)user)->streamed_output + bytes / row_count * first_row, rows, bytes);
    return true;
}

static bool run_frames(model_run *run) {
    snug_error error = {0};
    snug_hooks hooks = {.user = run, .read_rows = supply_rows, .error = &error, .write_rows = gather_rows};
    if (run->given->options.stream_output)
        run->recorded[run->input_count].tensor.data = run->streamed_output =
            allocate(output_of(run, 0)->tensor.bytes + 1, 1);
    snug_set_hooks(run->net, &hooks);
    for (run->frame = 0; run->frame < run->frame_count; run->frame++) {
        for (size_t i = 0; i < run->input_count; i++) {
            snug_tensor input = snug_input(run->net, i);
            if (input.data) memcpy(input.data, current_input(run, i), input.bytes);
            if (run->given->dump) record_frame(&run->recorded[i], current_input(run, i));
        }
        if (run->given->options.camera) hooks.frame = current_input(run, 0);
        snug_status status = snug_invoke(run->net);
        if (status != SNUG_OK)
            return REFUSE("frame %zu failed at operator %d: %s", run->frame, snug_failed_operator(run->net),
                          error.message[0] ? error.message : snug_status_text(status));
        for (size_t i = run->input_count; i < run->recorded_count; i++)
            record_frame(&run->recorded[i], run->recorded[i].tensor.data);
    }
    return true;
}

static void print_run(const model_run *run) {
    FILE *notes = run->given->outputs.count ? stderr : stdout; /* an output may be /dev/stdout */
    for (size_t i = 0; i < run->input_count; i++)
        if (run->inputs[i].note.size)
            fprintf(notes, "Input %zu, %s: %s\n", i, printable(run->given->inputs.words[i]), run->inputs[i].note.data);
    if (run->given->outputs.count) return;
    for (size_t i = 0; i < run->output_count; i++) {
        printf("Output %zu, %s:\n", i, tensor_text(&output_of(run, i)->tensor));
        print_result(output_of(run, i), &run->classes);
    }
    printf("Arena: %s bytes, loaded on this machine\n", with_commas(snug_arena_bytes(run->net)));
}

static json_t *run_json(const model_run *run) {
    json_t *inputs = json_array(), *outputs = json_array();
    for (size_t i = 0; i < run->input_count; i++) {
        json_t *input = tensor_json(&run->recorded[i].tensor);
        json_object_set_new(input, "note", json_text(text_of(&run->inputs[i].note)));
        json_array_append_new(inputs, input);
    }
    for (size_t i = 0; i < run->output_count; i++)
        json_array_append_new(outputs, result_json(output_of(run, i), &run->classes));
    return json_pack("{so so so so}", "arena_bytes", json_count(snug_arena_bytes(run->net)), "frames",
                     json_count(run->frame_count), "inputs", inputs, "outputs", outputs);
}

static bool stage_results(const model_run *run) {
    const arguments *given = run->given;
    for (size_t i = 0; i < given->outputs.count; i++)
        if (!stage_tensor(given->outputs.words[i], output_of(run, i))) return false;
    return !given->dump || stage_dump(given->dump, &run->surveyed, run->recorded, run->recorded_count);
}

bool run_command(const arguments *given) {
    snug_build_request request;
    model_run run = {
        .given = given,
        .classes = {.top = given->top.given ? given->top.value : DEFAULT_TOP, .expected = given->top.given}};
    for (size_t i = 0; i < given->outputs.count; i++)
        if (!check_output_format(given->outputs.words[i])) return false;
    if (!make_request(given, false, &request)) return false;
    request.options.keep_tensors = request.options.keep_tensors || given->dump;
    if (!load_model(&request, given->arena.given ? &given->arena.value : NULL, &run.net) ||
        !survey_model(&request, &run.surveyed))
        return REFUSE_IN(model_path(given));
    if (request.options.edges) adopt_edges(&run.surveyed, run.net);
    run.input_count = snug_input_count(run.net);
    run.output_count = snug_output_count(run.net);
    run.recorded_count = given->dump ? snug_tensor_count(run.net) : run.input_count + run.output_count;
    run.recorded = allocate(run.recorded_count, sizeof *run.recorded);
    for (size_t i = 0; i < run.recorded_count; i++) run.recorded[i].tensor = snug_tensor_at(run.net, i);

    if (!read_inputs(&run) || (given->labels && !read_labels(&run))) return false;
    if (given->outputs.count && !check_file_count("output", output_of(&run, 0), run.output_count, given->outputs.count))
        return false;
    if (!run_frames(&run) || !stage_results(&run) || !commit_files()) return false;
    if (given->json)
        print_json(run_json(&run));
    else
        print_run(&run);
    return true;
}
