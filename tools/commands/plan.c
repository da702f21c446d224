/* snug plan: the exact arena, and what fills it. */
#include "commands/commands.h"
#include "commands/joint.h"
#include "commands/request.h"
#include "planning/checker.h"
#include "report/facts.h"
#include "report/page.h"
#include "support/files.h"
#include "support/json_writer.h"
#include <stdio.h>
#include <string.h>

/* Opens and closes objects as each fact's path parts from the one before. */
static void put_facts(json_writer *json, const plan_facts *plan, const char *left_out) {
    const plan_fact *before = NULL;
    size_t depth = 0;
    for (const plan_fact *fact = plan->facts; fact < plan->facts + plan->count; fact++) {
        if (!strcmp(fact->path[0], left_out)) continue;
        size_t common = 0;
        while (common < depth && !strcmp(fact->path[common], before->path[common])) common++;
        for (; depth > common; depth--) close_value(json);
        for (; depth + 1 < COUNT_OF(fact->path) && fact->path[depth + 1]; depth++) open_object(json, fact->path[depth]);
        if (fact->text)
            put_text(json, fact->path[depth], fact->text);
        else
            put_count(json, fact->path[depth], fact->number);
        before = fact;
    }
    for (; depth; depth--) close_value(json);
    open_array(json, "kernels");
    for (size_t i = 0; i < plan->kernels.count; i++) put_text(json, NULL, plan->kernels.words[i]);
    close_value(json);
}

static void print_plan_json(const arguments *given, const planned_model *planned, const memory_map *map,
                            const hop_study *study) {
    plan_facts plan = facts_of_plan(target_name(given), given->compile, planned, map);
    if (given->options.hop) add_hop_facts(&plan, study);
    json_writer json = {0};
    open_object(&json, NULL);
    put_facts(&json, &plan, "");
    close_value(&json);
    fputs(json.text.data, stdout);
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

static void put_member(json_writer *json, const arguments *given, const joint_plan *joint, const joint_model *model) {
    plan_facts plan = facts_of_plan(target_name(given), given->compile, &model->planned, &model->map);
    open_object(json, NULL);
    put_facts(json, &plan, "arena_bytes");
    put_text(json, "model", model->path);
    put_count(json, "working_bytes", model->rent.working_bytes);
    put_count(json, "persistent_bytes", model->rent.tail_bytes);
    open_object(json, "regions");
    for (size_t i = 0; i < joint->region_count; i++)
        put_count(json, joint->regions[i].name, model->map.regions[i].bytes);
    close_value(json);
    close_value(json);
}

static void print_joint_json(const arguments *given, const joint_plan *joint) {
    json_writer json = {0};
    open_object(&json, NULL);
    put_text(&json, "target", target_name(given));
    put_text(&json, "mode", mode_name(given->compile));
    put_count(&json, "arena_bytes", joint_arena_bytes(joint));
    put_count(&json, "working_bytes", joint->working_bytes);
    put_count(&json, "persistent_bytes", joint->persistent_bytes);
    open_array(&json, "regions");
    for (const joint_region *region = joint->regions; region < joint->regions + joint->region_count; region++) {
        open_object(&json, NULL);
        put_text(&json, "name", region->name);
        put_count(&json, "bytes", region->capacity);
        put_count(&json, "used_bytes", region->used_bytes);
        close_value(&json);
    }
    close_value(&json);
    open_array(&json, "models");
    for (size_t i = 0; i < joint->model_count; i++) put_member(&json, given, joint, &joint->models[i]);
    close_value(&json);
    close_value(&json);
    fputs(json.text.data, stdout);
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
        print_joint_json(given, &joint);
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
    hop_study study = {0};
    if (given->options.hop && !study_hop(&request, &planned, &study)) return REFUSE_IN(model_path(given));
    if (given->html && !write_page(given, &request, planned.arena_bytes, &map)) return false;
    if (given->json)
        print_plan_json(given, &planned, &map, &study);
    else
        print_plan(given, &planned, &map);
    if (given->options.hop && !given->json) printf("\n%s%s", reuse_text(&study), hop_table(&study));
    return true;
}
