#include "Arduino.h"

extern "C" {
#include "board.h"
}

Console Serial;

unsigned long micros() { return board_instructions(); }

/* It loops once. */
int main() {
    board_start_counting();
    setup();
    loop();
}
