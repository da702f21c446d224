/* A camera as the command line describes it. */
#ifndef SNUG_TOOLS_CAMERAS_H
#define SNUG_TOOLS_CAMERAS_H

#include "support/failure.h"
#include <snug/camera.h>

/* Reads WxH:FORMAT into a camera's size and format. */
bool parse_camera(const char *text, snug_camera *camera);

bool parse_fit(const char *text, snug_fit *fit);

const char *pixel_format_name(const snug_pixel_format *format);

#endif
