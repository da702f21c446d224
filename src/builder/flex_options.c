#include "builder/flex_options.h"

#include "model/flexbuffer.h"

static snug_status read_flex_option(snug_node *node, const char *name, bool required, double *value) {
    snug_flex_result result = snug_flex_number(node->source.custom_options, name, value);
    SNUG_REQUIRE(node, result != SNUG_FLEX_DAMAGED, "its options are not a sound FlexBuffers map");
    SNUG_REQUIRE(node, result != SNUG_FLEX_NOT_A_NUMBER, "its option %s is not a number", name);
    SNUG_REQUIRE(node, result == SNUG_FLEX_FOUND || !required, "its option %s is missing", name);
    return SNUG_OK;
}

static int32_t flex_option_within(snug_node *node, const char *name, double value, int32_t min, int32_t max) {
    if (value >= min && value <= max) return (int32_t)value;
    if (value >= INT32_MIN && value <= INT32_MAX)
        snug_refuse(node, SNUG_ERROR_MALFORMED, "its option %s is %d; expected %d to %d", name, (int)value, (int)min,
                    (int)max);
    else
        snug_refuse(node, SNUG_ERROR_MALFORMED, "its option %s is not a 32-bit integer", name);
    return min;
}

int32_t snug_flex_option_int(snug_node *node, const char *name, int32_t min, int32_t max) {
    double value = min;
    read_flex_option(node, name, true, &value);
    return flex_option_within(node, name, value, min, max);
}

int32_t snug_flex_option_int_or(snug_node *node, const char *name, int32_t min, int32_t max, int32_t fallback) {
    double value = fallback;
    read_flex_option(node, name, false, &value);
    return flex_option_within(node, name, value, min, max);
}

float snug_flex_option_real(snug_node *node, const char *name) {
    double value = 0;
    read_flex_option(node, name, true, &value);
    return (float)value;
}
