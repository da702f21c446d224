#include "report/facts.h"

size_t loading_bytes(const planned_model *planned) {
    size_t kept = planned->usage.head_bytes + planned->usage.tail_bytes;
    return planned->arena_bytes > kept ? planned->arena_bytes - kept : 0;
}

plan_facts facts_of_plan(const char *target, bool compiled, const planned_model *planned, const memory_map *map) {
    const plan_fact overall[] = {{{"target"}, .text = target},
                                 {{"mode"}, .text = mode_name(compiled)},
                                 {{"arena_bytes"}, .number = planned->arena_bytes},
                                 {{"head_bytes"}, .number = planned->usage.head_bytes},
                                 {{"tail_bytes"}, .number = planned->usage.tail_bytes},
                                 {{"loading_bytes"}, .number = loading_bytes(planned)},
                                 {{"program_bytes"}, .number = planned->built.table_bytes},
                                 {{"bound_bytes"}, .number = map->bound_bytes},
                                 {{"peak", "at"}, .text = peak_text(map)},
                                 {{"peak", "live_bytes"}, .number = map->slots[map->peak_time].live_bytes}};
    buffer all = {0};
    append(&all, overall, sizeof overall);
    for (snug_category category = 0; category < SNUG_CATEGORY_COUNT; category++) {
        const snug_tally *tally = &planned->usage.categories[category];
        const char *name = snug_category_name(category);
        const plan_fact tallied[] = {{{"categories", name, "used_bytes"}, .number = tally->used_bytes},
                                     {{"categories", name, "requested_bytes"}, .number = tally->requested_bytes},
                                     {{"categories", name, "count"}, .number = tally->count}};
        append(&all, tallied, sizeof tallied);
    }
    plan_facts facts = {.facts = (const void *)all.data, .count = all.size / sizeof(plan_fact)};
    for (uint32_t i = 0; i < planned->built.kernel_count; i++) add_word(&facts.kernels, planned->kernel_names[i]);
    return facts;
}
