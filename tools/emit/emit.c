#include "emit/emit.h"

#include "emit/assembly.h"
#include "emit/sources.h"
#include "emit/weights.h"
#include "planning/customs.h"
#include "planning/describe.h"
#include "planning/schedule.h"
#include "runtime/externals.h"
#include "support/authorship.h"
#include "support/files.h"
#include <ctype.h>
#include <math.h>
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

static void append_tensor_macros(buffer *text, const char *prefix, const snug_tensor *tensor) {
    append_text(text, "#define %s_TYPE SNUG_%s\n", prefix, in_capitals(snug_type_name(tensor->type)));
    append_text(text, "#define %s_BYTES %zu\n", prefix, tensor->bytes);
    append_text(text, "#define %s_RANK %d\n", prefix, tensor->rank);
    /* C has no empty initializer, so a scalar is given as one element. */
    append_text(text, "#define %s_SHAPE {%d", prefix, tensor->rank ? tensor->dims[0] : 1);
    for (int32_t axis = 1; axis < tensor->rank; axis++) append_text(text, ", %d", tensor->dims[axis]);
    append_text(text, "}\n");
    if (!tensor->channel_scales && isfinite(tensor->scale)) {
        append_text(text, "#define %s_SCALE %.8ef\n", prefix, tensor->scale);
        append_text(text, "#define %s_ZERO_POINT (%d)\n", prefix, tensor->zero_point);
    }
    append_text(text, "\n");
}

static void append_macros(buffer *text, const compiled_model *model) {
    const snug_program *program = model->planned->built.program;
    const char *capitals = in_capitals(model->name);
    uint32_t inputs = program->layout->input_count;
    if (!program->layout->extra_bases)
        append_text(text, "#define %s_ARENA_BYTES %zu\n\n", capitals, model->planned->arena_bytes);
    for (uint32_t i = 0; i < inputs + program->layout->output_count; i++) {
        snug_tensor tensor = planned_tensor(program, i);
        const char *role = i < inputs ? "INPUT" : "OUTPUT";
        append_tensor_macros(text, format_text("%s_%s_%u", capitals, role, i < inputs ? i : i - inputs), &tensor);
    }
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
                    " *     static _Alignas(16) uint8_t arena[%s_ARENA_BYTES];\n"
                    " *     snug_net *net;\n"
                    " *     snug_status status = snug_start(&%s_program, arena, sizeof arena, &net);\n",
                    capitals, model->name);
    append_text(&text, " */\n#ifndef SNUG_COMPILED_%s_H\n#define SNUG_COMPILED_%s_H\n\n#include <snug/snug.h>\n\n",
                model->name, model->name);
    append_macros(&text, model);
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
    if (!backend) return;
    const char *capitals = in_capitals(backend->name);
    append_text(text, "#include \"snug/%s\"\n#ifdef SNUG_REQUIRE_%s\n", target_header_of(backend), capitals);
    append_text(text, "SNUG_REQUIRE_%s(%s_check_flags, \"%s\");\n#else\n", capitals, name, target->name);
    append_text(text,
                "_Static_assert(SNUG_HAVE_%s, \"this model was compiled for %s; check the compiler's target, \"\n"
                "                              \"or compile it with --target portable\");\n"
                "#endif\n",
                capitals, target->name);
}

static void append_kernels(buffer *text, const compiled_model *model) {
    const planned_model *planned = model->planned;
    buffer rows = {0};
    for (uint32_t i = 0; i < planned->built.kernel_count; i++) {
        const char *name = planned->kernel_names[i];
        bool is_custom = is_custom_symbol(model->options, name);
        if (is_custom)
            append_text(text,
                        "extern const snug_custom_operator %s;\n"
                        "static snug_status snug_start_own_%s(const snug_call *snug_step_call) {\n"
                        "    return snug_start_custom(snug_step_call, &%s);\n"
                        "}\n",
                        name, name, name);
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

static void append_array(buffer *text, const char *name, const char *part, const buffer *bytes) {
    append_text(text, "static _Alignas(16) const uint32_t %s_%s[] = {", name, part);
    for (size_t i = 0; i < bytes->size / sizeof(uint32_t); i++) {
        uint32_t word = 0;
        memcpy(&word, bytes->data + i * sizeof word, sizeof word);
        append_text(text, "%s0x%08x,", i % WORDS_IN_A_LINE ? "" : "\n    ", word);
    }
    append_text(text, "\n};\n\n");
}

static void append_program(buffer *text, const compiled_model *model) {
    const char *name = model->name;
    program_image image =
        model->section ? image_with_weights_apart(model->planned, model->options) : whole_image(model->planned);
    if (image.weights.size) {
        append_text(text, "__attribute__((section(\"%s\")))\n", model->section);
        append_array(text, name, "weights", &image.weights);
    }
    append_array(text, name, "tables", &image.tables);
    append_text(text, "const snug_program %s_program = {\n    .kernels = %s_kernels,\n", name, name);
    append_text(text, "    .tables = (const uint8_t *)%s_tables + sizeof %s_tables,\n", name, name);
    if (image.weights.size) append_text(text, "    .model = (const uint8_t *)%s_weights,\n", name);
    append_text(text, "    .layout = (const snug_layout *)(const void *)(%s_tables + %zu),\n};\n", name,
                image.layout_at / sizeof(uint32_t));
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

static void append_assembly_needs(buffer *text, const char *name, const word_list *backends) {
    if (backends->count)
        append_text(
            text,
            "\n/* With -flto, an archive's index lacks what assembly defines. This fetches it all the same. */\n");
    for (size_t i = 0; i < backends->count; i++) {
        const char *holder = assembly_holder(backends->words[i]);
        append_text(text, "void %s(void);\n__attribute__((used)) static void (*const %s_needs_%s)(void) = %s;\n",
                    holder, name, backends->words[i], holder);
    }
}

bool stage_compiled_model(const compiled_model *model, const char *folder) {
    buffer header = header_text(model), source = source_text(model);
    word_list kernels = runtime_kernels(model), assembled = {0};
    if (!stage_runtime_sources(folder, &kernels, snug_describe_backend(model->target.machine.backend),
                               model->shared_name != NULL, model->for_arduino ? &assembled : NULL))
        return false;
    append_assembly_needs(&source, model->name, &assembled);
    return stage_file(format_text("%s/%s.h", folder, model->name), &header) &&
           stage_file(format_text("%s/%s.c", folder, model->name), &source);
}
