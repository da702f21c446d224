#include "support/json_writer.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool is_utf8(const char *text) {
    uint32_t point = 0;
    for (size_t length = 0; *text; text += length)
        if (!(length = decode_utf8(text, &point))) return false;
    return true;
}

/* An escaped slash keeps "</script>" harmless inside a page. */
static void append_character(buffer *text, uint32_t point) {
    static const char special[] = "\"\\/\b\f\n\r\t", letters[] = "\"\\/bfnrt";
    const char *found = point < 0x80 ? strchr(special, (int)point) : NULL;
    if (found)
        append_text(text, "\\%c", letters[found - special]);
    else if (point >= ' ' && point < 0x80)
        append_text(text, "%c", (char)point);
    else if (point < 0x10000)
        append_text(text, "\\u%04X", point);
    else
        append_text(text, "\\u%04X\\u%04X", 0xd800 | (point - 0x10000) >> 10, 0xdc00 | (point & 0x3ff));
}

static void append_string(buffer *text, const char *untrusted) {
    append_text(text, "\"");
    for (const char *at = is_utf8(untrusted) ? untrusted : printable(untrusted); *at;) {
        uint32_t point = 0;
        at += decode_utf8(at, &point);
        append_character(text, point);
    }
    append_text(text, "\"");
}

static void start_line(json_writer *json) { append_text(&json->text, "\n%*s", 2 * (int)json->closers.size, ""); }

/* Writes what comes before a value, and returns the text to which to add it. */
static buffer *start_value(json_writer *json, const char *key) {
    if (json->has_member) append_text(&json->text, ",");
    if (json->closers.size) start_line(json);
    if (key) {
        append_string(&json->text, key);
        append_text(&json->text, ": ");
    }
    json->has_member = true;
    return &json->text;
}

static void open_value(json_writer *json, const char *key, const char brackets[2]) {
    append(start_value(json, key), &brackets[0], 1);
    append(&json->closers, &brackets[1], 1);
    json->has_member = false;
}

void open_object(json_writer *json, const char *key) { open_value(json, key, "{}"); }
void open_array(json_writer *json, const char *key) { open_value(json, key, "[]"); }

void close_value(json_writer *json) {
    char closer = json->closers.data[--json->closers.size];
    if (json->has_member) start_line(json);
    append_text(&json->text, "%c%s", closer, json->closers.size ? "" : "\n");
    json->has_member = true;
}

void put_text(json_writer *json, const char *key, const char *untrusted) {
    if (untrusted)
        append_string(start_value(json, key), untrusted);
    else
        append_text(start_value(json, key), "null");
}

void put_count(json_writer *json, const char *key, uint64_t count) {
    append_text(start_value(json, key), "%" PRIu64, count);
}

void put_truth(json_writer *json, const char *key, bool truth) {
    append_text(start_value(json, key), "%s", truth ? "true" : "false");
}

static void put_integer(json_writer *json, const char *key, int32_t number) {
    append_text(start_value(json, key), "%" PRId32, number);
}

/* Nine digits give back every float. JSON has no NaN or infinity. */
static void put_real(json_writer *json, const char *key, float number) {
    buffer *text = start_value(json, key);
    const char *digits = format_text("%.9g", number), *exponent = strchr(digits, 'e');
    if (!isfinite(number))
        append_text(text, "null");
    else if (exponent)
        append_text(text, "%.*se%ld", (int)(exponent - digits), digits, strtol(exponent + 1, NULL, 10));
    else
        append_text(text, "%s%s", digits, strchr(digits, '.') ? "" : ".0");
}

void put_tensor(json_writer *json, const snug_tensor *tensor) {
    open_object(json, NULL);
    put_text(json, "name", tensor->name);
    put_integer(json, "index", tensor->index);
    put_text(json, "type", snug_type_name(tensor->type));
    open_array(json, "shape");
    for (int32_t axis = 0; axis < tensor->rank; axis++) put_integer(json, NULL, tensor->dims[axis]);
    close_value(json);
    put_count(json, "bytes", tensor->bytes);
    put_real(json, "scale", tensor->scale);
    put_integer(json, "zero_point", tensor->zero_point);
    if (tensor->channel_scales) {
        open_array(json, "channel_scales");
        for (int32_t i = 0; i < tensor->dims[tensor->channel_axis]; i++)
            put_real(json, NULL, tensor->channel_scales[i]);
        close_value(json);
        put_integer(json, "channel_axis", tensor->channel_axis);
    }
    close_value(json);
}
