/* The runtime's sources, which the command carries, and the choice of those that a compiled model needs. */
#ifndef SNUG_TOOLS_SOURCES_H
#define SNUG_TOOLS_SOURCES_H

#include "builder/backend.h"
#include "support/buffer.h"

typedef struct source_file {
    const char *path; /* under src/, or the bare name of a public header */
    const char *text;
} source_file;

extern const source_file embedded_sources[];
extern const size_t embedded_source_count;

const source_file *find_source(const char *path); /* among these, or NULL */

/* By this, snug_add_model tells whether a command that it finds belongs to its own sources. */
extern const char runtime_digest[];

/* The board ports and the firmware of `snug bench`, by their paths in the repository. */
extern const source_file bench_sources[];
extern const size_t bench_source_count;

/* The path under src/ of the header that tells whether the compiler's target suits a back end. */
const char *target_header_of(const snug_backend *backend);

/* True for a kernel of a back end, and false for a portable one. */
bool is_tuned_kernel(const char *name);

/* Stages in FOLDER/snug the public headers, the runtime's core, and these kernels with all that they include.
 * `backend` is NULL for the portable kernels. `sharing` adds the code behind sharing.h and buffers.h.
 * If `assembled` is given, the sources suit Arduino: their assembly is C, and the list gets the back ends that have
 * any. */
bool stage_runtime_sources(const char *folder, const word_list *kernels, const snug_backend *backend, bool sharing,
                           word_list *assembled);

#endif
