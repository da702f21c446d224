/* Counts instructions by the processor's clock, and supplies the integer arithmetic that this compiler's libgcc leaves
 * to the ESP8266's ROM. */
#include "board.h"

/* The clock ticks every 25 ns, and the emulator takes 32 ns for an instruction. */
enum { TICK_NANOSECONDS = 25, INSTRUCTION_NANOSECONDS = 32 };

static uint32_t ticks_at_start;

static uint32_t clock_ticks(void) {
    uint32_t count;
    __asm__ volatile("rsr.ccount %0" : "=r"(count));
    return count;
}

void board_start_counting(void) { ticks_at_start = clock_ticks(); }

uint32_t board_instructions(void) {
    uint32_t ticks = clock_ticks() - ticks_at_start;
    return ticks / INSTRUCTION_NANOSECONDS * TICK_NANOSECONDS +
           ticks % INSTRUCTION_NANOSECONDS * TICK_NANOSECONDS / INSTRUCTION_NANOSECONDS;
}

/* Defines `name`, which gives the quotient and stores the remainder. */
#define DEFINE_LONG_DIVISION(name, Word)                                      \
    static Word name(Word dividend, Word divisor, Word *remainder) {          \
        Word quotient = 0, bit = 1;                                           \
        for (; divisor && divisor <= dividend >> 1; bit <<= 1) divisor <<= 1; \
        for (; bit; bit >>= 1, divisor >>= 1)                                 \
            if (dividend >= divisor) dividend -= divisor, quotient |= bit;    \
        *remainder = dividend;                                                \
        return quotient;                                                      \
    }
DEFINE_LONG_DIVISION(divide_words, uint32_t)
DEFINE_LONG_DIVISION(divide_pairs, uint64_t)

/* Defines the unsigned quotient and remainder, and the signed quotient. */
#define DEFINE_DIVISIONS(mode, Word, Signed, divide)                                               \
    Word __udiv##mode##3(Word a, Word b) { return divide(a, b, &a); }                              \
    Word __umod##mode##3(Word a, Word b) {                                                         \
        divide(a, b, &a);                                                                          \
        return a;                                                                                  \
    }                                                                                              \
    Signed __div##mode##3(Signed a, Signed b) {                                                    \
        Word size = __udiv##mode##3(a < 0 ? 0 - (Word)a : (Word)a, b < 0 ? 0 - (Word)b : (Word)b); \
        return (Signed)((a < 0) != (b < 0) ? 0 - size : size);                                     \
    }
DEFINE_DIVISIONS(si, uint32_t, int32_t, divide_words)
DEFINE_DIVISIONS(di, uint64_t, int64_t, divide_pairs)

uint64_t __umulsidi3(uint32_t a, uint32_t b) {
    uint32_t a_low = a & 0xffff, a_high = a >> 16, b_low = b & 0xffff, b_high = b >> 16;
    uint32_t lower = a_high * b_low + (a_low * b_low >> 16), upper = a_low * b_high + (lower & 0xffff);
    return (uint64_t)(a_high * b_high + (lower >> 16) + (upper >> 16)) << 32 | a * b;
}

uint64_t __muldi3(uint64_t a, uint64_t b) {
    uint32_t crossed = (uint32_t)(a >> 32) * (uint32_t)b + (uint32_t)a * (uint32_t)(b >> 32);
    return __umulsidi3((uint32_t)a, (uint32_t)b) + ((uint64_t)crossed << 32);
}
