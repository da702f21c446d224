/* snug plan: the exact arena, and what fills it. */
#include "commands/commands.h"
#include "commands/joint.h"
#include "commands/request.h"
#include "planning/checker.h"
#include "report/facts.h"
#include "report/page.h"
#include "support/files.h"
#include "support/json.h"

static void place_fact(json_t *object, const plan_fact *fact) {
    const char *const *key = fact->path;
    for (; key + 1 < fact->path + COUNT_OF(fact->path) && key[1]; key++) {
        if (!json_object_get(object, *key)) json_object_set_new(object, *key, json_object());
        object = json_object_get(object, *key);
    }
    json_object_set_new(object, *key, fact->text ? json_string(fact->text) : json_count(fact->number));
}

static json_t *plan_json(const arguments *given, const planned_model *planned, const memory_map *map) {
    plan_facts plan = facts_of_plan(target_name(given), given->compile, planned, map);
    json_t *object = json_object(), *kernels = json_array();
    for (size_t i = 0; i < plan.count; i++) place_fact(object, &plan.facts[i]);
    for (size_t i = 0; i < plan.kernels.count; i++) json_array_append_new(kernels, json_string(plan.kernels.words[i]));
    json_object_set_new(object, "kernels", kernels);
    return object;
}

static const char *headline(const arguments *given, size_t arena_bytes) {
    return format_text("Arena: %s bytes on %s, %s", with_commas(arena_bytes), target_name(given),
                       given->compile ? "compiled" : "loaded");
}

static void print_plan(const arguments *given, const planned_model *planned, const memory_map *map) {
    printf("%s\n\n", headline(given, planned->arena_bytes));
    if (given->options.edges) printf("%s\n", edges_text(planned->built.program));
    printf("  %-14s %12s %12s %7s\n", "", "used", "requested", "count");
    for (snug_category category = 0; category < SNUG_CATEGORY_COUNT; category++) {
        const snug_tally *tally = &planned->usage.categories[category];
        if (!tally->used_bytes && !tally->requested_bytes) continue;
        printf("  %-14s %12s %12s %7s\n", snug_category_name(category), with_commas(tally->used_bytes),
               with_commas(tally->requested_bytes), with_commas(tally->count));
    }
    if (loading_bytes(planned)) printf("  %-14s %12s\n", "while loading", with_commas(loading_bytes(planned)));
    printf("\nPeak: %s bytes live, at %s\n", with_commas(map->slots[map->peak_time].live_bytes), peak_text(map));
    if (given->check) printf("Checked: no byte is overwritten before its last read\n");
    if (given->compile)
        printf("Flash: %s bytes of weights and steps, and the code of %u kernel%s\n",
               with_commas(planned->built.table_bytes), planned->built.kernel_count,
               plural(planned->built.kernel_count));
}

static bool check_plan(const snug_build_request *request) {
    planned_model planned;
    declared_model *declared;
    return plan_for_checking(request, &planned, &declared) && check_program(declared, planned.built.program);
}

static bool write_page(const arguments *given, const snug_build_request *request, size_t arena_bytes, memory_map *map) {
    measure_savings(request, arena_bytes, map);
    buffer page = map_page(file_name_of(model_path(given)), headline(given, arena_bytes), map);
    return stage_file(given->html, &page) && commit_files();
}

static json_t *member_json(const arguments *given, const joint_plan *joint, const joint_model *model) {
    json_t *group_step = plan_json(given, &model->planned, &model->map), *regions = json_object();
    for (size_t i = 0; i < joint->region_count; i++)
        json_object_set_new(regions, joint->regions[i].name, json_count(model->map.regions[i].bytes));
    json_object_del(group_step, "arena_bytes");
    json_object_update_new(group_step, json_pack("{so so so so}", "model", json_text(model->path), "working_bytes",
                                                 json_count(model->rent.working_bytes), "persistent_bytes",
                                                 json_count(model->rent.tail_bytes), "regions", regions));
    return group_step;
}

static json_t *joint_json(const arguments *given, const joint_plan *joint) {
    json_t *models = json_array(), *regions = json_array();
    for (size_t i = 0; i < joint->model_count; i++)
        json_array_append_new(models, member_json(given, joint, &joint->models[i]));
    for (const joint_region *region = joint->regions; region < joint->regions + joint->region_count; region++)
        json_array_append_new(regions,
                              json_pack("{ss so so}", "name", region->name, "bytes", json_count(region->capacity),
                                        "used_bytes", json_count(region->used_bytes)));
    return json_pack("{ss ss so so so so so}", "target", target_name(given), "mode", mode_name(given->compile),
                     "arena_bytes", json_count(joint_arena_bytes(joint)), "working_bytes",
                     json_count(joint->working_bytes), "persistent_bytes", json_count(joint->persistent_bytes),
                     "regions", regions, "models", models);
}

static void print_joint_plan(const arguments *given, const joint_plan *joint) {
    size_t fast_count = joint->region_count ? joint->region_count - 1 : 0;
    printf("%s, shared\n\n ", headline(given, joint_arena_bytes(joint)));
    for (size_t i = 0; i < fast_count; i++) printf(" %12s", joint->regions[i].name);
    printf(" %12s %12s\n ", "working", "persistent");
    for (const joint_model *model = joint->models; model < joint->models + joint->model_count; model++) {
        for (size_t i = 0; i < fast_count; i++) printf(" %12s", with_commas(model->map.regions[i].bytes));
        printf(" %12s %12s  %s\n ", with_commas(model->rent.working_bytes), with_commas(model->rent.tail_bytes),
               printable(model->path));
    }
    for (size_t i = 0; i < fast_count; i++) printf(" %12s", with_commas(joint->regions[i].used_bytes));
    printf(" %12s %12s  together, with the arena's own record\n", with_commas(joint->working_bytes),
           with_commas(joint->persistent_bytes));
    for (size_t i = 0; i < joint->region_count; i++)
        printf("%sRegion %s: %s of %s bytes\n", i ? "" : "\n", joint->regions[i].name,
               with_commas(joint->regions[i].used_bytes), with_commas(joint->regions[i].capacity));
    if (given->check) printf("Checked: no byte is overwritten before its last read\n");
}

static bool plan_shared_arena(const arguments *given) {
    joint_plan joint;
    if (given->html && given->operands.count > 1) return REFUSE("--html draws one model at a time");
    if (!plan_jointly(given, given->compile, &joint)) return false;
    for (size_t i = 0; given->check && i < joint.model_count; i++)
        if (!check_plan(&joint.models[i].request)) return REFUSE_IN(joint.models[i].path);
    /* What each pass saves is told for one region. */
    joint.models->placement.wanted.region_count = 0;
    if (given->html && !write_page(given, &joint.models->request, joint_arena_bytes(&joint), &joint.models->map))
        return false;
    if (given->json)
        print_json(joint_json(given, &joint));
    else
        print_joint_plan(given, &joint);
    return true;
}

bool plan_command(const arguments *given) {
    if (wants_shared_arena(given)) return plan_shared_arena(given);
    snug_build_request request;
    planned_model planned;
    memory_map map;
    if (!make_request(given, given->compile, &request)) return false;
    if (!plan_and_map(&request, &planned, &map) || (given->check && !check_plan(&request)))
        return REFUSE_IN(model_path(given));
    if (given->html && !write_page(given, &request, planned.arena_bytes, &map)) return false;
    if (given->json)
        print_json(plan_json(given, &planned, &map));
    else
        print_plan(given, &planned, &map);
    return true;
}
