#include "digits.h"
#include "seven.h"
#include <stdio.h>

static _Alignas(16) uint8_t arena[DIGITS_ARENA_BYTES];

int main(void) {
    snug_net *net;
    if (snug_start(&digits_program, arena, sizeof arena, &net) != SNUG_OK) return 1;
    draw_seven(snug_input(net, 0).data);
    if (snug_invoke(net) != SNUG_OK) return 1;
    printf("It is a %d\n", likeliest_digit(snug_output(net, 0).data));
    return 0;
}
