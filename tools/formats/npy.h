/* NumPy's .npy files. */
#ifndef SNUG_TOOLS_NPY_H
#define SNUG_TOOLS_NPY_H

#include "formats/array.h"

/* Takes versions 1 to 3, either byte order and either order of axes. */
bool parse_npy(const void *bytes, size_t size, array *values);

bool write_npy(const array *values, buffer *file);

#endif
