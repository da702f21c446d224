/* snug run: feeds files to a model on this machine. */
#include "commands/commands.h"
#include "commands/request.h"
#include "planning/describe.h"
#include "support/files.h"
#include <string.h>

bool run_command(const arguments *given) {
    snug_build_request request;
    snug_net *net = NULL;
    if (!make_request(given, false, &request)) return false;
    if (!load_model(&request, given->arena.given ? &given->arena.value : NULL, &net))
        return REFUSE_IN(model_path(given));
    size_t input_count = snug_input_count(net), output_count = snug_output_count(net), frames = 1;
    if (given->inputs.count != input_count || given->outputs.count != output_count)
        return REFUSE("the model has %zu inputs and %zu outputs", input_count, output_count);
    buffer *inputs = allocate(input_count, sizeof *inputs), *outputs = allocate(output_count, sizeof *outputs);
    for (size_t i = 0; i < input_count; i++) {
        if (!read_file(given->inputs.words[i], &inputs[i])) return false;
        if (snug_input(net, i).bytes) frames = inputs[i].size / snug_input(net, i).bytes;
    }
    for (size_t i = 0; i < input_count; i++)
        if (inputs[i].size != frames * snug_input(net, i).bytes)
            return REFUSE("%s is not %zu frames of %zu bytes", given->inputs.words[i], frames,
                          snug_input(net, i).bytes);
    for (size_t frame = 0; frame < frames; frame++) {
        for (size_t i = 0; i < input_count; i++) {
            snug_tensor input = snug_input(net, i);
            if (input.data) memcpy(input.data, inputs[i].data + frame * input.bytes, input.bytes);
        }
        snug_status status = snug_invoke(net);
        if (status) return REFUSE("operator %d failed: %s", snug_failed_operator(net), snug_status_text(status));
        for (size_t i = 0; i < output_count; i++)
            append(&outputs[i], snug_output(net, i).data, snug_output(net, i).bytes);
    }
    for (size_t i = 0; i < output_count; i++)
        if (!stage_file(given->outputs.words[i], &outputs[i])) return false;
    return true;
}
