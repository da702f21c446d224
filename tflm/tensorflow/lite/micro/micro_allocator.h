/* An arena that several interpreters can share.
 *
 *     | heads: activations | ...free... | tail of b | tail of a | the allocator |
 *
 * Tails never move, and the heads start at fixed places, so every tensor keeps its address. */
#ifndef SNUG_TFLM_MICRO_MICRO_ALLOCATOR_H
#define SNUG_TFLM_MICRO_MICRO_ALLOCATOR_H

#include "tensorflow/lite/micro/micro_error_reporter.h"
#include <snug/arena.h>

namespace tflite {

class MicroAllocator {
  public:
    static MicroAllocator *Create(uint8_t *arena, size_t bytes, ErrorReporter * = nullptr) {
        return CreateInside<MicroAllocator>(arena, bytes);
    }

    template <bool Supported = false> static MicroAllocator *Create(uint8_t *, size_t, uint8_t *, size_t) {
        static_assert(Supported, "Snug takes an arena in two memories only through snug/sharing.h");
        return nullptr;
    }

    void *AllocatePersistentBuffer(size_t bytes) {
        void *buffer = Take(bytes, SNUG_ALIGNMENT);
        if (!buffer) MicroPrintf("Snug: the arena has no room for %u more bytes", static_cast<unsigned>(bytes));
        if (buffer) Record(SNUG_CATEGORY_PERSISTENT, {bytes, bytes, 1});
        return buffer;
    }

    /* An arena of this size at the same address is enough for all that this one holds, and for loading it. */
    size_t used_bytes() const {
        const size_t held = head_bytes() + tail_bytes();
        return skipped_ + RoundUp(held > peak_bytes_ ? held : peak_bytes_);
    }

    size_t head_bytes() const { return head_bytes_; }
    size_t tail_bytes() const { return capacity_ - tail_at_; }

    /* Objects that live in an arena are made without <new>, which not every toolchain has. */
    static void *operator new(size_t, void *place) { return place; }

  protected:
    MicroAllocator(uint8_t *arena, size_t bytes) {
        const size_t skipped = (0 - reinterpret_cast<uintptr_t>(arena)) % SNUG_ALIGNMENT;
        if (!arena || bytes < skipped) return;
        skipped_ = skipped;
        start_ = arena + skipped;
        capacity_ = tail_at_ = (bytes - skipped) / SNUG_ALIGNMENT * SNUG_ALIGNMENT;
    }

    template <typename Allocator> static Allocator *CreateInside(uint8_t *arena, size_t bytes) {
        MicroAllocator draft(arena, bytes);
        void *place = draft.AllocatePersistentBuffer(sizeof(Allocator));
        return place ? new (place) Allocator(draft) : nullptr;
    }

    /* A RecordingMicroAllocator's tallies, by snug_category. */
    void RecordInto(snug_tally *tallies) { tallies_ = tallies; }

  private:
    friend class MicroInterpreter;

    static size_t RoundUp(size_t bytes) { return (bytes + SNUG_ALIGNMENT - 1) / SNUG_ALIGNMENT * SNUG_ALIGNMENT; }

    void *Take(size_t bytes, size_t alignment) {
        if (!start_ || bytes > tail_at_ - head_bytes_) return nullptr;
        tail_at_ = (tail_at_ - bytes) / alignment * alignment;
        return start_ + tail_at_;
    }

    void Record(int category, const snug_tally &added) {
        if (!tallies_) return;
        tallies_[category].requested_bytes += added.requested_bytes;
        tallies_[category].used_bytes += added.used_bytes;
        tallies_[category].count += added.count;
    }

    uint8_t *start_ = nullptr;
    snug_tally *tallies_ = nullptr;
    size_t skipped_ = 0, capacity_ = 0, head_bytes_ = 0, tail_at_ = 0, peak_bytes_ = 0;
};

} // namespace tflite

#endif
