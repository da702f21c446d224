/* The standard headers that programs count on TFLM's to include, wherever the toolchain has them. */
#ifndef SNUG_TFLM_MICRO_COMPATIBILITY_H
#define SNUG_TFLM_MICRO_COMPATIBILITY_H

/* Some Arduino cores define these as macros, which the C++ library cannot be read with. */
#pragma push_macro("abs")
#pragma push_macro("max")
#pragma push_macro("min")
#pragma push_macro("round")
#undef abs
#undef max
#undef min
#undef round
#include <limits.h>
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#if __has_include(<new>)
#include <new>
#endif
#if __has_include(<algorithm>) && __STDC_HOSTED__
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <iterator>
#include <limits>
#include <memory>
#endif
#pragma pop_macro("abs")
#pragma pop_macro("max")
#pragma pop_macro("min")
#pragma pop_macro("round")

/* Keeps a virtual destructor from linking the heap. */
#define TF_LITE_REMOVE_VIRTUAL_DELETE \
    void operator delete(void *) {}

#endif
