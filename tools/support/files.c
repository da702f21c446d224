#include "support/files.h"

#include "support/authorship.h"
#include "support/system.h"
#include <errno.h>
#include <string.h>

typedef enum change_kind { MAKE_FOLDER, WRITE_FILE, WRITE_STREAM, KEEP_FILE, REMOVE_FILE } change_kind;

typedef struct change {
    change_kind kind;
    const char *path;  /* as it was given, for messages */
    const char *place; /* resolved, so that a symbolic link is written through and not replaced */
    buffer contents;
    const char *made; /* the temporary file or the new folder, which a failed commit removes */
} change;

static _Thread_local word_list inputs;
static _Thread_local buffer staged; /* of change, in the order of staging */

static size_t change_count(void) { return staged.size / sizeof(change); }
static change *change_at(size_t index) { return (change *)(void *)staged.data + index; }

static change *find_change(const char *place) {
    for (size_t i = 0; i < change_count(); i++)
        if (!strcmp(change_at(i)->place, place)) return change_at(i);
    return NULL;
}

static bool remember(change_kind kind, const char *path, const char *place, const buffer *contents) {
    append(&staged, &(change){kind, path, place, contents ? *contents : (buffer){0}, NULL}, sizeof(change));
    return true;
}

static bool refuse_path(const char *verb, const char *path) {
    return REFUSE("cannot %s %s: %s", verb, path, strerror(errno));
}

bool read_unguarded(const char *path, buffer *contents) {
    *contents = (buffer){0};
    FILE *file = open_file(path, "rb");
    if (!file) return refuse_path("read", path);
    char chunk[1 << 16];
    do append(contents, chunk, fread(chunk, 1, sizeof chunk, file));
    while (!feof(file) && !ferror(file) && contents->size <= MAX_FILE_BYTES);
    bool ok = !ferror(file) || refuse_path("read", path);
    fclose(file);
    return ok && (contents->size <= MAX_FILE_BYTES || REFUSE("%s is larger than the limit of 2 GiB", path));
}

bool read_file(const char *path, buffer *contents) {
    add_word(&inputs, path);
    return read_unguarded(path, contents);
}

buffer present_contents(const char *path) {
    const char *place = resolved_path(path);
    buffer contents;
    return kind_of_path(place) == PATH_FILE && read_unguarded(place, &contents) ? contents : (buffer){0};
}

bool is_folder(const char *path) { return kind_of_path(path) == PATH_FOLDER; }

static bool will_be_folder(const char *place) {
    const change *found = find_change(place);
    return found ? found->kind == MAKE_FOLDER : is_folder(place);
}

/* Of the longest start of a path that is a folder already. A shorter one, such as a Windows server's name, may be none.
 */
static size_t existing_length(const char *path) {
    size_t end = strlen(path);
    while (end && !(is_separator(path[end]) && is_folder(format_text("%.*s", (int)end + 1, path)))) end--;
    return end;
}

bool stage_folder(const char *path) {
    if (is_folder(path)) return true;
    for (size_t end = existing_length(path) + 1; end <= strlen(path); end++) {
        if (path[end] && !is_separator(path[end])) continue;
        const char *parent = format_text("%.*s", (int)end, path), *place = resolved_path(parent);
        if (will_be_folder(place)) continue;
        /* Another process may have just made it, which the commit allows. */
        path_kind kind = find_change(place) ? PATH_FILE : kind_of_path(place);
        if (kind == PATH_UNREACHABLE) return refuse_path("make the folder", parent);
        if (kind != PATH_MISSING && kind != PATH_FOLDER)
            return REFUSE("cannot make the folder %s: a file has that name", parent);
        remember(MAKE_FOLDER, parent, place, NULL);
    }
    return true;
}

static bool check_not_input(const char *path, const char *place) {
    for (size_t i = 0; i < inputs.count; i++)
        if (is_same_file(inputs.words[i], place))
            return REFUSE("will not overwrite %s: it is the input %s; write somewhere else", path, inputs.words[i]);
    return true;
}

static bool check_replaceable(const char *path, const char *place) {
    if (!check_not_input(path, place)) return false;
    if (!is_writable(place)) return refuse_path("write", path);
    if (is_source(path) || is_source(place)) {
        buffer text;
        return read_unguarded(place, &text) &&
               (!text.size || author_of(&text) != AUTHOR_OTHER ||
                REFUSE(
                    "will not overwrite %s: it is source that snug did not write; write somewhere else, or delete it",
                    path));
    }
    return !is_model_file(place) || REFUSE("will not overwrite %s: it is a model; write somewhere else", path);
}

