#include "formats/npy.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const char magic[6] = "\x93NUMPY";
enum { LENGTH_AT = sizeof magic + 2, DATA_ALIGNMENT = 64 };

static const struct {
    const char *code;
    snug_type type;
} dtypes[] = {{"b1", SNUG_BOOL},   {"i1", SNUG_INT8},    {"i2", SNUG_INT16},   {"i4", SNUG_INT32},
              {"i8", SNUG_INT64},  {"u1", SNUG_UINT8},   {"u2", SNUG_UINT16},  {"u4", SNUG_UINT32},
              {"u8", SNUG_UINT64}, {"f2", SNUG_FLOAT16}, {"f4", SNUG_FLOAT32}, {"f8", SNUG_FLOAT64}};

/* The text after a key of the header's dictionary, or "". */
static const char *value_of(const char *header, const char *key) {
    const char *at = strstr(header, key);
    return at ? at + strlen(key) + strspn(at + strlen(key), "'\": ") : "";
}

static bool parse_dtype(const char *text, snug_type *type) {
    int length = (int)strcspn(text, "'\"");
    for (size_t i = 0; i < COUNT_OF(dtypes); i++) {
        *type = dtypes[i].type;
        if (length == 3 && strchr("<>|=", *text) && !strncmp(text + 1, dtypes[i].code, 2)) return true;
    }
    return REFUSE("expected an array of integers, floats or booleans, but its dtype is '%.*s'",
                  length < 20 ? length : 20, text);
}

static bool parse_shape(const char *text, array *values) {
    if (*text++ != '(') return REFUSE("its header has no shape");
    values->count = 1;
    while (*(text += strspn(text, ", L")) != ')') {
        char *end = NULL;
        unsigned long long extent = strtoull(text, &end, 10);
        if (!isdigit((unsigned char)*text) || extent > INT32_MAX || values->count * extent > INT32_MAX)
            return REFUSE("its shape is damaged or too large");
        if (values->rank == MAX_ARRAY_RANK) return REFUSE("expected at most %d axes, but it has more", MAX_ARRAY_RANK);
        values->dims[values->rank++] = (int32_t)extent;
        values->count *= extent;
        text = end;
    }
    return true;
}

/* Where an element lies when the first axis changes fastest. */
static size_t fortran_position(const array *values, size_t index) {
    size_t position = 0;
    for (int32_t axis = values->rank - 1; axis >= 0; axis--) {
        size_t extent = (size_t)values->dims[axis];
        position = position * extent + index % extent;
        index /= extent;
    }
    return position;
}

static void gather_elements(const uint8_t *from, bool fortran, bool big_endian, array *values) {
    size_t width = snug_type_bytes(values->type);
    uint8_t *to = allocate(values->count, width);
    values->data = to;
    for (size_t i = 0; i < values->count; i++) {
        const uint8_t *element = from + width * (fortran ? fortran_position(values, i) : i);
        for (size_t byte = 0; byte < width; byte++) *to++ = element[big_endian ? width - 1 - byte : byte];
    }
}

bool parse_npy(const void *bytes, size_t size, array *values) {
    const uint8_t *file = bytes;
    if (size < LENGTH_AT + 4 || memcmp(file, magic, sizeof magic) != 0)
        return REFUSE("not a .npy file: it does not start with \\x93NUMPY");
    unsigned version = file[sizeof magic];
    if (version < 1 || version > 3) return REFUSE("expected .npy version 1, 2 or 3, but it is %u", version);
    size_t header_at = LENGTH_AT + (version == 1 ? 2 : 4), header_bytes = 0;
    memcpy(&header_bytes, file + LENGTH_AT, header_at - LENGTH_AT);
    if (header_bytes > size - header_at) return REFUSE("its header of %zu bytes is cut short", header_bytes);

    buffer header = {0};
    append(&header, file + header_at, header_bytes);
    const char *dtype = value_of(header.data, "descr");
    *values = (array){0};
    if (!parse_dtype(dtype, &values->type) || !parse_shape(value_of(header.data, "shape"), values)) return false;
    size_t expected = values->count * snug_type_bytes(values->type), actual = size - header_at - header_bytes;
    if (actual != expected) return REFUSE("its header promises %zu bytes of data, but it has %zu", expected, actual);
    gather_elements(file + size - actual, *value_of(header.data, "fortran_order") == 'T', *dtype == '>', values);
    return true;
}

bool write_npy(const array *values, buffer *file) {
    const char *code = NULL;
    for (size_t i = 0; i < COUNT_OF(dtypes); i++)
        if (dtypes[i].type == values->type) code = dtypes[i].code;
    if (!code) return REFUSE(".npy has no type for %s", snug_type_name(values->type));
    buffer header = {0};
    append_text(&header, "{'descr': '%c%s', 'fortran_order': False, 'shape': (", code[1] == '1' ? '|' : '<', code);
    for (int32_t axis = 0; axis < values->rank; axis++) append_text(&header, "%d, ", values->dims[axis]);
    append_text(&header, ")}");
    append_text(&header, "%*s", (int)(DATA_ALIGNMENT - (LENGTH_AT + 2 + header.size) % DATA_ALIGNMENT), "\n");
    append(file, magic, sizeof magic);
    append(file, (uint8_t[]){1, 0, (uint8_t)header.size, (uint8_t)(header.size >> 8)}, 4);
    append(file, header.data, header.size);
    append(file, values->data, values->count * snug_type_bytes(values->type));
    return true;
}
