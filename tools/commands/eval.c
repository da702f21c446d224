/* snug eval: a classifier's accuracy on a folder of examples. */
#include "commands/commands.h"
#include "commands/feeding.h"
#include "commands/request.h"
#include "evaluating/summary.h"
#include "planning/describe.h"

enum { DEFAULT_MISTAKES = 10 };

static bool check_one_input(const snug_net *net) {
    size_t count = snug_input_count(net);
    if (count != 1) return REFUSE("eval gives a model one file at a time, but this one has %zu inputs", count);
    snug_tensor input = snug_input(net, 0);
    return input.bytes || REFUSE("its input, %s, is empty", tensor_text(&input));
}

bool eval_command(const arguments *given) {
    snug_build_request request;
    surveyed_model surveyed;
    evaluation job = {.input = given->input, .judging = given->judging};
    job.input.model = &surveyed;
    job.input.camera = given->options.camera;
    job.input.frame_count = given->frames.value;
    job.input.drops_short_end = true;
    if (!make_request(given, false, &request)) return false;
    if (!load_model(&request, NULL, &job.net) || !survey_model(&request, &surveyed) || !check_one_input(job.net))
        return REFUSE_IN(model_path(given));
    if (!open_frontend(given, job.net, &job.front) || !list_dataset(given->operands.words[1], &job.examples) ||
        !map_classes(job.net, &job.examples, given->labels, &job.classes))
        return false;
    if (job.judging.has_threshold && job.classes.kind != ANSWER_ONE_SCORE)
        return REFUSE("--threshold is for a model with one score, but this one has %zu classes", job.classes.count);
    if (!evaluate(&job)) return false;
    if (given->json)
        print_json(evaluation_json(&job, given->top.given ? given->top.value : SIZE_MAX));
    else
        print_evaluation(&job, given->top.given ? given->top.value : DEFAULT_MISTAKES);
    return true;
}
