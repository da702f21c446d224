/* What Jansson needs to take a model's names and numbers. */
#ifndef SNUG_TOOLS_JSON_H
#define SNUG_TOOLS_JSON_H

#include "support/buffer.h"
#include <jansson.h>
#include <snug/snug.h>

json_t *json_text(const char *untrusted); /* itself if it is UTF-8, else made printable */
json_t *json_finite(double number);       /* null for NaN and the infinities, which JSON lacks */
static inline json_t *json_count(uint64_t count) { return json_integer((json_int_t)count); }
json_t *tensor_json(const snug_tensor *tensor);

/* An object's members: 0 and NULL if they are missing or of another kind. */
static inline uint64_t count_in(const json_t *object, const char *key) {
    return (uint64_t)json_integer_value(json_object_get(object, key));
}
static inline const char *text_in(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

uint64_t sum_of(const json_t *objects, const char *key); /* over an array */

/* Both take over the caller's reference. */
buffer json_to_text(json_t *value);
void print_json(json_t *value);

#endif
