#include "planning/targets.h"

#include "support/failure.h"
#include <string.h>

bool find_target(const char *name, named_target *target) {
    const named_target targets[] = {
        {"host", snug_native_target()},   {"portable", {SNUG_PORTABLE, 8}}, {"cortex-m0", {SNUG_PORTABLE, 4}},
        {"cortex-m4", {SNUG_ARM_DSP, 4}}, {"cortex-m7", {SNUG_ARM_DSP, 4}}, {"cortex-m33", {SNUG_ARM_DSP, 4}},
        {"cortex-m55", {SNUG_HELIUM, 4}}, {"rv32", {SNUG_PORTABLE, 4}},
    };
    buffer names = {0};
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        *target = targets[i];
        if (!strcmp(name, target->name)) return true;
        append_text(&names, "%s%s", i ? ", " : "", target->name);
    }
    return REFUSE("expected one of %s, but got '%s'", names.data, name);
}
