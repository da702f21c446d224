/* From a camera's RGB565 rows to the name of a digit. The frame never exists whole, and neither does the image that the
 * model sees. Whenever the next row has not come, the invoke pauses and the firmware is free to do something else. */
#include "digits.h"
#include "sensor.h"
#include <stdio.h>
#include <string.h>

_Static_assert(DIGITS_INPUT_0_BYTES == SENSOR_WIDTH * SENSOR_HEIGHT * 2, "the model was compiled for another camera");

static const char *const labels[] = {"zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"};

static _Alignas(16) uint8_t arena[DIGITS_ARENA_BYTES];

static bool row_is_ready(void *user, uint32_t row) {
    (void)user;
    return sensor_row(row) != NULL;
}

/* A camera's rows are asked for one at a time. */
static bool read_row(void *user, uint32_t row, uint32_t row_count, void *pixels, size_t bytes) {
    (void)user, (void)row_count;
    memcpy(pixels, sensor_row(row), bytes);
    return true;
}

static const char *likeliest_label(const int8_t *scores) {
    size_t best = 0;
    for (size_t i = 1; i < sizeof labels / sizeof *labels; i++)
        if (scores[i] > scores[best]) best = i;
    return labels[best];
}

int main(void) {
    static const snug_hooks hooks = {.read_rows = read_row, .row_is_ready = row_is_ready};
    snug_net *net;
    if (snug_start(&digits_program, arena, sizeof arena, &net) != SNUG_OK) return 1;
    snug_set_hooks(net, &hooks);
    for (unsigned scene = 0; scene < SENSOR_SCENES; scene++) {
        sensor_start_frame(scene);
        unsigned pauses = 0;
        snug_status status;
        for (; (status = snug_invoke_rows(net, UINT32_MAX)) == SNUG_PAUSED; pauses++) sensor_wait();
        if (status != SNUG_OK) return 1;
        printf("%s, after %u pauses\n", likeliest_label(snug_output(net, 0).data), pauses);
    }
    printf("an arena of %d bytes, for frames of %d\n", DIGITS_ARENA_BYTES, DIGITS_INPUT_0_BYTES);
    return 0;
}
