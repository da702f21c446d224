/* snug plan and snug compile, with the plan returned in place of a printed report. */
#include "commands/request.h"
#include "emit/emit.h"
#include "emit/folder.h"
#include "exports.h"

static bool parse_for(unsigned bit, int count, char **words, arguments *given) {
    command chosen = {.name = words[0], .bit = bit, .usage = "MODEL", .least_operands = 1, .most_operands = 1};
    return parse_arguments(&chosen, count, words, given);
}

static bool plan_as_given(const arguments *given, snug_build_request *request, planned_model *planned,
                          plan_facts *facts) {
    memory_map map;
    if (!make_request(given, given->compile, request) || !plan_and_map(request, planned, &map)) return false;
    *facts = facts_of_plan(target_name(given), given->compile, planned, &map);
    if (!request->options.hop) return true;
    hop_study study;
    if (!study_hop(request, planned, &study)) return false;
    add_hop_facts(facts, &study);
    return true;
}

bool snugml_plan(int count, char **words, plan_facts *facts) {
    arguments given;
    snug_build_request request;
    planned_model planned;
    return parse_for(FOR_PLAN, count, words, &given) && plan_as_given(&given, &request, &planned, facts);
}

bool snugml_compile(int count, char **words, plan_facts *facts) {
    arguments given;
    snug_build_request request;
    planned_model planned;
    if (!parse_for(FOR_COMPILE, count, words, &given)) return false;
    given.compile = true;
    compiled_model model = {.name = given.names.words[0],
                            .origin = model_path(&given),
                            .target = given.target,
                            .planned = &planned,
                            .options = &request.options};
    return check_model_name(model.name) && plan_as_given(&given, &request, &planned, facts) &&
           stage_compiled_model(&model, given.out) && commit_compiled_folder(given.out);
}
