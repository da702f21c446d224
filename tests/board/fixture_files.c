#include "fixture_files.h"

#include "expect.h"
#include <stdio.h>

size_t read_part(const char *folder, const char *name, size_t from, void *to, size_t bytes) {
    char path[512];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "rb");
    expect_equal(path, file && fseek(file, (long)from, SEEK_SET) == 0, true);
    bytes = fread(to, 1, bytes, file);
    fclose(file);
    return bytes;
}

bool read_frame(const char *folder, const char *side, unsigned position, size_t frame, void *to, size_t bytes) {
    char name[32];
    snprintf(name, sizeof name, "%s%u.bin", side, position);
    return read_part(folder, name, frame * bytes, to, bytes) == bytes;
}
