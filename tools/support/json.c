#include "support/json.h"

#include <math.h>

json_t *json_text(const char *untrusted) {
    json_t *text = json_string(untrusted);
    return text ? text : json_string(printable(untrusted));
}

json_t *json_finite(double number) { return isfinite(number) ? json_real(number) : json_null(); }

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
