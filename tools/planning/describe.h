/* Tensors and steps in words and in JSON. */
#ifndef SNUG_TOOLS_DESCRIBE_H
#define SNUG_TOOLS_DESCRIBE_H

#include "runtime/program.h"
#include "support/json.h"

const char *shape_text(const int32_t *dims, int32_t rank); /* [1, 49, 10, 1] */
const char *tensor_text(const snug_tensor *tensor);        /* 'name' int8 [1, 12], safe for a terminal */
const char *tensor_detail(const snug_tensor *tensor);      /* the same, with its size and quantization */
json_t *tensor_json(const snug_tensor *tensor);

#endif
