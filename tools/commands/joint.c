#include "commands/joint.h"

#include "commands/request.h"
#include "runtime/externals.h"
#include "support/numbers.h"
#include <string.h>
#include <strings.h>

bool wants_shared_arena(const arguments *given) {
    return given->operands.count > 1 || given->regions.count || given->externals.count || given->shared ||
           given->split || given->shared_name;
}

static bool add_region(const char *word, joint_plan *joint) {
    if (joint->region_count == SNUG_MAX_REGIONS) return REFUSE("there can be at most %d", SNUG_MAX_REGIONS);
    size_t length = strcspn(word, "=");
    joint_region region = {.name = format_text("%.*s", (int)length, word)};
    if (!word[length] || !is_identifier(region.name))
        return REFUSE("expected a C identifier and a size, such as tcm=32k, but got '%s'", word);
    for (size_t i = 0; i < joint->region_count; i++)
        if (!strcasecmp(joint->regions[i].name, region.name)) return REFUSE("'%s' is named twice", region.name);
    if (!parse_size(word + length + 1, &region.capacity)) return false;
    joint->regions[joint->region_count++] = region;
    return true;
}

/* Reads [MODEL:]inN or [MODEL:]outN. Without a model it is for all of them. */
static bool add_external(const char *word, const joint_plan *joint) {
    const char *colon = strchr(word, ':'), *tensor = colon ? colon + 1 : word;
    bool is_input = starts_with(tensor, "in");
    uint64_t model = 0, position = 0;
    if ((colon &&
         !parse_whole_number(format_text("%.*s", (int)(colon - word), word), joint->model_count - 1, &model)) ||
        !(is_input || starts_with(tensor, "out")) ||
        !parse_whole_number(tensor + (is_input ? 2 : 3), SNUG_EXTERNAL_POSITIONS - 1, &position))
        return REFUSE("expected inN or outN with N below %d, after any model's number (0: to %zu:), but got '%s'",
                      SNUG_EXTERNAL_POSITIONS, joint->model_count - 1, word);
    for (size_t i = 0; i < joint->model_count; i++) {
        snug_extras *wanted = &joint->models[i].placement.wanted;
        if (!colon || i == model) *(is_input ? &wanted->external_inputs : &wanted->external_outputs) |= 1u << position;
    }
    return true;
}

static size_t larger_size(size_t a, size_t b) { return a > b ? a : b; }

static bool plan_member(const arguments *given, bool compile, joint_plan *joint, joint_model *model) {
    if (!make_request_for(given, model->path, compile, &model->request)) return false;
    snug_placement *placement = &model->placement;
    for (size_t i = 0; i + 1 < joint->region_count; i++) {
        size_t capacity = joint->regions[i].capacity;
        placement->wanted.region_bytes[placement->wanted.region_count++] =
            capacity < SNUG_MAX_BYTES ? (uint32_t)capacity : SNUG_MAX_BYTES;
    }
    placement->search = model->request.search;
    model->request.placer = &placement->placer;
    if (!plan_and_map(&model->request, &model->planned, &model->map)) return REFUSE_IN(model->path);

    const snug_layout *layout = model->planned.built.program->layout;
    model->rent =
        snug_rent_for(layout, compile ? 0 : placement->planning_bytes, compile ? 0 : placement->program_bytes);
    joint->working_bytes = larger_size(joint->working_bytes, model->rent.working_bytes);
    joint->persistent_bytes += model->rent.tail_bytes;
    for (size_t i = 0; i < joint->region_count; i++) model->map.regions[i].name = joint->regions[i].name;
    for (size_t i = 0; i + 1 < joint->region_count; i++)
        joint->regions[i].used_bytes = larger_size(joint->regions[i].used_bytes, model->map.regions[i].bytes);
    return true;
}

bool plan_jointly(const arguments *given, bool compile, joint_plan *joint) {
    *joint = (joint_plan){.models = allocate(given->operands.count, sizeof *joint->models),
                          .model_count = given->operands.count};
    for (size_t i = 0; i < joint->model_count; i++)
        joint->models[i] = (joint_model){.path = given->operands.words[i], .placement = snug_new_placement()};
    for (size_t i = 0; i < given->regions.count; i++)
        if (!add_region(given->regions.words[i], joint)) return REFUSE_IN("--region");
    for (size_t i = 0; i < given->externals.count; i++)
        if (!add_external(given->externals.words[i], joint)) return REFUSE_IN("--external");
    for (size_t i = 0; i < joint->model_count; i++)
        if (!plan_member(given, compile, joint, &joint->models[i])) return false;
    joint->persistent_bytes += SNUG_SHARED_BYTES((size_t)joint->models[0].request.target.pointer_bytes);
    if (!joint->region_count) return true;
    joint_region *last = &joint->regions[joint->region_count - 1];
    last->used_bytes = given->split ? joint->working_bytes : joint_arena_bytes(joint);
    return last->used_bytes <= last->capacity ||
           REFUSE("the last region, %s, has %zu bytes but needs %zu", last->name, last->capacity, last->used_bytes);
}
