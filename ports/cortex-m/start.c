/* Takes any Cortex-M from reset to main, with newlib's semihosting behind stdio. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "registers.h"

#define CONFIGURATION_CONTROL 0xe000ed14U
#define COPROCESSOR_ACCESS 0xe000ed88U
enum { FPU_FULL_ACCESS = 0xf << 20, LOW_OVERHEAD_LOOPS = 1 << 19, STACKED_LR = 5, STACKED_PC = 6, FAULT_STATUS = 99 };

/* From sections.ld. */
extern char board_data_image[], board_data[], board_data_end[], board_bss[], board_bss_end[], board_stack_top[];

void initialise_monitor_handles(void);
int main(void);

/* Apart from board_reset, so that no floating-point register is touched before the unit is on. */
__attribute__((noinline)) static void run_main(void) {
    memcpy(board_data, board_data_image, (uintptr_t)board_data_end - (uintptr_t)board_data);
    memset(board_bss, 0, (uintptr_t)board_bss_end - (uintptr_t)board_bss);
    initialise_monitor_handles();
    int status = main();
    fflush(NULL);
    _exit(status);
}

void board_reset(void) {
#if defined(__ARM_FP) || defined(__ARM_FEATURE_MVE)
    *device_register(COPROCESSOR_ACCESS) |= FPU_FULL_ACCESS;
#endif
#ifdef __ARM_FEATURE_MVE
    *device_register(CONFIGURATION_CONTROL) |= LOW_OVERHEAD_LOOPS;
#endif
    __asm__ volatile("dsb\n isb" ::: "memory");
    run_main();
}

__attribute__((used)) static void report_fault(const uint32_t *frame) {
    fflush(stdout);
    fprintf(stderr, "processor fault at pc %#lx, lr %#lx\n", (unsigned long)frame[STACKED_PC],
            (unsigned long)frame[STACKED_LR]);
    _exit(FAULT_STATUS);
}

__attribute__((naked)) static void enter_fault(void) { __asm__ volatile("mov r0, sp\n bl report_fault"); }

/* The other faults are left disabled, so they arrive as hard faults. */
__attribute__((section(".vectors"), used)) static const struct {
    void *stack_top;
    void (*reset)(void), (*non_maskable)(void), (*hard_fault)(void);
} vectors = {board_stack_top, board_reset, enter_fault, enter_fault};
