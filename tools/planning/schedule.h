/* A program's steps, for a person to read. */
#ifndef SNUG_TOOLS_SCHEDULE_H
#define SNUG_TOOLS_SCHEDULE_H

#include "planning/planned.h"

/* A line for each step: its operator and its kernel. Steps that advance together are indented under a heading. */
word_list schedule_lines(const planned_model *planned);

/* The kernels that an invoke calls for the operator at a position. */
word_list kernels_of_operator(const planned_model *planned, uint32_t position);

typedef struct step_list {
    const snug_step *const *steps;
    size_t count;
} step_list;

step_list invoked_steps(const snug_program *program); /* in the schedule's order */

/* The step itself, unless it makes only the part of another's rows that a hop changes. */
const snug_step *whole_step_of(const planned_model *planned, const snug_step *step);

#endif
