/* A model in C source, as a list of numbers or as a string. */
#ifndef SNUG_TOOLS_C_ARRAY_H
#define SNUG_TOOLS_C_ARRAY_H

#include "support/failure.h"

/* Finds the one array that is a .tflite file, among whatever else the source holds. */
bool parse_c_array(const void *bytes, size_t size, buffer *model);

#endif
