#include "backends/x86_avx2/kernels/processor.h"

#include "backends/x86_avx2/kernels/target.h"
#if SNUG_HAVE_X86_AVX2

bool snug_processor_has_avx2(void) {
    __builtin_cpu_init(); /* in case a constructor is the caller */
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
}

bool snug_processor_has_avx512(void) {
    return snug_processor_has_avx2() && __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl") &&
           __builtin_cpu_supports("avx512vnni");
}

snug_status snug_avx2_check_processor(const snug_call *call) {
    (void)call;
    return snug_processor_has_avx2() ? SNUG_OK : SNUG_ERROR_PROCESSOR;
}

#endif
