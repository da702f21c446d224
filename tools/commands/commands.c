#include "commands/commands.h"

#include "emit/sources.h"
#include "support/files.h"
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The standalone build (tools/standalone) lacks the commands that need other libraries. */
#ifdef SNUG_STANDALONE
#define WITH_LIBRARIES(function) NULL
#else
#define WITH_LIBRARIES(function) function
#endif

static const command commands[] = {
    {"run", FOR_RUN, "MODEL --input FILE... [--output FILE...]", 1, 1, "Run a model on this machine",
     WITH_LIBRARIES(run_command)},
    {"eval", FOR_EVAL, "MODEL FOLDER [--labels FILE]", 2, 2,
     "Measure a classifier's accuracy on a folder with a subfolder for each class", WITH_LIBRARIES(eval_command)},
    {"plan", FOR_PLAN, "MODEL... [--target T] [--mode load|compile]", 1, SIZE_MAX,
     "Show the exact arena that a model, or several together, will need on a target", plan_command},
    {"compile", FOR_COMPILE, "MODEL... --target T --name NAME... --out DIR", 1, SIZE_MAX,
     "Write a model as C, with the runtime sources it needs", compile_command},
    {"bench", FOR_BENCH, "MODEL [--target T]", 1, 1, "Measure each layer, on this machine or on an emulated board",
     WITH_LIBRARIES(bench_command)},
    {"inspect", FOR_INSPECT, "MODEL", 1, 1, "List a model's inputs, outputs and operators, and any that Snug lacks",
     inspect_command},
    {"compare", FOR_COMPARE, "DUMP EXPECTED...", 2, SIZE_MAX,
     "Find the first layer at which a dump departs from another, or from outputs", WITH_LIBRARIES(compare_command)},
    {"pack", FOR_PACK, "FILE.csv [--capacity BYTES]", 1, 1, "Give offsets to buffers with known lifetimes",
     WITH_LIBRARIES(pack_command)},
};

static bool print_overview(void) {
    unsigned present = 0;
    for (const command *each = commands; each < commands + COUNT_OF(commands); each++) {
        if (!each->run) continue;
        printf("%s snug %s %s\n", present ? "  or: " : "Usage:", each->name, each->usage);
        present |= each->bit;
    }
    printf("\nSnug runs .tflite models on microcontrollers in the least RAM.\n"
           "MODEL is a .tflite file, or C source that holds one as an array.\n\nCommands:\n");
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (commands[i].run) printf("  %-8s  %s\n", commands[i].name, commands[i].summary);
    printf("\nOptions:\n");
    print_flags(present);
    printf("  --%-20s  %s\n\n'snug COMMAND --help' lists the options that one command takes.\n", "version",
           "show the version");
    return true;
}

static bool print_help(const command *chosen) {
    printf("Usage: snug %s %s\n\n%s.\n\nOptions:\n", chosen->name, chosen->usage, chosen->summary);
    print_flags(chosen->bit);
    return true;
}

static int finish(bool ok) {
    ok = ok && ((!fflush(stdout) && !ferror(stdout)) || REFUSE("cannot write the output: %s", strerror(errno)));
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int dispatch(int count, char **words) {
    const char *name = count ? words[0] : "";
    if (!strcmp(name, "--version")) return finish(puts("snug " SNUG_VERSION) >= 0);
    if (!strcmp(name, "--runtime-digest")) return finish(puts(runtime_digest) >= 0); /* for snug_add_model alone */
    if (!strcmp(name, "--help") || !strcmp(name, "-h") || !strcmp(name, "help")) return finish(print_overview());
    buffer names = {0};
    for (const command *each = commands; each < commands + COUNT_OF(commands); each++) {
        if (each->run) append_text(&names, "%s%s", names.size ? ", " : "", each->name);
        if (strcmp(name, each->name) != 0) continue;
        if (!each->run)
            return finish(REFUSE("this snug, as pip installs it, has only inspect, plan and compile; for %s, build the "
                                 "whole command with make on Linux",
                                 name));
        arguments given;
        if (!parse_arguments(each, count, words, &given)) return EXIT_USAGE;
        return finish(given.help ? print_help(each) : each->run(&given));
    }
    set_failure("expected a command (%s), but got %s; see snug --help", names.data,
                count ? format_text("'%s'", name) : "none");
    return EXIT_USAGE;
}

int run_command_line(int count, char **words) {
    int status = dispatch(count - 1, words + 1);
    fflush(stdout);
    if (status != EXIT_SUCCESS) fprintf(stderr, "snug: %s\n", failure_message());
    discard_files();
    release_everything();
    return status;
}
