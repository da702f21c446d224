#include "bench/board.h"

#include "emit/sources.h"
#include "support/files.h"
#include "support/process.h"
#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct toolchain {
    const char *compiler, *packages;
    const char *folder, *start_up; /* under ports/ */
    const char *link_flags;
    const char *emulator, *emulator_package;
} toolchain;

static const toolchain arm = {"arm-none-eabi-gcc",
                              "gcc-arm-none-eabi and libnewlib-arm-none-eabi",
                              "cortex-m",
                              "ports/cortex-m/start.c",
                              "--specs=rdimon.specs -nostartfiles",
                              "qemu-system-arm -icount shift=7,align=off,sleep=off",
                              "qemu-system-arm"};
static const toolchain risc_v = {"riscv64-unknown-elf-gcc",
                                 "gcc-riscv64-unknown-elf and picolibc-riscv64-unknown-elf",
                                 "rv32",
                                 "",
                                 "--oslib=semihost --crt0=semihost",
                                 "qemu-system-riscv32 -bios none -icount shift=0,align=off,sleep=off",
                                 "qemu-system-misc"};

typedef struct board {
    const char *target;
    const toolchain *tools;
    const char *processor_flags, *port, *machine;
} board;

/* The M7's board has the M4's memory map and timer, and the M55 runs the M33's instructions. */
static const board boards[] = {
    {"cortex-m0", &arm, "-mcpu=cortex-m0 -mfloat-abi=soft", "microbit",
     "microbit -global nrf51-soc.flash-size=4194304 -global nrf51-soc.sram-size=4194304"},
    {"cortex-m4", &arm, "-mcpu=cortex-m4 -mfloat-abi=hard", "mps2-an386", "mps2-an386"},
    {"cortex-m7", &arm, "-mcpu=cortex-m7 -mfloat-abi=hard", "mps2-an386", "mps2-an500"},
    {"cortex-m33", &arm, "-mcpu=cortex-m33 -mfloat-abi=hard", "mps3-an547", "mps3-an547"},
    {"cortex-m55", &arm, "-mcpu=cortex-m55 -mfloat-abi=hard", "mps3-an547", "mps3-an547"},
    {"rv32", &risc_v, "-march=rv32imac -misa-spec=2.2 -mabi=ilp32 --specs=picolibc.specs", "virt", "virt"},
};

static const board *find_board(const char *target) {
    for (const board *each = boards; each < boards + COUNT_OF(boards); each++)
        if (!strcmp(each->target, target)) return each;
    return NULL;
}

bool has_board(const char *target) { return find_board(target); }

/* nftw's callbacks take no context. */
static word_list found_sources;

static int note_source(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)place;
    if (kind == FTW_F && has_extension(path, ".c .S")) add_word(&found_sources, format_text("%s", path));
    return 0;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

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
    return format_text("%s %s -O2 -ffunction-sections -fdata-sections -Inet -Iports", chosen->tools->compiler,
                       chosen->processor_flags);
}

/* Sources in different folders share names, so each gets a numbered object. */
static bool build_model(const board *chosen, const char *folder, buffer *objects) {
    found_sources = (word_list){0};
    nftw(format_text("%s/net", folder), note_source, 8, FTW_PHYS);
    for (size_t i = 0; i < found_sources.count; i++) {
        const char *command =
            format_text("%s -c %s -o %zu.o", compiler_words(chosen), found_sources.words[i] + strlen(folder) + 1, i);
        buffer output;
        if (!run_program(split_words(command), folder, chosen->tools->packages, &output)) return false;
        append_text(objects, " %zu.o", i);
    }
    return true;
}

static bool link_image(const board *chosen, const char *folder, const char *more) {
    const toolchain *tools = chosen->tools;
    const char *command = format_text("%s %s -Wl,--gc-sections -Lports/%s -Tports/%s/%s.ld %s ports/%s/%s.c %s -lm",
                                      compiler_words(chosen), tools->link_flags, tools->folder, tools->folder,
                                      chosen->port, tools->start_up, tools->folder, chosen->port, more);
    buffer output;
    return run_program(split_words(command), folder, tools->packages, &output);
}

static bool image_bytes(const board *chosen, const char *folder, const char *flags, uint64_t *bytes) {
    const char *compiler = chosen->tools->compiler;
    word_list size = split_words(format_text("%.*ssize size.elf", (int)(strlen(compiler) - strlen("gcc")), compiler));
    buffer table;
    if (!link_image(chosen, folder, format_text("-o size.elf tools/bench/firmware/empty.c %s", flags)) ||
        !run_program(size, folder, chosen->tools->packages, &table))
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

static bool run_firmware(const board *chosen, const char *folder, json_t **result) {
    buffer output;
    word_list words =
        split_words(format_text("%s -M %s -display none -serial none -monitor none -chardev stdio,id=console "
                                "-semihosting-config enable=on,target=native,chardev=console -kernel net.elf",
                                chosen->tools->emulator, chosen->machine));
    if (!run_program(words, folder, chosen->tools->emulator_package, &output)) return false;
    *result = json_loads(text_of(&output), 0, NULL);
    return *result || REFUSE("the board printed '%s'", printable(text_of(&output)));
}

bool measure_on_board(const compiled_model *model, json_t **result) {
    const board *chosen = find_board(model->target.name);
    const char *temporary = getenv("TMPDIR");
    char *folder = format_text("%s/snug-bench-XXXXXX", temporary && *temporary ? temporary : "/tmp");
    if (!mkdtemp(folder)) return REFUSE("cannot make %s: %s", folder, strerror(errno));
    uint64_t flash_bytes = 0;
    buffer objects = {0};
    bool measured = write_sources(model, folder) && build_model(chosen, folder, &objects) &&
                    measure_flash(chosen, folder, objects.data, &flash_bytes) &&
                    link_image(chosen, folder,
                               format_text("-o net.elf -DBENCH_COMPILED tools/bench/firmware/main.c ports/stack.c %s",
                                           objects.data)) &&
                    run_firmware(chosen, folder, result);
    if (measured) json_object_set_new(*result, "flash_bytes", json_count(flash_bytes));
    discard_files();
    nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    return measured;
}
