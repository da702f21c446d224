/* Says which kernels ran each measured layer, and why a costly layer has no tuned one. */
#ifndef SNUG_TOOLS_BENCH_TUNING_H
#define SNUG_TOOLS_BENCH_TUNING_H

#include "planning/planned.h"
#include "planning/survey.h"
#include "support/json.h"

/* Gives each layer `kernels`. If the target has a back end, a layer that runs on portable kernels alone also gets
 * `untuned_because`, provided that it has weights or takes a twentieth of the layers' total `unit`. */
void explain_kernels(const surveyed_model *surveyed, const planned_model *planned, snug_backend_id backend,
                     const char *unit, json_t *layers);

#endif
