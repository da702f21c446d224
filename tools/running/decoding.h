/* What the decoders of each kind of input file share. */
#ifndef SNUG_TOOLS_DECODING_H
#define SNUG_TOOLS_DECODING_H

#include "running/input.h"

typedef struct decoding {
    const buffer *contents;
    const snug_tensor *tensor;
    size_t count;     /* of its elements */
    snug_shape shape; /* its own, without the axes of 1 */
    const input_options *options;
    input_frames *frames;
} decoding;

void add_note(const decoding *job, const char *format, ...) SNUG_PRINTF(2, 3);

/* Appends whole frames of real values, quantized if the tensor is. */
bool take_real(const decoding *job, const array *values, size_t *clipped);

bool decode_npy(const decoding *job);
bool decode_text(const decoding *job);
bool decode_image(const decoding *job);
bool decode_sound(const decoding *job);

#endif
