/* The tuned convolutions and dense layers give the portable kernels' bytes, on random shapes. */
#include "tuned_layers.h"

int main(void) {
    int failures = 0;
    for (int wide = 0; wide < 2; wide++) {
        snug_type type = wide ? SNUG_INT16 : SNUG_INT8;
        int count = wide ? 60 : 150;
        failures += count_disagreements("convolution", make_conv, type, count);
        failures += count_disagreements("pointwise", make_pointwise, type, count);
        failures += count_disagreements("depthwise", make_depthwise, type, count);
        failures += count_disagreements("dense", make_dense, type, count);
    }
    return failures != 0;
}
