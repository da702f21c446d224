/* Reads whole files, and writes sets of files so that a failure leaves what was there before. */
#ifndef SNUG_TOOLS_FILES_H
#define SNUG_TOOLS_FILES_H

#include "support/failure.h"

enum { MAX_FILE_BYTES = 0x7fffffff };

bool read_file(const char *path, buffer *contents);

/* True if the path ends in one of `extensions`, as in ".jpg .jpeg", in any case. */
bool has_extension(const char *path, const char *extensions);
const char *file_name_of(const char *path);
const char *folder_of(const char *path); /* what comes before the file's name: "" or text that ends in a slash */
bool is_folder(const char *path);

/* Makes a folder and its parents. Those that it made are removed again by discard_files. */
bool stage_folder(const char *path);

/* Writes a temporary file beside `path`. A device or pipe is written at the commit, so `contents` must last. */
bool stage_file(const char *path, const buffer *contents);

/* As stage_file, but leaves alone a file that already has these contents, so that builds do not see a change. */
bool stage_changed_file(const char *path, const buffer *contents);

/* Puts every staged file in its place. The dispatcher calls these two for the commands. */
bool commit_files(void);
void discard_files(void);

#endif
