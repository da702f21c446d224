#include "support/memory.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct block_header {
    _Alignas(16) struct block_header *older;
    struct block_header *newer;
} block_header;

static _Thread_local block_header *newest;

static void *adopt(block_header *header, size_t bytes) {
    if (!header) {
        fprintf(stderr, "snug: out of memory: could not allocate %zu bytes\n", bytes);
        exit(EXIT_FAILURE);
    }
    *header = (block_header){.older = newest};
    if (newest) newest->newer = header;
    newest = header;
    return header + 1;
}

static block_header *disown(void *block) {
    if (!block) return NULL;
    block_header *header = (block_header *)block - 1;
    if (header->older) header->older->newer = header->newer;
    *(header->newer ? &header->newer->older : &newest) = header->older;
    return header;
}

void *allocate(size_t count, size_t element_bytes) {
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, element_bytes, &bytes) || bytes > PTRDIFF_MAX / 2) return adopt(NULL, SIZE_MAX);
    return adopt(calloc(1, sizeof(block_header) + bytes), bytes);
}

void *reallocate(void *block, size_t bytes) {
    return adopt(realloc(disown(block), sizeof(block_header) + bytes), bytes);
}

void release(void *block) { free(disown(block)); }

void release_everything(void) {
    for (block_header *older = NULL; newest; newest = older) {
        older = newest->older;
        free(newest);
    }
}

void *mark_memory(void) { return allocate(0, 1); }

void release_between(void *first_mark, void *second_mark) {
    for (block_header *header = (block_header *)second_mark - 1, *next = NULL; header + 1 != first_mark;
         header = next) {
        next = header->older;
        release(header + 1);
    }
    release(first_mark);
}
