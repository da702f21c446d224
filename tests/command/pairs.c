/* Runs each pair of programs in pairs.inc on the same inputs, and counts those whose outputs agree. */
#include <snug/snug.h>
#include <stdio.h>
#include <string.h>

#define PAIR(first, second) extern const snug_program first, second;
#include "pairs.inc"
#undef PAIR

static _Alignas(16) uint8_t arenas[2][1 << 23];

static snug_status invoke_on_pattern(snug_net *net) {
    for (size_t i = 0; i < snug_input_count(net); i++) {
        snug_tensor input = snug_input(net, i);
        bool is_index = input.type == SNUG_INT32 || input.type == SNUG_INT64 || input.type == SNUG_BOOL;
        for (size_t at = 0; at < input.bytes; at++) ((uint8_t *)input.data)[at] = is_index ? 0 : (uint8_t)(at * 7 % 64);
    }
    return snug_invoke(net);
}

static bool agree(const snug_program *first, const snug_program *second) {
    snug_net *a = NULL, *b = NULL;
    if (snug_start(first, arenas[0], sizeof arenas[0], &a) || snug_start(second, arenas[1], sizeof arenas[1], &b))
        return false;
    snug_status status = invoke_on_pattern(a);
    if (status != invoke_on_pattern(b)) return false;
    for (size_t i = 0; status == SNUG_OK && i < snug_output_count(a); i++) {
        snug_tensor x = snug_output(a, i), y = snug_output(b, i);
        if (strcmp(x.name, y.name) != 0 || memcmp(x.data, y.data, x.bytes) != 0) return false;
    }
    return true;
}

int main(void) {
    int count = 0;
#define PAIR(first, second) count += agree(&(first), &(second));
#include "pairs.inc"
    printf("%d agree\n", count);
    return 0;
}
