/* First for Windows, then for POSIX, and then what is built on either. */
#include "support/system.h"

#include "support/paths.h"
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <fcntl.h>
#include <io.h>
#include <stdatomic.h>
#include <wchar.h>
#include <windows.h>

static char *narrow(const wchar_t *text) {
    int size = WideCharToMultiByte(CP_UTF8, 0, text, -1, NULL, 0, NULL, NULL);
    char *bytes = allocate((size_t)size + 1, 1);
    WideCharToMultiByte(CP_UTF8, 0, text, -1, bytes, size, NULL, NULL);
    return bytes;
}

static wchar_t *widen(const char *text) {
    int size = MultiByteToWideChar(CP_UTF8, 0, text, -1, NULL, 0);
    wchar_t *units = allocate((size_t)size + 1, sizeof *units);
    MultiByteToWideChar(CP_UTF8, 0, text, -1, units, size);
    return units;
}

char **words_in_utf8(int count, wchar_t **words) {
    char **narrowed = allocate((size_t)count + 1, sizeof *narrowed);
    for (int i = 0; i < count; i++) narrowed[i] = narrow(words[i]);
    return narrowed;
}

/* A path with one of these prefixes may be longer than 260 characters. */
#define LONG_PATH "\\\\?\\"
#define LONG_NETWORK_PATH LONG_PATH "UNC\\"
#define DEVICE_PATH "\\\\.\\"

static char *full_path(const char *path) {
    const wchar_t *given = widen(path);
    DWORD size = GetFullPathNameW(given, 0, NULL, NULL);
    wchar_t *units = allocate(size + 1, sizeof *units);
    GetFullPathNameW(given, size, units, NULL);
    char *full = narrow(units);
    size_t length = strlen(full);
    if (length > strlen("C:\\") && full[length - 1] == '\\' && full[length - 2] != ':') full[length - 1] = 0;
    return full;
}

static wchar_t *system_path(const char *path) {
    const char *full = full_path(path);
    if (!*full || starts_with(full, LONG_PATH) || starts_with(full, DEVICE_PATH)) return widen(full);
    return widen(starts_with(full, "\\\\") ? format_text(LONG_NETWORK_PATH "%s", full + 2)
                                           : format_text(LONG_PATH "%s", full));
}

static bool succeeded(bool ok) {
    if (ok) return true;
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND: errno = ENOENT; break;
    case ERROR_ALREADY_EXISTS: errno = EEXIST; break;
    case ERROR_ACCESS_DENIED:
    case ERROR_WRITE_PROTECT: errno = EACCES; break;
    case ERROR_SHARING_VIOLATION: errno = EBUSY; break;
    case ERROR_DISK_FULL: errno = ENOSPC; break;
    case ERROR_INVALID_NAME: errno = EINVAL; break;
    default: errno = EIO;
    }
    return false;
}

