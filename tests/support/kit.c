#include "support/kit.h"

#include <string.h>

static _Alignas(16) uint8_t memory[16 << 20];
static snug_error error;

static void require(bool held, const char *file, int line) {
    if (held) return;
    print_error("%s\n", error.message);
    _fail(file, line);
}

const snug_error *kit_error(void) { return &error; }

void assert_passes_at(const snug_test *test, const char *file, int line) {
    require(snug_test_passes(test, memory, sizeof memory, &error), file, line);
}

void assert_refused_at(const snug_test *test, snug_status status, const char *text, const char *file, int line) {
    require(snug_test_is_refused(test, status, text, memory, sizeof memory, &error), file, line);
}

snug_test_runner *assert_opens_at(const snug_test *test, const char *file, int line) {
    snug_test_runner *runner;
    require(snug_test_open(test, memory, sizeof memory, &error, &runner) == SNUG_OK, file, line);
    return runner;
}

void assert_invoke_matches_at(snug_test_runner *runner, const char *file, int line) {
    require(snug_test_invoke(runner) == SNUG_OK && snug_test_matches(runner), file, line);
}

void assert_contains_at(const char *text, const char *part, const char *file, int line) {
    if (strstr(text, part)) return;
    print_error("\"%s\" does not contain \"%s\"\n", text, part);
    _fail(file, line);
}
