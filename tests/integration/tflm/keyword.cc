/* In the style of a keyword spotter: a front end of signal operators and a classifier, on one allocator. */
#include "tensorflow/lite/micro/micro_mutable_op_resolver.h"
#include "tensorflow/lite/micro/micro_profiler.h"
#include "tensorflow/lite/micro/micro_utils.h"
#include "tensorflow/lite/micro/recording_micro_interpreter.h"

#include "front_end.h"
#include "spotter.h"

/* The program's own clock, on which every event takes one tick. */
namespace tflite {
uint32_t GetCurrentTimeTicks() {
    static uint32_t ticks;
    return ticks++;
}
} // namespace tflite

namespace {

constexpr float kFftLength = 64;
constexpr int kLowBin = 4, kHighBin = 24;
alignas(16) uint8_t arena[8192];

tflite::MicroMutableOpResolver<3> MakeResolver() {
    tflite::MicroMutableOpResolver<3> resolver;
    resolver.AddRfft(tflite::tflm_signal::Register_RFFT_INT16());
    resolver.AddFullyConnected(tflite::Register_FULLY_CONNECTED_INT8());
    resolver.AddSoftmax(tflite::Register_SOFTMAX_INT8());
    return resolver;
}

void PlayTone(int bin, TfLiteTensor *audio) {
    for (int i = 0; i < tflite::ElementCount(*audio->dims); i++)
        audio->data.i16[i] = static_cast<int16_t>(16000 * sinf(6.2831853F * static_cast<float>(bin * i) / kFftLength));
}

/* Reads one model's output while it writes the other's input, which needs them to lie apart. */
void WriteFeatures(const int16_t *spectrum, TfLiteTensor *features) {
    for (int bin = 0; bin < features->dims->data[1]; bin++) {
        const float magnitude = static_cast<float>(abs(spectrum[2 * bin]) + abs(spectrum[2 * bin + 1])) / 2000;
        tflite::GetTensorData<int8_t>(features)[bin] =
            tflite::FloatToQuantizedType<int8_t>(magnitude, features->params.scale, features->params.zero_point);
    }
}

} // namespace

int main() {
    const auto resolver = MakeResolver();
    tflite::MicroProfiler profiler;
    auto *allocator = tflite::RecordingMicroAllocator::Create(arena, sizeof arena);
    tflite::RecordingMicroInterpreter front(tflite::GetModel(front_end), resolver, allocator, nullptr, &profiler);
    TF_LITE_ENSURE_STATUS(front.AllocateTensors());
    TfLiteTensor *audio = front.input(0);
    const int16_t *spectrum = front.typed_output_tensor<int16_t>(0);
    tflite::MicroInterpreter classifier(tflite::GetModel(spotter), resolver, allocator, nullptr, &profiler);
    TF_LITE_ENSURE_STATUS(classifier.AllocateTensors());
    const int8_t *scores = classifier.output(0)->data.int8;

    for (int is_high = 0; is_high < 2; is_high++) {
        PlayTone(is_high ? kHighBin : kLowBin, audio);
        TF_LITE_ENSURE_STATUS(front.Invoke());
        WriteFeatures(spectrum, classifier.input(0));
        TF_LITE_ENSURE_STATUS(classifier.Invoke());
        TFLITE_CHECK(scores[is_high] > 100 && scores[!is_high] < -100);
    }
    TFLITE_CHECK_EQ(profiler.GetTotalTicks(), 6U);
    profiler.LogTicksPerTagCsv();
    for (int i = 0; i < 1000; i++) TF_LITE_ENSURE_STATUS(classifier.Invoke());
    TFLITE_CHECK_EQ(profiler.GetTotalTicks(), 2006U);

    const tflite::RecordingMicroAllocator &recorded = front.GetMicroAllocator();
    TFLITE_CHECK_GT(recorded.GetRecordedAllocation(tflite::RecordedAllocationType::kNodeAndRegistrationArray).count,
                    0U);
    TFLITE_CHECK_LE(recorded.GetSimpleMemoryAllocator()->GetUsedBytes(), sizeof arena);
    recorded.PrintAllocations();
    return 0;
}
