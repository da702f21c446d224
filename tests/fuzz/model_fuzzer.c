/* Fuzzes load and invoke. A case is a model followed by four bytes that choose how it is planned and what it is fed. */
#include "support/damage.h"
#include "support/random.h"
#include "support/trial.h"
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    try_fuzz_case(bytes, size);
    return 0;
}

size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t capacity);

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t capacity, unsigned number) {
    uint64_t seed = number;
    uint32_t choices;
    if (size < sizeof choices || random_bits(&seed) % 32 == 0) return LLVMFuzzerMutate(bytes, size, capacity);
    size -= sizeof choices;
    memcpy(&choices, bytes + size, sizeof choices);
    if (random_bits(&seed) % 2) choices = random_bits(&seed);
    if (random_bits(&seed) % 8 == 0)
        size = damage_bytes(bytes, size, &seed);
    else
        size = damage_meaning(bytes, size, capacity - sizeof choices, &seed);
    memcpy(bytes + size, &choices, sizeof choices);
    return size + sizeof choices;
}
