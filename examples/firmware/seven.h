/* The input and output of the digits model, in place of a camera and an application. Valid as C and as C++. */
#ifndef SEVEN_H
#define SEVEN_H

#include <stdint.h>

enum { IMAGE_SIDE = 32, DIGIT_COUNT = 10 };

/* Draws a 7 in light ink on dark paper. */
static inline void draw_seven(int8_t *pixels) {
    for (int y = 0; y < IMAGE_SIDE; y++) {
        int left = y < 6 ? 6 : 21 - y / 2, right = y < 6 ? 26 : left + 7;
        for (int x = 0; x < IMAGE_SIDE; x++) pixels[y * IMAGE_SIDE + x] = x >= left && x < right ? INT8_MAX : INT8_MIN;
    }
}

static inline int likeliest_digit(const int8_t *scores) {
    int best = 0;
    for (int digit = 1; digit < DIGIT_COUNT; digit++)
        if (scores[digit] > scores[best]) best = digit;
    return best;
}

#endif
