/* Writes the JSON of inspect and plan, which must build where Jansson is not to be had. The layout is Jansson's. */
#ifndef SNUG_TOOLS_JSON_WRITER_H
#define SNUG_TOOLS_JSON_WRITER_H

#include "support/buffer.h"
#include <snug/snug.h>

/* All zero is empty. The text is ASCII, and ends in a newline once the outermost value is closed. */
typedef struct json_writer {
    buffer text;
    buffer closers; /* a bracket for each object or array that is open */
    bool has_member;
} json_writer;

/* `key` is NULL for the outermost value, and inside an array. */
void open_object(json_writer *json, const char *key);
void open_array(json_writer *json, const char *key);
void close_value(json_writer *json);

void put_text(json_writer *json, const char *key, const char *untrusted); /* null for NULL; printable if not UTF-8 */
void put_count(json_writer *json, const char *key, uint64_t count);
void put_truth(json_writer *json, const char *key, bool truth);
void put_tensor(json_writer *json, const snug_tensor *tensor);

#endif
