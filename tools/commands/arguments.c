#include "commands/arguments.h"

#include "planning/customs.h"
#include "support/numbers.h"
#include <float.h>
#include <getopt.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Each of these reads a flag's value into a field of `arguments`. */

static bool take_switch(const char *value, void *field) {
    (void)value;
    *(bool *)field = true;
    return true;
}

static bool take_text(const char *value, void *field) {
    *(const char **)field = value;
    return *value || REFUSE("expected a value, but got an empty one");
}

static bool take_word(const char *value, void *field) {
    add_word(field, value);
    return take_text(value, &value);
}

static bool take_section(const char *value, void *field) {
    return take_text(value, field) &&
           (!strcmp(value, restricted_to(value, "._-,")) ||
            REFUSE("expected a section's name, such as .external_flash, but got '%s'", value));
}

static bool take_target(const char *value, void *field) { return find_target(value, field); }

static bool choose(const char *value, const char *first, const char *second, bool *is_second) {
    *is_second = !strcmp(value, second);
    return *is_second || !strcmp(value, first) || REFUSE("expected %s or %s, but got '%s'", first, second, value);
}

static bool take_mode(const char *value, void *field) { return choose(value, "load", "compile", field); }
static bool take_format(const char *value, void *field) { return choose(value, "c", "arduino", field); }

static bool take_goal(const char *value, void *field) {
    bool speed = false;
    if (!choose(value, "ram", "speed", &speed)) return false;
    *(snug_optimize *)field = speed ? SNUG_OPTIMIZE_SPEED : SNUG_OPTIMIZE_RAM;
    return true;
}

static bool take_integer_io(const char *value, void *field) {
    (void)value;
    *(const snug_edges **)field = &snug_integer_io;
    return true;
}

static bool take_camera(const char *value, void *field) { return parse_camera(value, field); }

static bool take_fit(const char *value, void *field) {
    arguments *given = field;
    given->has_fit = true;
    return parse_fit(value, &given->camera.fit);
}

static bool take_stream_output(const char *value, void *field) {
    (void)value;
    *(const snug_output_stream **)field = &snug_output_rows;
    return true;
}

static bool take_meaning(const char *value, void *field) {
    bool stored = false;
    if (!choose(value, "real", "stored", &stored)) return false;
    *(number_meaning *)field = stored ? NUMBERS_STORED : NUMBERS_REAL;
    return true;
}

static bool take_background(const char *value, void *field) {
    bool white = false;
    if (!choose(value, "black", "white", &white)) return false;
    *(background *)field = white ? BACKGROUND_WHITE : BACKGROUND_BLACK;
    return true;
}

static bool take_bytes(const char *value, void *field) {
    optional_size *size = field;
    size->given = true;
    return parse_size(value, &size->value);
}

static bool take_custom(const char *value, void *field) { return reserve_custom(value, field); }

static bool take_between(const char *value, uint64_t least, uint64_t most, optional_size *field) {
    uint64_t number = 0;
    if (!parse_whole_number(value, most, &number) || number < least)
        return REFUSE("expected a whole number from %" PRIu64 " to %" PRIu64 ", but got '%s'", least, most, value);
    *field = (optional_size){(size_t)number, true};
    return true;
}

static bool take_count(const char *value, void *field) { return take_between(value, 1, UINT32_MAX, field); }
static bool take_effort(const char *value, void *field) { return take_between(value, 0, 1000000, field); }

static bool take_skip(const char *value, void *field) {
    optional_size count = {0};
    input_options *input = field;
    input->skips_columns = take_between(value, 0, UINT32_MAX, &count);
    input->skipped_columns = count.value;
    return input->skips_columns;
}

static bool take_limit(const char *value, void *field) {
    optional_size limit = {0};
    if (!take_count(value, &limit)) return false;
    *(uint32_t *)field = (uint32_t)limit.value;
    return true;
}

static bool take_rate(const char *value, void *field) {
    optional_size rate = {0};
    if (!take_between(value, 100, 1000000, &rate)) return false;
    *(uint32_t *)field = (uint32_t)rate.value;
    return true;
}

static bool take_combination(const char *value, void *field) {
    static const char *const names[] = COMBINATION_NAMES;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        *(combination *)field = (combination)i;
        if (!strcmp(value, names[i])) return true;
    }
    return REFUSE("expected mean, max, last or each, but got '%s'", value);
}

