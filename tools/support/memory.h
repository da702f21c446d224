/* The command's heap. Blocks last until release_everything, so that no path has to unwind its own. */
#ifndef SNUG_TOOLS_MEMORY_H
#define SNUG_TOOLS_MEMORY_H

#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* Zeroed and 16-aligned. Without memory the process exits with a message, so the result is never NULL. */
void *allocate(size_t count, size_t element_bytes);

/* Moves a block, or NULL, to one of another size. What it gains is not zeroed. */
void *reallocate(void *block, size_t bytes);

void release(void *block); /* early, for a large one */
void release_everything(void);

/* For work that is repeated many times: releases two marks, and every block that was made or moved between them. */
void *mark_memory(void);
void release_between(void *first_mark, void *second_mark);

#endif
