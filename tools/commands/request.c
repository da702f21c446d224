#include "commands/request.h"

#include "formats/c_array.h"
#include "support/authorship.h"
#include "support/files.h"
#include "support/progress.h"

enum { EFFORT_UNIT = 100000000, COMPILE_EFFORT = 2 };

uint64_t search_effort(const arguments *given, uint32_t default_effort) {
    return (uint64_t)(given->effort.given ? given->effort.value : default_effort) * EFFORT_UNIT;
}

static bool read_model(const char *path, buffer *model) {
    buffer file;
    if (!read_file(path, &file)) return false;
    *model = file;
    if (has_tflite_identifier(&file) || !has_extension(path, C_EXTENSIONS)) return true;
    return parse_c_array(file.data, file.size, model) || REFUSE_IN(path);
}

bool make_request_for(const arguments *given, const char *path, bool compile, snug_build_request *request) {
    buffer model = {0};
    if (!read_model(path, &model)) return false;
    *request = (snug_build_request){.model = model.data,
                                    .model_bytes = model.size,
                                    .options = given->options,
                                    .operators = snug_all_operators,
                                    .operator_count = snug_all_operator_count,
                                    .target = given->target.name ? given->target.machine : snug_native_target(),
                                    .compile = compile};
    /* To the library 0 means no budget. One byte is as hopeless, and is answered with the least that will do. */
    request->options.budget_bytes = given->budget.given && !given->budget.value ? 1 : given->budget.value;
    uint64_t effort = search_effort(given, COMPILE_EFFORT);
    if (compile && effort) {
        snug_search_limits *limits = allocate(1, sizeof *limits);
        *limits = limits_with_progress(effort);
        request->search = limits;
    }
    return true;
}
