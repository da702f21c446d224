/* The inputs that a benchmark runs on, the same on the host and on a board. */
#ifndef SNUG_TOOLS_BENCH_INPUTS_H
#define SNUG_TOOLS_BENCH_INPUTS_H

#include <snug/snug.h>

/* Seeded noise, but zeros for wide integers and bools, which may be indices or conditions. */
static inline void write_bench_inputs(const snug_net *net) {
    uint32_t noise = 1;
    for (size_t position = 0; position < snug_input_count(net); position++) {
        snug_tensor input = snug_input(net, position);
        bool is_signal = input.type == SNUG_INT8 || input.type == SNUG_UINT8 || input.type == SNUG_INT16;
        for (size_t i = 0; i < (input.type == SNUG_FLOAT32 ? input.bytes / sizeof(float) : input.bytes); i++) {
            noise = noise * 1664525U + 1013904223U;
            if (input.type == SNUG_FLOAT32)
                ((float *)input.data)[i] = (float)(noise >> 24) / 256;
            else
                ((uint8_t *)input.data)[i] = is_signal ? (uint8_t)(noise >> 24) : 0;
        }
    }
}

#endif
