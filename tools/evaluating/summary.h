/* An evaluation as text for a person, and as JSON. */
#ifndef SNUG_TOOLS_SUMMARY_H
#define SNUG_TOOLS_SUMMARY_H

#include "evaluating/evaluation.h"
#include "support/json.h"

void print_evaluation(const evaluation *done, size_t most_mistakes);
json_t *evaluation_json(const evaluation *done, size_t most_mistakes);

#endif
