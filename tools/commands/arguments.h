/* The command line: what it can say, its parser and its help. */
#ifndef SNUG_TOOLS_ARGUMENTS_H
#define SNUG_TOOLS_ARGUMENTS_H

#include "evaluating/judging.h"
#include "planning/cameras.h"
#include "planning/planned.h"
#include "planning/targets.h"
#include "running/input.h"

typedef struct optional_size {
    size_t value;
    bool given;
} optional_size;

typedef struct arguments {
    word_list operands;
    word_list inputs, outputs, names, regions, externals;
    named_target target;
    snug_options options;
    optional_size arena, budget, capacity, effort, frames, top;
    snug_camera camera; /* without a format unless one was given */
    input_options input;
    judging_options judging;
    double tolerance, megahertz;
    const char *shared_name, *out, *section, *dump, *labels, *frontend, *html;
    bool has_fit, compile, arduino, shared, split, check, json, help;
} arguments;

/* Each command has a bit, by which a flag says who takes it. */
enum {
    FOR_RUN = 1,
    FOR_PLAN = 2,
    FOR_COMPILE = 4,
    FOR_INSPECT = 8,
    FOR_PACK = 16,
    FOR_COMPARE = 32,
    FOR_BENCH = 64,
    FOR_EVAL = 128
};

typedef struct command {
    const char *name;
    unsigned bit;
    const char *usage; /* what follows the name */
    size_t least_operands, most_operands;
    const char *summary;
    bool (*run)(const arguments *given);
} command;

/* `words[0]` is the command's name. */
bool parse_arguments(const command *chosen, int count, char **words, arguments *given);

/* Lists the flags that any of the commands in `bits` takes. */
void print_flags(unsigned bits);

#endif
