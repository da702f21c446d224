/* Runs every case under tests/fixtures/cases in every way that a model can be planned. An argument picks cases by a
 * pattern, which may be an absolute path. */
#include "kernels/half.h"
#include "load/load.h"
#include "support/fence.h"
#include "support/files.h"
#include "support/kit.h"

#include <glob.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_TENSORS = 64, WORKING_BYTES = 64 << 20 };

typedef struct fixture {
    block model, inputs[MAX_TENSORS], outputs[MAX_TENSORS];
    size_t input_count, output_count;
    char mode[64];
} fixture;

static _Alignas(16) uint8_t working[WORKING_BYTES];

static size_t read_tensors(const char *folder, const char *prefix, block *files) {
    size_t count = 0;
    while (count < MAX_TENSORS && (files[count] = read_file("%s/%s%zu.bin", folder, prefix, count)).data) count++;
    return count;
}

static float real_at(snug_type type, const uint8_t *data, size_t index) {
    uint16_t half;
    float value;
    if (type == SNUG_FLOAT16) return snug_half_to_float(*(uint16_t *)memcpy(&half, data + 2 * index, 2));
    return *(float *)memcpy(&value, data + 4 * index, 4);
}

static void check_output(const fixture *fixture, const snug_tensor *output, size_t position, size_t frame) {
    const uint8_t *expected = fixture->outputs[position].data + frame * output->bytes;
    if (!output->bytes || !memcmp(output->data, expected, output->bytes)) return;
    if (output->type != SNUG_FLOAT32 && output->type != SNUG_FLOAT16)
        fail_msg("%s: output %zu differs in frame %zu", fixture->mode, position, frame);
    size_t count = snug_element_count(output);
    float largest = 0;
    for (size_t i = 0; i < count; i++)
        if (isfinite(real_at(output->type, expected, i)))
            largest = fmaxf(largest, fabsf(real_at(output->type, expected, i)));
    for (size_t i = 0; i < count; i++) {
        float wanted = real_at(output->type, expected, i), given = real_at(output->type, output->data, i);
        if (given == wanted || (isnan(given) && isnan(wanted)) || fabsf(given - wanted) <= 1e-4f * largest + 1e-6f)
            continue;
        fail_msg("%s: output %zu[%zu] is %g in frame %zu, expected %g", fixture->mode, position, i, given, frame,
                 wanted);
    }
}

static size_t count_frames(const fixture *fixture, const snug_net *net) {
    assert_int_equal(snug_input_count(net), fixture->input_count);
    assert_int_equal(snug_output_count(net), fixture->output_count);
    size_t frames = 1;
    for (size_t i = 0; i < fixture->output_count; i++)
        if (snug_output(net, i).bytes) frames = fixture->outputs[i].bytes / snug_output(net, i).bytes;
    assert_true(frames > 0);
    for (size_t i = 0; i < fixture->output_count; i++)
        assert_int_equal(snug_output(net, i).bytes * frames, fixture->outputs[i].bytes);
    for (size_t i = 0; i < fixture->input_count; i++)
        assert_true(snug_input(net, i).bytes * frames <= fixture->inputs[i].bytes);
    return frames;
}

static void run_frames(const fixture *fixture, snug_net *net) {
    for (size_t frame = 0, frames = count_frames(fixture, net); frame < frames; frame++) {
        for (size_t i = 0; i < fixture->input_count; i++) {
            snug_tensor input = snug_input(net, i);
            if (input.bytes) memcpy(input.data, fixture->inputs[i].data + frame * input.bytes, input.bytes);
        }
        snug_status status = snug_invoke(net);
        if (status != SNUG_OK) fail_msg("%s: frame %zu: %s", fixture->mode, frame, snug_status_text(status));
        for (size_t i = 0; i < fixture->output_count; i++) {
            snug_tensor output = snug_output(net, i);
            check_output(fixture, &output, i, frame);
        }
    }
}

