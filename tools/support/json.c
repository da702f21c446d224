#include "support/json.h"

#include <math.h>

json_t *json_text(const char *untrusted) {
    json_t *text = json_string(untrusted);
    return text ? text : json_string(printable(untrusted));
}

json_t *json_finite(double number) { return isfinite(number) ? json_real(number) : json_null(); }

json_t *tensor_json(const snug_tensor *tensor) {
    json_t *shape = json_array();
    for (int32_t axis = 0; axis < tensor->rank; axis++) json_array_append_new(shape, json_integer(tensor->dims[axis]));
    json_t *object = json_pack("{so si ss so so so si}", "name", json_text(tensor->name), "index", tensor->index,
                               "type", snug_type_name(tensor->type), "shape", shape, "bytes", json_count(tensor->bytes),
                               "scale", json_finite(tensor->scale), "zero_point", tensor->zero_point);
    if (tensor->channel_scales) {
        json_t *scales = json_array();
        for (int32_t channel = 0; channel < tensor->dims[tensor->channel_axis]; channel++)
            json_array_append_new(scales, json_finite(tensor->channel_scales[channel]));
        json_object_set_new(object, "channel_scales", scales);
        json_object_set_new(object, "channel_axis", json_integer(tensor->channel_axis));
    }
    return object;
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
