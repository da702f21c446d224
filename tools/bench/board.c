#include "bench/board.h"

#include "bench/cycles.h"
#include "emit/sources.h"
#include "support/files.h"
#include "support/process.h"
#include "support/system.h"
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct board {
    const char *target;
    const char *compiler, *compiler_packages;
    const char *processor_flags, *link_flags;
    const char *folder, *port, *start_up;    /* under ports/ */
    const char *emulator, *emulator_package; /* the command needs only an image after it */
    const char *timed_core;                  /* whose cycles the plugin can estimate; "" for none */
} board;

/* boards.cmake makes the rows from ports/toolchains. */
static const board boards[] = {
#include "boards.inc"
};

static const board *find_board(const char *target) {
    for (const board *each = boards; each < boards + COUNT_OF(boards); each++)
        if (!strcmp(each->target, target)) return each;
    return NULL;
}

bool has_board(const char *target) { return find_board(target); }

bool has_cycle_estimates(const char *target) { return has_board(target) && *find_board(target)->timed_core; }

static bool write_sources(const compiled_model *model, const char *folder) {
    for (const source_file *source = bench_sources; source < bench_sources + bench_source_count; source++) {
        const char *path = format_text("%s/%s", folder, source->path);
        buffer *text = allocate(1, sizeof *text);
        append_text(text, "%s", source->text);
        if (!stage_folder(folder_of(path)) || !stage_file(path, text)) return false;
    }
    return stage_compiled_model(model, format_text("%s/net", folder)) && commit_files();
}

static const char *compiler_words(const board *chosen) {
    return format_text("%s %s -O2 -ffunction-sections -fdata-sections -Inet -Iports", chosen->compiler,
                       chosen->processor_flags);
}

/* Sources in different folders share names, so each gets a numbered object. */
static bool build_model(const board *chosen, const char *folder, buffer *objects) {
    word_list paths = {0};
    list_files_below(format_text("%s/net", folder), &paths);
    for (size_t i = 0; i < paths.count; i++) {
        if (!has_extension(paths.words[i], ".c .S")) continue;
        const char *command =
            format_text("%s -c %s -o %zu.o", compiler_words(chosen), paths.words[i] + strlen(folder) + 1, i);
        buffer output;
        if (!run_program(split_words(command), folder, chosen->compiler_packages, &output)) return false;
        append_text(objects, " %zu.o", i);
    }
    return true;
}

static bool link_image(const board *chosen, const char *folder, const char *more) {
    const char *command = format_text("%s %s -Wl,--gc-sections -Lports/%s -Tports/%s/%s.ld %s ports/%s/%s.c %s -lm",
                                      compiler_words(chosen), chosen->link_flags, chosen->folder, chosen->folder,
                                      chosen->port, chosen->start_up, chosen->folder, chosen->port, more);
    buffer output;
    return run_program(split_words(command), folder, chosen->compiler_packages, &output);
}

static bool image_bytes(const board *chosen, const char *folder, const char *flags, uint64_t *bytes) {
    const char *compiler = chosen->compiler;
    word_list size = split_words(format_text("%.*ssize size.elf", (int)(strlen(compiler) - strlen("gcc")), compiler));
    buffer table;
    if (!link_image(chosen, folder, format_text("-o size.elf tools/bench/firmware/empty.c %s", flags)) ||
        !run_program(size, folder, chosen->compiler_packages, &table))
        return false;
    char *figures = strchr(text_of(&table), '\n');
    if (!figures) return REFUSE("%s printed '%s'", size.words[0], printable(text_of(&table)));
    *bytes = strtoull(figures, &figures, 10);
    *bytes += strtoull(figures, NULL, 10);
    return true;
}

/* What a program grows by when it starts and invokes the model. */
static bool measure_flash(const board *chosen, const char *folder, const char *objects, uint64_t *bytes) {
    uint64_t without = 0;
    if (!image_bytes(chosen, folder, "", &without) ||
        !image_bytes(
            chosen, folder,
            format_text("-Wl,-u,net_program,-u,snug_start,-u,snug_input,-u,snug_invoke,-u,snug_output %s", objects),
            bytes))
        return false;
    *bytes -= without;
    return true;
}

static bool run_firmware(const board *chosen, const char *folder, const char *flags, json_t **result) {
    buffer output;
    word_list words = split_words(format_text("%s net.elf %s", chosen->emulator, flags));
    if (!run_program(words, folder, chosen->emulator_package, &output)) return false;
    *result = json_loads(text_of(&output), 0, NULL);
    return *result || REFUSE("the board printed '%s'", printable(text_of(&output)));
}

/* A fault of the model fails both runs. So if only the first fails, the plugin is the cause. */
static bool run_and_estimate(const board *chosen, const char *folder, json_t **result) {
    if (!*chosen->timed_core) return run_firmware(chosen, folder, "", result);
    bool built = build_cycle_plugin(folder);
    if (built && run_firmware(chosen, folder, cycle_plugin_flags(chosen->timed_core), result))
        return add_cycles(folder, chosen->timed_core, *result);
    const char *cause = format_text(
        "%s: %s", built ? "this QEMU refused the plugin, which is for version 7.2" : "the plugin could not be built",
        failure_message());
    if (!run_firmware(chosen, folder, "", result)) return false;
    json_object_set_new(*result, "no_cycles_because", json_text(cause));
    return true;
}

static bool measure_in(const char *folder, const compiled_model *model, json_t **result) {
    const board *chosen = find_board(model->target.name);
    uint64_t flash_bytes = 0;
    buffer objects = {0};
    bool measured = write_sources(model, folder) && build_model(chosen, folder, &objects) &&
                    measure_flash(chosen, folder, objects.data, &flash_bytes) &&
                    link_image(chosen, folder,
                               format_text("-o net.elf tools/bench/firmware/main.c ports/stack.c %s", objects.data)) &&
                    run_and_estimate(chosen, folder, result);
    if (measured) json_object_set_new(*result, "flash_bytes", json_count(flash_bytes));
    return measured;
}

bool measure_on_board(const compiled_model *model, json_t **result) {
    defer_interrupts();
    const char *folder = make_temporary_folder("snug-bench");
    bool measured = folder ? measure_in(folder, model, result)
                           : REFUSE("cannot make a temporary folder: %s; check TMPDIR", strerror(errno));
    if (folder) remove_folder_and_contents(folder);
    allow_interrupts();
    return measured;
}
