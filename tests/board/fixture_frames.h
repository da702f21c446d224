/* Runs a net over a fixture's frames. */
#ifndef SNUG_TESTS_BOARD_FIXTURE_FRAMES_H
#define SNUG_TESTS_BOARD_FIXTURE_FRAMES_H

#include <snug/snug.h>

/* Ends the program with a failure unless every integer output is exact, and every float is near. */
void expect_fixture_outputs(const char *folder, snug_net *net);

#endif
