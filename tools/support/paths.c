#include "support/paths.h"

#include "support/buffer.h"
#include <string.h>
#include <strings.h>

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
