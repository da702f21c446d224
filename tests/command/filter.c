/* Runs the compiled model `net` on each frame of standard input, and writes its first output. */
#include "net.h"
#include <stdio.h>

static _Alignas(16) uint8_t arena[NET_ARENA_BYTES];

static bool read_rows(void *user, uint32_t first_row, uint32_t row_count, void *rows, size_t bytes) {
    (void)user, (void)first_row, (void)row_count;
    return fread(rows, bytes, 1, stdin) == 1;
}

static bool write_rows(void *user, uint32_t first_row, uint32_t row_count, const void *rows, size_t bytes) {
    (void)user, (void)first_row, (void)row_count;
    return fwrite(rows, bytes, 1, stdout) == 1;
}

int main(void) {
    static const snug_hooks hooks = {.read_rows = read_rows, .write_rows = write_rows};
    snug_net *net;
    if (snug_start(&net_program, arena, sizeof arena, &net) != SNUG_OK) return 1;
    snug_set_hooks(net, &hooks);
    snug_tensor input = snug_input(net, 0), output = snug_output(net, 0);
    while (input.data ? fread(input.data, input.bytes, 1, stdin) == 1 : ungetc(getchar(), stdin) != EOF) {
        if (snug_invoke(net) != SNUG_OK) return 2;
        if (output.data) fwrite(output.data, output.bytes, 1, stdout);
    }
    return 0;
}
