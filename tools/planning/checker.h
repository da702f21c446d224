/* Proves that a program never overwrites a byte before its last read.
 *
 * The checker shares nothing with the planner. It notes what the operators declared before planning starts, gives
 * every byte of every activation a number of its own, and runs the finished program through the real executor with
 * kernels that write those numbers and expect to find them. A number has four bytes, so it runs four times.
 *
 * With a hop it does so again with the steps of the whole window, from a reset through a window's worth of hops. Each
 * row that is read must then hold the numbers that a run on the whole window would have left there. It takes on trust
 * only which bytes slide (hops/follow.c). */
#ifndef SNUG_TOOLS_CHECKER_H
#define SNUG_TOOLS_CHECKER_H

#include "planning/planned.h"

typedef struct declared_model declared_model;

/* Plans the model, and notes its declarations. The request's observers are ignored. */
bool plan_for_checking(const snug_build_request *request, planned_model *planned, declared_model **declared);

bool check_program(const declared_model *declared, const snug_program *program);

/* The same proof, for an invoke that pauses after every so many rows. */
bool check_paused_program(const declared_model *declared, const snug_program *program, uint32_t rows);

#endif
