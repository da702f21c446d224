#include "support/system.h"

#include "support/paths.h"
#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define TEMPORARY_PREFIX ".snug-"

enum { MAX_LINKS = 40 };

path_kind kind_of_path(const char *path) {
    struct stat status;
    if (stat(path, &status)) return errno == ENOENT ? PATH_MISSING : PATH_UNREACHABLE;
    return S_ISREG(status.st_mode) ? PATH_FILE : S_ISDIR(status.st_mode) ? PATH_FOLDER : PATH_STREAM;
}

bool is_same_file(const char *first, const char *second) {
    struct stat a, b;
    return !stat(first, &a) && !stat(second, &b) && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

bool names_open_stream(const char *path) { return starts_with(path, "/dev/std") || starts_with(path, "/dev/fd/"); }

/* realpath does the same, but only for what exists. */
const char *resolved_path(const char *path) {
    char text[PATH_MAX];
    if (*path != '/' && !getcwd(text, sizeof text)) return path;
    const char *done = *path == '/' || !strcmp(text, "/") ? "" : format_text("%s", text);
    for (int links = 0; *(path += strspn(path, "/"));) {
        int length = (int)strcspn(path, "/");
        const char *next = format_text("%s/%.*s", done, length, path);
        path += length;
        ssize_t target_length = links < MAX_LINKS ? readlink(next, text, sizeof text) : -1;
        if (target_length > 0) {
            links++;
            path = format_text("%.*s%s", (int)target_length, text, path);
            if (*text == '/') done = "";
        } else if (!strcmp(file_name_of(next), "..")) {
            done = *done ? format_text("%.*s", (int)strlen(folder_of(done)) - 1, done) : "";
        } else if (strcmp(file_name_of(next), ".") != 0) {
            done = next;
        }
    }
    return *done ? done : "/";
}

bool is_writable(const char *path) { return !access(path, W_OK); }

bool is_link(const char *path) {
    struct stat status;
    return !lstat(path, &status) && S_ISLNK(status.st_mode);
}

bool list_folder(const char *folder, word_list *names) {
    *names = (word_list){0};
    DIR *listing = opendir(folder);
    if (!listing) return false;
    for (struct dirent *entry = NULL; (entry = readdir(listing)) != NULL;)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            add_word(names, format_text("%s", entry->d_name));
    closedir(listing);
    return true;
}

/* Returns the folders, each before those in it. */
static word_list walk(const char *folder, word_list *files) {
    word_list folders = {0}, names;
    add_word(&folders, folder);
    for (size_t i = 0; i < folders.count; i++) {
        list_folder(folders.words[i], &names);
        for (size_t j = 0; j < names.count; j++) {
            const char *path = format_text("%s/%s", folders.words[i], names.words[j]);
            add_word(kind_of_path(path) == PATH_FOLDER && !is_link(path) ? &folders : files, path);
        }
    }
    return folders;
}

void list_files_below(const char *folder, word_list *paths) { walk(folder, paths); }

bool make_folder(const char *path) { return !mkdir(path, 0777); }

const char *make_temporary_folder(const char *prefix) {
    const char *place = getenv("TMPDIR");
    return mkdtemp(format_text("%s/%s-XXXXXX", place && *place ? place : "/tmp", prefix));
}

void remove_empty_folder(const char *path) { rmdir(path); }

void remove_folder_and_contents(const char *path) {
    word_list files = {0}, folders = walk(path, &files);
    for (size_t i = 0; i < files.count; i++) remove(files.words[i]);
    for (size_t i = folders.count; i-- > 0;) rmdir(folders.words[i]);
}

FILE *open_temporary_beside(const char *path, const char **temporary) {
    static _Thread_local size_t serial;
    FILE *file = NULL;
    do {
        *temporary = format_text("%s" TEMPORARY_PREFIX "%ld-%zu.tmp", folder_of(path), (long)getpid(), serial++);
        file = fopen(*temporary, "wbx");
    } while (!file && errno == EEXIST);
    struct stat status;
    if (file && !stat(path, &status)) fchmod(fileno(file), status.st_mode & 0777);
    return file;
}

void remove_abandoned_temporaries(const char *folder) {
    word_list names;
    list_folder(folder, &names);
    for (size_t i = 0; i < names.count; i++) {
        if (!starts_with(names.words[i], TEMPORARY_PREFIX)) continue;
        char *rest = NULL;
        long owner = strtol(names.words[i] + strlen(TEMPORARY_PREFIX), &rest, 10);
        if (owner <= 0 || owner > INT_MAX || *rest != '-' || strcmp(rest + strspn(rest, "-0123456789"), ".tmp") != 0)
            continue;
        if (kill((pid_t)owner, 0) && errno == ESRCH) unlink(format_text("%s/%s", folder, names.words[i]));
    }
}

bool replace_file(const char *from, const char *to) { return !rename(from, to); }

static const int interrupts[] = {SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGTERM};
static _Thread_local sigset_t deferred;
static _Thread_local unsigned deferrals;

/* Signals that are ignored, handled or blocked already, as under nohup or in Python, are left as they are. */
void defer_interrupts(void) {
    if (deferrals++) return;
    sigset_t blocked;
    sigprocmask(SIG_BLOCK, NULL, &blocked);
    sigemptyset(&deferred);
    for (size_t i = 0; i < COUNT_OF(interrupts); i++) {
        struct sigaction action;
        sigaction(interrupts[i], NULL, &action);
        if (action.sa_handler == SIG_DFL && !sigismember(&blocked, interrupts[i])) sigaddset(&deferred, interrupts[i]);
    }
    sigprocmask(SIG_BLOCK, &deferred, NULL);
}

void allow_interrupts(void) {
    if (!--deferrals) sigprocmask(SIG_UNBLOCK, &deferred, NULL);
}

bool is_interrupted(void) {
    sigset_t pending;
    sigpending(&pending);
    for (size_t i = 0; deferrals && i < COUNT_OF(interrupts); i++)
        if (sigismember(&deferred, interrupts[i]) && sigismember(&pending, interrupts[i])) return true;
    return false;
}

bool is_terminal(FILE *stream) { return isatty(fileno(stream)); }

void survive_file_size_limit(void) { signal(SIGXFSZ, SIG_IGN); }