static HANDLE open_for_asking(const char *path) {
    return CreateFileW(system_path(path), 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                       OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
}

path_kind kind_of_path(const char *path) {
    if (starts_with(full_path(path), DEVICE_PATH)) return PATH_STREAM;
    DWORD attributes = GetFileAttributesW(system_path(path));
    if (!succeeded(attributes != INVALID_FILE_ATTRIBUTES)) return errno == ENOENT ? PATH_MISSING : PATH_UNREACHABLE;
    return attributes & FILE_ATTRIBUTE_DIRECTORY ? PATH_FOLDER : PATH_FILE;
}

static bool identify(const char *path, BY_HANDLE_FILE_INFORMATION *identity) {
    HANDLE file = open_for_asking(path);
    if (file == INVALID_HANDLE_VALUE) return false;
    bool known = GetFileInformationByHandle(file, identity);
    CloseHandle(file);
    return known;
}

/* Some network drives give every file the index 0. */
bool is_same_file(const char *first, const char *second) {
    BY_HANDLE_FILE_INFORMATION a, b;
    if (!identify(first, &a) || !identify(second, &b)) return false;
    if (!a.nFileIndexHigh && !a.nFileIndexLow) return !strcmp(resolved_path(first), resolved_path(second));
    return a.dwVolumeSerialNumber == b.dwVolumeSerialNumber && a.nFileIndexHigh == b.nFileIndexHigh &&
           a.nFileIndexLow == b.nFileIndexLow;
}

bool names_open_stream(const char *path) { return starts_with(full_path(path), DEVICE_PATH); }

/* NULL unless the path exists, on a drive that can tell. */
static const char *final_path(const char *path) {
    HANDLE file = open_for_asking(path);
    if (file == INVALID_HANDLE_VALUE) return NULL;
    DWORD size = GetFinalPathNameByHandleW(file, NULL, 0, 0) + 1;
    wchar_t *units = allocate(size + 1, sizeof *units);
    GetFinalPathNameByHandleW(file, units, size, 0);
    CloseHandle(file);
    const char *final = narrow(units);
    if (starts_with(final, LONG_NETWORK_PATH)) return format_text("\\\\%s", final + strlen(LONG_NETWORK_PATH));
    return starts_with(final, LONG_PATH) ? final + strlen(LONG_PATH) : NULL;
}

const char *resolved_path(const char *path) {
    const char *full = full_path(path);
    for (size_t end = strlen(full); end > strlen("C:"); end--) {
        const char *final = !full[end] || full[end] == '\\' ? final_path(format_text("%.*s", (int)end, full)) : NULL;
        if (final) return full_path(format_text("%s%s", final, full + end));
    }
    return full;
}

FILE *open_file(const char *path, const char *mode) {
    FILE *file = _wfopen(system_path(path), widen(mode));
    if (!file && errno == EACCES) errno = kind_of_path(path) == PATH_FOLDER ? EISDIR : EACCES;
    return file;
}

bool remove_file(const char *path) { return succeeded(DeleteFileW(system_path(path))); }
bool is_writable(const char *path) { return !_waccess(system_path(path), W_OK); }

/* Files that a cloud service keeps are reparse points too, but they stand for no other name. */
bool is_link(const char *path) {
    WIN32_FIND_DATAW entry;
    HANDLE listing = FindFirstFileW(system_path(path), &entry);
    if (listing == INVALID_HANDLE_VALUE) return false;
    FindClose(listing);
    return entry.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT && IsReparseTagNameSurrogate(entry.dwReserved0);
}

bool list_folder(const char *folder, word_list *names) {
    *names = (word_list){0};
    WIN32_FIND_DATAW entry;
    HANDLE listing = FindFirstFileW(system_path(format_text("%s/*", folder)), &entry);
    if (!succeeded(listing != INVALID_HANDLE_VALUE)) return false;
    do
        if (wcscmp(entry.cFileName, L".") != 0 && wcscmp(entry.cFileName, L"..") != 0)
            add_word(names, narrow(entry.cFileName));
    while (FindNextFileW(listing, &entry));
    FindClose(listing);
    return true;
}

bool make_folder(const char *path) { return succeeded(CreateDirectoryW(system_path(path), NULL)); }
void remove_empty_folder(const char *path) { RemoveDirectoryW(system_path(path)); }

/* A file takes its permissions from its folder. */
static FILE *create_like(const char *path, const char *model) {
    (void)model;
    int descriptor = _wopen(system_path(path), O_WRONLY | O_CREAT | O_EXCL | O_BINARY, S_IREAD | S_IWRITE);
    return descriptor < 0 ? NULL : _fdopen(descriptor, "wb");
}

static bool has_ended(long process) {
    HANDLE handle = OpenProcess(SYNCHRONIZE, FALSE, (DWORD)process);
    if (handle) CloseHandle(handle);
    return !handle && GetLastError() == ERROR_INVALID_PARAMETER;
}

bool replace_file(const char *from, const char *to) {
    return succeeded(MoveFileExW(system_path(from), system_path(to), MOVEFILE_REPLACE_EXISTING));
}

/* Windows delivers an interrupt on a thread of its own. */
static atomic_uint deferrals;
static atomic_bool interrupted;
static UINT earlier_code_page;

static void restore_console(void) { SetConsoleOutputCP(earlier_code_page); }

static BOOL WINAPI note_interrupt(DWORD kind) {
    (void)kind;
    interrupted = true;
    restore_console();
    return deferrals != 0;
}

void defer_interrupts(void) { deferrals++; }

void allow_interrupts(void) {
    if (!--deferrals && interrupted) ExitProcess(CONTROL_C_EXIT);
}

bool is_interrupted(void) { return deferrals && interrupted; }

/* Only one that understands escape sequences counts. */
bool is_terminal(FILE *stream) {
    HANDLE console = (HANDLE)_get_osfhandle(_fileno(stream));
    DWORD mode = 0;
    return GetConsoleMode(console, &mode) && SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

void set_up_process(void) {
    _setmode(_fileno(stdout), O_BINARY);
    _setmode(_fileno(stderr), O_BINARY);
    /* A console gets whole characters only if they are written together. */
    setvbuf(stdout, NULL, _IOFBF, 1 << 16);
    earlier_code_page = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
    atexit(restore_console);
    SetConsoleCtrlHandler(note_interrupt, TRUE);
}

#else
#include <dirent.h>
#include <signal.h>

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

FILE *open_file(const char *path, const char *mode) { return fopen(path, mode); }
bool remove_file(const char *path) { return !remove(path); }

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

bool make_folder(const char *path) { return !mkdir(path, 0777); }

const char *make_temporary_folder(const char *prefix) {
    const char *place = getenv("TMPDIR");
    return mkdtemp(format_text("%s/%s-XXXXXX", place && *place ? place : "/tmp", prefix));
}

void remove_empty_folder(const char *path) { rmdir(path); }

static FILE *create_like(const char *path, const char *model) {
    FILE *file = fopen(path, "wbx");
    struct stat status;
    if (file && !stat(model, &status)) fchmod(fileno(file), status.st_mode & 0777);
    return file;
}

static bool has_ended(long process) { return kill((pid_t)process, 0) && errno == ESRCH; }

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

void set_up_process(void) { signal(SIGXFSZ, SIG_IGN); }
#endif

#define TEMPORARY_PREFIX ".snug-"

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

void remove_folder_and_contents(const char *path) {
    word_list files = {0}, folders = walk(path, &files);
    for (size_t i = 0; i < files.count; i++) remove_file(files.words[i]);
    for (size_t i = folders.count; i-- > 0;) remove_empty_folder(folders.words[i]);
}

FILE *open_temporary_beside(const char *path, const char **temporary) {
    static _Thread_local size_t serial;
    FILE *file = NULL;
    do {
        *temporary = format_text("%s" TEMPORARY_PREFIX "%ld-%zu.tmp", folder_of(path), (long)getpid(), serial++);
        file = create_like(*temporary, path);
    } while (!file && errno == EEXIST);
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
        if (has_ended(owner)) remove_file(format_text("%s/%s", folder, names.words[i]));
    }
}
