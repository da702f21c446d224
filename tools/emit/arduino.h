/* What makes a folder of compiled models, in its src/, a library for Arduino and PlatformIO. */
#ifndef SNUG_TOOLS_ARDUINO_H
#define SNUG_TOOLS_ARDUINO_H

#include "emit/emit.h"

/* Stages both manifests. The library is named after its folder. */
bool stage_library_manifests(const char *library);

/* Stages a sketch that runs the model, unless that needs a shared arena. */
bool stage_example_sketch(const compiled_model *model, const char *library);

#endif
