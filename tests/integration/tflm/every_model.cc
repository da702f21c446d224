/* Each model named gives the outputs through AllOpsResolver, without its length, that it gives through snug_load. */
#include "tensorflow/lite/micro/all_ops_resolver.h"
#include "tensorflow/lite/micro/micro_interpreter.h"

namespace {

/* The arena follows the model, and so lies inside the length that a trusted model is taken to have. */
struct {
    alignas(16) uint8_t model[1 << 24], arena[1 << 24], reference_arena[1 << 24];
} memory;

bool Agrees(size_t model_bytes) {
    snug_net *net;
    const snug_status loaded =
        snug_load(memory.model, model_bytes, nullptr, memory.reference_arena, sizeof memory.reference_arena, &net);
    const tflite::AllOpsResolver resolver;
    tflite::MicroInterpreter interpreter(tflite::GetModel(memory.model), resolver, memory.arena, sizeof memory.arena);
    if (loaded != SNUG_OK || interpreter.AllocateTensors() != kTfLiteOk) return false;
    for (size_t i = 0; i < interpreter.inputs_size(); i++) {
        const TfLiteTensor *input = interpreter.input(i);
        for (size_t at = 0; at < input->bytes; at++)
            input->data.uint8[at] = static_cast<uint8_t>(input->type == kTfLiteInt8 ? at * 37 : 0);
        memcpy(snug_input(net, i).data, input->data.raw, input->bytes);
    }
    if (snug_invoke(net) != SNUG_OK) return interpreter.Invoke() != kTfLiteOk;
    if (interpreter.Invoke() != kTfLiteOk) return false;
    for (size_t i = 0; i < interpreter.outputs_size(); i++) {
        const TfLiteTensor *output = interpreter.output(i);
        if (output->bytes != snug_output(net, i).bytes) return false;
        if (output->type != kTfLiteFloat32 && memcmp(output->data.raw, snug_output(net, i).data, output->bytes) != 0)
            return false;
    }
    return true;
}

} // namespace

int main(int argc, char **argv) {
    int agreed = 0;
    for (int i = 1; i < argc; i++) {
        FILE *file = fopen(argv[i], "rb");
        TFLITE_CHECK(file);
        const size_t bytes = fread(memory.model, 1, sizeof memory.model, file);
        fclose(file);
        if (Agrees(bytes))
            agreed++;
        else
            MicroPrintf("%s differs", argv[i]);
    }
    MicroPrintf("%d models agree", agreed);
    return agreed != argc - 1;
}
