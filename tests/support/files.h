/* Files and heap memory for tests. Each block is exactly its size, so that AddressSanitizer sees a stray byte. */
#ifndef SNUG_TESTS_SUPPORT_FILES_H
#define SNUG_TESTS_SUPPORT_FILES_H

#include "testing/model_writer.h"

/* 16-aligned; give `data` to free. */
typedef struct block {
    uint8_t *data;
    size_t bytes;
} block;

block junk_block(size_t bytes);

/* `data` is NULL if there is no such file. A relative path starts at the repository's root. */
block read_file(const char *format, ...) __attribute__((format(printf, 1, 2)));

block write_model(const snug_draft_model *model);
block write_graph(const snug_draft_subgraph *graph); /* a model of one subgraph */

#endif
