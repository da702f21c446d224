/* Cameras and streamed outputs through the C API, on random graphs. tests/command/test_camera.py checks the pixels. */
#include "planning/checker.h"
#include "support/graphs.h"
#include "support/kit.h"
#include "support/random.h"
#include "support/request.h"
#include <math.h>
#include <snug/camera.h>
#include <snug/sharing.h>
#include <stdlib.h>
#include <string.h>

static uint32_t graph_count = 60;

/* A camera that is often late, and a consumer of rows. */
typedef struct edges {
    block frame, output;
    size_t row_bytes, output_bytes;
    uint32_t rows_ready, rows_read, output_rows, refusals;
    uint32_t failing_row; /* 1 + the row that read_rows cannot supply, or 0 */
    uint64_t seed;
} edges;

static bool row_is_ready(void *user, uint32_t row) {
    edges *ends = user;
    assert_int_equal(row, ends->rows_ready);
    bool is_ready = random_between(&ends->seed, 0, 2);
    ends->rows_ready += is_ready;
    ends->refusals += !is_ready;
    return is_ready;
}

static bool read_rows(void *user, uint32_t first_row, uint32_t row_count, void *rows, size_t bytes) {
    edges *ends = user;
    assert_int_equal(first_row, ends->rows_read);
    assert_int_equal(bytes, row_count * ends->row_bytes);
    memcpy(rows, ends->frame.data + first_row * ends->row_bytes, bytes);
    ends->rows_read += row_count;
    return ends->rows_read != ends->failing_row;
}

static bool write_rows(void *user, uint32_t first_row, uint32_t row_count, const void *rows, size_t bytes) {
    edges *ends = user;
    assert_int_equal(first_row, ends->output_rows);
    assert_int_equal(ends->output_bytes, bytes / row_count * first_row);
    memcpy(ends->output.data + ends->output_bytes, rows, bytes);
    ends->output_rows += row_count;
    ends->output_bytes += bytes;
    return true;
}

static snug_hooks open_edges(const snug_net *net, edges *ends) {
    snug_tensor frame = snug_input(net, 0);
    assert_null(frame.data);
    *ends = (edges){.frame = junk_block(frame.bytes),
                    .output = junk_block(snug_output(net, 0).bytes),
                    .row_bytes = frame.bytes / (size_t)frame.dims[0]};
    random_bytes(&(uint64_t){1}, ends->frame.data, frame.bytes);
    for (uint64_t i = 1; i < snug_input_count(net); i++)
        random_bytes(&(uint64_t){i}, snug_input(net, i).data, snug_input(net, i).bytes);
    return (snug_hooks){.user = ends, .read_rows = read_rows, .write_rows = write_rows, .frame = ends->frame.data};
}

static void close_edges(const edges *ends) {
    free(ends->frame.data);
    free(ends->output.data);
}

/* All outputs end to end. With `rows`, the camera is late, and each call after the first may run that many. */
static buffer run_net(snug_net *net, const snug_options *options, uint32_t rows) {
    edges ends;
    snug_hooks hooks = open_edges(net, &ends);
    if (rows) hooks.row_is_ready = row_is_ready;
    snug_set_hooks(net, &hooks);
    uint32_t pauses = 0;
    snug_status status = snug_invoke(net);
    for (; status == SNUG_PAUSED; pauses++) {
        assert_int_equal(snug_failed_operator(net), -1);
        status = snug_invoke_rows(net, rows);
    }
    assert_int_equal(status, SNUG_OK);
    assert_true(rows == UINT32_MAX ? pauses == ends.refusals : pauses >= ends.refusals);
    assert_int_equal(ends.rows_read, options->stream_input ? options->camera->height : 0);
    assert_int_equal(ends.output_bytes, options->stream_output ? ends.output.bytes : 0);
    assert_true(!snug_output(net, 0).data == !!options->stream_output);
    buffer outputs = {0};
    for (size_t i = 0; i < snug_output_count(net); i++) {
        snug_tensor output = snug_output(net, i);
        append(&outputs, output.data ? output.data : ends.output.data, output.bytes);
    }
    close_edges(&ends);
    return outputs;
}

static snug_build_request camera_request(block model, const snug_camera *camera) {
    snug_build_request request = request_for(model);
    request.options.camera = camera;
    return request;
}

/* Proves the plan, and runs it in an arena of exactly its size. */
static buffer run_request(const snug_build_request *request, uint32_t rows) {
    planned_model planned;
    declared_model *declared;
    if (!plan_for_checking(request, &planned, &declared) || !check_program(declared, planned.built.program))
        fail_msg("%s", failure_message());
    block arena = junk_block(planned.arena_bytes);
    snug_net *net;
    assert_int_equal(request->compile ? snug_start(planned.built.program, arena.data, arena.bytes, &net)
                                      : snug_load(request->model, request->model_bytes, &request->options, arena.data,
                                                  arena.bytes, &net),
                     SNUG_OK);
    buffer outputs = run_net(net, &request->options, rows);
    free(arena.data);
    release(planned.memory);
    return outputs;
}

static snug_camera random_camera(uint64_t *seed) {
    static const snug_pixel_format *const formats[] = {&snug_gray8,    &snug_rgb888, &snug_rgb565,
                                                       &snug_rgb565be, &snug_yuyv,   &snug_uyvy};
    snug_camera camera = {.format = formats[random_between(seed, 0, 5)]};
    camera.width = 2 * (uint32_t)random_between(seed, 1, 40);
    camera.height = (uint32_t)random_between(seed, 1, 80);
    camera.fit = (snug_fit)random_between(seed, SNUG_FIT_CROP, SNUG_FIT_STRETCH);
    return camera;
}

