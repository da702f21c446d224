/* Reads whole files, and writes sets of files so that a refusal, a failure or an interrupt leaves what was there. */
#ifndef SNUG_TOOLS_FILES_H
#define SNUG_TOOLS_FILES_H

#include "support/failure.h"
#include "support/paths.h"

enum { MAX_FILE_BYTES = 0x7fffffff };

/* Reads one of the command's inputs, which nothing may replace from then on. Read them all before staging a file. */
bool read_file(const char *path, buffer *contents);

/* As read_file, but keeps no record of the file: for a command that writes none. */
bool read_unguarded(const char *path, buffer *contents);

/* Reads a file that is not an input. It is empty if the path leads to no file that can be read. */
buffer present_contents(const char *path);

bool is_folder(const char *path);

/* Staging checks a change and remembers it, but writes nothing. The bytes of `contents` must last until the commit. */

bool stage_folder(const char *path); /* with its parents */

/* Refuses to replace an input, a model, source that Snug did not write, or a file that is staged already. */
bool stage_file(const char *path, const buffer *contents);

/* As stage_file, but leaves alone a file that already has these contents, so that builds do not see a change. */
bool stage_changed_file(const char *path, const buffer *contents);

bool stage_removal(const char *path); /* of a file, and of its folder if that leaves it empty */

/* What is staged for a path, or NULL. */
const buffer *staged_contents(const char *path);

/* Makes the staged changes. Files are written under temporary names, and renamed once all of them are complete. */
bool commit_files(void);

/* Forgets the inputs and whatever is still staged. It must come before release_everything. */
void discard_files(void);

#endif
