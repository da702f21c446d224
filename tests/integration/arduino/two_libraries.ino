// Each library has its own copy of the runtime.
#include <fast.h>
#include <small.h>

#include "seven.h"

alignas(16) static uint8_t arena[FAST_ARENA_BYTES];

static int digit_seen_by(const snug_program *program) {
    snug_net *net;
    if (snug_start(program, arena, sizeof arena, &net) != SNUG_OK) return -1;
    draw_seven(static_cast<int8_t *>(snug_input(net, 0).data));
    return snug_invoke(net) == SNUG_OK ? likeliest_digit(static_cast<int8_t *>(snug_output(net, 0).data)) : -1;
}

void setup() {
    Serial.print("They see ");
    Serial.print(digit_seen_by(&small_program));
    Serial.println(digit_seen_by(&fast_program));
}

void loop() {}
