/* Stands in for an Arduino core, with the macros that get in a library's way. */
#pragma once
#include <stdio.h>

#define min(a, b) ((a) < (b) ? (a) : (b))
#define max(a, b) ((a) > (b) ? (a) : (b))
#define abs(x) ((x) > 0 ? (x) : -(x))
#define round(x) ((long)((x) + 0.5))

static struct {
    void begin(unsigned long) { printf("Serial: "); }
    void print(const char *text) { printf("%s", text); }
} Serial;

static unsigned long micros() { return 0; }
