/* What must fail does, and says why. For the host, since it needs static constructors and a heap. */
#include "tensorflow/lite/micro/all_ops_resolver.h"
#include "tensorflow/lite/micro/cortex_m_generic/debug_log_callback.h"
#include "tensorflow/lite/micro/micro_interpreter.h"
#include "tensorflow/lite/micro/testing/micro_test_v2.h"

#include "digits.h"
#include "seven.h"

namespace {

alignas(16) uint8_t arena[32 * 1024];
char logged[1024];

/* Runs `action`, which must be true, and looks for `text` in what it logs. */
template <typename Action> bool Says(const char *text, Action action) {
    logged[0] = 0;
    RegisterDebugLogCallback([](const char *more) { strncat(logged, more, sizeof logged - strlen(logged) - 1); });
    const bool holds = action();
    RegisterDebugLogCallback(nullptr);
    return holds && strstr(logged, text);
}

bool Refuses(const char *text, const void *model, const tflite::MicroOpResolver &resolver, size_t bytes) {
    const std::unique_ptr<tflite::MicroInterpreter> interpreter(
        new tflite::MicroInterpreter(tflite::GetModel(model), resolver, arena, bytes));
    return Says(text, [&] { return interpreter->AllocateTensors() == kTfLiteError; }) &&
           Says(text, [&] { return interpreter->Invoke() == kTfLiteError; }) &&
           Says("until AllocateTensors", [&] { return !interpreter->input(0); });
}

} // namespace

TEST(Resolver, IsFullOrHasItAlready) {
    tflite::MicroMutableOpResolver<1> resolver;
    EXPECT_EQ(resolver.AddCustom("SignalWindow", tflite::tflm_signal::Register_WINDOW()), kTfLiteOk);
    EXPECT_TRUE(Says("second time", [&] { return resolver.AddWindow() == kTfLiteError; }));
    EXPECT_TRUE(Says("is full", [&] { return resolver.AddAdd() == kTfLiteError; }));
}

TEST(Interpreter, NamesWhatIsWrong) {
    const tflite::AllOpsResolver all;
    EXPECT_TRUE(Refuses("CONV_2D", digits, tflite::MicroMutableOpResolver<1>(), sizeof arena));
    EXPECT_TRUE(Refuses("the arena has", digits, all, 1024));
    EXPECT_TRUE(Refuses("not a .tflite", "some other file", all, sizeof arena));
    alignas(16) static uint8_t shifted[sizeof digits + 1];
    memcpy(shifted + 1, digits, sizeof digits);
    EXPECT_TRUE(Refuses("4-byte boundary", shifted + 1, all, sizeof arena));
}

TEST(Interpreter, WarnsOfInputsThatItCouldNotKeep) {
    const tflite::AllOpsResolver all;
    int warnings = 0;
    for (size_t bytes = 8192;; bytes -= 128) {
        tflite::MicroInterpreter interpreter(tflite::GetModel(digits), all, arena, bytes);
        if (interpreter.AllocateTensors() != kTfLiteOk) break;
        const auto invoke = [&] { return interpreter.Invoke() == kTfLiteOk; };
        for (int round = 0; round < 2; round++) {
            draw_seven(interpreter.input(0)->data.int8);
            EXPECT_FALSE(Says("warning", invoke));
        }
        const bool warned = Says("overwrote the inputs", invoke);
        EXPECT_TRUE(warned || likeliest_digit(interpreter.output(0)->data.int8) == 7);
        warnings += warned;
    }
    EXPECT_GT(warnings, 0);
}

TEST(Interpreter, ShowsInnerTensorsOnlyIfPreserved) {
    const tflite::AllOpsResolver all;
    tflite::MicroInterpreter plain(tflite::GetModel(digits), all, arena, sizeof arena);
    ASSERT_EQ(plain.AllocateTensors(), kTfLiteOk);
    const int logits = plain.outputs().Get(0) - 1;
    EXPECT_TRUE(Says("not kept", [&] { return !plain.GetTensor(logits); }));
    tflite::MicroInterpreter keeping(tflite::GetModel(digits), all, arena, sizeof arena, nullptr, nullptr, true);
    ASSERT_EQ(keeping.AllocateTensors(), kTfLiteOk);
    draw_seven(keeping.input(0)->data.int8);
    ASSERT_EQ(keeping.Invoke(), kTfLiteOk);
    EXPECT_EQ(likeliest_digit(keeping.GetTensor(logits)->data.int8), 7);
}

TF_LITE_MICRO_TESTS_MAIN
