#include "expect.h"

#include <stdio.h>
#include <stdlib.h>

void expect_between(const char *what, unsigned long value, unsigned long low, unsigned long high) {
    if (value >= low && value <= high) return;
    printf("%s: expected %lu to %lu, got %lu\n", what, low, high, value);
    exit(EXIT_FAILURE);
}
