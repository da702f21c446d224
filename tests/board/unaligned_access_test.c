/* An unaligned load must fault on the Cortex-M0, whose tests would otherwise prove less, and work on the others. */
#include <stdint.h>

static _Alignas(4) const uint8_t bytes[8] = {0, 1, 2, 3, 4};

int main(void) {
    const uint8_t *volatile unaligned = bytes + 1;
    return *(const volatile uint32_t *)unaligned != 0x04030201;
}
