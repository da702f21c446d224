/* Prints a compiled program as C. */
#ifndef SNUG_TOOLS_EMIT_H
#define SNUG_TOOLS_EMIT_H

#include "planning/planned.h"
#include "planning/targets.h"

typedef struct compiled_model {
    const char *name;   /* that check_model_name accepts */
    const char *origin; /* the model's file, for a comment */
    named_target target;
    const planned_model *planned;
    const snug_options *options; /* with which it was planned */
    const char *shared_name;     /* of the header of its shared arena's sizes, or NULL */
    const char *section;         /* for its weights, or NULL to leave them among its steps */
    bool for_arduino;
} compiled_model;

/* A name must be a C identifier whose files and symbols cannot be taken for the runtime's or the C library's. */
bool check_model_name(const char *name);

const char *in_capitals(const char *name);

/* Stages NAME.h, NAME.c and the runtime sources that they need. */
bool stage_compiled_model(const compiled_model *model, const char *folder);

#endif