static bool take_hop(const char *value, void *field) {
    uint32_t steps = 0;
    if (!take_limit(value, &steps)) return false;
    snug_hop *hop = allocate(1, sizeof *hop);
    *hop = snug_make_hop(steps);
    *(const snug_hop **)field = hop;
    return true;
}

/* Reads a finite number that ends at `stop`, and returns what follows that, or NULL. */
static const char *read_real(const char *text, char stop, double *number) {
    char *end = NULL;
    *number = strtod(text, &end);
    return end != text && *end == stop && isfinite(*number) ? end + 1 : NULL;
}

static bool take_tolerance(const char *value, void *field) {
    return (read_real(value, 0, field) && *(double *)field >= 0) ||
           REFUSE("expected a number that is not negative, but got '%s'", value);
}

static bool take_threshold(const char *value, void *field) {
    judging_options *judging = field;
    judging->has_threshold = read_real(value, 0, &judging->threshold);
    return judging->has_threshold || REFUSE("expected a number, but got '%s'", value);
}

static bool take_megahertz(const char *value, void *field) {
    return (read_real(value, 0, field) && *(double *)field >= 0.001) ||
           REFUSE("expected a clock in megahertz, such as 64, but got '%s'", value);
}

static bool take_range(const char *value, void *field) {
    real_range *range = field;
    const char *rest = read_real(value, ',', &range->low);
    range->given = rest && read_real(rest, 0, &range->high);
    return range->given || REFUSE("expected two numbers such as 0,1 or -1,1 or 0,255, but got '%s'", value);
}

typedef struct flag {
    const char *name;
    const char *value; /* as help shows it; NULL for a switch */
    unsigned commands;
    bool (*take)(const char *value, void *field);
    size_t field_at;
    const char *help;
} flag;

#define FIELD(name) offsetof(arguments, name)
enum { FOR_PLANNERS = FOR_RUN | FOR_PLAN | FOR_COMPILE, FOR_READERS = FOR_RUN | FOR_EVAL };

