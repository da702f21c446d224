/* Finds options that are newer than the schema that Snug knows. */
#ifndef SNUG_MODEL_OPTIONS_H
#define SNUG_MODEL_OPTIONS_H

#include "model/model.h"

/* The slot of the first such option that an operator sets, or -1. Converters leave out an option that has its default
 * value, so one that is there asks for something. */
int32_t snug_unknown_option(const snug_model_operator *op);

#endif
