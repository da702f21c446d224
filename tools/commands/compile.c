/* snug compile: a model as constant C. */
#include "commands/commands.h"
#include "commands/request.h"
#include "emit/emit.h"
#include <stdio.h>

bool compile_command(const arguments *given) {
    const char *missing = !given->target.name ? "--target T" : !given->name ? "--name NAME" : "--out DIR";
    if (!given->target.name || !given->name || !given->out)
        return REFUSE("compile needs %s; see snug compile --help", missing);
    if (!check_model_name(given->name)) return REFUSE_IN("--name");
    snug_build_request request;
    planned_model planned;
    if (!make_request(given, true, &request)) return false;
    if (!plan_model(&request, &planned)) return REFUSE_IN(model_path(given));
    compiled_model model = {given->name, model_path(given), given->target, &planned, &request.options};
    if (!stage_compiled_model(&model, given->out)) return false;
    printf("Compiled %s for %s: an arena of %s bytes, and %s bytes of weights and steps\n", given->name,
           given->target.name, with_commas(planned.arena_bytes), with_commas(planned.built.table_bytes));
    return true;
}
