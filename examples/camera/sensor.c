#include "sensor.h"

#include <string.h>

enum { KEPT_ROWS = 2, DRAWING_SIDE = 16, MOST_INK = 9, MARGIN = (SENSOR_WIDTH - SENSOR_HEIGHT) / 2 };

static const char inks[] = " .:-=+*#%@";
static const char drawings[][DRAWING_SIDE * DRAWING_SIDE + 1] = {
#include "../cascade/frames.inc"
};
static const unsigned handwritten[SENSOR_SCENES] = {0, 2, 3, 5};

static const char *drawing;
static uint16_t rows[KEPT_ROWS][SENSOR_WIDTH];
static uint32_t rows_sent;

/* Yellow chalk on a dark blue board, which hangs on a white wall. */
static uint16_t scene_pixel(uint32_t x, uint32_t y) {
    if (x < MARGIN || x >= MARGIN + SENSOR_HEIGHT) return UINT16_MAX;
    char mark = drawing[y * DRAWING_SIDE / SENSOR_HEIGHT * DRAWING_SIDE + (x - MARGIN) * DRAWING_SIDE / SENSOR_HEIGHT];
    unsigned ink = (unsigned)(strchr(inks, mark) - inks);
    return (uint16_t)(31 * ink / MOST_INK << 11 | 63 * ink / MOST_INK << 5 | 8);
}

void sensor_start_frame(unsigned scene) {
    drawing = drawings[handwritten[scene]];
    rows_sent = 0;
}

void sensor_wait(void) {
    for (uint32_t end = rows_sent + KEPT_ROWS; rows_sent < end && rows_sent < SENSOR_HEIGHT; rows_sent++)
        for (uint32_t x = 0; x < SENSOR_WIDTH; x++) rows[rows_sent % KEPT_ROWS][x] = scene_pixel(x, rows_sent);
}

const uint16_t *sensor_row(uint32_t row) {
    return row < rows_sent && row + KEPT_ROWS >= rows_sent ? rows[row % KEPT_ROWS] : NULL;
}
