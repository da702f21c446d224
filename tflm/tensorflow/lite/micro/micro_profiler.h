/* A profiler that keeps its events and prints them. */
#ifndef SNUG_TFLM_MICRO_MICRO_PROFILER_H
#define SNUG_TFLM_MICRO_MICRO_PROFILER_H

#include "tensorflow/lite/micro/micro_log.h"
#include "tensorflow/lite/micro/micro_profiler_interface.h"
#include "tensorflow/lite/micro/micro_time.h"

namespace tflite {

class MicroProfiler : public MicroProfilerInterface {
  public:
    /* Fused operators take many turns. Once the list is nearly full, a turn is added to the latest finished event with
     * its tag, so that the totals stay right. */
    uint32_t BeginEvent(const char *tag) override {
        uint32_t handle = count_;
        for (uint32_t i = count_; count_ >= kMergeFrom && i-- > 0 && handle == count_;)
            if (!events_[i].is_open && strcmp(events_[i].tag, tag) == 0) handle = i;
        if (handle == kMostEvents) {
            MicroPrintf("Snug: the profiler is full, and drops an event of %s; call ClearEvents", tag);
            return handle;
        }
        if (handle == count_) events_[count_++] = {tag, 0, false};
        events_[handle].is_open = true;
        events_[handle].ticks -= GetCurrentTimeTicks();
        return handle;
    }

    void EndEvent(uint32_t handle) override {
        if (handle >= count_ || !events_[handle].is_open) return;
        events_[handle].ticks += GetCurrentTimeTicks();
        events_[handle].is_open = false;
    }

    void ClearEvents() { count_ = 0; }
    uint32_t GetTotalTicks() const { return TicksOf(nullptr); }

    void Log() const {
        for (uint32_t i = 0; i < count_; i++)
            MicroPrintf("%s took %u ticks (%u ms).", events_[i].tag, TicksAt(i),
                        static_cast<unsigned>(TicksToMs(static_cast<int32_t>(TicksAt(i)))));
    }

    void LogCsv() const {
        MicroPrintf("\"Event\",\"Tag\",\"Ticks\"");
        for (unsigned i = 0; i < count_; i++) MicroPrintf("%u,%s,%u", i, events_[i].tag, TicksAt(i));
    }

    void LogTicksPerTagCsv() const {
        MicroPrintf("\"Unique Tag\",\"Total ticks across all events with that tag.\"");
        for (uint32_t i = 0; i < count_; i++) {
            uint32_t first = 0;
            while (strcmp(events_[first].tag, events_[i].tag) != 0) first++;
            if (first == i) MicroPrintf("%s, %u", events_[i].tag, TicksOf(events_[i].tag));
        }
        MicroPrintf("\"total number of ticks\", %u", TicksOf(nullptr));
    }

  private:
    enum : uint32_t { kMergeFrom = 448, kMostEvents = 512 };

    struct Event {
        const char *tag;
        uint32_t ticks;
        bool is_open;
    };

    unsigned TicksAt(uint32_t i) const { return events_[i].is_open ? 0 : events_[i].ticks; }

    /* Of every event, if `tag` is null. */
    unsigned TicksOf(const char *tag) const {
        unsigned total = 0;
        for (uint32_t i = 0; i < count_; i++)
            if (!tag || strcmp(events_[i].tag, tag) == 0) total += TicksAt(i);
        return total;
    }

    Event events_[kMostEvents];
    uint32_t count_ = 0;
};

class ScopedMicroProfiler {
  public:
    ScopedMicroProfiler(const char *tag, MicroProfilerInterface *profiler)
        : profiler_(profiler), handle_(profiler ? profiler->BeginEvent(tag) : 0) {}
    ScopedMicroProfiler(const ScopedMicroProfiler &) = delete;
    ~ScopedMicroProfiler() {
        if (profiler_) profiler_->EndEvent(handle_);
    }

  private:
    MicroProfilerInterface *profiler_;
    uint32_t handle_;
};

} // namespace tflite

#endif
