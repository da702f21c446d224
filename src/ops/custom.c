#include "ops/custom.h"

#include <string.h>

const snug_custom_operator *snug_find_custom(const snug_options *options, const char *name) {
    for (size_t i = 0; options->custom_operators && i < options->custom_operator_count; i++) {
        const snug_custom_operator *custom = options->custom_operators[i];
        if (custom && custom->name && !strcmp(custom->name, name)) return custom;
    }
    return NULL;
}

snug_status snug_prepare_custom(snug_node *node, const snug_custom_operator *custom) {
    return snug_refuse(node, SNUG_ERROR_UNSUPPORTED, "custom operator %s cannot be prepared yet", custom->name);
}
