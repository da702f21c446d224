#include "backends/x86_avx2/kernels/processor.h"

#include "backends/x86_avx2/kernels/target.h"
#if SNUG_HAVE_X86_AVX2

#ifdef SNUG_BUILT_BY_ZIG /* whose library lacks the record that __builtin_cpu_supports reads */
#include <cpuid.h>

/* The registers that the system must save, as XCR0 lists them. */
enum { AVX_STATE = 0x06, AVX512_STATE = 0xe6 };

/* `in_b` and `in_c` are bits of CPUID's leaf 7. */
static bool has_fma_and(unsigned state, unsigned in_b, unsigned in_c) {
    const unsigned basics = bit_FMA | bit_AVX | bit_OSXSAVE;
    unsigned a = 0, b = 0, c = 0, d = 0;
    if (!__get_cpuid(1, &a, &b, &c, &d) || (c & basics) != basics) return false;
    __asm__ volatile("xgetbv" : "=a"(a), "=d"(d) : "c"(0));
    return (a & state) == state && __get_cpuid_count(7, 0, &a, &b, &c, &d) && (b & in_b) == in_b && (c & in_c) == in_c;
}

bool snug_processor_has_avx2(void) { return has_fma_and(AVX_STATE, bit_AVX2, 0); }

bool snug_processor_has_avx512(void) {
    return has_fma_and(AVX512_STATE, bit_AVX2 | bit_AVX512F | bit_AVX512BW | bit_AVX512VL, bit_AVX512VNNI);
}
#else
bool snug_processor_has_avx2(void) {
    __builtin_cpu_init(); /* in case a constructor is the caller */
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
}

bool snug_processor_has_avx512(void) {
    return snug_processor_has_avx2() && __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl") &&
           __builtin_cpu_supports("avx512vnni");
}
#endif

snug_status snug_avx2_check_processor(const snug_call *call) {
    (void)call;
    return snug_processor_has_avx2() ? SNUG_OK : SNUG_ERROR_PROCESSOR;
}

#endif
