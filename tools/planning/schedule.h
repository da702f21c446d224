/* A program's steps, for a person to read. */
#ifndef SNUG_TOOLS_SCHEDULE_H
#define SNUG_TOOLS_SCHEDULE_H

#include "planning/planned.h"

/* A line for each step: its operator and its kernel. Steps that advance together are indented under a heading. */
word_list schedule_lines(const planned_model *planned);

/* The kernels that an invoke calls for the operator at a position. */
word_list kernels_of_operator(const planned_model *planned, uint32_t position);

#endif
