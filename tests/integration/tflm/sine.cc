/* In the style of a first example: setup and loop, tensor pointers taken once, and an arena of a round size. */
#include "tensorflow/lite/micro/micro_interpreter.h"
#include "tensorflow/lite/micro/micro_log.h"
#include "tensorflow/lite/micro/micro_mutable_op_resolver.h"
#include "tensorflow/lite/micro/system_setup.h"
#include "tensorflow/lite/schema/schema_generated.h"

#include "sine.h"

namespace {

alignas(16) uint8_t arena[2000];
tflite::MicroInterpreter *interpreter;
TfLiteTensor *input, *output;

TfLiteStatus Setup() {
    tflite::InitializeTarget();
    const tflite::Model *model = tflite::GetModel(sine);
    TFLITE_CHECK_EQ(model->version(), TFLITE_SCHEMA_VERSION);
    static tflite::MicroMutableOpResolver<1> resolver;
    TF_LITE_ENSURE_STATUS(resolver.AddFullyConnected());
    static tflite::MicroInterpreter lasting(model, resolver, arena, sizeof arena);
    interpreter = &lasting;
    TF_LITE_ENSURE_STATUS(interpreter->AllocateTensors());
    input = interpreter->input(0);
    output = interpreter->output(0);
    return kTfLiteOk;
}

} // namespace

int main() {
    TF_LITE_ENSURE_STATUS(Setup());
    TFLITE_CHECK(input->type == kTfLiteFloat32 && input->bytes == 4 && input->dims->size == 2);
    for (int step = 0; step < 60; step++) {
        const float x = static_cast<float>(step) / 10;
        input->data.f[0] = x;
        TF_LITE_ENSURE_STATUS(interpreter->Invoke());
        TFLITE_CHECK_LT(fabsf(output->data.f[0] - sinf(x)), 0.01F);
        TFLITE_CHECK_EQ(input->data.f[0], x);
    }
    MicroPrintf("It is a sine");
    return 0;
}
