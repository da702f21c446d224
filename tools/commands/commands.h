/* The commands. To add one, declare it here, give it a bit in arguments.h and a row in commands.c. */
#ifndef SNUG_TOOLS_COMMANDS_H
#define SNUG_TOOLS_COMMANDS_H

#include "commands/arguments.h"

enum { EXIT_USAGE = 2 };

/* The whole of `snug`: returns its exit status, having printed any failure to stderr. */
int run_command_line(int count, char **words);

/* Each prints to stdout and stages its files (support/files.h), which are committed only if it returns true. */
bool run_command(const arguments *given);
bool eval_command(const arguments *given);
bool plan_command(const arguments *given);
bool compile_command(const arguments *given);
bool bench_command(const arguments *given);
bool inspect_command(const arguments *given);
bool compare_command(const arguments *given);
bool pack_command(const arguments *given);

#endif
