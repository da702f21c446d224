/* In the style of an older person detector, on the model of digits: an error reporter, and an unaligned arena. */
#include "tensorflow/lite/micro/micro_error_reporter.h"
#include "tensorflow/lite/micro/micro_interpreter.h"
#include "tensorflow/lite/micro/micro_mutable_op_resolver.h"
#include "tensorflow/lite/version.h"

#include "digits.h"
#include "seven.h"

namespace {

alignas(16) uint8_t memory[16 * 1024];
uint8_t *const arena = memory + 3;

void AddOperators(tflite::MicroMutableOpResolver<5> &resolver) {
    resolver.AddConv2D(tflite::Register_CONV_2D_INT8());
    resolver.AddMaxPool2D(tflite::Register_MAX_POOL_2D_INT8());
    resolver.AddBuiltin(tflite::BuiltinOperator_RESHAPE, tflite::ops::micro::Register_RESHAPE());
    resolver.AddFullyConnected();
    resolver.AddSoftmax();
}

bool SeesSeven(tflite::MicroInterpreter &interpreter) {
    return interpreter.Invoke() == kTfLiteOk && likeliest_digit(interpreter.output(0)->data.int8) == 7;
}

} // namespace

int main() {
    tflite::MicroErrorReporter reporter;
    tflite::MicroMutableOpResolver<5> resolver(&reporter);
    AddOperators(resolver);
    const tflite::Model *model = tflite::GetModel(digits);

    tflite::MicroInterpreter roomy(model, resolver, arena, sizeof memory - 3, &reporter);
    TF_LITE_ENSURE_STATUS(roomy.AllocateTensors());
    const TfLiteTensor *image = roomy.input(0);
    const auto *quantization = static_cast<const TfLiteAffineQuantization *>(image->quantization.params);
    TFLITE_CHECK(image->type == kTfLiteInt8 && image->dims->size == 4 && image->dims->data[1] == IMAGE_SIDE);
    TFLITE_CHECK(quantization->scale->data[0] == image->params.scale && quantization->zero_point->data[0] == -128);
    draw_seven(image->data.int8);
    TFLITE_CHECK(SeesSeven(roomy) && SeesSeven(roomy));

    /* What it reports is enough, and with less it gives up speed rather than fail. */
    const size_t used_bytes = roomy.arena_used_bytes(), sizes[] = {used_bytes, used_bytes / 2};
    for (const size_t bytes : sizes) {
        tflite::MicroInterpreter tight(model, resolver, arena, bytes, &reporter);
        TF_LITE_ENSURE_STATUS(tight.AllocateTensors());
        TFLITE_CHECK_LE(tight.arena_used_bytes(), bytes);
        draw_seven(tight.typed_input_tensor<int8_t>(0));
        TFLITE_CHECK(SeesSeven(tight));
    }
    TF_LITE_REPORT_ERROR(&reporter, "It is a %d", 7);
    return 0;
}
