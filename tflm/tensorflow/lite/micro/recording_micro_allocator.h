/* An allocator that says what its arena holds. */
#ifndef SNUG_TFLM_MICRO_RECORDING_MICRO_ALLOCATOR_H
#define SNUG_TFLM_MICRO_RECORDING_MICRO_ALLOCATOR_H

#include "tensorflow/lite/micro/micro_allocator.h"

namespace tflite {

/* Each has the number of the nearest of Snug's categories. Snug has no records of the first two kinds. */
enum class RecordedAllocationType {
    kTfLiteEvalTensorData = SNUG_CATEGORY_COUNT,
    kPersistentTfLiteTensorQuantizationData,
    kPersistentTfLiteTensorData = SNUG_CATEGORY_TENSORS,
    kPersistentBufferData = SNUG_CATEGORY_PERSISTENT,
    kTfLiteTensorVariableBufferData = SNUG_CATEGORY_VARIABLES,
    kNodeAndRegistrationArray = SNUG_CATEGORY_STEPS,
    kOpData = SNUG_CATEGORY_TABLES
};

using RecordedAllocation = snug_tally;

class RecordingMicroAllocator : public MicroAllocator {
  public:
    static RecordingMicroAllocator *Create(uint8_t *arena, size_t bytes, ErrorReporter * = nullptr) {
        return CreateInside<RecordingMicroAllocator>(arena, bytes);
    }

    RecordedAllocation GetRecordedAllocation(RecordedAllocationType type) const {
        const int category = static_cast<int>(type);
        return category < SNUG_CATEGORY_COUNT ? recorded_[category] : RecordedAllocation{};
    }

    const RecordingMicroAllocator *GetSimpleMemoryAllocator() const { return this; }
    size_t GetUsedBytes() const { return used_bytes(); }
    size_t GetNonPersistentUsedBytes() const { return head_bytes(); }
    size_t GetPersistentUsedBytes() const { return tail_bytes(); }
    size_t GetHeadUsedBytes() const { return head_bytes(); }
    size_t GetTailUsedBytes() const { return tail_bytes(); }

    void PrintAllocations() const {
        Print("Arena allocation total", used_bytes());
        Print("Arena allocation head", head_bytes());
        Print("Arena allocation tail", tail_bytes());
        for (int category = 0; category < SNUG_CATEGORY_COUNT; category++)
            Print(snug_category_name(static_cast<snug_category>(category)), recorded_[category].used_bytes);
    }

  private:
    friend class MicroAllocator;
    explicit RecordingMicroAllocator(const MicroAllocator &draft) : MicroAllocator(draft) { RecordInto(recorded_); }

    static void Print(const char *what, size_t bytes) {
        MicroPrintf("[RecordingMicroAllocator] %s %u bytes", what, static_cast<unsigned>(bytes));
    }

    snug_tally recorded_[SNUG_CATEGORY_COUNT] = {};
};

} // namespace tflite

#endif
