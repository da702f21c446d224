/* Looks numbers up in a FlexBuffers map, which is how models store the options of operators that go by name. Every
 * access is checked, and the bytes need no alignment. */
#ifndef SNUG_MODEL_FLEXBUFFER_H
#define SNUG_MODEL_FLEXBUFFER_H

#include "model/flatbuffer.h"

typedef enum snug_flex_result {
    SNUG_FLEX_FOUND,
    SNUG_FLEX_ABSENT, /* also for a null value, and for no bytes at all */
    SNUG_FLEX_NOT_A_NUMBER,
    SNUG_FLEX_DAMAGED /* also for a root that is not a map */
} snug_flex_result;

/* Stores the integer, float or bool under `key`. `value` is left alone unless one is found. */
snug_flex_result snug_flex_number(snug_vector map, const char *key, double *value);

#endif
