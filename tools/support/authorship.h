/* Tells the files that Snug wrote, and may write again, from the user's own. */
#ifndef SNUG_TOOLS_AUTHORSHIP_H
#define SNUG_TOOLS_AUTHORSHIP_H

#include "support/buffer.h"
#include <snug/snug.h>

/* Every source file that Snug writes starts with this. */
#define MADE_BY_ANY_SNUG "/* Made by snug "
#define MADE_BY_SNUG MADE_BY_ANY_SNUG SNUG_VERSION

typedef enum author { AUTHOR_OTHER, AUTHOR_THIS_VERSION, AUTHOR_ANOTHER_VERSION } author;

/* Line ends and a byte order mark, which version control and editors change, make no difference. */
author author_of(const buffer *source);

bool is_source(const char *path); /* by its name */

enum { TFLITE_HEADER_BYTES = 8 }; /* an offset, then the identifier */

bool has_tflite_identifier(const buffer *bytes);
bool is_model_file(const char *path);

#endif
