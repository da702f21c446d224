/* What the commands that take a model have in common. */
#ifndef SNUG_TOOLS_REQUEST_H
#define SNUG_TOOLS_REQUEST_H

#include "commands/arguments.h"

static inline const char *model_path(const arguments *given) { return given->operands.words[0]; }
static inline const char *target_name(const arguments *given) {
    return given->target.name ? given->target.name : "host";
}

/* Reads the model, and turns the flags into a request to load or to compile it. */
bool make_request_for(const arguments *given, const char *path, bool compile, snug_build_request *request);
static inline bool make_request(const arguments *given, bool compile, snug_build_request *request) {
    return make_request_for(given, model_path(given), compile, request);
}

/* --effort in the packer's units. */
uint64_t search_effort(const arguments *given, uint32_t default_effort);

#endif
