#include "base/report.h"
#include "support/kit.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

static void formats_numbers_as_printf_does(void **state) {
    (void)state;
    static const int values[] = {0, 9, 10, -1, -10, 123456, INT_MAX, INT_MIN};
    for (size_t i = 0; i < sizeof values / sizeof *values; i++) {
        snug_error error;
        char expected[SNUG_MESSAGE_BYTES];
        (void)snprintf(expected, sizeof expected, "%d %u %zu%% %s", values[i], values[i], (size_t)values[i], "done");
        snug_fail(&error, SNUG_ERROR_LIMIT, "%d %u %zu%% %s", values[i], values[i], (size_t)values[i], "done");
        assert_string_equal(error.message, expected);
    }
}

static void failing_replaces_and_appending_extends(void **state) {
    (void)state;
    snug_error error;
    memset(&error, 'x', sizeof error);
    assert_int_equal(snug_fail(&error, SNUG_ERROR_INDEX, "one"), SNUG_ERROR_INDEX);
    snug_append(&error, ", %s", "two");
    assert_string_equal(error.message, "one, two");
    assert_int_equal(error.status, SNUG_ERROR_INDEX);
    assert_int_equal(error.needed_bytes, 0);
    assert_int_equal(error.needed_is_lower_bound, 0);
    assert_int_equal(snug_fail(NULL, SNUG_ERROR_LEAK, "unheard"), SNUG_ERROR_LEAK);
    snug_append(NULL, "unheard");
}

static void keeps_a_models_text_to_one_printable_line(void **state) {
    (void)state;
    snug_error error;
    snug_fail(&error, SNUG_ERROR_MALFORMED, "[%s]", "a\n\x1b\x7f\xc3\xa9%s");
    assert_string_equal(error.message, "[a?????%s]");
}

static void marks_a_message_that_was_cut(void **state) {
    (void)state;
    char text[SNUG_MESSAGE_BYTES] = {0};
    memset(text, 'a', sizeof text - 1);
    snug_error error;
    snug_fail(&error, SNUG_ERROR_MALFORMED, "%s", text);
    assert_string_equal(error.message, text);
    snug_append(&error, "%d", 12345);
    assert_int_equal(strlen(error.message), SNUG_MESSAGE_BYTES - 1);
    assert_string_equal(error.message + SNUG_MESSAGE_BYTES - 5, "a...");
}

static void reads_no_argument_after_an_unknown_conversion(void **state) {
    (void)state;
    snug_error error;
    snug_fail(&error, SNUG_ERROR_KERNEL, "%d %f %s", 1, 2.0, "three");
    assert_string_equal(error.message, "1 %f %s");
}

static void every_status_has_its_own_text(void **state) {
    (void)state;
    for (snug_status status = SNUG_OK; status <= SNUG_ERROR_BUSY; status++) {
        assert_string_not_equal(snug_status_text(status), snug_status_text(SNUG_STATUS_RESERVED));
        for (snug_status earlier = SNUG_OK; earlier < status; earlier++)
            assert_string_not_equal(snug_status_text(status), snug_status_text(earlier));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(formats_numbers_as_printf_does),
        cmocka_unit_test(failing_replaces_and_appending_extends),
        cmocka_unit_test(keeps_a_models_text_to_one_printable_line),
        cmocka_unit_test(marks_a_message_that_was_cut),
        cmocka_unit_test(reads_no_argument_after_an_unknown_conversion),
        cmocka_unit_test(every_status_has_its_own_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
