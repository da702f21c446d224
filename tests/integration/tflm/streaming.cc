/* In the style of a streaming wake word, with resource variables. The expected outputs are TFLM's. */
#include "tensorflow/lite/micro/micro_interpreter.h"
#include "tensorflow/lite/micro/micro_mutable_op_resolver.h"
#include "tensorflow/lite/micro/micro_resource_variable.h"
#include "tensorflow/lite/micro/testing/micro_test.h"

#include "stream.h"
#include "stream_inputs.h"
#include "stream_outputs.h"

namespace {

alignas(16) uint8_t arena[6000], other_arena[6000], variable_arena[1024];

bool FollowsTheStream(tflite::MicroInterpreter &interpreter) {
    const TfLiteTensor *input = interpreter.input(0), *output = interpreter.output(0);
    for (size_t frame = 0; frame < sizeof stream_inputs / input->bytes; frame++) {
        memcpy(input->data.raw, stream_inputs + frame * input->bytes, input->bytes);
        if (interpreter.Invoke() != kTfLiteOk) return false;
        if (memcmp(output->data.raw, stream_outputs + frame * output->bytes, output->bytes) != 0) return false;
    }
    return true;
}

} // namespace

TF_LITE_MICRO_TESTS_BEGIN

tflite::MicroMutableOpResolver<7> resolver;
resolver.AddCallOnce();
resolver.AddVarHandle();
resolver.AddReadVariable();
resolver.AddAssignVariable();
resolver.AddConcatenation();
resolver.AddStridedSlice();
resolver.AddConv2D();
const tflite::Model *model = tflite::GetModel(stream);
auto *variables =
    tflite::MicroResourceVariables::Create(tflite::MicroAllocator::Create(variable_arena, sizeof variable_arena), 20);

TF_LITE_MICRO_TEST(StateLastsUntilEitherReset) {
    tflite::MicroInterpreter interpreter(model, resolver, arena, sizeof arena, variables);
    TF_LITE_MICRO_EXPECT_EQ(interpreter.AllocateTensors(), kTfLiteOk);
    TF_LITE_MICRO_EXPECT(FollowsTheStream(interpreter));
    TF_LITE_MICRO_EXPECT_FALSE(FollowsTheStream(interpreter));
    TF_LITE_MICRO_EXPECT_EQ(interpreter.Reset(), kTfLiteOk);
    TF_LITE_MICRO_EXPECT(FollowsTheStream(interpreter));
    TF_LITE_MICRO_EXPECT_EQ(variables->ResetAll(), kTfLiteOk);
    TF_LITE_MICRO_EXPECT(FollowsTheStream(interpreter));
}

TF_LITE_MICRO_TEST(VariablesServeANewInterpreterButNotASecond) {
    tflite::MicroInterpreter again(model, resolver, arena, sizeof arena, variables);
    TF_LITE_MICRO_EXPECT_EQ(again.AllocateTensors(), kTfLiteOk);
    tflite::MicroInterpreter second(model, resolver, other_arena, sizeof other_arena, variables);
    TF_LITE_MICRO_EXPECT_EQ(second.AllocateTensors(), kTfLiteError);
}

/* From ample down to too small, which passes from separate activations to shared ones. */
TF_LITE_MICRO_TEST(TwoOnOneAllocatorKeepTheirOwnState) {
    int fitted = 0;
    for (size_t bytes = sizeof arena; bytes; bytes -= 200, fitted++) {
        tflite::MicroAllocator *allocator = tflite::MicroAllocator::Create(arena, bytes);
        tflite::MicroInterpreter first(model, resolver, allocator), second(model, resolver, allocator);
        if (first.AllocateTensors() != kTfLiteOk || second.AllocateTensors() != kTfLiteOk) break;
        TF_LITE_MICRO_EXPECT(FollowsTheStream(first) && FollowsTheStream(second));
        TF_LITE_MICRO_EXPECT_LE(allocator->used_bytes(), bytes);
    }
    TF_LITE_MICRO_EXPECT_GT(fitted, 5);
}

TF_LITE_MICRO_TESTS_END
