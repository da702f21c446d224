/* A model in C source, as `xxd -i` writes it. */
#ifndef SNUG_TOOLS_C_ARRAY_H
#define SNUG_TOOLS_C_ARRAY_H

#include "support/failure.h"

/* Finds the one list of bytes that is a .tflite file, among whatever else the source holds. */
bool parse_c_array(const void *bytes, size_t size, buffer *model);

#endif
