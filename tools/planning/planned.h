/* Plans a model for a target on the host, in as much memory as that takes. */
#ifndef SNUG_TOOLS_PLANNED_H
#define SNUG_TOOLS_PLANNED_H

#include "load/load.h"
#include "support/failure.h"
#include <snug/arena.h>

typedef struct planned_model {
    snug_built built;
    void *memory; /* that holds the program; it may be released early */
    size_t arena_bytes;
    snug_usage usage;
    const char *kernel_names[SNUG_MAX_KERNELS];
} planned_model;

/* The request's `error`, `usage` and `kernel_names` are ignored. Its observer may be shown more than one attempt. */
bool plan_model(const snug_build_request *request, planned_model *planned);

/* Loads the model to run here, in an arena of exactly `*arena_bytes`, or of the least size if that is NULL. */
bool load_model(const snug_build_request *request, const size_t *arena_bytes, snug_net **net);

/* A tensor of a program that need not have been started. Only its description is valid, not its `data`. */
snug_tensor planned_tensor(const snug_program *program, uint32_t position);

/* A line for each of a program's inputs and outputs, with its type and quantization. */
const char *edges_text(const snug_program *program);

#endif
