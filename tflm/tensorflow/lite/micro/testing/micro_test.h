/* The macros that the tests of TFLM's examples are written in, in their older form. */
#ifndef SNUG_TFLM_MICRO_TESTING_MICRO_TEST_H
#define SNUG_TFLM_MICRO_TESTING_MICRO_TEST_H

#include "tensorflow/lite/c/common.h"
#include "tensorflow/lite/micro/micro_log.h"
#include "tensorflow/lite/micro/system_setup.h"

namespace micro_test {

struct Results {
    int run, failed, last_failed;
};

inline Results &Tally() {
    static Results results;
    return results;
}

inline bool Begin(const char *name) {
    MicroPrintf("Testing %s", name);
    Tally().run++;
    return true;
}

inline bool Check(bool holds, const char *what, const char *file, int line) {
    if (holds) return true;
    MicroPrintf("%s failed at %s:%d", what, file, line);
    if (!Tally().failed || Tally().last_failed != Tally().run) Tally().failed++;
    Tally().last_failed = Tally().run;
    return false;
}

template <typename A, typename B, typename Margin> bool IsNear(A a, B b, Margin margin) {
    return a == b || (a > b ? a - b : b - a) <= margin;
}

inline int Finish() {
    MicroPrintf("%d/%d tests passed", Tally().run - Tally().failed, Tally().run);
    MicroPrintf(Tally().failed ? "~~~SOME TESTS FAILED~~~" : "~~~ALL TESTS PASSED~~~");
    return Tally().failed ? kTfLiteError : kTfLiteOk;
}

} // namespace micro_test

#define SNUG_TFLM_EXPECT(holds) ::micro_test::Check(static_cast<bool>(holds), #holds, __FILE__, __LINE__)

#define TF_LITE_MICRO_TESTS_BEGIN \
    int main(int, char **) {      \
        ::tflite::InitializeTarget();
#define TF_LITE_MICRO_TESTS_END    \
    return ::micro_test::Finish(); \
    }
#define TF_LITE_MICRO_TEST(name) for (bool snug_runs = ::micro_test::Begin(#name); snug_runs; snug_runs = false)

#define TF_LITE_MICRO_FAIL(message) ::micro_test::Check(false, message, __FILE__, __LINE__)
#define TF_LITE_MICRO_EXPECT(a) SNUG_TFLM_EXPECT(a)
#define TF_LITE_MICRO_EXPECT_STRING_EQ(a, b) SNUG_TFLM_EXPECT(strcmp(a, b) == 0)
#define TF_LITE_MICRO_EXPECT_TRUE(a) SNUG_TFLM_EXPECT(a)
#define TF_LITE_MICRO_EXPECT_FALSE(a) SNUG_TFLM_EXPECT(!(a))
#define TF_LITE_MICRO_EXPECT_EQ(a, b) SNUG_TFLM_EXPECT((a) == (b))
#define TF_LITE_MICRO_EXPECT_NE(a, b) SNUG_TFLM_EXPECT((a) != (b))
#define TF_LITE_MICRO_EXPECT_GE(a, b) SNUG_TFLM_EXPECT((a) >= (b))
#define TF_LITE_MICRO_EXPECT_GT(a, b) SNUG_TFLM_EXPECT((a) > (b))
#define TF_LITE_MICRO_EXPECT_LE(a, b) SNUG_TFLM_EXPECT((a) <= (b))
#define TF_LITE_MICRO_EXPECT_LT(a, b) SNUG_TFLM_EXPECT((a) < (b))
#define TF_LITE_MICRO_EXPECT_NEAR(a, b, margin) SNUG_TFLM_EXPECT(::micro_test::IsNear(a, b, margin))

#endif
