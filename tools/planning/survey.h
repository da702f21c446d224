/* What can be told of a model without planning it, so even of one that Snug refuses. */
#ifndef SNUG_TOOLS_SURVEY_H
#define SNUG_TOOLS_SURVEY_H

#include "load/load.h"
#include "support/failure.h"

typedef struct surveyed_model {
    snug_model *model;
    snug_subgraph graph; /* the one that the request would run */
} surveyed_model;

bool survey_model(const snug_build_request *request, surveyed_model *surveyed);

/* Takes the inputs and outputs from a net of that subgraph, whose options may have moved them. */
void adopt_edges(surveyed_model *surveyed, const snug_net *net);

/* A tensor of that subgraph as the file declares it, without data. */
snug_tensor declared_tensor(const surveyed_model *surveyed, uint32_t index);

/* One of an operator's inputs or outputs. An omitted one has no elements. */
snug_model_tensor argument_of(snug_model *model, const snug_subgraph *graph, snug_vector indices, uint32_t position);

/* Multiply-accumulates in one run of an operator; 0 for those that have no weights to speak of. */
uint64_t count_macs(snug_model *model, const snug_subgraph *graph, const snug_model_operator *op);

#endif
