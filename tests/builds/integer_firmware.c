/* Runs compiled fixtures whose outputs are integers, on a board that has no floating-point arithmetic. */
#include <stdio.h>
#include <string.h>

#include "board/expect.h"
#include "board/fixture_files.h"
#include "trials.h"

static _Alignas(16) uint8_t arena[1 << 18], expected[1 << 16];

static bool read_inputs(const char *folder, snug_net *net, size_t frame) {
    for (unsigned i = 0; i < snug_input_count(net); i++)
        if (!read_frame(folder, "in", i, frame, snug_input(net, i).data, snug_input(net, i).bytes)) return false;
    return true;
}

static void run_trial(const fixture_trial *trial) {
    snug_net *net;
    expect_between("arena bytes", trial->arena_bytes, 16, sizeof arena);
    expect_equal("status of the start", snug_start(trial->program, arena, trial->arena_bytes, &net), SNUG_OK);
    size_t frame = 0;
    for (; read_inputs(trial->folder, net, frame); frame++) {
        expect_equal("status of the invoke", snug_invoke(net), SNUG_OK);
        for (unsigned i = 0; i < snug_output_count(net); i++) {
            snug_tensor output = snug_output(net, i);
            expect_between("output bytes", output.bytes, 1, sizeof expected);
            expect_equal("output is stored", read_frame(trial->folder, "out", i, frame, expected, output.bytes), true);
            expect_equal("output is right", memcmp(output.data, expected, output.bytes) == 0, true);
        }
    }
    expect_between("frames", frame, 1, SIZE_MAX);
}

int main(void) {
    for (size_t i = 0; i < fixture_trial_count; i++) {
        printf("%s\n", strrchr(fixture_trials[i].folder, '/') + 1);
        run_trial(&fixture_trials[i]);
    }
    return 0;
}
