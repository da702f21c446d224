#include "interrupts.h"

#include "cortex-m/registers.h"

#define TICK_CONTROL 0xe000e010U
#define TICK_RELOAD 0xe000e014U
#define VECTOR_TABLE 0xe000ed08U
enum { TICK_ON_PROCESSOR_CLOCK = 7, HARD_FAULT = 3, TICK = 15, LEAST_TICKS = 1000 };

static volatile uint32_t count;

static void spoil_registers(void) {
    __asm__ volatile(".syntax unified\n movs r0, #0\n mvns r0, r0\n mov r1, r0\n mov r2, r0\n mov r3, r0\n mov r12, "
                     "r0\n adds r0, r0, r0"
                     :
                     :
                     : "r0", "r1", "r2", "r3", "r12", "cc");
#ifdef __ARM_FEATURE_DSP
    __asm__ volatile("uadd8 r0, %0, %0" : : "r"(count * 0x9e3779b9U) : "r0", "cc"); /* sets the GE flags */
#endif
#if defined(__ARM_FP) || defined(__ARM_FEATURE_MVE)
    __asm__ volatile("vldm sp, {d0-d7}" ::: "d0", "d1", "d2", "d3", "d4", "d5", "d6", "d7");
#endif
#ifdef __ARM_FEATURE_MVE
    __asm__ volatile("vmsr p0, %0" : : "r"(count));
#endif
}

static void on_tick(void) {
    volatile uint32_t below_the_stack[16];
    for (uint32_t i = 0; i < 16; i++) below_the_stack[i] = count;
    /* The period wanders, so that it keeps in step with no loop. */
    *device_register(TICK_RELOAD) = LEAST_TICKS + below_the_stack[0] * 37 % 1021;
    count++;
    spoil_registers();
}

void start_interrupts(void) {
    static _Alignas(1024) volatile uintptr_t vectors[TICK + 1];
    vectors[HARD_FAULT] = *device_register(*device_register(VECTOR_TABLE) + 4 * HARD_FAULT);
    vectors[TICK] = (uintptr_t)on_tick;
    *device_register(VECTOR_TABLE) = (uintptr_t)vectors;
    *device_register(TICK_RELOAD) = LEAST_TICKS;
    *device_register(TICK_CONTROL) = TICK_ON_PROCESSOR_CLOCK;
}

uint32_t interrupt_count(void) { return count; }