/* The next of the random graphs whose input is an image that a camera can feed. */
static block next_image_graph(block (*make)(uint64_t, uint32_t), uint64_t *seed) {
    for (;;) {
        ++*seed;
        block model = make(*seed, 2 + (uint32_t)*seed % 12);
        snug_build_request request = camera_request(model, &(snug_camera){&snug_gray8, 4, 4, SNUG_FIT_CROP, 0, 0});
        request.skipped_passes = SNUG_ALL_PASSES;
        planned_model planned;
        if (plan_model(&request, &planned)) return release(planned.memory), model;
        assert_contains(failure_message(), "input 0 is not one");
        free(model.data);
    }
}

static void pauses_and_streams_change_no_byte(void **state) {
    (void)state;
    uint64_t seed = 0, choices = 1;
    for (uint32_t i = 0; i < graph_count; i++) {
        block model = next_image_graph(i % 3 ? random_graph : random_planar_graph, &seed);
        snug_camera camera = random_camera(&choices);
        snug_build_request request = camera_request(model, &camera);
        request.options.keep_tensors = true;
        buffer expected = run_request(&request, 0);
        for (uint32_t turn = 0; turn < 3; turn++) {
            request.compile = random_between(&choices, 0, 1);
            request.options = (snug_options){.camera = &camera, .optimize = turn == 2};
            request.options.stream_input = random_between(&choices, 0, 2);
            request.options.stream_output = random_between(&choices, 0, 1) ? &snug_output_rows : NULL;
            buffer outputs = run_request(&request, random_between(&choices, 0, 1) ? UINT32_MAX : 1 + turn);
            if (!has_same_bytes(&outputs, &expected)) fail_msg("graph %u: outputs differ", (unsigned)seed);
        }
        free(model.data);
        release_everything();
    }
}

static const snug_camera portrait = {.format = &snug_rgb565, .width = 40, .height = 60};
static const snug_options streamed = {.camera = &portrait, .stream_input = true, .stream_output = &snug_output_rows};
static _Alignas(16) uint8_t memory[32 << 10];

static void an_invoke_after_a_pause_or_a_failure_starts_a_new_frame(void **state) {
    (void)state;
    block model = read_file("examples/digits/digits.tflite");
    snug_net *net;
    assert_int_equal(snug_load(model.data, model.bytes, &streamed, memory, sizeof memory, &net), SNUG_OK);
    assert_int_equal(snug_invoke(net), SNUG_ERROR_STREAM);
    buffer expected = run_net(net, &streamed, 0);
    for (uint32_t row = 1; row <= portrait.height; row += 7) {
        edges ends;
        snug_hooks hooks = open_edges(net, &ends);
        snug_set_hooks(net, &hooks);
        if (row % 2) {
            ends.failing_row = row;
            assert_int_equal(snug_invoke(net), SNUG_ERROR_STREAM);
        } else {
            hooks.row_is_ready = row_is_ready;
            while (ends.rows_read < row / 2) assert_int_equal(snug_invoke_rows(net, 1), SNUG_PAUSED);
        }
        close_edges(&ends);
        buffer outputs = run_net(net, &streamed, UINT32_MAX);
        assert_true(has_same_bytes(&outputs, &expected));
    }
    edges ends;
    snug_hooks hooks = open_edges(net, &ends);
    hooks.write_rows = NULL;
    snug_set_hooks(net, &hooks);
    assert_int_equal(snug_invoke(net), SNUG_ERROR_STREAM);
    close_edges(&ends);
    free(model.data);
    release_everything();
}

static void a_camera_pauses_in_a_shared_arena_too(void **state) {
    (void)state;
    block model = read_file("examples/digits/digits.tflite");
    snug_build_request request = camera_request(model, &portrait);
    snug_shared *shared;
    snug_net *net;
    assert_int_equal(snug_shared_create(memory, sizeof memory, &shared), SNUG_OK);
    assert_int_equal(snug_shared_load(shared, model.data, model.bytes, &streamed, NULL, &net), SNUG_OK);
    buffer expected = run_request(&request, 0), outputs = run_net(net, &streamed, UINT32_MAX);
    assert_true(has_same_bytes(&outputs, &expected));
    free(model.data);
    release_everything();
}

static void bad_cameras_are_refused(void **state) {
    (void)state;
    const struct {
        snug_camera camera;
        const char *message;
    } cases[] = {{{.width = 8, .height = 8}, "no format"},
                 {{.format = &snug_gray8, .width = 8}, "is 8x0"},
                 {{.format = &snug_gray8, .width = 8193, .height = 8}, "is 8193x8"},
                 {{.format = &snug_gray8, .width = 8, .height = 8, .fit = (snug_fit)3}, "`fit`"},
                 {{.format = &snug_gray8, .width = 8, .height = 8, .white = INFINITY}, "finite"}};
    block model = read_file("examples/digits/digits.tflite");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        snug_error error;
        snug_net *net;
        snug_options options = {.error = &error, .camera = &cases[i].camera};
        assert_int_equal(snug_load(model.data, model.bytes, &options, memory, sizeof memory, &net),
                         SNUG_ERROR_ARGUMENT);
        assert_contains(error.message, cases[i].message);
    }
    free(model.data);
}

/* Give a number to try that many graphs instead of the usual few. */
int main(int count, char **words) {
    if (count > 1) graph_count = (uint32_t)strtoul(words[1], NULL, 10);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pauses_and_streams_change_no_byte),
        cmocka_unit_test(an_invoke_after_a_pause_or_a_failure_starts_a_new_frame),
        cmocka_unit_test(a_camera_pauses_in_a_shared_arena_too),
        cmocka_unit_test(bad_cameras_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
