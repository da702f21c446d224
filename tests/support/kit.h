/* cmocka, with the headers that it needs, and assertions for the kernel test kit. */
#ifndef SNUG_TESTS_SUPPORT_KIT_H
#define SNUG_TESTS_SUPPORT_KIT_H

#include <setjmp.h>
#include <snug/testing.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* See snug_test_passes and snug_test_is_refused. */
#define assert_passes(...) assert_passes_at((__VA_ARGS__), __FILE__, __LINE__)
#define assert_refused(test, status, text) assert_refused_at(test, status, text, __FILE__, __LINE__)

/* For operators with state: assert_opens, then change the test's values before each assert_invoke_matches.
 * A runner lasts until the next of these assertions that takes a test. */
#define assert_opens(test) assert_opens_at(test, __FILE__, __LINE__)
#define assert_invoke_matches(runner) assert_invoke_matches_at(runner, __FILE__, __LINE__)

#define assert_contains(text, part) assert_contains_at(text, part, __FILE__, __LINE__)

/* What the latest of these assertions, or the runner that it opened, reported. */
const snug_error *kit_error(void);

void assert_passes_at(const snug_test *test, const char *file, int line);
void assert_refused_at(const snug_test *test, snug_status status, const char *text, const char *file, int line);
snug_test_runner *assert_opens_at(const snug_test *test, const char *file, int line);
void assert_invoke_matches_at(snug_test_runner *runner, const char *file, int line);
void assert_contains_at(const char *text, const char *part, const char *file, int line);

#endif
