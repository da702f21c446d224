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

static void add_hop_choice(buffer *all, const char *group, const char *name, hop_choice choice) {
    const plan_fact facts[] = {{{group, name, "macs"}, .number = choice.macs},
                               {{group, name, "arena_bytes"}, .number = choice.arena_bytes}};
    if (choice.arena_bytes) append(all, facts, sizeof facts);
}

void add_hop_facts(plan_facts *plan, const hop_study *study) {
    const plan_fact chosen[] = {{{"hop", "steps"}, .number = study->planned.steps},
                                {{"hop", "window_steps"}, .number = study->whole_window.steps},
                                {{"hop", "macs"}, .number = study->planned.macs},
                                {{"hop", "reused_macs"}, .number = study->whole_window.macs - study->planned.macs},
                                {{"hop", "kept_bytes"}, .number = study->kept_bytes}};
    buffer all = {0};
    append(&all, plan->facts, plan->count * sizeof *plan->facts);
    append(&all, chosen, sizeof chosen);
    add_hop_choice(&all, "hop", "whole_window", study->whole_window);
    add_hop_choice(&all, "hop", "for_ram", study->for_ram);
    add_hop_choice(&all, "hop", "for_speed", study->for_speed);
    for (const hop_choice *better = study->better; better < study->better + study->better_count; better++)
        add_hop_choice(&all, "better_hops", format_text("%u", better->steps), *better);
    plan->facts = (const void *)all.data;
    plan->count = all.size / sizeof(plan_fact);
}
