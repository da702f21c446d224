#include "support/files.h"

#include "support/kit.h"
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

block junk_block(size_t bytes) {
    void *data;
    assert_int_equal(posix_memalign(&data, 16, bytes ? bytes : 1), 0);
    memset(data, 0xa7, bytes);
    return (block){data, bytes};
}

block read_file(const char *format, ...) {
    char name[PATH_MAX], path[2 * PATH_MAX];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(name, sizeof name, format, arguments);
    va_end(arguments);
    (void)snprintf(path, sizeof path, "%s/%s", name[0] == '/' ? "" : SNUG_SOURCE_DIR, name);
    FILE *file = fopen(path, "rb");
    if (!file) return (block){0};
    assert_int_equal(fseek(file, 0, SEEK_END), 0);
    block contents = junk_block((size_t)ftell(file));
    assert_int_equal(fseek(file, 0, SEEK_SET), 0);
    assert_int_equal(fread(contents.data, 1, contents.bytes, file), contents.bytes);
    assert_int_equal(fclose(file), 0);
    return contents;
}

block write_model(const snug_draft_model *model) {
    static _Alignas(16) uint8_t draft[8 << 20];
    size_t bytes;
    assert_int_equal(snug_write_model(model, draft, sizeof draft, &bytes), SNUG_OK);
    block file = junk_block(bytes);
    memcpy(file.data, draft, bytes);
    return file;
}

block write_graph(const snug_draft_subgraph *graph) {
    return write_model(&(snug_draft_model){.subgraphs = graph, .subgraph_count = 1});
}
