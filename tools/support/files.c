#include "support/files.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct staged_path {
    const char *path;
    const char *temporary; /* NULL for a folder, a device or a pipe */
    buffer contents;
    bool is_folder;
} staged_path;

static _Thread_local buffer staged; /* of staged_path, in the order in which they were made */

static bool refuse_path(const char *verb, const char *path) {
    return REFUSE("cannot %s %s: %s", verb, path, strerror(errno));
}

bool read_file(const char *path, buffer *contents) {
    FILE *file = fopen(path, "rb");
    if (!file) return refuse_path("read", path);
    char chunk[1 << 16];
    *contents = (buffer){0};
    do append(contents, chunk, fread(chunk, 1, sizeof chunk, file));
    while (!feof(file) && !ferror(file) && contents->size <= MAX_FILE_BYTES);
    bool ok = !ferror(file) || refuse_path("read", path);
    fclose(file);
    return ok && (contents->size <= MAX_FILE_BYTES || REFUSE("%s is larger than the limit of 2 GiB", path));
}

const char *file_name_of(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *folder_of(const char *path) { return format_text("%.*s", (int)(file_name_of(path) - path), path); }

bool has_extension(const char *path, const char *extensions) {
    const char *extension = strrchr(file_name_of(path), '.');
    for (const char *at = extensions; extension && at; at = strchr(at + 1, '.')) {
        size_t length = strcspn(at, " ");
        if (strlen(extension) == length && !strncasecmp(extension, at, length)) return true;
    }
    return false;
}

bool is_folder(const char *path) {
    struct stat status;
    return !stat(path, &status) && S_ISDIR(status.st_mode);
}

static void remember(staged_path entry) { append(&staged, &entry, sizeof entry); }

bool stage_folder(const char *path) {
    for (size_t end = 1; end <= strlen(path); end++) {
        if (path[end] && path[end] != '/') continue;
        const char *parent = format_text("%.*s", (int)end, path);
        if (is_folder(parent)) continue;
        if (!mkdir(parent, 0777))
            remember((staged_path){.path = parent, .is_folder = true});
        else if (errno != EEXIST || !is_folder(parent)) /* another process may have just made it */
            return refuse_path("make the folder", parent);
    }
    return true;
}

static bool write_and_close(FILE *file, const char *path, const buffer *contents) {
    if (!file) return refuse_path("write", path);
    bool ok = fwrite(text_of(contents), 1, contents->size, file) == contents->size || refuse_path("write", path);
    return (!fclose(file) || refuse_path("write", path)) && ok;
}

bool stage_file(const char *path, const buffer *contents) {
    struct stat status;
    bool exists = !stat(path, &status);
    if (exists && S_ISDIR(status.st_mode)) return REFUSE("cannot write %s: it is a folder", path);
    if (exists ? access(path, W_OK) != 0 : errno != ENOENT) return refuse_path("write", path);
    bool is_stream = starts_with(path, "/dev/std") || starts_with(path, "/dev/fd/"); /* even if it leads to a file */
    if (exists && (is_stream || !S_ISREG(status.st_mode))) {
        remember((staged_path){.path = path, .contents = *contents});
        return true;
    }
    char *resolved = realpath(path, NULL); /* a symbolic link is written through, not replaced */
    const char *place = format_text("%s", resolved ? resolved : path);
    free(resolved);
    const char *temporary =
        format_text("%s.snug-%ld-%zu.tmp", folder_of(place), (long)getpid(), staged.size / sizeof(staged_path));
    FILE *file = fopen(temporary, "wbx");
    if (file) remember((staged_path){.path = place, .temporary = temporary});
    if (file && exists) fchmod(fileno(file), status.st_mode & 0777);
    return write_and_close(file, path, contents);
}

bool stage_changed_file(const char *path, const buffer *contents) {
    buffer old = {0};
    if (read_file(path, &old) && old.size == contents->size && !memcmp(old.data, text_of(contents), old.size))
        return true;
    return stage_file(path, contents);
}

bool commit_files(void) {
    const staged_path *entries = (const void *)staged.data;
    size_t count = staged.size / sizeof *entries;
    /* Devices first: writing to one can fail, as a rename hardly can. */
    for (const staged_path *entry = entries; count && entry < entries + count; entry++)
        if (!entry->temporary && !entry->is_folder &&
            !write_and_close(fopen(entry->path, "ab"), entry->path, &entry->contents))
            return false;
    for (size_t i = 0; i < count; i++)
        if (entries[i].temporary && rename(entries[i].temporary, entries[i].path))
            return refuse_path("write", entries[i].path);
    staged = (buffer){0};
    return true;
}

void discard_files(void) {
    const staged_path *entries = (const void *)staged.data;
    for (size_t i = staged.size / sizeof *entries; i-- > 0;) {
        if (entries[i].temporary) unlink(entries[i].temporary);
        if (entries[i].is_folder) rmdir(entries[i].path);
    }
    staged = (buffer){0};
}
