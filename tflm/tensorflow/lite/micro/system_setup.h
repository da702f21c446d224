/* A program may define InitializeTarget itself; the default is in platform.c. */
#ifndef SNUG_TFLM_MICRO_SYSTEM_SETUP_H
#define SNUG_TFLM_MICRO_SYSTEM_SETUP_H

namespace tflite {
extern "C" void InitializeTarget();
}

#endif
