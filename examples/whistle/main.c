/* A lamp that a rising whistle turns on and a falling one turns off. The model listens to the last half second, but
 * each invoke is given only the newest samples, and computes only what they change. */
#include "board.h"
#include "microphone.h"
#include "whistle.h"
#include <stdio.h>
#include <stdlib.h>

enum { HOP = WHISTLE_INPUT_0_BYTES };
enum { NOTHING, RISING, FALLING };  /* the model's classes */
enum { SURE = 102, SURE_HOPS = 3 }; /* 102 stands for a probability of 0.9 */

_Static_assert(WHISTLE_INPUT_0_TYPE == SNUG_INT8 && WHISTLE_INPUT_0_ZERO_POINT == 0, "it takes a sample's top byte");

static _Alignas(16) uint8_t arena[WHISTLE_ARENA_BYTES];
static int16_t samples[HOP];

static void require(snug_status status) {
    if (status == SNUG_OK) return;
    printf("failed: %s\n", snug_status_text(status));
    exit(EXIT_FAILURE);
}

static int listen(snug_net *net) {
    int8_t *newest = snug_input(net, 0).data;
    for (int i = 0; i < HOP; i++) newest[i] = (int8_t)(samples[i] / 256);
    require(snug_invoke(net));
    const int8_t *scores = snug_output(net, 0).data;
    return scores[RISING] >= SURE ? RISING : scores[FALLING] >= SURE ? FALLING : NOTHING;
}

int main(void) {
    snug_net *net;
    require(snug_start(&whistle_program, arena, sizeof arena, &net));
    unsigned long hops = 0, most_instructions = 0;
    int latest = NOTHING, streak = 0;
    while (microphone_read(samples, HOP)) {
        board_start_counting();
        int heard = listen(net);
        unsigned long spent = board_instructions();
        if (spent > most_instructions) most_instructions = spent;
        hops++;

        /* A whistle stays in the window for many hops, and should count once. */
        streak = heard == latest ? streak + 1 : 1;
        latest = heard;
        if (heard != NOTHING && streak == SURE_HOPS)
            printf("%lu ms: %s\n", hops * HOP * 1000 / MICROPHONE_RATE, heard == RISING ? "lamp on" : "lamp off");
    }
    printf("%lu hops of %d samples, each at most %lu instructions, in an arena of %u bytes\n", hops, HOP,
           most_instructions, (unsigned)sizeof arena);
    return EXIT_SUCCESS;
}
