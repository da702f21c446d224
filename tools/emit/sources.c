#include "emit/sources.h"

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

typedef struct shipment {
    const char *folder;
    bool *shipped; /* for each embedded source */
} shipment;

static bool ship(shipment *load, const source_file *source);

/* Copies a source's text, with every quoted include shipped too and made relative to the folder. */
static bool relocate_includes(shipment *load, const source_file *source, buffer *text) {
    const char *rest = source->text;
    for (const char *at = NULL; (at = strstr(rest, QUOTED_INCLUDE)) != NULL;) {
        const char *name = at + strlen(QUOTED_INCLUDE);
        int length = (int)strcspn(name, "\""), folder_length = (int)(file_name_of(source->path) - source->path);
        const source_file *included = find_source(format_text("%.*s%.*s", folder_length, source->path, length, name));
        if (!included) included = find_source(format_text("%.*s", length, name));
        if (!included) return REFUSE("%s includes %.*s, which this command does not carry", source->path, length, name);
        if (!ship(load, included)) return false;
        append(text, rest, (size_t)(name - rest));
        append_text(text, "snug/%s", included->path);
        rest = name + length;
    }
    append_text(text, "%s", rest);
    return true;
}

static bool ship_definitions(shipment *load, const source_file *header) {
    for (const char *extension = "cS"; *extension; extension++) {
        const source_file *definitions =
            find_source(format_text("%.*s%c", (int)strlen(header->path) - 1, header->path, *extension));
        if (definitions && !ship(load, definitions)) return false;
    }
    return true;
}

static bool ship(shipment *load, const source_file *source) {
    bool *shipped = &load->shipped[source - embedded_sources];
    if (*shipped) return true;
    *shipped = true;
    buffer text = {0};
    const char *path = format_text("%s/snug/%s", load->folder, source->path);
    return relocate_includes(load, source, &text) &&
           stage_folder(format_text("%.*s", (int)(file_name_of(path) - path), path)) &&
           stage_changed_file(path, &text) && (!has_extension(path, ".h") || ship_definitions(load, source));
}

static bool ship_kernel(shipment *load, const char *name) {
    bool found = false;
    for (const source_file *source = embedded_sources; source < embedded_sources + embedded_source_count; source++) {
        if (!spells(source->text, name)) continue;
        if (!ship(load, source)) return false;
        found = true;
    }
    return found || REFUSE("no source of the runtime spells the kernel %s", name);
}

bool stage_runtime_sources(const char *folder, const char *const *kernel_names, size_t kernel_count) {
    shipment load = {folder, allocate(embedded_source_count, sizeof(bool))};
    for (size_t i = 0; i < embedded_source_count; i++)
        if (is_core(&embedded_sources[i]) && !ship(&load, &embedded_sources[i])) return false;
    for (size_t i = 0; i < kernel_count; i++)
        if (!ship_kernel(&load, kernel_names[i])) return false;
    return true;
}
