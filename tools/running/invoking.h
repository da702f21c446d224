/* Runs a net on this machine, and words its failures. */
#ifndef SNUG_TOOLS_INVOKING_H
#define SNUG_TOOLS_INVOKING_H

#include "running/input.h"

/* Resets a net of one input, runs each frame in turn, and gathers the frames of one output. */
bool invoke_from_reset(snug_net *net, const input_frames *frames, size_t output, buffer *results);

#endif
