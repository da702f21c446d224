/* Hops give the whole window's bytes with this board's own kernels, which must start at any row. */
#include <stdio.h>
#include <string.h>

#include "expect.h"
#include "fixture_files.h"
#include "load/load.h"
#include "support/random.h"

enum { MEMORY_BYTES = 1 << 18, ARENA_BYTES = 1 << 17, FILE_BYTES = 1 << 17, WINDOW_BYTES = 1 << 14, MOST_HOPS = 8 };

typedef struct net_memory {
    _Alignas(16) uint8_t building[MEMORY_BYTES], arena[ARENA_BYTES];
    snug_built built;
} net_memory;

static _Alignas(16) uint8_t model[FILE_BYTES], window[WINDOW_BYTES];

static snug_net *start_net(snug_build_request request, net_memory *memory) {
    snug_built *built = &memory->built;
    expect_equal("status of the build", snug_build(&request, memory->building, MEMORY_BYTES, built), SNUG_OK);
    if (request.compile)
        expect_equal("status of the start", snug_start(built->program, memory->arena, ARENA_BYTES, &built->net),
                     SNUG_OK);
    return built->net;
}

static void compare_hops(size_t model_bytes, uint32_t steps, bool compile) {
    static net_memory memories[2];
    snug_build_request request = {.model = model,
                                  .model_bytes = model_bytes,
                                  .options.budget_bytes = ARENA_BYTES,
                                  .operators = snug_all_operators,
                                  .operator_count = snug_all_operator_count,
                                  .target = snug_native_target(),
                                  .compile = compile};
    snug_net *whole = start_net(request, &memories[0]);
    snug_hop hop = snug_make_hop(steps);
    request.options.hop = &hop;
    snug_net *hopping = start_net(request, &memories[1]);
    expect_between("steps at a reset", memories[1].built.program->layout->invoke_entry, 1, UINT16_MAX);

    snug_tensor all = snug_input(whole, 0), newest = snug_input(hopping, 0);
    expect_between("bytes of the window", all.bytes, 1, WINDOW_BYTES);
    memset(window, all.type == SNUG_INT8 ? all.zero_point : 0, all.bytes);
    uint64_t seed = steps;
    for (uint32_t i = 0; i < MOST_HOPS; i++) {
        if (all.type == SNUG_FLOAT32)
            random_reals(&seed, newest.data, snug_element_count(&newest), -1, 1);
        else
            random_bytes(&seed, newest.data, newest.bytes);
        memmove(window, window + newest.bytes, all.bytes - newest.bytes);
        memcpy(window + all.bytes - newest.bytes, newest.data, newest.bytes);
        memcpy(all.data, window, all.bytes);
        expect_equal("status of the whole window", snug_invoke(whole), SNUG_OK);
        expect_equal("status of the hop", snug_invoke(hopping), SNUG_OK);
        for (size_t k = 0; k < snug_output_count(whole); k++) {
            snug_tensor expected = snug_output(whole, k);
            expect_equal("outputs that differ",
                         memcmp(snug_output(hopping, k).data, expected.data, expected.bytes) != 0, 0);
        }
    }
}

int main(void) {
    static const struct {
        const char *name;
        uint32_t steps;
    } fixtures[] = {
        {"conv_2d_float32_grouped", 1},
        {"conv_2d_int16_1xn", 1},
        {"conv_2d_int8_int4", 1},
        {"depthwise_conv_2d_float32_multiplier", 1},
        {"depthwise_conv_2d_int16_3x3_same", 1},
        {"dilated_tcn_int8", 1},
        {"float_ends_int8", 1},
        {"keyword_dscnn_int8", 2},
        {"max_pool_2d_int8_stride_same", 1},
        {"pad_valid_int8_depthwise", 2},
        {"shufflenet_int8", 1},
        {"transpose_conv_int8_batch_stride", 1},
    };
    for (size_t i = 0; i < sizeof fixtures / sizeof *fixtures; i++) {
        char folder[sizeof SNUG_FIXTURES + 80];
        snprintf(folder, sizeof folder, "%s/cases/%s", SNUG_FIXTURES, fixtures[i].name);
        printf("%s\n", fixtures[i].name);
        size_t model_bytes = read_part(folder, "model.tflite", 0, model, sizeof model);
        compare_hops(model_bytes, fixtures[i].steps, false);
        compare_hops(model_bytes, fixtures[i].steps, true);
    }
    return 0;
}
