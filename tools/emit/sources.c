#include "emit/sources.h"

#include "emit/folder.h"
#include "support/files.h"
#include <string.h>

#define QUOTED_INCLUDE "#include \""

static bool spells(const char *text, const char *word) {
    for (const char *at = text; (at = strstr(at, word)) != NULL; at++)
        if ((at == text || !is_word_character(at[-1])) && !is_word_character(at[strlen(word)])) return true;
    return false;
}

static const source_file *find_source(const char *path) {
    for (size_t i = 0; i < embedded_source_count; i++)
        if (!strcmp(embedded_sources[i].path, path)) return &embedded_sources[i];
    return NULL;
}

static bool is_public_header(const source_file *source) { return !strchr(source->path, '/'); }

/* Files of the runtime that hold kernels, as control flow does, are shipped only for those kernels. */
static bool is_core(const source_file *source) {
    if (is_public_header(source) || starts_with(source->path, "base/")) return true;
    if (!strcmp(source->path, "kernels/backends.h")) return true; /* for the model's check of its target */
    return starts_with(source->path, "runtime/") && has_extension(source->path, ".c") &&
           !strstr(source->text, "(const snug_call *call) {");
}

/* The sources to ship, each once. The list grows as their includes are found. */
typedef struct shipment {
    const source_file **sources;
    size_t count;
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

static bool stage_source(shipment *load, const source_file *source, const char *folder) {
    for (const char *extension = "cS"; *extension && has_extension(source->path, ".h"); extension++)
        ship(load, find_source(format_text("%.*s%c", (int)strlen(source->path) - 1, source->path, *extension)));
    buffer text = {0};
    const char *path = format_text("%s/snug/%s", folder, source->path);
    return relocate_includes(load, source, &text) && stage_runtime_copy(path, &text);
}

static bool ship_kernel(shipment *load, const char *name) {
    bool found = false;
    for (size_t i = 0; i < embedded_source_count; i++) {
        if (!spells(embedded_sources[i].text, name)) continue;
        ship(load, &embedded_sources[i]);
        found = true;
    }
    return found || REFUSE("no source of the runtime spells the kernel %s", name);
}

bool stage_runtime_sources(const char *folder, const char *const *kernel_names, size_t kernel_count, bool sharing) {
    shipment load = {allocate(embedded_source_count, sizeof(source_file *)), 0};
    for (size_t i = 0; i < embedded_source_count; i++)
        if (is_core(&embedded_sources[i]) || (sharing && starts_with(embedded_sources[i].path, "sharing/")))
            ship(&load, &embedded_sources[i]);
    for (size_t i = 0; i < kernel_count; i++)
        if (!ship_kernel(&load, kernel_names[i])) return false;
    for (size_t i = 0; i < load.count; i++)
        if (!stage_source(&load, load.sources[i], folder)) return false;
    return true;
}
