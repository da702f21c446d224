#include "fixture_frames.h"

#include "expect.h"
#include "fixture_files.h"
#include <math.h>
#include <string.h>

static _Alignas(16) uint8_t expected[1 << 19];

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

void expect_fixture_outputs(const char *folder, snug_net *net) {
    size_t frames = 0;
    while (run_frame(folder, net, frames)) frames++;
    expect_between("frames", frames, 1, SIZE_MAX);
}