static snug_status open_in(const snug_build_request *request, const snug_program *program, block arena,
                           snug_net **net) {
    if (request->compile) return snug_start(program, arena.data, arena.bytes, net);
    snug_built built = {0};
    snug_status status = snug_build(request, arena.data, arena.bytes, &built);
    *net = built.net;
    return status;
}

static void run_in_exact_arena(const fixture *fixture, snug_build_request *request) {
    const char *message = request->options.error->message;
    fence fence = {0};
    watch_build(&fence, request);
    snug_built planned;
    if (snug_build(request, working, sizeof working, &planned) != SNUG_OK) fail_msg("%s: %s", fixture->mode, message);
    size_t needed = planned.program->layout->arena_bytes;

    snug_net *net;
    block arena = junk_block(needed - 16);
    snug_status status = open_in(request, planned.program, arena, &net);
    if (status != SNUG_ERROR_ARENA) fail_msg("%s: 16 bytes less gives: %s", fixture->mode, snug_status_text(status));
    assert_null(net);
    if (!request->compile) assert_int_equal(request->options.error->needed_bytes, needed);
    free(arena.data);

    arena = junk_block(needed);
    if (open_in(request, planned.program, arena, &net) != SNUG_OK)
        fail_msg("%s: refused in the %zu bytes planned: %s", fixture->mode, needed, message);
    assert_int_equal(snug_arena_bytes(net), needed);
    fence_net(&fence, net);
    run_frames(fixture, net);
    assert_int_equal(snug_reset(net), SNUG_OK);
    run_frames(fixture, net);
    free_fence(&fence);
    free(arena.data);
}

static void run_case(void **state) {
    const char *folder = *state;
    fixture fixture = {.model = read_file("%s/model.tflite", folder)};
    assert_non_null(fixture.model.data);
    fixture.input_count = read_tensors(folder, "in", fixture.inputs);
    fixture.output_count = read_tensors(folder, "out", fixture.outputs);

    for (unsigned mode = 0; mode < 8; mode++) {
        bool portable = mode & 1, speed = mode & 2, compile = mode & 4;
        snug_error error = {0};
        snug_build_request request = {
            .model = fixture.model.data,
            .model_bytes = fixture.model.bytes,
            .options = {.error = &error, .optimize = speed ? SNUG_OPTIMIZE_SPEED : SNUG_OPTIMIZE_RAM},
            .operators = snug_all_operators,
            .operator_count = snug_all_operator_count,
            .target = snug_native_target(),
            .compile = compile,
        };
        if (portable) request.target.backend = SNUG_PORTABLE;
        (void)snprintf(fixture.mode, sizeof fixture.mode, "%s, for %s, %s", portable ? "portable" : "native",
                       speed ? "speed" : "RAM", compile ? "compiled" : "loaded");
        run_in_exact_arena(&fixture, &request);
    }

    free(fixture.model.data);
    for (size_t i = 0; i < MAX_TENSORS; i++) {
        free(fixture.inputs[i].data);
        free(fixture.outputs[i].data);
    }
}

int main(int argc, char **argv) {
    const char *pattern = argc > 1 ? argv[1] : "*";
    char path[4096];
    (void)snprintf(path, sizeof path, "%s%s/", *pattern == '/' ? "" : SNUG_SOURCE_DIR "/tests/fixtures/cases/",
                   pattern);
    glob_t folders;
    if (glob(path, 0, NULL, &folders) != 0) {
        print_error("no case matches %s\n", path);
        return 1;
    }
    struct CMUnitTest *tests = calloc(folders.gl_pathc, sizeof *tests);
    assert_non_null(tests);
    for (size_t i = 0; i < folders.gl_pathc; i++) {
        char *folder = folders.gl_pathv[i];
        folder[strlen(folder) - 1] = 0;
        tests[i] =
            (struct CMUnitTest){.name = strrchr(folder, '/') + 1, .test_func = run_case, .initial_state = folder};
    }
    int failures = _cmocka_run_group_tests("fixtures", tests, folders.gl_pathc, NULL, NULL);
    free(tests);
    globfree(&folders);
    return failures != 0;
}
