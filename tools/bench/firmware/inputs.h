/* The inputs that a benchmark runs on, the same on the host and on a board. */
#ifndef SNUG_TOOLS_BENCH_INPUTS_H
#define SNUG_TOOLS_BENCH_INPUTS_H

#include <snug/snug.h>
#include <stdlib.h>
#include <string.h>

/* Seeded noise, but zeros for wide integers and bools, which may be indices or conditions. */
static inline void write_bench_inputs(const snug_net *net, const snug_hooks *hooks) {
    uint32_t noise = 1;
    for (size_t position = 0; position < snug_input_count(net); position++) {
        snug_tensor input = snug_input(net, position);
        if (!input.data) input.data = (void *)hooks->frame;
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

/* `user` starts with the address of the whole input. */
static inline bool read_bench_rows(void *user, uint32_t first_row, uint32_t row_count, void *rows, size_t bytes) {
    memcpy(rows, *(const uint8_t **)user + bytes / row_count * first_row, bytes);
    return true;
}

static inline bool drop_bench_rows(void *user, uint32_t first_row, uint32_t row_count, const void *rows, size_t bytes) {
    (void)user, (void)first_row, (void)row_count, (void)rows, (void)bytes;
    return true;
}

/* Hooks for a camera and for streams. `input`, which they get as `user`, is given memory for an input that has none in
 * the arena, and is the caller's to free. */
static inline snug_hooks bench_hooks(const snug_net *net, void **input) {
    snug_tensor first = snug_input(net, 0);
    *input = malloc(first.data ? 1 : first.bytes + 1);
    return (snug_hooks){.user = input, .read_rows = read_bench_rows, .write_rows = drop_bench_rows, .frame = *input};
}

#endif