/* clang-format off */
static const flag flags[] = {
    {"input", "FILE", FOR_RUN, take_word, FIELD(inputs), "one for each input: .bin, .npy, .csv, .tsv, .txt, .json, .wav, .png or .jpg"},
    {"output", "FILE", FOR_RUN, take_word, FIELD(outputs), "one for each output: .bin, .npy, .csv, .tsv, .txt or .json"},
    {"labels", "FILE", FOR_READERS, take_text, FIELD(labels), "the names of the classes, one to a line"},
    {"top", "N", FOR_READERS, take_count, FIELD(top), "how many classes run shows (default 5), or mistakes eval shows (default 10)"},
    {"pixels", "LOW,HIGH", FOR_PLANNERS | FOR_BENCH | FOR_EVAL, take_range, FIELD(input.pixels), "the real values of black and white in an image or a camera's frame"},
    {"background", "COLOUR", FOR_READERS, take_background, FIELD(input.behind), "black or white, behind an image's transparent pixels"},
    {"skip-columns", "N", FOR_READERS, take_skip, FIELD(input), "how many columns of a table come before its data"},
    {"numbers", "real|stored", FOR_READERS, take_meaning, FIELD(input.numbers), "what a file's numbers are to a quantized input"},
    {"rate", "HZ", FOR_READERS, take_rate, FIELD(input.rate), "resample sound to this many samples a second"},
    {"stride", "N", FOR_READERS, take_limit, FIELD(input.stride), "start a frame of sound every N samples, so that frames overlap"},
    {"frontend", "MODEL", FOR_READERS, take_text, FIELD(frontend), "a model that turns the file into input 0, such as sound into features"},
    {"combine", "HOW", FOR_EVAL, take_combination, FIELD(judging.combine), "mean (the default), max, last or each: how a file's frames are judged"},
    {"threshold", "X", FOR_EVAL, take_threshold, FIELD(judging), "a model's only score means class 1 above this"},
    {"frames", "N", FOR_READERS, take_count, FIELD(frames), "run N frames, repeating any input that has only one"},
    {"dump", "DIR", FOR_RUN, take_text, FIELD(dump), "write every tensor there as .npy, for snug compare"},
    {"arena", "BYTES", FOR_RUN, take_bytes, FIELD(arena), "load in exactly this many bytes (default: the least)"},
    {"name", "NAME", FOR_COMPILE, take_word, FIELD(names), "one for each model: the C identifier of its files and symbols"},
    {"out", "DIR", FOR_COMPILE, take_text, FIELD(out), "the folder to write; several models can share one"},
    {"format", "c|arduino", FOR_COMPILE, take_format, FIELD(arduino), "plain C (the default), or a library for Arduino and PlatformIO"},
    {"section", "NAME", FOR_COMPILE, take_section, FIELD(section), "the linker section for the weights, apart from the steps"},
    {"target", "T", FOR_PLANNERS | FOR_BENCH | FOR_EVAL, take_target, FIELD(target), "host, portable, cortex-m0/m0plus/m3/m4/m7/m33/m55/m85, rv32, xtensa or esp32[c3|c6|s3|p4]"},
    {"mode", "load|compile", FOR_PLAN, take_mode, FIELD(compile), "for snug_load (the default) or for snug compile"},
    {"optimize", "ram|speed", FOR_PLANNERS | FOR_BENCH, take_goal, FIELD(options.optimize), "what to plan for (default ram)"},
    {"budget", "BYTES", FOR_PLANNERS | FOR_BENCH, take_bytes, FIELD(budget), "the fastest plan that fits in this, such as 32k"},
    {"keep-inputs", NULL, FOR_PLANNERS, take_switch, FIELD(options.keep_inputs), "inputs survive an invoke"},
    {"keep-tensors", NULL, FOR_PLANNERS, take_switch, FIELD(options.keep_tensors), "every tensor survives an invoke"},
    {"stream-input", NULL, FOR_PLANNERS | FOR_BENCH, take_switch, FIELD(options.stream_input), "input 0 arrives row by row"},
    {"stream-output", NULL, FOR_PLANNERS | FOR_BENCH, take_stream_output, FIELD(options.stream_output), "output 0 leaves row by row"},
    {"camera", "WxH:FORMAT", FOR_PLANNERS | FOR_BENCH | FOR_EVAL, take_camera, FIELD(camera), "input 0 is a frame of gray8, rgb888, rgb565, rgb565be, yuyv or uyvy"},
    {"fit", "crop|pad|stretch", FOR_PLANNERS | FOR_BENCH | FOR_EVAL, take_fit, 0, "how a camera's frame gets the model's aspect (default crop)"},
    {"integer-io", NULL, FOR_PLANNERS | FOR_BENCH | FOR_EVAL, take_integer_io, FIELD(options.edges), "drop the QUANTIZE and DEQUANTIZE at the model's edges"},
    {"hop", "N", FOR_PLANNERS | FOR_BENCH | FOR_EVAL, take_hop, FIELD(options.hop), "input 0 is the newest N steps of a window that the net keeps"},
    {"offline-plan", NULL, FOR_PLANNERS, take_switch, FIELD(options.offline_plan), "follow the model's own memory plan"},
    {"signature", "NAME", FOR_PLANNERS | FOR_BENCH | FOR_INSPECT | FOR_EVAL, take_text, FIELD(options.signature), "use this signature, not subgraph 0"},
    {"loop-limit", "N", FOR_PLANNERS | FOR_EVAL, take_limit, FIELD(options.loop_limit), "the most rounds of all WHILEs in an invoke (default 1000000)"},
    {"custom", "NAME=SYMBOL", FOR_PLAN | FOR_COMPILE, take_custom, FIELD(options), "a custom operator; may add ,PERSISTENT,SCRATCH,TEMPORARY bytes"},
    {"shared", NULL, FOR_PLAN | FOR_COMPILE, take_switch, FIELD(shared), "for a shared arena, as several models and the next four imply"},
    {"external", "[M:]inN|outN", FOR_PLAN | FOR_COMPILE, take_word, FIELD(externals), "a tensor, of model M or of all, that a request will supply"},
    {"region", "NAME=BYTES", FOR_PLAN | FOR_COMPILE, take_word, FIELD(regions), "one for each memory, fastest first, such as tcm=32k"},
    {"split", NULL, FOR_PLAN | FOR_COMPILE, take_switch, FIELD(split), "tails have a persistent memory of their own"},
    {"shared-name", "NAME", FOR_COMPILE, take_text, FIELD(shared_name), "names the header of joint sizes (default shared)"},
    {"html", "FILE", FOR_PLAN, take_text, FIELD(html), "also write the memory map as one web page"},
    {"check", NULL, FOR_PLAN, take_switch, FIELD(check), "also prove, byte by byte, that the plan loses nothing"},
    {"capacity", "BYTES", FOR_PACK, take_bytes, FIELD(capacity), "the size to fit in (default: as small as can be found)"},
    {"effort", "N", FOR_PLAN | FOR_COMPILE | FOR_PACK, take_effort, FIELD(effort), "how long to search for a packing; 1 is about a second"},
    {"mhz", "N", FOR_BENCH, take_megahertz, FIELD(megahertz), "also give estimated milliseconds at this clock"},
    {"tolerance", "X", FOR_COMPARE, take_tolerance, FIELD(tolerance), "the error allowed in floats, over the largest (default 1e-5)"},
    {"json", NULL, FOR_RUN | FOR_BENCH | FOR_PLAN | FOR_INSPECT | FOR_COMPARE | FOR_EVAL, take_switch, FIELD(json), "print one JSON object"},
    {"help", NULL, ~0u, take_switch, FIELD(help), "show this help"},
};
/* clang-format on */

