/* Turns a file of any supported kind into frames for an input tensor. */
#ifndef SNUG_TOOLS_INPUT_H
#define SNUG_TOOLS_INPUT_H

#include "formats/array.h"
#include "formats/image.h"
#include "planning/survey.h"
#include "support/paths.h"

#define IMAGE_EXTENSIONS ".png .jpg .jpeg"

/* Formats that are neither read nor written, and that nobody means to be raw bytes. */
#define FOREIGN_EXTENSIONS                                                                                             \
    C_EXTENSIONS " .npz .pkl .pt .mat .h5 .parquet .xls .xlsx .ods .jsonl .xml .yaml .yml .bmp .gif .webp .tif .tiff " \
                 ".heic .pgm .ppm .svg .mp3 .flac .ogg .m4a .aiff .zip .gz"

typedef struct real_range {
    double low, high;
    bool given;
} real_range;

/* What a file's numbers are to a quantized tensor. */
typedef enum number_meaning { NUMBERS_UNSTATED, NUMBERS_REAL, NUMBERS_STORED } number_meaning;

typedef struct input_options {
    real_range pixels;         /* the real values of black and of white */
    background behind;         /* an image's transparent pixels */
    const snug_camera *camera; /* whose frame the tensor is, or NULL */
    number_meaning numbers;
    bool skips_columns; /* of a table, the first `skipped_columns` and no others */
    size_t skipped_columns;
    uint32_t rate;               /* to resample sound to, or 0 */
    uint32_t stride;             /* from the start of one frame of sound to the next; 0 for a frame's length */
    size_t frontend_group;       /* how many frames of a front end make one of the model's; 0 without one */
    bool drops_short_end;        /* of sound, if that would fill less than half of a further frame of the model's */
    size_t frame_count;          /* that the user stated, or 0 */
    const surveyed_model *model; /* that the tensor belongs to, or NULL */
} input_options;

typedef struct input_frames {
    buffer bytes;
    size_t count; /* 0 for a tensor of no bytes, whose file cannot tell */
    buffer note;  /* what was done to the data, for the user to check */
    int rate;     /* of sound, after any resampling; otherwise 0 */
    bool is_image;
} input_frames;

/* The path's extension says what the contents are. */
bool decode_input(const char *path, const buffer *contents, const snug_tensor *tensor, const input_options *options,
                  input_frames *frames);

#endif
