/* The one assertion of board tests. */
#ifndef SNUG_TESTS_BOARD_EXPECT_H
#define SNUG_TESTS_BOARD_EXPECT_H

/* Ends the program with a failure unless low <= value <= high. */
void expect_between(const char *what, unsigned long value, unsigned long low, unsigned long high);

static inline void expect_equal(const char *what, unsigned long value, unsigned long expected) {
    expect_between(what, value, expected, expected);
}

#endif
