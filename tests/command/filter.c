/* Runs the compiled model `net` on each frame of standard input, and writes its first output. */
#include "net.h"
#include <stdio.h>

static _Alignas(16) uint8_t arena[NET_ARENA_BYTES];

int main(void) {
    snug_net *net;
    if (snug_start(&net_program, arena, sizeof arena, &net) != SNUG_OK) return 1;
    snug_tensor input = snug_input(net, 0), output = snug_output(net, 0);
    while (fread(input.data, input.bytes, 1, stdin) == 1) {
        if (snug_invoke(net) != SNUG_OK) return 2;
        fwrite(output.data, output.bytes, 1, stdout);
    }
    return 0;
}