enum { OPERAND = 1, FIRST_FLAG = 256 }; /* what getopt_long returns */

static bool take_flag(const command *chosen, const flag *found, arguments *given) {
    if (!(found->commands & chosen->bit))
        return REFUSE("%s does not take --%s; see snug %s --help", chosen->name, found->name, chosen->name);
    return found->take(optarg, (char *)given + found->field_at) || REFUSE_IN(format_text("--%s", found->name));
}

static bool check_operands(const command *chosen, const word_list *operands) {
    if (operands->count < chosen->least_operands) return REFUSE("usage: snug %s %s", chosen->name, chosen->usage);
    return operands->count <= chosen->most_operands ||
           REFUSE("unexpected '%s'; usage: snug %s %s", operands->words[chosen->most_operands], chosen->name,
                  chosen->usage);
}

/* Completes options.camera from the flags that describe it. */
static bool settle_camera(const command *chosen, arguments *given) {
    const real_range *pixels = &given->input.pixels;
    if (!given->camera.format) {
        if (given->has_fit) return REFUSE("--fit needs --camera");
        return !pixels->given || (chosen->bit & FOR_READERS) ||
               REFUSE("%s takes --pixels only with --camera", chosen->name);
    }
    if (given->frontend) return REFUSE("--camera and --frontend cannot both feed input 0");
    if (fabs(pixels->low) > FLT_MAX || fabs(pixels->high) > FLT_MAX)
        return REFUSE("--pixels: a camera's black and white must fit in float32");
    given->camera.black = (float)pixels->low;
    given->camera.white = (float)pixels->high;
    given->options.camera = &given->camera;
    return !pixels->given || given->camera.black != given->camera.white ||
           REFUSE("--pixels: a camera's black and white must differ");
}

bool parse_arguments(const command *chosen, int count, char **words, arguments *given) {
    struct option known[COUNT_OF(flags) + 1] = {0};
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        known[i] =
            (struct option){flags[i].name, flags[i].value ? required_argument : no_argument, NULL, FIRST_FLAG + (int)i};
    *given = (arguments){.tolerance = 1e-5};
    optind = 0;
    for (int found = 0; (found = getopt_long(count, words, "-:h", known, NULL)) != -1;) {
        if (found == ':') return REFUSE("%s needs a value", words[optind - 1]);
        if (found == '?' && optopt >= FIRST_FLAG) return REFUSE("--%s takes no value", flags[optopt - FIRST_FLAG].name);
        if (found == '?')
            return REFUSE("unknown option %s; see snug %s --help",
                          optopt ? format_text("-%c", optopt) : words[optind - 1], chosen->name);
        if (found == 'h') given->help = true;
        if (found == OPERAND && !take_word(optarg, &given->operands)) return false;
        if (found >= FIRST_FLAG && !take_flag(chosen, &flags[found - FIRST_FLAG], given)) return false;
    }
    while (optind < count)
        if (!take_word(words[optind++], &given->operands)) return false;
    return given->help || (check_operands(chosen, &given->operands) && settle_camera(chosen, given));
}

void print_flags(unsigned bits) {
    for (const flag *each = flags; each < flags + COUNT_OF(flags); each++)
        if (each->commands & bits)
            printf("  --%-20s  %s\n", format_text("%s %s", each->name, each->value ? each->value : ""), each->help);
}
