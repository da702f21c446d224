#include "emit/emit.h"

#include "emit/sources.h"
#include "planning/customs.h"
#include "planning/describe.h"
#include "planning/schedule.h"
#include "runtime/externals.h"
#include "support/authorship.h"
#include "support/files.h"
#include <ctype.h>
#include <string.h>
#include <strings.h>

enum { MAX_NAME_LENGTH = 200, WORDS_IN_A_LINE = 10 };

bool check_model_name(const char *name) {
    /* The folder is on the include path, where NAME.h would hide a header of the same name. */
    static const char *const taken[] = {"snug",    "assert",   "ctype",  "errno",    "features", "float",   "inttypes",
                                        "limits",  "math",     "newlib", "stdalign", "stdarg",   "stdbool", "stddef",
                                        "stdint",  "stdio",    "stdlib", "string",   "strings",  "time",    "signal",
                                        "arm_mve", "arm_acle", "cpuid",  "immintrin"};
    if (!is_identifier(name) || strlen(name) > MAX_NAME_LENGTH)
        return REFUSE("expected a C identifier (letters, digits and _, no digit first), but got '%s'", name);
    for (size_t i = 0; i < COUNT_OF(taken); i++)
        if (!strcasecmp(name, taken[i])) return REFUSE("'%s' would clash with %s.h; choose another", name, taken[i]);
    return true;
}

/* Without stars, question marks and backslashes, text can neither end a comment nor form a trigraph or a splice. */
static const char *comment_text(const char *untrusted) { return restricted_to(untrusted, " _-+.,:;/()[]'"); }

const char *in_capitals(const char *name) {
    char *capitals = format_text("%s", name);
    for (char *at = capitals; *at; at++) *at = (char)toupper((unsigned char)*at);
    return capitals;
}

static void append_origin(buffer *text, const compiled_model *model) {
    append_text(text, MADE_BY_SNUG " from %s for %s. Do not edit.\n *\n", comment_text(file_name_of(model->origin)),
                model->target.name);
}

static buffer header_text(const compiled_model *model) {
    const snug_program *program = model->planned->built.program;
    const snug_layout *layout = program->layout;
    const char *capitals = in_capitals(model->name);
    buffer text = {0};
    append_origin(&text, model);
    for (uint32_t i = 0; i < (uint32_t)layout->input_count + layout->output_count; i++) {
        snug_tensor tensor = planned_tensor(program, i);
        append_text(&text, " * %s%s\n", comment_text(placed_tensor_text(&tensor, i, layout->input_count)),
                    snug_is_external(layout, snug_extras_of(layout), i) ? ", external" : "");
    }
    if (layout->extra_bases)
        append_text(&text, " *\n * Start it with snug_shared_start, in memory of the sizes in %s.h.\n",
                    model->shared_name);
    else
        append_text(&text,
                    " *\n"
                    " *     static _Alignas(16) uint8_t arena[%2$s_ARENA_BYTES];\n"
                    " *     snug_net *net;\n"
                    " *     snug_status status = snug_start(&%1$s_program, arena, sizeof arena, &net);\n",
                    model->name, capitals);
    append_text(&text, " */\n#ifndef SNUG_COMPILED_%1$s_H\n#define SNUG_COMPILED_%1$s_H\n\n#include <snug/snug.h>\n\n",
                model->name);
    if (!layout->extra_bases)
        append_text(&text, "#define %s_ARENA_BYTES %zu\n\n", capitals, model->planned->arena_bytes);
    append_text(&text,
                "#ifdef __cplusplus\nextern \"C\" {\n#endif\n\n"
                "extern const snug_program %s_program;\n\n"
                "#ifdef __cplusplus\n}\n#endif\n"
                "#endif\n",
                model->name);
    return text;
}

