#include "base/report.h"
#include "load/target.h"
#include "testing/runner.h"

#include <string.h>

/* Each bit of a mode's number is one choice. */
enum {
    TRY_PORTABLE = 1,
    TRY_SPEED = 2,
    TRY_COMPILED = 4,
    TRY_BY_ROWS = 8,
    TRY_PLANNED = 16,
    TRY_END = TRY_BY_ROWS + TRY_PLANNED
};

static bool is_worth_trying(const snug_test *test, snug_test_mode mode) {
    if (!test) return true; /* so that opening it says what is wrong */
    if (test->backend == SNUG_TEST_NATIVE) return !mode.portable;
    return mode.portable || (test->backend != SNUG_TEST_PORTABLE && snug_native_target().backend != SNUG_PORTABLE);
}

static bool invokes_and_matches(snug_test_runner *runner) {
    return snug_test_invoke(runner) == SNUG_OK && snug_test_matches(runner);
}

static bool passes_twice(snug_test_runner *runner, snug_error *error) {
    if (!invokes_and_matches(runner)) return false;
    snug_status status = snug_reset(runner->net);
    if (status == SNUG_OK && invokes_and_matches(runner)) return true;
    snug_append(error, "%s, after a reset", status == SNUG_OK ? "" : snug_status_text(status));
    return false;
}

bool snug_test_passes(const snug_test *test, void *memory, size_t bytes, snug_error *error) {
    snug_test_mode mode = {0};
    for (unsigned number = 0; number < TRY_END; number++) {
        mode.portable = number & TRY_PORTABLE;
        mode.for_speed = number & TRY_SPEED;
        mode.compiled = number & TRY_COMPILED;
        mode.by_rows = number & TRY_BY_ROWS;
        mode.planned = number & TRY_PLANNED;
        if (!is_worth_trying(test, mode)) continue;
        snug_test_runner *runner;
        if (snug_test_open_as(test, mode, memory, bytes, error, &runner) != SNUG_OK || !passes_twice(runner, error)) {
            snug_append(error, " (%s, for %s, %s%s%s)", mode.portable ? "portable" : "native",
                        mode.for_speed ? "speed" : "RAM", mode.compiled ? "compiled" : "loaded",
                        mode.by_rows ? ", a row at a time" : "", mode.planned ? ", with buffers shared" : "");
            return false;
        }
        if (!mode.compiled) mode.reservation = snug_test_reservation(runner);
    }
    return true;
}

bool snug_test_is_refused(const snug_test *test, snug_status status, const char *text, void *memory, size_t bytes,
                          snug_error *error) {
    snug_error detail;
    snug_test_runner *runner;
    snug_status actual = snug_test_open(test, memory, bytes, &detail, &runner);
    if (actual == SNUG_OK) actual = snug_test_invoke(runner);
    if (error) *error = detail;
    if (actual == SNUG_OK)
        snug_fail(error, actual, "expected \"%s\", but it ran", snug_status_text(status));
    else if (actual != status)
        snug_fail(error, actual, "expected \"%s\", got \"%s\": %s", snug_status_text(status), snug_status_text(actual),
                  detail.message);
    else if (text && !strstr(detail.message, text))
        snug_fail(error, actual, "expected \"%s\" in: %s", text, detail.message);
    else
        return true;
    return false;
}
