#include "smooth.h"

#include <stdio.h>

snug_status smooth_readings(snug_net *net) {
    static const float readings[][2] = {{20, 1}, {21, 2}, {70, 3}, {22, -40}, {23, 5}};
    snug_tensor input = snug_input(net, 0), output = snug_output(net, 0);
    for (size_t i = 0; i < sizeof readings / sizeof *readings; i++) {
        float smooth[2];
        snug_status status = snug_quantize(&input, readings[i], 2);
        if (status == SNUG_OK) status = snug_invoke(net);
        if (status == SNUG_OK) status = snug_dequantize(&output, smooth, 2);
        if (status != SNUG_OK) return status;
        printf("%g %g -> %g %g\n", readings[i][0], readings[i][1], smooth[0], smooth[1]);
    }
    printf("%zu bytes of arena\n", snug_arena_bytes(net));
    return SNUG_OK;
}
