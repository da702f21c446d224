#include "support/paths.h"

#include "support/buffer.h"
#include <string.h>
#include <strings.h>

bool is_separator(char c) {
#ifdef _WIN32
    if (c == '\\') return true;
#endif
    return c == '/';
}

const char *file_name_of(const char *path) {
    const char *name = path + strlen(path);
    while (name > path && !is_separator(name[-1])) name--;
    return name;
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
