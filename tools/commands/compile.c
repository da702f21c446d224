/* snug compile: models as constant C. */
#include "commands/commands.h"
#include "commands/joint.h"
#include "commands/request.h"
#include "emit/arduino.h"
#include "emit/folder.h"
#include "planning/hops.h"
#include "support/authorship.h"
#include "support/files.h"
#include <stdio.h>
#include <strings.h>

static const char *shared_name(const arguments *given) { return given->shared_name ? given->shared_name : "shared"; }

/* Macros are in capitals, and some file systems ignore case. */
static bool check_names(const arguments *given) {
    const word_list *names = &given->names;
    if (names->count != given->operands.count)
        return REFUSE("expected %zu, one for each model, but got %zu", given->operands.count, names->count);
    for (size_t i = 0; i < names->count; i++) {
        if (!check_model_name(names->words[i])) return false;
        bool taken = wants_shared_arena(given) && !strcasecmp(names->words[i], shared_name(given));
        for (size_t earlier = 0; earlier < i; earlier++) taken |= !strcasecmp(names->words[i], names->words[earlier]);
        if (taken) return REFUSE("'%s' already names another model, or the shared arena", names->words[i]);
    }
    return true;
}

static buffer shared_header(const arguments *given, const joint_plan *joint) {
    const char *capitals = in_capitals(shared_name(given));
    buffer text = {0};
    append_text(&text,
                MADE_BY_SNUG " for %s. Do not edit.\n *\n"
                             " * " SHARED_HEADER_PURPOSE " */\n"
                             "#ifndef SNUG_COMPILED_%s_H\n#define SNUG_COMPILED_%s_H\n\n",
                given->target.name, shared_name(given), shared_name(given));
    for (size_t i = 0; i < given->names.count; i++) append_text(&text, "#include \"%s.h\"\n", given->names.words[i]);
    append_text(&text,
                "#include <snug/buffers.h>\n\n"
                "#define %s_ARENA_BYTES %zu\n\n"
                "/* Its two parts, for an arena with persistent memory of its own. */\n"
                "#define %s_WORKING_BYTES %zu\n#define %s_PERSISTENT_BYTES %zu\n",
                capitals, joint_arena_bytes(joint), capitals, joint->working_bytes, capitals, joint->persistent_bytes);
    for (size_t i = 0; i < joint->region_count; i++)
        append_text(&text, "%s#define %s_REGION_%s_BYTES %zu\n",
                    i ? "" : "\n/* What is used of each region, fastest first. */\n", capitals,
                    in_capitals(joint->regions[i].name), joint->regions[i].used_bytes);
    append_text(&text, "\n#endif\n");
    return text;
}

static const char *source_folder(const arguments *given) {
    return given->arduino ? format_text("%s/src", given->out) : given->out;
}

static bool stage_model(const arguments *given, size_t position, const planned_model *planned,
                        const snug_build_request *request) {
    compiled_model model = {.name = given->names.words[position],
                            .origin = given->operands.words[position],
                            .target = given->target,
                            .planned = planned,
                            .options = &request->options,
                            .shared_name = wants_shared_arena(given) ? shared_name(given) : NULL,
                            .section = given->section,
                            .for_arduino = given->arduino};
    return stage_compiled_model(&model, source_folder(given)) &&
           (!given->arduino || stage_example_sketch(&model, given->out));
}

static bool compile_for_shared_arena(const arguments *given) {
    if (!check_model_name(shared_name(given))) return REFUSE_IN("--shared-name");
    joint_plan joint;
    if (!plan_jointly(given, true, &joint)) return false;
    size_t table_bytes = 0;
    for (size_t i = 0; i < joint.model_count; i++) {
        const joint_model *member = &joint.models[i];
        if (!stage_model(given, i, &member->planned, &member->request)) return false;
        table_bytes += member->planned.built.table_bytes;
    }
    buffer header = shared_header(given, &joint);
    if (!stage_file(format_text("%s/%s.h", source_folder(given), shared_name(given)), &header) ||
        !commit_compiled_folder(source_folder(given)))
        return false;
    printf("Compiled %zu model%s for %s: a shared arena of %s bytes, and %s bytes of weights and steps\n",
           joint.model_count, plural(joint.model_count), given->target.name, with_commas(joint_arena_bytes(&joint)),
           with_commas(table_bytes));
    return true;
}

bool compile_command(const arguments *given) {
    const char *missing = !given->target.name ? "--target T" : !given->names.count ? "--name NAME" : "--out DIR";
    if (!given->target.name || !given->names.count || !given->out)
        return REFUSE("compile needs %s; see snug compile --help", missing);
    if (!check_names(given)) return REFUSE_IN("--name");
    if (given->arduino && !stage_library_manifests(given->out)) return false;
    if (wants_shared_arena(given)) return compile_for_shared_arena(given);
    snug_build_request request;
    planned_model planned;
    if (!make_request(given, true, &request)) return false;
    hop_study study = {0};
    if (!plan_model(&request, &planned) || (given->options.hop && !study_hop(&request, &planned, &study)))
        return REFUSE_IN(model_path(given));
    if (!stage_model(given, 0, &planned, &request) || !commit_compiled_folder(source_folder(given))) return false;
    printf("Compiled %s for %s: an arena of %s bytes, and %s bytes of weights and steps\n", given->names.words[0],
           given->target.name, with_commas(planned.arena_bytes), with_commas(planned.built.table_bytes));
    if (given->options.edges) fputs(edges_text(planned.built.program), stdout);
    if (given->options.hop) fputs(reuse_text(&study), stdout);
    return true;
}
