#include "support/json.h"

#include "support/json_writer.h"
#include <math.h>

json_t *json_text(const char *untrusted) {
    json_t *text = json_string(untrusted);
    return text ? text : json_string(printable(untrusted));
}

json_t *json_finite(double number) { return isfinite(number) ? json_real(number) : json_null(); }

json_t *tensor_json(const snug_tensor *tensor) {
    json_writer json = {0};
    put_tensor(&json, tensor);
    return json_loads(json.text.data, 0, NULL);
}

static int append_json(const char *data, size_t size, void *text) {
    append(text, data, size);
    return 0;
}

buffer json_to_text(json_t *value) {
    buffer text = {0};
    /* Nine digits give back every float. An escaped slash keeps "</script>" harmless inside a page. */
    json_dump_callback(value, append_json, &text,
                       JSON_INDENT(2) | JSON_ENSURE_ASCII | JSON_ESCAPE_SLASH | JSON_REAL_PRECISION(9));
    append_text(&text, "\n");
    json_decref(value);
    return text;
}

void print_json(json_t *value) { fputs(json_to_text(value).data, stdout); }

uint64_t sum_of(const json_t *objects, const char *key) {
    uint64_t sum = 0;
    for (size_t i = 0; i < json_array_size(objects); i++) sum += count_in(json_array_get(objects, i), key);
    return sum;
}
