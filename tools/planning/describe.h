/* Tensors in words. */
#ifndef SNUG_TOOLS_DESCRIBE_H
#define SNUG_TOOLS_DESCRIBE_H

#include "runtime/program.h"
#include "support/buffer.h"

const char *shape_text(const int32_t *dims, int32_t rank); /* [1, 49, 10, 1] */
const char *tensor_text(const snug_tensor *tensor);        /* 'name' int8 [1, 12], safe for a terminal */

/* A line about one of a net's inputs or the outputs that follow them, with its size and quantization. */
const char *placed_tensor_text(const snug_tensor *tensor, uint32_t position, uint32_t input_count);

#endif
