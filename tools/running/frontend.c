#include "running/frontend.h"

#include "planning/describe.h"
#include "planning/planned.h"
#include "running/decoding.h"
#include "running/invoking.h"

bool load_frontend(const snug_build_request *request, const snug_tensor *fed, frontend *loaded) {
    if (!load_model(request, NULL, &loaded->net) || !survey_model(request, &loaded->surveyed)) return false;
    size_t inputs = snug_input_count(loaded->net), outputs = snug_output_count(loaded->net);
    if (inputs != 1 || outputs != 1)
        return REFUSE("expected a front end with one input and one output, but it has %zu and %zu", inputs, outputs);
    snug_tensor made = snug_output(loaded->net, 0);
    size_t each = snug_element_count(&made), wanted = snug_element_count(fed);
    if (!each || !wanted || wanted % each)
        return REFUSE("no whole number of the front end's outputs, %s, fills %s", tensor_text(&made), tensor_text(fed));
    loaded->group = wanted / each;
    return true;
}

/* Integers that have no scale of their own can only be meant as stored values. */
static bool gives_stored_values(const snug_tensor *made, const snug_tensor *fed) {
    if (!is_quantized(made)) return !is_float_type(made->type);
    return made->type == fed->type && made->scale == fed->scale && made->zero_point == fed->zero_point &&
           !made->channel_scales && !fed->channel_scales;
}

static bool take_features(const snug_tensor *made, const buffer *bytes, size_t count, const decoding *job) {
    array values = frames_as_array(made, bytes->data, count);
    if (gives_stored_values(made, job->tensor)) return store_values(&values, job->tensor, &job->frames->bytes);
    double *reals = allocate(values.count, sizeof *reals);
    for (size_t i = 0; i < values.count; i++) reals[i] = real_value(made, &values, i);
    return take_real(job, &(array){.type = SNUG_FLOAT64, .count = values.count, .data = reals}, &(size_t){0});
}

static bool run_frontend(const frontend *front, const snug_tensor *tensor, input_frames *frames) {
    if (!frames->count || frames->count % front->group)
        return REFUSE("expected %zu frame%s of the front end for each of the model's, but got %zu", front->group,
                      plural(front->group), frames->count);
    buffer features;
    if (!invoke_from_reset(front->net, frames, 0, &features)) return REFUSE_IN("the front end");
    snug_tensor made = snug_output(front->net, 0);
    size_t count = frames->count;
    frames->bytes = (buffer){0};
    frames->count /= front->group;
    frames->is_image = false;
    decoding job = {.tensor = tensor, .frames = frames};
    add_note(&job, "%zu frame%s through the front end, as %zu of the model's", count, plural(count), frames->count);
    return take_features(&made, &features, count, &job);
}

bool decode_through(const frontend *front, const char *path, const buffer *contents, const snug_tensor *tensor,
                    const input_options *options, input_frames *frames) {
    if (!front) return decode_input(path, contents, tensor, options, frames);
    input_options own = *options;
    own.model = &front->surveyed;
    own.frame_count *= front->group;
    own.frontend_group = front->group;
    own.drops_short_end = true;
    snug_tensor taken = snug_input(front->net, 0);
    return decode_input(path, contents, &taken, &own, frames) &&
           (run_frontend(front, tensor, frames) || REFUSE_IN(path));
}
