#include "emit/sources.h"

#include "emit/assembly.h"
#include "emit/folder.h"
#include "support/files.h"
#include <string.h>

#define QUOTED_INCLUDE "#include \""

const source_file *find_source(const char *path) {
    for (size_t i = 0; i < embedded_source_count; i++)
        if (!strcmp(embedded_sources[i].path, path)) return &embedded_sources[i];
    return NULL;
}

static bool is_public_header(const source_file *source) { return !strchr(source->path, '/'); }

const char *target_header_of(const snug_backend *backend) {
    return format_text("backends/%s/kernels/target.h", backend->name);
}

/* The rows of every folder's manifest.txt, each of which is a kernel and the file beside it that defines it. */
typedef struct manifest {
    word_list kernels, paths;
} manifest;

static manifest read_manifests(void) {
    manifest all = {0};
    for (const source_file *source = embedded_sources; source < embedded_sources + embedded_source_count; source++) {
        if (strcmp(file_name_of(source->path), "manifest.txt") != 0) continue;
        char *rest = NULL;
        for (char *kernel = strtok_r(format_text("%s", source->text), " \n", &rest); kernel;
             kernel = strtok_r(NULL, " \n", &rest)) {
            add_word(&all.kernels, kernel);
            add_word(&all.paths, format_text("%s%s", folder_of(source->path), strtok_r(NULL, " \n", &rest)));
        }
    }
    return all;
}

/* The word's position, or the list's count if it is not there. */
static size_t position_in(const word_list *list, const char *word) {
    size_t position = 0;
    while (position < list->count && strcmp(list->words[position], word) != 0) position++;
    return position;
}

bool is_tuned_kernel(const char *name) {
    manifest known = read_manifests();
    size_t row = position_in(&known.kernels, name);
    return row < known.paths.count && starts_with(known.paths.words[row], "backends/");
}

/* Files of the runtime that hold kernels, as control flow does, are shipped only for those kernels. */
static bool is_core(const manifest *known, const source_file *source) {
    if (is_public_header(source) || starts_with(source->path, "base/")) return true;
    return starts_with(source->path, "runtime/") && has_extension(source->path, ".c") &&
           position_in(&known->paths, source->path) == known->paths.count;
}

/* The sources to ship, each once. The list grows as their includes are found. */
typedef struct shipment {
    const source_file **sources;
    size_t count;
    word_list *assembled; /* see stage_runtime_sources */
} shipment;

static void ship(shipment *load, const source_file *source) {
    for (size_t i = 0; i < load->count; i++)
        if (load->sources[i] == source) return;
    if (source) load->sources[load->count++] = source;
}

/* Copies a source's text, with every quoted include shipped too and made relative to the output folder. */
static bool relocate_includes(shipment *load, const source_file *source, buffer *text) {
    const char *rest = source->text;
    for (const char *at = NULL; (at = strstr(rest, QUOTED_INCLUDE)) != NULL;) {
        const char *name = at + strlen(QUOTED_INCLUDE);
        int length = (int)strcspn(name, "\"");
        const source_file *included = find_source(format_text("%s%.*s", folder_of(source->path), length, name));
        if (!included) included = find_source(format_text("%.*s", length, name));
        if (!included) return REFUSE("%s includes %.*s, which this command does not carry", source->path, length, name);
        ship(load, included);
        append(text, rest, (size_t)(name - rest));
        append_text(text, "snug/%s", included->path);
        rest = name + length;
    }
    append_text(text, "%s", rest);
    return true;
}

static bool stage_assembly(shipment *load, const source_file *source, const char *folder) {
    const char *after = source->path + strlen("backends/"),
               *name = format_text("%.*s", (int)strcspn(after, "/"), after);
    if (has_word(load->assembled, name)) return true;
    add_word(load->assembled, name);
    ship(load, find_source(format_text("%starget.h", folder_of(source->path))));
    buffer text = {0};
    return assembly_as_c(name, &text) && stage_runtime_copy(format_text("%s/snug/%s_assembly.c", folder, name), &text);
}

static bool stage_source(shipment *load, const source_file *source, const char *folder) {
    for (const char *extension = "cS"; *extension && has_extension(source->path, ".h"); extension++)
        ship(load, find_source(format_text("%.*s%c", (int)strlen(source->path) - 1, source->path, *extension)));
    if (load->assembled && has_extension(source->path, ".S")) return stage_assembly(load, source, folder);
    /* Arduino's archive keeps only the last of two objects with one name. */
    bool is_flat = load->assembled && has_extension(source->path, ".c");
    const char *path = format_text("%s/snug/%s", folder, is_flat ? restricted_to(source->path, ".") : source->path);
    buffer text = {0};
    return relocate_includes(load, source, &text) && stage_runtime_copy(path, &text);
}

bool stage_runtime_sources(const char *folder, const word_list *kernels, const snug_backend *backend, bool sharing,
                           word_list *assembled) {
    manifest known = read_manifests();
    shipment load = {allocate(embedded_source_count, sizeof(source_file *)), 0, assembled};
    for (size_t i = 0; i < embedded_source_count; i++)
        if (is_core(&known, &embedded_sources[i]) || (sharing && starts_with(embedded_sources[i].path, "sharing/")))
            ship(&load, &embedded_sources[i]);
    if (backend) ship(&load, find_source(target_header_of(backend)));
    for (size_t i = 0; i < kernels->count; i++) {
        size_t row = position_in(&known.kernels, kernels->words[i]);
        if (row >= known.paths.count) return REFUSE("no manifest.txt lists the kernel %s", kernels->words[i]);
        ship(&load, find_source(known.paths.words[row]));
    }
    for (size_t i = 0; i < load.count; i++)
        if (!stage_source(&load, load.sources[i], folder)) return false;
    return true;
}
