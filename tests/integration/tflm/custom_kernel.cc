/* Must not compile. */
#include "tensorflow/lite/micro/micro_mutable_op_resolver.h"

TfLiteStatus AddKernel(tflite::MicroMutableOpResolver<1> &resolver, TFLMRegistration *kernel) {
    return resolver.AddCustom("Mine", kernel);
}
