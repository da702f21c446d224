/* A model that turns an input file into another model's input, such as sound into a spectrogram. */
#ifndef SNUG_TOOLS_FRONTEND_H
#define SNUG_TOOLS_FRONTEND_H

#include "running/input.h"

typedef struct frontend {
    snug_net *net;
    surveyed_model surveyed;
    size_t group; /* how many of its outputs, end to end, make a frame of the tensor that it feeds */
} frontend;

bool load_frontend(const snug_build_request *request, const snug_tensor *fed, frontend *loaded);

/* As decode_input, but by way of the front end unless that is NULL. It is reset first. */
bool decode_through(const frontend *front, const char *path, const buffer *contents, const snug_tensor *tensor,
                    const input_options *options, input_frames *frames);

#endif
