/* Makes loading fail in every way that a caller can, and requires that a retry in the same memory then works. */
#include "support/files.h"
#include "support/kit.h"

#include <stdlib.h>
#include <string.h>

enum { AMPLE_BYTES = 1 << 16, ALIGNMENT = 16, SMALL_MODEL_BYTES = 4096 };

typedef struct subject {
    block model, input, output; /* the output is that of a load with nothing amiss */
    size_t needed;
} subject;

static _Alignas(16) uint8_t ample[AMPLE_BYTES];

static const void *first_output(const subject *subject, snug_net *net) {
    snug_tensor input = snug_input(net, 0);
    memcpy(input.data, subject->input.data, input.bytes);
    assert_int_equal(snug_invoke(net), SNUG_OK);
    return snug_output(net, 0).data;
}

static void assert_loads(const subject *subject, const void *model, size_t model_bytes, void *arena, size_t bytes) {
    snug_net *net;
    assert_int_equal(snug_load(model, model_bytes, NULL, arena, bytes, &net), SNUG_OK);
    assert_memory_equal(first_output(subject, net), subject->output.data, subject->output.bytes);
}

static snug_error refusal(const void *model, size_t model_bytes, void *arena, size_t arena_bytes) {
    snug_error error = {0};
    snug_net *net = (void *)ample;
    snug_status status = snug_load(model, model_bytes, &(snug_options){.error = &error}, arena, arena_bytes, &net);
    assert_int_equal(status, error.status);
    assert_true(status == SNUG_OK ? net != NULL : !net && error.message[0]);
    return error;
}

static void every_arena_size(const subject *subject, size_t stride) {
    for (size_t bytes = 0; bytes < subject->needed; bytes += stride) {
        block arena = junk_block(bytes);
        snug_error error = refusal(subject->model.data, subject->model.bytes, arena.data, bytes);
        assert_int_equal(error.status, SNUG_ERROR_ARENA);
        assert_in_range(error.needed_bytes, error.needed_is_lower_bound ? bytes + 1 : subject->needed, subject->needed);
        /* Sizes within one unit leave the same bytes behind. */
        if (bytes % ALIGNMENT == 0) {
            memcpy(ample, arena.data, bytes);
            assert_loads(subject, subject->model.data, subject->model.bytes, ample, subject->needed);
        }
        free(arena.data);
    }
}

static void every_alignment(const subject *subject) {
    size_t size = subject->model.bytes;
    for (size_t model_at = 0; model_at < ALIGNMENT; model_at++) {
        block file = junk_block(model_at + size);
        const void *model = memcpy(file.data + model_at, subject->model.data, size);
        for (size_t arena_at = 0; arena_at < ALIGNMENT; arena_at++) {
            size_t bytes = subject->needed + (ALIGNMENT - arena_at) % ALIGNMENT;
            block memory = junk_block(arena_at + bytes);
            snug_error error = refusal(model, size, memory.data + arena_at, bytes - 1);
            assert_int_equal(error.status, model_at % 4 ? SNUG_ERROR_ALIGNMENT : SNUG_ERROR_ARENA);
            if (model_at % 4 == 0) assert_int_equal(error.needed_bytes, bytes);
            assert_loads(subject, model_at % 4 ? subject->model.data : model, size, memory.data + arena_at, bytes);
            for (size_t i = 0; i < arena_at; i++) assert_int_equal(memory.data[i], 0xa7);
            free(memory.data);
        }
        free(file.data);
    }
}

/* A file may end in bytes that nothing reads, and then its shortened form must run as the whole one does. */
static void every_truncation(const subject *subject) {
    for (size_t size = 0; size < subject->model.bytes; size++) {
        block cut = junk_block(size);
        memcpy(cut.data, subject->model.data, size);
        snug_status status = refusal(cut.data, size, ample, subject->needed).status;
        if (status != SNUG_OK) assert_int_equal(status, size < 8 ? SNUG_ERROR_NOT_A_MODEL : SNUG_ERROR_MALFORMED);
        const block *retried = status == SNUG_OK ? &cut : &subject->model;
        assert_loads(subject, retried->data, retried->bytes, ample, subject->needed);
        free(cut.data);
    }
}

static void sweep_case(void **state) {
    const char *name = *state;
    subject subject = {.model = read_file("tests/fixtures/cases/%s/model.tflite", name),
                       .input = read_file("tests/fixtures/cases/%s/in0.bin", name)};
    snug_net *net;
    assert_int_equal(snug_load(subject.model.data, subject.model.bytes, NULL, ample, sizeof ample, &net), SNUG_OK);
    subject.needed = snug_arena_bytes(net);
    subject.output = junk_block(snug_output(net, 0).bytes);
    memcpy(subject.output.data, first_output(&subject, net), subject.output.bytes);
    /* A larger model is there for the memory that planning by rows takes. */
    bool is_small = subject.model.bytes <= SMALL_MODEL_BYTES;
    every_arena_size(&subject, is_small ? 1 : 16 * ALIGNMENT);
    if (is_small) every_alignment(&subject);
    if (is_small) every_truncation(&subject);
    free(subject.model.data);
    free(subject.input.data);
    free(subject.output.data);
}

#define SWEEP(case_name) \
    { .name = (case_name), .test_func = sweep_case, .initial_state = (case_name) }

int main(void) {
    const struct CMUnitTest tests[] = {SWEEP("shufflenet_int8"), SWEEP("while_float32_nested"),
                                       SWEEP("read_variable_int8_stream"), SWEEP("weights_dense_sparse")};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
