/* Models of the conformance corpus, which is the working folder, in shared arenas. */
#include "shared.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REQUIRE(condition) require(condition, #condition, __LINE__)

enum { FRAMES = 3, ROWS_TO_A_STEP = 16, AMPLE_BYTES = 32768 };
enum { SLICES = 49, SLICE_BYTES = 40, SAMPLE_BYTES = 960, RECORDED_SLICES = 8 };

_Static_assert(SHARED_ARENA_BYTES <= 32768, "the four benchmark models must share 32 KiB");

static void require(bool holds, const char *condition, int line) {
    if (holds) return;
    printf("line %d: expected %s\n", line, condition);
    exit(EXIT_FAILURE);
}

/* The contents last for ever. `bytes` may be NULL. */
static uint8_t *read_case(const char *name, const char *file_name, size_t *bytes) {
    char path[80];
    (void)snprintf(path, sizeof path, "%s/%s", name, file_name);
    FILE *file = fopen(path, "rb");
    REQUIRE(file && !fseek(file, 0, SEEK_END));
    size_t size = (size_t)ftell(file);
    uint8_t *contents = malloc(size);
    REQUIRE(contents && !fseek(file, 0, SEEK_SET) && fread(contents, 1, size, file) == size && !fclose(file));
    if (bytes) *bytes = size;
    return contents;
}

static void interleave_compiled_models(void) {
    static _Alignas(16) uint8_t arena[SHARED_ARENA_BYTES];
    static struct {
        const char *name;
        const snug_program *program;
        snug_net *net;
        const uint8_t *inputs, *outputs;
    } cases[] = {{.name = "mlperf/kws", .program = &kws_program},
                 {.name = "mlperf/vww", .program = &vww_program},
                 {.name = "mlperf/resnet", .program = &resnet_program},
                 {.name = "mlperf/ad", .program = &ad_program}};
    enum { COUNT = sizeof cases / sizeof *cases };
    snug_shared *shared;
    REQUIRE(!snug_shared_create(arena, sizeof arena, &shared));
    for (size_t i = 0; i < COUNT; i++) {
        REQUIRE(!snug_shared_start(shared, cases[i].program, NULL, &cases[i].net));
        cases[i].inputs = read_case(cases[i].name, "in0.bin", NULL);
        cases[i].outputs = read_case(cases[i].name, "out0.bin", NULL);
    }
    REQUIRE(snug_shared_working_bytes(shared) + snug_shared_persistent_bytes(shared) == sizeof arena);
    for (size_t turn = 0; turn < FRAMES * COUNT; turn++) {
        size_t frame = turn / COUNT, i = turn % COUNT;
        snug_net *net = cases[i].net;
        REQUIRE(!snug_claim(net));
        snug_tensor input = snug_input(net, 0);
        memcpy(input.data, cases[i].inputs + frame * input.bytes, input.bytes);
        snug_status status = frame ? SNUG_PAUSED : snug_invoke(net);
        while (status == SNUG_PAUSED) status = snug_invoke_rows(net, ROWS_TO_A_STEP);
        snug_tensor output = snug_output(net, 0);
        REQUIRE(!status && !memcmp(output.data, cases[i].outputs + frame * output.bytes, output.bytes));
    }
    printf("kws, vww, resnet and ad take turns in %u bytes\n", (unsigned)sizeof arena);
}

/* The front end writes each slice straight into the spectrogram that the classifier then reads. */
static void feed_speech(void) {
    static _Alignas(16) uint8_t arenas[3][AMPLE_BYTES], spectrogram[SLICES * SLICE_BYTES];
    const char *front_case = "tflm/audio_preprocessor_int8";
    size_t front_bytes, back_bytes;
    const uint8_t *front_model = read_case(front_case, "model.tflite", &front_bytes);
    const uint8_t *back_model = read_case("tflm/micro_speech", "model.tflite", &back_bytes);
    uint8_t *samples = read_case(front_case, "in0.bin", NULL);
    snug_shared *shared;
    snug_net *front, *back, *front_apart, *back_apart;
    REQUIRE(!snug_shared_create(arenas[0], AMPLE_BYTES, &shared));
    REQUIRE(!snug_shared_load(shared, front_model, front_bytes, NULL, &(snug_externals){1, 1}, &front));
    REQUIRE(!snug_shared_load(shared, back_model, back_bytes, NULL, &(snug_externals){1, 0}, &back));
    REQUIRE(!snug_load(front_model, front_bytes, NULL, arenas[1], AMPLE_BYTES, &front_apart));
    REQUIRE(!snug_load(back_model, back_bytes, NULL, arenas[2], AMPLE_BYTES, &back_apart));

    const uint8_t *recorded = read_case(front_case, "out0.bin", NULL);
    for (size_t window = 0; window < FRAMES; window++) {
        uint8_t *copy = snug_input(back_apart, 0).data;
        for (size_t slice = 0; slice < SLICES; slice++) {
            snug_argument sound = {.memory = samples + slice / (window + 1) % RECORDED_SLICES * SAMPLE_BYTES,
                                   .bytes = SAMPLE_BYTES};
            snug_argument features = {.memory = spectrogram + slice * SLICE_BYTES, .bytes = SLICE_BYTES};
            REQUIRE(!snug_bind_request(front, &(snug_request){NULL, &sound, 1, &features, 1}, NULL) &&
                    !snug_invoke(front));
            memcpy(snug_input(front_apart, 0).data, sound.memory, SAMPLE_BYTES);
            REQUIRE(!snug_invoke(front_apart));
            memcpy(copy + slice * SLICE_BYTES, snug_output(front_apart, 0).data, SLICE_BYTES);
        }
        REQUIRE(!memcmp(spectrogram, copy, sizeof spectrogram));
        REQUIRE(window || !memcmp(spectrogram, recorded, (size_t)RECORDED_SLICES * SLICE_BYTES));
        snug_argument whole = {.memory = spectrogram, .bytes = sizeof spectrogram};
        REQUIRE(!snug_bind_request(back, &(snug_request){.inputs = &whole, .input_count = 1}, NULL) &&
                !snug_invoke(back));
        REQUIRE(!snug_invoke(back_apart));
        REQUIRE(!memcmp(snug_output(back, 0).data, snug_output(back_apart, 0).data, snug_output(back, 0).bytes));
    }
    printf("the front end feeds micro_speech, loaded in %u bytes\n",
           (unsigned)(snug_shared_working_bytes(shared) + snug_shared_persistent_bytes(shared)));
}

int main(void) {
    interleave_compiled_models();
    feed_speech();
    return EXIT_SUCCESS;
}