bool stage_file(const char *path, const buffer *contents) {
    path_kind kind = kind_of_path(path);
    if (kind == PATH_UNREACHABLE) return refuse_path("write", path);
    if (kind == PATH_STREAM) return remember(WRITE_STREAM, path, path, contents);
    if (kind == PATH_FILE && names_open_stream(path))
        return check_not_input(path, path) && remember(WRITE_STREAM, path, path, contents);
    const char *place = resolved_path(path);
    if (!*file_name_of(path) || will_be_folder(place)) return REFUSE("cannot write %s: it is a folder", path);
    const change *earlier = find_change(place);
    if (earlier) return REFUSE("cannot write both %s and %s: they are one file", earlier->path, path);
    return (kind_of_path(place) == PATH_MISSING || check_replaceable(path, place)) &&
           remember(WRITE_FILE, path, place, contents);
}

bool stage_changed_file(const char *path, const buffer *contents) {
    const buffer *earlier = staged_contents(path);
    buffer old = earlier ? *earlier : present_contents(path);
    if (!old.size || !has_same_bytes(&old, contents)) return stage_file(path, contents);
    return earlier || remember(KEEP_FILE, path, resolved_path(path), contents);
}

bool stage_removal(const char *path) {
    return check_not_input(path, path) && remember(REMOVE_FILE, path, resolved_path(path), NULL);
}

const buffer *staged_contents(const char *path) {
    const change *found = find_change(resolved_path(path));
    return found ? &found->contents : NULL;
}

static bool write_and_close(FILE *file, const change *each) {
    if (!file) return refuse_path("write", each->path);
    size_t size = each->contents.size;
    bool ok = fwrite(text_of(&each->contents), 1, size, file) == size || refuse_path("write", each->path);
    return (!fclose(file) || refuse_path("write", each->path)) && ok;
}

/* The part of a change that can be undone. */
static bool prepare(change *each) {
    if (is_interrupted()) return REFUSE("interrupted");
    if (each->kind == MAKE_FOLDER) {
        if (make_folder(each->place)) each->made = each->place;
        return each->made || (errno == EEXIST && is_folder(each->place)) || refuse_path("make the folder", each->path);
    }
    if (each->kind != WRITE_FILE) return true;
    const char *temporary = NULL;
    FILE *file = open_temporary_beside(each->place, &temporary);
    if (file) each->made = temporary;
    return write_and_close(file, each);
}

static bool complete(change *each) {
    if (each->kind == WRITE_FILE && !replace_file(each->made, each->place)) return refuse_path("write", each->path);
    if (each->kind == REMOVE_FILE && !remove_file(each->place) && errno != ENOENT)
        return refuse_path("remove", each->path);
    if (each->kind == REMOVE_FILE) remove_empty_folder(folder_of(each->place));
    each->made = NULL;
    return true;
}

static void undo(const change *each) {
    if (each->made && each->kind == MAKE_FOLDER) remove_empty_folder(each->made);
    if (each->made && each->kind == WRITE_FILE) remove_file(each->made);
}

static void sweep_folders(void) {
    const char *swept = "";
    for (size_t i = 0; i < change_count(); i++) {
        const char *folder = folder_of(change_at(i)->place);
        if (change_at(i)->kind == WRITE_STREAM || !strcmp(folder, swept)) continue;
        remove_abandoned_temporaries(folder);
        swept = folder;
    }
}

bool commit_files(void) {
    /* A pipe may wait for its reader without end, so streams are written while an interrupt has nothing to tidy. */
    for (size_t i = 0; i < change_count(); i++)
        if (change_at(i)->kind == WRITE_STREAM && !write_and_close(open_file(change_at(i)->path, "ab"), change_at(i)))
            return false;
    defer_interrupts();
    bool ok = true;
    for (size_t i = 0; ok && i < change_count(); i++) ok = prepare(change_at(i));
    if (ok) sweep_folders();
    for (size_t i = 0; ok && i < change_count(); i++) ok = complete(change_at(i));
    for (size_t i = change_count(); i-- > 0;) undo(change_at(i));
    staged = (buffer){0};
    allow_interrupts();
    return ok;
}

void discard_files(void) {
    staged = (buffer){0};
    inputs = (word_list){0};
}
