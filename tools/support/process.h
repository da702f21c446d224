/* Runs other programs, with no shell between. */
#ifndef SNUG_TOOLS_PROCESS_H
#define SNUG_TOOLS_PROCESS_H

#include "support/failure.h"

word_list split_words(const char *text); /* at spaces */

/* Runs a program in a folder, which also gets its temporary files, and collects all that it prints. If it is not
 * installed, the failure names `packages`. An interrupt ends it and all that it started. */
bool run_program(word_list words, const char *folder, const char *packages, buffer *output);

#endif
