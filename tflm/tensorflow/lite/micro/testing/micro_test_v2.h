/* The macros that the tests of TFLM's examples are written in, in their newer form. */
#ifndef SNUG_TFLM_MICRO_TESTING_MICRO_TEST_V2_H
#define SNUG_TFLM_MICRO_TESTING_MICRO_TEST_V2_H

#include "tensorflow/lite/micro/testing/micro_test.h"

namespace micro_test {

/* Each joins one list as it is constructed. */
class Case {
  public:
    Case(const char *name, void (*body)()) noexcept : name_(name), body_(body) {
        Case **end = &First();
        while (*end) end = &(*end)->next_;
        *end = this;
    }

    static int RunAll() {
        for (const Case *test = First(); test && Begin(test->name_); test = test->next_) test->body_();
        if (!First()) Check(false, "finding a test (were static constructors run?)", __FILE__, __LINE__);
        return Finish();
    }

  private:
    static Case *&First() {
        static Case *first;
        return first;
    }

    const char *name_;
    void (*body_)();
    Case *next_ = nullptr;
};

} // namespace micro_test

#define TEST(suite, name)                                                              \
    static void suite##_##name();                                                      \
    static ::micro_test::Case suite##_##name##_case(#suite "." #name, suite##_##name); \
    static void suite##_##name()

#define RUN_ALL_TESTS() ::micro_test::Case::RunAll()
#define TF_LITE_MICRO_TESTS_MAIN      \
    int main(int, char **) {          \
        ::tflite::InitializeTarget(); \
        return RUN_ALL_TESTS();       \
    }

#define SNUG_TFLM_ASSERT(holds)               \
    do {                                      \
        if (!SNUG_TFLM_EXPECT(holds)) return; \
    } while (false)

#define EXPECT_TRUE(a) SNUG_TFLM_EXPECT(a)
#define EXPECT_FALSE(a) SNUG_TFLM_EXPECT(!(a))
#define EXPECT_EQ(a, b) SNUG_TFLM_EXPECT((a) == (b))
#define EXPECT_NE(a, b) SNUG_TFLM_EXPECT((a) != (b))
#define EXPECT_GE(a, b) SNUG_TFLM_EXPECT((a) >= (b))
#define EXPECT_GT(a, b) SNUG_TFLM_EXPECT((a) > (b))
#define EXPECT_LE(a, b) SNUG_TFLM_EXPECT((a) <= (b))
#define EXPECT_LT(a, b) SNUG_TFLM_EXPECT((a) < (b))
#define EXPECT_NEAR(a, b, margin) SNUG_TFLM_EXPECT(::micro_test::IsNear(a, b, margin))
#define EXPECT_STREQ(a, b) SNUG_TFLM_EXPECT(strcmp(a, b) == 0)

#define ASSERT_TRUE(a) SNUG_TFLM_ASSERT(a)
#define ASSERT_FALSE(a) SNUG_TFLM_ASSERT(!(a))
#define ASSERT_EQ(a, b) SNUG_TFLM_ASSERT((a) == (b))
#define ASSERT_NE(a, b) SNUG_TFLM_ASSERT((a) != (b))
#define ASSERT_GE(a, b) SNUG_TFLM_ASSERT((a) >= (b))
#define ASSERT_GT(a, b) SNUG_TFLM_ASSERT((a) > (b))
#define ASSERT_LE(a, b) SNUG_TFLM_ASSERT((a) <= (b))
#define ASSERT_LT(a, b) SNUG_TFLM_ASSERT((a) < (b))
#define ASSERT_NEAR(a, b, margin) SNUG_TFLM_ASSERT(::micro_test::IsNear(a, b, margin))
#define ASSERT_STREQ(a, b) SNUG_TFLM_ASSERT(strcmp(a, b) == 0)

#endif
