#include "model/flexbuffer.h"

#include <string.h>

/* The upper six bits of a type byte. The lower two give the width of what an offset points to. */
enum {
    FLEX_NULL,
    FLEX_INT,
    FLEX_UINT,
    FLEX_FLOAT,
    FLEX_INDIRECT_INT = 6,
    FLEX_INDIRECT_UINT,
    FLEX_INDIRECT_FLOAT,
    FLEX_MAP,
    FLEX_BOOL = 26
};

/* Positions are 64 bits wide and wrap, so one that a bad offset puts before the start is far past the end. */
typedef struct flex_reader {
    const uint8_t *bytes;
    uint32_t size;
    bool damaged;
} flex_reader;

static uint64_t flex_unsigned(flex_reader *reader, uint64_t at, uint64_t width) {
    if (!width || width > 8 || (width & (width - 1)) || at > reader->size || width > reader->size - at) {
        reader->damaged = true;
        return 0;
    }
    uint64_t value = 0;
    while (width--) value = value << 8 | reader->bytes[at + width];
    return value;
}

/* Offsets point backwards from where they are stored. */
static uint64_t flex_follow(flex_reader *reader, uint64_t at, uint64_t width) {
    uint64_t offset = flex_unsigned(reader, at, width);
    if (offset > at) reader->damaged = true;
    return at - offset;
}

static bool flex_key_is(flex_reader *reader, uint64_t at, const char *key) {
    for (;; at++, key++) {
        if (flex_unsigned(reader, at, 1) != (uint8_t)*key) return false;
        if (!*key) return true;
    }
}

static double flex_real(uint64_t bits, uint32_t width) {
    uint32_t low = (uint32_t)bits;
    float narrow;
    double wide;
    memcpy(&narrow, &low, sizeof narrow);
    memcpy(&wide, &bits, sizeof wide);
    return width == sizeof narrow ? (double)narrow : wide;
}

static snug_flex_result flex_value(flex_reader *reader, uint64_t at, uint32_t width, uint32_t type_byte,
                                   double *value) {
    uint32_t type = type_byte >> 2;
    if (type >= FLEX_INDIRECT_INT && type <= FLEX_INDIRECT_FLOAT) {
        at = flex_follow(reader, at, width);
        width = 1u << (type_byte & 3);
        type -= FLEX_INDIRECT_INT - FLEX_INT;
    }
    uint64_t bits = flex_unsigned(reader, at, width), sign = (uint64_t)1 << ((8 * width - 1) & 63);
    if (reader->damaged || (type == FLEX_FLOAT && width < sizeof(float))) return SNUG_FLEX_DAMAGED;
    if (type == FLEX_NULL) return SNUG_FLEX_ABSENT;
    if (type > FLEX_FLOAT && type != FLEX_BOOL) return SNUG_FLEX_NOT_A_NUMBER;
    *value = type == FLEX_FLOAT ? flex_real(bits, width)
             : type == FLEX_INT ? (double)(int64_t)((bits ^ sign) - sign)
                                : (double)bits;
    return SNUG_FLEX_FOUND;
}

snug_flex_result snug_flex_number(snug_vector map, const char *key, double *value) {
    if (!map.count) return SNUG_FLEX_ABSENT;
    flex_reader reader = {map.data, map.count, false};
    /* The bytes end with the root's offset, its type, and the offset's width. */
    uint64_t end = map.count, root_width = flex_unsigned(&reader, end - 1, 1);
    uint64_t root_type = flex_unsigned(&reader, end - 2, 1), width = (uint64_t)1 << (root_type & 3);
    uint64_t values = flex_follow(&reader, end - 2 - root_width, root_width);
    if (root_type >> 2 != FLEX_MAP) return SNUG_FLEX_DAMAGED;

    /* Before a map's values come its keys' offset, their width and the count; after them, a type byte for each. */
    uint64_t keys = flex_follow(&reader, values - 3 * width, width);
    uint64_t key_width = flex_unsigned(&reader, values - 2 * width, width);
    uint64_t count = flex_unsigned(&reader, values - width, width);
    if (count > map.count) return SNUG_FLEX_DAMAGED;
    for (uint64_t i = 0; i < count && !reader.damaged; i++) {
        if (!flex_key_is(&reader, flex_follow(&reader, keys + i * key_width, key_width), key)) continue;
        uint32_t type_byte = (uint32_t)flex_unsigned(&reader, values + count * width + i, 1);
        return flex_value(&reader, values + i * width, (uint32_t)width, type_byte, value);
    }
    return reader.damaged ? SNUG_FLEX_DAMAGED : SNUG_FLEX_ABSENT;
}
