/* The profiler's clock. A program may define it itself; the default is in platform.c. */
#ifndef SNUG_TFLM_MICRO_MICRO_TIME_H
#define SNUG_TFLM_MICRO_MICRO_TIME_H

#include <stdint.h>

namespace tflite {

extern "C" uint32_t ticks_per_second();
extern "C" uint32_t GetCurrentTimeTicks();

inline uint32_t TicksToMs(int32_t ticks) {
    const uint32_t rate = ticks_per_second();
    return rate ? static_cast<uint32_t>(uint64_t{1000} * static_cast<uint32_t>(ticks) / rate) : 0;
}

} // namespace tflite

#endif
