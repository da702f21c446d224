/* Stands in for a camera's driver, which keeps only its latest few rows. */
#ifndef SENSOR_H
#define SENSOR_H

#include <stdint.h>

enum { SENSOR_WIDTH = 160, SENSOR_HEIGHT = 120, SENSOR_SCENES = 4 };

void sensor_start_frame(unsigned scene);

/* Sleeps until more rows have come. */
void sensor_wait(void);

/* A row of RGB565 pixels, or NULL if it has not come yet, or is gone. */
const uint16_t *sensor_row(uint32_t row);

#endif
