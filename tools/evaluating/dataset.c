#include "evaluating/dataset.h"

#include "support/files.h"
#include "support/system.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static bool is_clutter(const char *name) {
    static const char *const names[] = {"__MACOSX", "Thumbs.db", "desktop.ini", "Icon\r", "@eaDir"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (!strcasecmp(name, names[i])) return true;
    return name[0] == '.';
}

static int by_bytes(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static void sort_words(word_list *list) {
    if (list->count) qsort(list->words, list->count, sizeof *list->words, by_bytes);
}

static bool list_visible(const char *folder, word_list *paths) {
    word_list names;
    *paths = (word_list){0};
    if (!list_folder(folder, &names)) return REFUSE("cannot read %s: %s", folder, strerror(errno));
    const char *slash = folder[strlen(folder) - 1] == '/' ? "" : "/";
    for (size_t i = 0; i < names.count; i++)
        if (!is_clutter(names.words[i])) add_word(paths, format_text("%s%s%s", folder, slash, names.words[i]));
    sort_words(paths);
    return true;
}

/* Links to folders are not followed here, since they can form a loop. */
static word_list list_examples(const char *folder) {
    word_list folders = {0}, files = {0}, paths;
    add_word(&folders, folder);
    for (size_t i = 0; i < folders.count; i++) {
        if (!list_visible(folders.words[i], &paths)) add_word(&files, folders.words[i]);
        for (size_t j = 0; j < paths.count; j++)
            add_word(is_folder(paths.words[j]) && !is_link(paths.words[j]) ? &folders : &files, paths.words[j]);
    }
    sort_words(&files);
    return files;
}

bool list_dataset(const char *path, dataset *listed) {
    word_list paths;
    if (!list_visible(path, &paths)) return false;
    *listed = (dataset){.path = path, .folders = allocate(paths.count, sizeof *listed->folders)};
    for (size_t i = 0; i < paths.count; i++) {
        const char *each = paths.words[i];
        if (is_folder(each))
            listed->folders[listed->folder_count++] = (class_folder){file_name_of(each), list_examples(each)};
        else if (!strcmp(file_name_of(each), "labels.txt"))
            listed->labels = each;
        else
            add_word(&listed->strays, each);
    }
    return listed->folder_count || REFUSE("%s: expected a subfolder for each class, but it has none", path);
}
