/* Takes a compiled program's weights out of its tables, so that they can be linked elsewhere. */
#ifndef SNUG_TOOLS_WEIGHTS_H
#define SNUG_TOOLS_WEIGHTS_H

#include "planning/planned.h"

/* Both arrays are a multiple of 16 bytes long. The program finds its weights as a loaded one finds its model. */
typedef struct program_image {
    buffer tables, weights;
    size_t layout_at; /* from the start of the tables */
} program_image;

program_image whole_image(const planned_model *planned);

/* Weights are the constant operands of steps: filters, biases, scales and look-up tables. */
program_image image_with_weights_apart(const planned_model *planned, const snug_options *options);

#endif
