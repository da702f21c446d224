/* Turns a file of any supported kind into frames for an input tensor. */
#ifndef SNUG_TOOLS_INPUT_H
#define SNUG_TOOLS_INPUT_H

#include "formats/array.h"

typedef struct real_range {
    double low, high;
    bool given;
} real_range;

/* What a file's numbers are to a quantized tensor. */
typedef enum number_meaning { NUMBERS_UNSTATED, NUMBERS_REAL, NUMBERS_STORED } number_meaning;

typedef struct input_options {
    real_range pixels; /* the real values of black and of white */
    number_meaning numbers;
} input_options;

typedef struct input_frames {
    buffer bytes;
    size_t count; /* 0 for a tensor of no bytes, whose file cannot tell */
    buffer note;  /* what was done to the data, for the user to check */
    bool is_image;
} input_frames;

/* The path's extension says what the contents are. */
bool decode_input(const char *path, const buffer *contents, const snug_tensor *tensor, const input_options *options,
                  input_frames *frames);

#endif
