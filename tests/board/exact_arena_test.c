/* Every fixture loads and gives the right outputs in exactly the arena that the host reported, and not in less. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "expect.h"
#include "fixture_files.h"
#include "host_arenas.h"

enum { MEMORY_BYTES = 1 << 20, FILE_BYTES = 1 << 19, GUARD_BYTES = 256, JUNK = 0xa5 };

static _Alignas(16) uint8_t memory[MEMORY_BYTES];
static _Alignas(16) uint8_t expected[FILE_BYTES];
static _Alignas(16) uint8_t model_space[4 + FILE_BYTES];

static float real_at(snug_tensor tensor, void *data, size_t index) {
    float value = 0;
    tensor.bytes /= snug_element_count(&tensor);
    tensor.data = (uint8_t *)data + index * tensor.bytes;
    tensor.rank = 0;
    expect_equal("status of dequantizing", snug_dequantize(&tensor, &value, 1), SNUG_OK);
    return value;
}

static bool is_as_expected(snug_tensor output) {
    if (!output.bytes || !memcmp(output.data, expected, output.bytes)) return true;
    if (output.type != SNUG_FLOAT32 && output.type != SNUG_FLOAT16) return false;
    float largest = 0, worst = 0;
    for (size_t i = 0; i < snug_element_count(&output); i++) {
        float wanted = real_at(output, expected, i), given = real_at(output, output.data, i);
        if (isnan(wanted) != isnan(given)) return false;
        if (isfinite(wanted)) largest = fmaxf(largest, fabsf(wanted));
        worst = fmaxf(worst, fabsf(given - wanted));
    }
    return worst <= 1e-4f * largest + 1e-6f;
}

/* Runs one frame and checks it, unless the files have ended. */
static bool run_frame(const char *folder, snug_net *net, size_t frame) {
    size_t output_bytes = 0;
    for (unsigned i = 0; i < snug_input_count(net); i++)
        if (!read_frame(folder, "in", i, frame, snug_input(net, i).data, snug_input(net, i).bytes)) return false;
    expect_equal("status of the invoke", snug_invoke(net), SNUG_OK);
    for (unsigned i = 0; i < snug_output_count(net); i++) {
        snug_tensor output = snug_output(net, i);
        expect_between("output bytes", output.bytes, 0, sizeof expected);
        if (!read_frame(folder, "out", i, frame, expected, output.bytes)) return false;
        expect_equal("output is right", is_as_expected(output), true);
        output_bytes += output.bytes;
    }
    return output_bytes || frame == 0;
}

static void check_fixture(const host_arena *planned) {
    uint8_t *model = model_space + 4, *arena = memory + GUARD_BYTES; /* a model need only be 4-aligned */
    size_t model_bytes = read_part(planned->folder, "model.tflite", 0, model, FILE_BYTES);
    expect_between("arena bytes", planned->bytes, 16, MEMORY_BYTES - 2 * GUARD_BYTES);
    memset(memory, JUNK, planned->bytes + 2 * GUARD_BYTES);

    snug_error error = {0};
    snug_options options = {.error = &error, .optimize = planned->optimize};
    snug_net *net;
    expect_equal("status with 16 bytes less", snug_load(model, model_bytes, &options, arena, planned->bytes - 16, &net),
                 SNUG_ERROR_ARENA);
    expect_equal("bytes asked for", error.needed_bytes, planned->bytes);
    expect_equal("status of the load", snug_load(model, model_bytes, &options, arena, planned->bytes, &net), SNUG_OK);
    expect_equal("bytes used", snug_arena_bytes(net), planned->bytes);

    size_t frames = 0;
    while (run_frame(planned->folder, net, frames)) frames++;
    expect_between("frames", frames, 1, SIZE_MAX);
    for (size_t i = 0; i < GUARD_BYTES; i++) {
        expect_equal("byte before the arena", memory[i], JUNK);
        expect_equal("byte after the arena", arena[planned->bytes + i], JUNK);
    }
}

int main(void) {
    for (const host_arena *planned = host_arenas; planned != host_arenas + host_arena_count; planned++) {
        printf("%s in %lu bytes\n", strrchr(planned->folder, '/') + 1, (unsigned long)planned->bytes);
        check_fixture(planned);
    }
    return 0;
}
