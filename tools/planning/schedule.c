#include "planning/schedule.h"

#include "runtime/group.h"
#include "runtime/hop.h"
#include <string.h>

const snug_step *whole_step_of(const planned_model *planned, const snug_step *step) {
    if (strcmp(planned->kernel_names[step->kernel], "snug_run_part") != 0) return step;
    return snug_table_data(planned->built.program, ((const snug_part_params *)snug_step_params(step))->step_at);
}

static const char *step_line(const planned_model *planned, int32_t step_at) {
    const snug_step *step = snug_table_data(planned->built.program, step_at);
    const snug_step *whole = whole_step_of(planned, step);
    const char *kernel = planned->kernel_names[whole->kernel], *name = snug_builtin_name(step->builtin_code);
    if (whole != step) {
        uint32_t first = ((const snug_part_params *)snug_step_params(step))->first_row;
        kernel = format_text("%s, rows %u to %u of %u", kernel, first, first + step->rows - 1, whole->rows);
    }
    if (step->operator_index >= SNUG_MAX_COUNT) return kernel; /* the loader's own step */
    return format_text("operator %u %s: %s", step->operator_index, name ? name : "", kernel);
}

static void add_group(const planned_model *planned, const snug_fused_group *group, word_list *lines) {
    bool several = group->step_count > 1;
    if (several) add_word(lines, "row by row, together:");
    for (uint32_t i = 0; i < group->step_count; i++) {
        int32_t step_at = snug_group_steps(group)[i].step_at;
        if (step_at) add_word(lines, format_text("%s%s", several ? "  " : "", step_line(planned, step_at)));
    }
}

word_list schedule_lines(const planned_model *planned) {
    const snug_program *program = planned->built.program;
    const snug_entry *entries = snug_table_data(program, program->layout->entries_at);
    word_list lines = {0};
    for (uint32_t i = 0; i < program->layout->entry_count; i++) {
        int32_t at = entries[i] & -SNUG_ENTRY_KINDS;
        const char *when = i < program->layout->reset_entry    ? "at the start, "
                           : i < program->layout->invoke_entry ? "at a reset, "
                                                               : "";
        if (entries[i] - at == SNUG_ENTRY_GROUP)
            add_group(planned, snug_table_data(program, at), &lines);
        else
            add_word(&lines, format_text("%s%s", when, step_line(planned, at)));
    }
    return lines;
}

static void add_step(const snug_program *program, int32_t step_at, buffer *steps) {
    const snug_step *step = snug_table_data(program, step_at);
    if (step_at) append(steps, &step, sizeof(const snug_step *));
}

step_list invoked_steps(const snug_program *program) {
    const snug_entry *entries = snug_table_data(program, program->layout->entries_at);
    buffer steps = {0};
    for (uint32_t i = program->layout->invoke_entry; i < program->layout->entry_count; i++) {
        int32_t at = entries[i] & -SNUG_ENTRY_KINDS;
        const snug_fused_group *group = entries[i] - at == SNUG_ENTRY_GROUP ? snug_table_data(program, at) : NULL;
        if (!group) add_step(program, at, &steps);
        for (uint32_t k = 0; group && k < group->step_count; k++)
            add_step(program, snug_group_steps(group)[k].step_at, &steps);
    }
    return (step_list){(const void *)steps.data, steps.size / sizeof(const snug_step *)};
}

word_list kernels_of_operator(const planned_model *planned, uint32_t position) {
    step_list invoked = invoked_steps(planned->built.program);
    word_list names = {0};
    for (size_t i = 0; i < invoked.count; i++)
        if (invoked.steps[i]->operator_index == position)
            add_word(&names, planned->kernel_names[whole_step_of(planned, invoked.steps[i])->kernel]);
    if (invoked.count) release((void *)invoked.steps);
    return names;
}
