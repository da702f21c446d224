#include "emit/folder.h"

#include "support/authorship.h"
#include "support/files.h"
#include "support/system.h"
#include <string.h>

#define QUOTED_INCLUDE "#include \""

bool stage_runtime_copy(const char *path, const buffer *text) {
    if (staged_contents(path)) return true; /* for an earlier model */
    buffer marked = {0};
    append_text(&marked, MADE_BY_SNUG " from its runtime. Do not edit. */\n%s", text_of(text));
    return stage_folder(folder_of(path)) && stage_changed_file(path, &marked);
}

static const char *path_of(const char *folder, const char *name, const char *extension) {
    return format_text("%s/%s%s", folder, name, extension);
}

/* The models that a shared header names, and that are still in the folder. */
static word_list members_of(const char *folder, const char *header) {
    word_list names = {0};
    for (const char *at = header; (at = strstr(at, QUOTED_INCLUDE)) != NULL;) {
        at += strlen(QUOTED_INCLUDE);
        const char *name = format_text("%.*s", (int)strcspn(at, ".\""), at);
        if (present_contents(path_of(folder, name, ".h")).size) add_word(&names, name);
    }
    return names;
}

static bool will_change(const char *path) {
    const buffer *staged = staged_contents(path);
    if (!staged) return false;
    buffer present = present_contents(path);
    return !has_same_bytes(staged, &present);
}

/* A model's share of the arena cannot be read back from its C, so the sizes can only be made from all the models. */
static bool check_shared_header(const char *folder, const char *path) {
    buffer header = present_contents(path);
    if (!strstr(text_of(&header), SHARED_HEADER_PURPOSE) || author_of(&header) == AUTHOR_OTHER) return true;
    word_list members = members_of(folder, header.data);
    buffer names = {0};
    for (size_t i = 0; i < members.count; i++) append_text(&names, "%s%s", i ? ", " : "", members.words[i]);
    bool is_rewritten = staged_contents(path);
    for (size_t i = 0; i < members.count; i++) {
        const char *name = members.words[i];
        if (is_rewritten && !staged_contents(path_of(folder, name, ".c")))
            return REFUSE("%s holds the size of the arena of %s, and would leave out %s; compile them in one command, "
                          "choose another --shared-name, or delete %s.h and %s.c",
                          path, names.data, name, name, name);
        if (!is_rewritten && will_change(path_of(folder, name, ".c")))
            return REFUSE("%s holds the size of the arena of %s, and would be out of date; compile them in one command "
                          "with --shared-name %.*s, or delete it",
                          path, names.data, (int)(strlen(file_name_of(path)) - strlen(".h")), file_name_of(path));
    }
    return true;
}

static bool stage_outdated_removals(const char *folder, size_t *count) {
    word_list paths = {0};
    list_files_below(resolved_path(path_of(folder, "snug", "")), &paths);
    for (size_t i = 0; i < paths.count; i++) {
        const char *path = paths.words[i];
        if (!has_extension(path, ".c .h .S") || is_link(path) || staged_contents(path)) continue;
        buffer text = present_contents(path);
        if (author_of(&text) != AUTHOR_ANOTHER_VERSION) continue;
        if (!stage_removal(path)) return false;
        ++*count;
    }
    return true;
}

bool commit_compiled_folder(const char *folder) {
    word_list names;
    list_folder(resolved_path(folder), &names);
    for (size_t i = 0; i < names.count; i++)
        if (has_extension(names.words[i], ".h") && !check_shared_header(folder, path_of(folder, names.words[i], "")))
            return false;
    /* Only a folder that compile wrote has the executor. Installed headers can be the same as the copies of 0.1.0. */
    size_t removed = 0;
    bool was_compiled = is_folder(resolved_path(path_of(folder, "snug/runtime", "")));
    if ((was_compiled && !stage_outdated_removals(folder, &removed)) || !commit_files()) return false;
    if (removed)
        fprintf(stderr,
                "Removed %zu runtime source%s of another version from %s/snug; compile any other models of that "
                "version again\n",
                removed, plural(removed), printable(folder));
    return true;
}
