/* The operating system's files, folders and signals, for POSIX and for Windows, where paths are UTF-8.
 * A call that returns false or NULL leaves the reason in errno. */
#ifndef SNUG_TOOLS_SYSTEM_H
#define SNUG_TOOLS_SYSTEM_H

#include "support/buffer.h"
#include <stdio.h>

typedef enum path_kind { PATH_MISSING, PATH_FILE, PATH_FOLDER, PATH_STREAM, PATH_UNREACHABLE } path_kind;

/* What a path leads to, through any links. A stream is a device or a pipe. */
path_kind kind_of_path(const char *path);

/* True if both paths lead to one file, whatever their spelling and through links of either kind. */
bool is_same_file(const char *first, const char *second);

/* True for a name such as /dev/stdout, which stands for something already open even if that is a file. */
bool names_open_stream(const char *path);

/* The absolute path without links, "." or "..". Its last parts need not exist yet. */
const char *resolved_path(const char *path);

FILE *open_file(const char *path, const char *mode);
bool remove_file(const char *path);

bool is_writable(const char *path);
bool is_link(const char *path);

bool list_folder(const char *folder, word_list *names);

/* Adds the paths of everything but folders, at any depth. Links are listed and not followed. */
void list_files_below(const char *folder, word_list *paths);

bool make_folder(const char *path);
const char *make_temporary_folder(const char *prefix); /* in the system's place for them; not on Windows */
void remove_empty_folder(const char *path);
void remove_folder_and_contents(const char *path);

/* Opens a new hidden file in the folder of `path`, with the permissions of any file that is at `path`. */
FILE *open_temporary_beside(const char *path, const char **temporary);

/* Removes such files if the process that made them was killed outright. */
void remove_abandoned_temporaries(const char *folder);

bool replace_file(const char *from, const char *to);

/* Between these two, which nest, a signal that would end the process waits so that temporary files can be removed. */
void defer_interrupts(void);
void allow_interrupts(void);
bool is_interrupted(void); /* such a signal is waiting */

bool is_terminal(FILE *stream);

/* For the command's own process. A limit on the size of files becomes a failed write, where it would have ended the
 * process. On Windows the standard streams take UTF-8, and change no line ends. */
void set_up_process(void);

#ifdef _WIN32
char **words_in_utf8(int count, wchar_t **words);
#endif

#endif
