/* The tuned pools, sums and products give the portable kernels' bytes, on random shapes. */
#include "tuned_overrides.h"

int main(void) {
    int failures = count_disagreements("pool", make_pool, SNUG_INT8, 150);
    failures += count_disagreements("arithmetic", make_arithmetic, SNUG_INT8, 300);
    return failures != 0;
}
