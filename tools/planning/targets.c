#include "planning/targets.h"

#include "support/failure.h"
#include <string.h>

static buffer every_target(void) {
    const named_target portable[] = {
        {"host", snug_native_target()}, {"portable", {SNUG_PORTABLE, 8}}, {"portable32", {SNUG_PORTABLE, 4}}};
    buffer targets = {0};
    append(&targets, portable, sizeof portable);
    for (snug_backend_id id = SNUG_BACKEND_COUNT - 1; id != SNUG_PORTABLE; id--) {
        const snug_backend *backend = snug_describe_backend(id);
        char *rest = NULL;
        for (char *name = strtok_r(format_text("%s", backend->targets), " ", &rest); name;
             name = strtok_r(NULL, " ", &rest))
            append(&targets, &(named_target){name, {id, backend->pointer_bytes}}, sizeof(named_target));
    }
    return targets;
}

static const char *target_names(void) {
    buffer targets = every_target(), names = {0};
    const named_target *each = (const void *)targets.data;
    for (size_t i = 0; i < targets.size / sizeof *each; i++) append_text(&names, "%s%s", i ? ", " : "", each[i].name);
    return names.data;
}

bool find_target(const char *name, named_target *target) {
    buffer targets = every_target();
    const named_target *each = (const void *)targets.data;
    for (size_t i = 0; i < targets.size / sizeof *each; i++) {
        *target = each[i];
        if (!strcmp(name, target->name)) return true;
    }
    return REFUSE("expected one of %s, but got '%s'", target_names(), name);
}