static void append_guards(buffer *text, const named_target *target, const char *name) {
    append_text(
        text,
        "_Static_assert(SNUG_PROGRAM_FORMAT == %d, \"compile this model again with this runtime's snug\");\n"
        "_Static_assert(sizeof(void *) <= %u, \"this model was compiled for %s, whose pointers are smaller: \"\n"
        "                                    \"compile it with --target portable\");\n",
        SNUG_PROGRAM_FORMAT, target->machine.pointer_bytes, target->name);
    const snug_backend *backend = snug_describe_backend(target->machine.backend);
    if (backend)
        append_text(
            text,
            "#include \"snug/%1$s\"\n"
            "#ifdef SNUG_REQUIRE_%2$s\n"
            "SNUG_REQUIRE_%2$s(%4$s_check_flags, \"%3$s\");\n"
            "#else\n"
            "_Static_assert(SNUG_HAVE_%2$s, \"this model was compiled for %3$s; check the compiler's target, \"\n"
            "                              \"or compile it with --target portable\");\n"
            "#endif\n",
            target_header_of(backend), in_capitals(backend->name), target->name, name);
}

static void append_kernels(buffer *text, const compiled_model *model) {
    const planned_model *planned = model->planned;
    buffer rows = {0};
    for (uint32_t i = 0; i < planned->built.kernel_count; i++) {
        const char *name = planned->kernel_names[i];
        bool is_custom = is_custom_symbol(model->options, name);
        if (is_custom)
            append_text(text,
                        "extern const snug_custom_operator %1$s;\n"
                        "static snug_status snug_start_own_%1$s(const snug_call *snug_step_call) {\n"
                        "    return snug_start_custom(snug_step_call, &%1$s);\n"
                        "}\n",
                        name);
        else
            append_text(text, "snug_kernel %s;\n", name);
        append_text(&rows, "    %s%s,\n", is_custom ? "snug_start_own_" : "", name);
    }
    append_text(text, "\nstatic snug_kernel *const %s_kernels[] = {\n%s};\n", model->name,
                rows.size ? rows.data : "    NULL,\n");
}

/* The program's kernels that are the runtime's own. */
static word_list runtime_kernels(const compiled_model *model) {
    word_list names = {0};
    for (uint32_t i = 0; i < model->planned->built.kernel_count; i++)
        if (!is_custom_symbol(model->options, model->planned->kernel_names[i]))
            add_word(&names, model->planned->kernel_names[i]);
    return names;
}

static void append_program(buffer *text, const compiled_model *model) {
    const snug_built *built = &model->planned->built;
    const uint8_t *start = built->program->tables - built->table_bytes;
    append_text(text, "static _Alignas(16) const uint32_t %s_tables[] = {", model->name);
    for (size_t i = 0; i < built->table_bytes / sizeof(uint32_t); i++) {
        uint32_t word = 0;
        memcpy(&word, start + i * sizeof word, sizeof word);
        append_text(text, "%s0x%08x,", i % WORDS_IN_A_LINE ? "" : "\n    ", word);
    }
    append_text(text,
                "\n};\n\n"
                "const snug_program %1$s_program = {\n"
                "    .kernels = %1$s_kernels,\n"
                "    .tables = (const uint8_t *)%1$s_tables + sizeof %1$s_tables,\n"
                "    .layout = (const snug_layout *)(const void *)(%1$s_tables + %2$td),\n"
                "};\n",
                model->name, ((const uint8_t *)built->program->layout - start) / 4);
}

static buffer source_text(const compiled_model *model) {
    buffer text = {0};
    append_origin(&text, model);
    word_list steps = schedule_lines(model->planned);
    append_text(&text, " * Steps:%s\n", steps.count ? "" : " none");
    for (size_t i = 0; i < steps.count; i++) append_text(&text, " *   %s\n", steps.words[i]);
    append_text(&text, " */\n#include \"%s.h\"\n\n#include \"snug/runtime/%s.h\"\n\n", model->name,
                runtime_kernels(model).count < model->planned->built.kernel_count ? "context" : "program");
    append_guards(&text, &model->target, model->name);
    append_text(&text, "\n");
    append_kernels(&text, model);
    append_text(&text, "\n");
    append_program(&text, model);
    return text;
}

bool stage_compiled_model(const compiled_model *model, const char *folder) {
    buffer header = header_text(model), source = source_text(model);
    word_list kernels = runtime_kernels(model);
    return stage_runtime_sources(folder, &kernels, snug_describe_backend(model->target.machine.backend),
                                 model->shared_name != NULL) &&
           stage_file(format_text("%s/%s.h", folder, model->name), &header) &&
           stage_file(format_text("%s/%s.c", folder, model->name), &source);
}
